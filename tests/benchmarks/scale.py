"""Memory for ten times the documents, two jobs against one, and each command on a small and a large input.

python tests/benchmarks/scale.py CORPUS [memory] [jobs] [commands] [--files 10000] [--words 500000] [--steps STEPS]

CORPUS is annotated, such as CASIE. Its texts are the raw input too. `jobs` needs two idle cores.
"""

import argparse
import filecmp
import json
import os
import tempfile
import zipfile
from itertools import cycle, islice
from pathlib import Path

from processes import measure

PARAGRAPH = 400  # characters of each of the many documents, so that twelve runs take minutes


def records(corpus):
    """One at a time, because a child's peak memory starts at its parent's."""
    with corpus.open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def save(documents, path):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(document) + "\n" for document in documents)
    return path


def memory(corpus, folder, options):
    print(
        f"Peak memory for {options.files // 10:,} and {options.files:,} documents (target: 1.2 times at most)"
    )
    texts = [record["text"] for record in records(corpus)]
    paragraphs = [text[at : at + PARAGRAPH] for text in texts for at in range(0, len(text), PARAGRAPH)]
    homes = []
    for count in (options.files // 10, options.files):
        homes.append(home := folder / str(count))
        (home / "texts").mkdir(parents=True)
        chosen = list(islice(cycle(paragraphs), count))
        save(({"id": n, "text": text} for n, text in enumerate(chosen)), home / "texts.jsonl")
        with zipfile.ZipFile(home / "texts.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number, text in enumerate(chosen):
                (home / f"texts/{number}.txt").write_text(text, encoding="utf-8")
                archive.writestr(f"{number}.txt", text)
    for source in ("texts.jsonl", "texts", "texts.zip"):
        for output in ("out.jsonl", "xmi"):
            few, many = (
                measure(
                    (
                        "ecoref",
                        "annotate",
                        home / source,
                        "--steps",
                        options.steps,
                        "-o",
                        home / f"from {source}" / output,
                    )
                )
                for home in homes
            )
            print(f"{source:11} to {output:9} {few}  {many}  ratio {many.megabytes / few.megabytes:.2f}")


def jobs(corpus, folder, options):
    documents, words = [], 0
    for record in cycle(records(corpus)):
        if words >= options.words:
            break
        documents.append({"id": len(documents), "text": record["text"]})
        words += len(record["text"].split())
    print(f"One job and two, on {words:,} words (target: 1.7 times as fast, with the same output)")
    raw = save(documents, folder / "raw.jsonl")
    for source, name, more in (
        (raw, "out.jsonl", []),
        (raw, "xmi", []),
        (folder / "1/xmi", "again", ["--redo", "coreference"]),
    ):
        outputs = [folder / count / name for count in "12"]
        one, two = (
            measure(("ecoref", "annotate", source, *more, "-o", output, "--jobs", output.parent.name))
            for output in outputs
        )
        pairs = [(path, outputs[1] / path.name) for path in outputs[0].glob("*")] or [outputs]
        is_same = all(filecmp.cmp(*pair, shallow=False) for pair in pairs)
        print(
            f"{source.name:9} to {name:9} {one.seconds:6.2f} s {two.seconds:6.2f} s  "
            f"ratio {one.seconds / two.seconds:.2f}  {'the same' if is_same else 'DIFFERENT'} output"
        )


def commands(corpus, folder, _options):
    print("Whole processes")
    for command in (
        ("python", "-c", "pass"),
        ("ecoref", "--help"),
        ("ecoref", "plugins"),
        ("ecoref", "typesystem"),
    ):
        print(f"{' '.join(command):28} {sorted(measure(command) for _ in range(5))[2]}")
    for count in (10, 100):
        (home := folder / str(count)).mkdir()
        gold = save(islice(records(corpus), count), home / "gold.jsonl")
        print(f"{count} documents, {sum(len(record['text'].split()) for record in records(gold)):,} words")
        given, out = ["--given", "mentions,arguments"], home / "out.jsonl"
        study = ["--recipe", "paper", *given, "--folds", "3", "--repeats", "1", "--jobs", "1"]
        for name, arguments in {
            "convert to XMI": [gold, "-o", home / "xmi"],
            "convert from XMI": [home / "xmi", "-o", home / "back.jsonl"],
            "convert to HTML": [gold, "-o", home / "out.html"],
            "layers": [home / "xmi"],
            "train": [gold, "-o", home / "model", *given],
            "annotate": [gold, "--model", home / "model", "--redo", "coreference", "-o", out],
            "evaluate": [gold, "--model", home / "model", *given],
            "score": [gold, out],
            "experiment, 3 folds": [gold, "-o", home / "study", *study],
        }.items():
            print(f"  {name:26} {measure(('ecoref', name.split()[0].rstrip(','), *arguments))}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (memory, jobs, commands)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("parts", nargs="*", help="all, if none is named")
    parser.add_argument(
        "--files", type=int, default=10_000, help="the larger number of documents, for memory"
    )
    parser.add_argument("--words", type=int, default=500_000, help="for jobs")
    parser.add_argument("--steps", default="", help="only these, for memory")
    options = parser.parse_args()
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}  # one job is one core
    with tempfile.TemporaryDirectory() as scratch:
        measure(("ecoref", "convert", options.corpus, "-o", corpus := Path(scratch, "corpus.jsonl")))
        for name in options.parts or parts:
            (folder := Path(scratch, name)).mkdir()
            parts[name](corpus, folder, options)
