"""What is fuzzed: for each parser, sound files of which one at a time is changed, and a call that reads them."""

import io
import json
import re
import zipfile
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import ecoref
from cas import theirs
from conftest import toy_corpus
from formats import test_ace, test_brat, test_corpora, test_maven, test_tbf
from inception import test_tsv
from inception.exports import zipped

REGISTRY = ecoref.Registry()
MANIFEST = {
    "layers": [
        {
            "name": "my.own.Event",
            "type": "span",
            "features": [
                {"name": "kind", "type": "uima.cas.String", "tag_set": {"name": "kinds"}},
                {"name": "negated", "type": "uima.cas.Boolean"},
                {"name": "the_actors", "type": "my.own.Actor", "link_type_name": "my.own.EventActorsLink"},
            ],
        },
        {"name": "my.own.Coref", "type": "relation", "attach_type": {"name": "my.own.Event"}},
        {"name": "my.own.Same", "type": "chain"},
    ],
    "tag_sets": [{"name": "kinds", "tags": [{"tag_name": "Jail"}], "create_tag": False}],
    "annotation_documents": [{"name": "a", "user": "anna", "state": "FINISHED"}],
}
PROJECT = {"exportedproject.json": json.dumps(MANIFEST), "annotation/a/anna.tsv": test_tsv.STORY}
CEO = test_corpora.cat(
    'doc_name="12_1ecb.xml"',
    ["They raided it", "The raid"],
    [('ACTION_GOLD polarity="POS"', 2), ("ACTION_GOLD", 5), ("ACTION",)],
    [("INTRA_DOC_COREF", 1, 2, 3)],
)


def converting(format, to="jsonl", **options):
    """What is read must be fit to write."""

    def run(folder):
        with TemporaryDirectory() as output:
            path = Path(output, "out" if to in ("brat", "xmi") else f"out.{to}")
            documents = ecoref.read(folder, from_format=format, registry=REGISTRY, **options)
            ecoref.write(documents, path, to_format=to, registry=REGISTRY)

    return run


def with_map(folder):
    converting("xmi", "xmi", layers=folder / "map.toml")(folder)


def load_model(folder):
    if not (model := folder / "model.ecoref").exists():
        model.write_bytes(zipped({path.name: path.read_bytes() for path in folder.iterdir()}))
    ecoref.load(model, registry=REGISTRY)


def written(name):
    with TemporaryDirectory() as folder:
        ecoref.write(toy_corpus(1), Path(folder, name), registry=REGISTRY)
        return {name: Path(folder, name).read_bytes()}


def mapped():
    document = ecoref.Document.from_cas(theirs.cassis.Cas(theirs.typesystem(), sofa_string="Kim ran"))
    return {"map.toml": theirs.MAP, "a.xmi": document.to_xmi(), "TypeSystem.xml": document.origin.typesystem}


@cache
def model():
    options = {"recipe": "paper", "given": "mentions,arguments,attributes", "pretrained": None}
    ecoref.save_model(ecoref.train(toy_corpus(2), registry=REGISTRY, **options), stream := io.BytesIO())
    return stream.getvalue()


def model_parts():
    archive = zipfile.ZipFile(io.BytesIO(model()))
    return {name: archive.read(name) for name in archive.namelist()}


TARGETS = {
    "brat": (lambda: {"a.ann": test_brat.ANN, "a.txt": test_brat.TEXT}, converting("brat", "brat")),
    "tbf": (
        lambda: {
            "a.tbf": test_tbf.TBF + test_tbf.BY_TOKENS,
            "d1.txt": test_tbf.TEXT,
            "d1.tab": test_tbf.TABLE,
        },
        converting("tbf", "tbf"),
    ),
    "maven-ere": (
        lambda: {"a.jsonl": f"{json.dumps(test_maven.TRAIN)}\n{json.dumps(test_maven.TEST)}"},
        converting("maven-ere"),
    ),
    "tsv": (lambda: {"a.tsv": test_tsv.STORY}, converting("webanno-tsv", layers=test_tsv.MAP)),
    "tsv-chains": (lambda: {"a.tsv": test_tsv.CHAINED}, converting("webanno-tsv", "conll")),
    "conll": (lambda: written("a.conll"), converting("conll", "conll")),
    "jsonl": (lambda: written("a.jsonl"), converting("jsonl")),
    "ace": (lambda: {"a.apf.xml": test_ace.APF, "a.sgm": test_ace.SGM}, converting("ace")),
    "casie": (lambda: {"10.json": test_corpora.CASIE}, converting("casie")),
    "ecb+": (
        lambda: {"36_1ecbplus.xml": test_corpora.ECB, test_corpora.VALIDATED: test_corpora.SENTENCES},
        converting("ecb+"),
    ),
    "ecb-ceo": (lambda: {"12_1ecb.xml.xml": CEO}, converting("ecb-ceo")),
    "meantime": (lambda: {"a.xml": test_corpora.meantime()}, converting("meantime")),
    "layer-map": (mapped, with_map),
    "project-json": (lambda: PROJECT, converting("inception", layers=test_tsv.MAP)),
    "project-zip": (lambda: {"p.zip": zipped(PROJECT)}, converting("inception", layers=test_tsv.MAP)),
    "model-zip": (lambda: {"model.ecoref": model()}, load_model),
    "model-parts": (model_parts, load_model),
}
_ONLY_THE_FIRST = ("layer-map", "project-json")  # their other files are there to be read through it


def samples(target):
    """The target's files, and the names of those to change."""
    files = {
        name: each if isinstance(each, bytes) else each.encode()
        for name, each in TARGETS[target][0]().items()
    }
    return files, [*files][: 1 if target in _ONLY_THE_FIRST else None]


def attempt(target, files):
    """The error that refuses the files, or None. Raises whatever would reach a user as a fault of ours."""
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        try:
            TARGETS[target][1](Path(folder))
        except ecoref.EcorefError as error:
            # The core turns a plugin's crash into an EcorefError too. For a model's state, that is the refusal.
            if re.search(r"' failed with \w+: ", str(error)) and not target.startswith("model"):
                while error.__cause__ and isinstance(error, ecoref.EcorefError):
                    error = error.__cause__
                raise error from None
            return error
    return None
