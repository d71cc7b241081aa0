"""`ecoref annotate` from XMI with mentions to XMI, against a bare cassis load and save of its output.

Both are whole processes. The exit status is 1 if a ratio is above the target. Run it on one core of a quiet machine:

    taskset -c 0 python tests/benchmarks/xmi.py ../shared/corpora/casie
"""

import argparse
import sys
import tempfile
from pathlib import Path

from processes import measure

import ecoref

TARGET = 1.5
BARE_CASSIS = """
import sys, pathlib, cassis
source, target = map(pathlib.Path, sys.argv[1:])
target.mkdir(exist_ok=True)
types = cassis.load_typesystem(source / "TypeSystem.xml")
for path in source.glob("*.xmi"):
    cassis.load_cas_from_xmi(path, types).to_xmi(target / path.name)
"""
# What the input has beside its mentions, as the steps that add it.
INPUTS = {
    "mentions alone": (),
    "with sentences and tokens": ("segmenter",),
    "with tags and lemmas too": ("segmenter", "tagger", "lemmatizer"),
}


def with_mentions(corpus, words):
    """The corpus's first documents, with their mentions and no other layer."""
    for document in ecoref.read(corpus):
        mentions = [ecoref.Mention(m.begin, m.end, m.type, m.subtype) for m in document.mentions]
        yield ecoref.Document(document.id, document.text, mentions)
        if (words := words - len(document.text.split())) <= 0:
            return


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--words", type=int, default=150_000)
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    given = parser.parse_args()
    documents = list(with_mentions(given.corpus, given.words))
    print(f"{len(documents)} documents, {sum(len(each.text.split()) for each in documents)} words")
    worst = 0
    for name, steps in INPUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            source, ours, theirs = (Path(folder) / each for each in ("source", "ours", "theirs"))
            ecoref.write(map(ecoref.Pipeline.of(*steps), documents), source)
            commands = (
                ("python", "-m", "ecoref", "annotate", source, "-o", ours, "--overwrite"),
                ("python", "-c", BARE_CASSIS, ours, theirs),
            )
            runs = [[measure(command) for command in commands] for _ in range(given.runs)]
        own, bare = map(min, zip(*runs, strict=True))
        worst = max(worst, own.seconds / bare.seconds)
        ratios = f"{own.seconds / bare.seconds:.2f} ({own.cpu_seconds / bare.cpu_seconds:.2f} in CPU time)"
        print(f"{name}\n  ecoref {own}\n  cassis {bare}\n  ratio    {ratios}")
    print(f"target {TARGET}: {'met' if worst <= TARGET else 'MISSED'}")
    sys.exit(worst > TARGET)


if __name__ == "__main__":
    main()
