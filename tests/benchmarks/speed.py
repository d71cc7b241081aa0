"""Annotating, as whole processes on one core, beside spaCy's en_core_web_sm in the same run.

    python tests/benchmarks/speed.py CORPUS... --spacy PYTHON [--only PART]

Only the corpora's texts are used, and they must have 150,000 words. PYTHON is an interpreter that has spaCy and
the model. A word is whatever stands between spaces.
"""

import json
import os
import tempfile
from pathlib import Path

import click
from processes import measure

import ecoref

LARGE, SMALL = 150_000, 600  # words
PARTS = ("small", "large", "long", "odd", "help")

BECOME = "import os, sys; os.execv(sys.argv[1], sys.argv[1:])"  # a program of another environment
TEXTS = "texts = [json.loads(line)['text'] for line in open(sys.argv[1], encoding='utf-8')]"
SPACY = f"import json, sys, spacy; {TEXTS}\nfor _ in spacy.load('en_core_web_sm').pipe(texts): pass"
API = f"import json, sys, ecoref; {TEXTS}\nfor _ in map(ecoref.load(), texts): pass"
BATCHES = f"""import json, sys, ecoref; {TEXTS}
pipeline = ecoref.load()
for start in range(0, len(texts), 32):
    pipeline.run_batch([pipeline.prepare(text) for text in texts[start : start + 32]])
"""


def first_words(texts, wanted):
    """The fewest of the texts that have so many words."""
    words = 0
    for count, text in enumerate(texts, 1):
        if (words := words + len(text.split())) >= wanted:
            return texts[:count]
    raise click.UsageError(f"the corpora have {words:,} words, and {wanted:,} are needed")


def saved(texts, path):
    path.write_text("".join(json.dumps({"id": f"d{n}", "text": text}) + "\n" for n, text in enumerate(texts)))
    return path


def annotate(source, output):
    return measure(("ecoref", "annotate", source, "-o", output, "--overwrite"))


def against_spacy(texts, folder, spacy):
    source, words = saved(texts, folder / "texts.jsonl"), sum(len(text.split()) for text in texts)
    costs = {
        "spaCy": measure(("python", "-c", BECOME, spacy, "-c", SPACY, source)),
        "to JSON Lines": annotate(source, folder / "out.jsonl"),
        "to XMI": annotate(source, folder / f"xmi-{words}"),
        "Python, in batches": measure(("python", "-c", BATCHES, source)),
        "Python, one by one": measure(("python", "-c", API, source)),
    }
    print(f"\n{len(texts):,} documents, {words:,} words")
    for name, cost in costs.items():
        speed = costs["spaCy"].seconds / cost.seconds
        print(
            f"{name:22}{cost} {1e6 * cost.seconds / words:7.0f} µs a word, {speed:4.2f} times spaCy's speed"
        )


def ten_times(name, short, long, folder, suffix=".jsonl"):
    """Returns the two outputs."""
    outputs = [folder / f"{size}-out{suffix}" for size in ("short", "long")]
    one, other = map(annotate, (short, long), outputs)
    time, memory = other.seconds / one.seconds, other.megabytes / one.megabytes
    print(f"{name:22}{one}, then {other}: {time:4.1f} times the time, {memory:4.1f} times the memory")
    return outputs


def one_document(short, long, folder):
    return saved([short], folder / "short.jsonl"), saved([long], folder / "long.jsonl")


def long_documents(texts, folder):
    print(f"\nOne document of {LARGE // 10:,} words, then of {LARGE:,}")
    sources = one_document(*("\n\n".join(first_words(texts, size)) for size in (LARGE // 10, LARGE)), folder)
    ten_times("to JSON Lines", *sources, folder)
    ten_times("to XMI", *sources, folder, ".xmi")
    as_xmi = [source.with_suffix(".xmi") for source in sources]
    for source, xmi in zip(sources, as_xmi, strict=True):
        ecoref.convert(source, xmi)
    ten_times("XMI to XMI", *as_xmi, folder, ".xmi")


def odd_documents(texts, folder):
    print("\nOne document of 100 kB, then of 1 MB")
    news = " ".join(" ".join(texts).split()) * 2
    kinds = {
        "no full stop": news.translate(dict.fromkeys(map(ord, ".!?…"))),
        "no space": news.replace(" ", ""),
        "one trigger": "Rebels attacked the town. " * 40_000,
    }
    for name, text in kinds.items():
        ten_times(name, *one_document(text[:100_000], text[:1_000_000], folder), folder)


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, required=True)
@click.option("--spacy", type=click.Path(exists=True), required=True, help="A Python that has spaCy.")
@click.option("--split", help="The corpora's standard split to use.")
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Run this part, and leave the others.")
def main(corpora, spacy, split, only):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    texts = first_words([document.text for document in ecoref.read(corpora, split=split)], LARGE)
    spacy = Path(spacy).absolute()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        annotate(
            saved(texts[:1], folder / "warm.jsonl"), folder / "out.jsonl"
        )  # compiles an editable install
        parts = {
            "small": lambda: against_spacy(first_words(texts, SMALL), folder, spacy),
            "large": lambda: against_spacy(texts, folder, spacy),
            "long": lambda: long_documents(texts, folder),
            "odd": lambda: odd_documents(texts, folder),
            "help": lambda: print(
                f"\n{'ecoref --help':22}{sorted(measure(('ecoref', '--help')) for _ in range(5))[2]}"
            ),
        }
        for part in only or PARTS:
            parts[part]()


if __name__ == "__main__":
    main()
