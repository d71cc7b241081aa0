"""Files that real users of INCEpTION, WebAnno and DKPro saved."""

import json
import zipfile

import pytest

import ecoref
from cas.java import load_in_uima, needs_uima
from cas.theirs import dump
from conftest import SHARED, needs_shared, toy_corpus
from ecoref import EcorefError, LayerMap
from ecoref_inception.tasks import agreement, survey

pytestmark = needs_shared
UIMA = SHARED / "formats" / "uima"
SENTIVENT = LayerMap.parse("""
[mentions]
layer = "webanno.custom.A_Event"
type = "a_Type"
subtype = "b_Subtype"
arguments = ["c_Participant", "d_FILLER"]
[attributes]
polarity = { feature = "f_NegativePolarityFactuality", values = { true = "NEGATIVE", false = "POSITIVE" } }
modality = { feature = "e_OtherModalityFactuality", values = { true = "OTHER", false = "ASSERTED" } }
[roles]
time = ["TIME"]
place = ["PLACE"]
[coreference]
layer = "webanno.custom.CorefEvent"
[entities]
layer = "webanno.custom.PronomCanonRef"
""")
REFUSED = {
    "*.xml": "it is a type system",
    "test*.xmi": "--typesystem",
    "globalise-xmi*.zip": "--typesystem",
    "backup-only-project.zip": r"\.ser files",
    "project-with-recommenders.zip": r"\.ser files",
    "cas_xmi_template.xmi": "has no text",
}
FILES = sorted(path for path in UIMA.rglob("*.*") if path.name != "SOURCE.txt")


@pytest.fixture(scope="module")
def sentivent():
    return [document.light() for document in ecoref.read(UIMA / "sentivent/project.zip", layers=SENTIVENT)]


def test_sentivent_has_its_published_counts(sentivent):
    counts = len(sentivent), sum(len(d.mentions) for d in sentivent), sum(len(d.events) for d in sentivent)
    assert counts == (72, 1762, 1413)


def test_the_proposed_map_for_sentivent_is_the_right_one():
    proposed = LayerMap.parse(str(survey(UIMA / "sentivent/project.zip")))
    assert proposed == SENTIVENT.with_tagsets(proposed.tagsets)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name[:30])
def test_each_file_is_read_or_refused_with_its_cause(path):
    if cause := next((cause for pattern, cause in REFUSED.items() if path.match(pattern)), None):
        with pytest.raises(EcorefError, match=cause):
            list(ecoref.read(path))
    else:
        assert next(ecoref.read(path)).text


def test_dkpros_sempred_is_read_with_the_proposed_map():
    project = UIMA / "inception-examples/frame-annotation-project.zip"
    (document,) = ecoref.read(project, layers=LayerMap.parse(str(survey(project))))
    (mention,) = document.mentions
    assert (mention.type, len(mention.arguments)) == ("Questioning", 4)


def test_two_real_annotators_are_compared():
    files = sorted((UIMA / "globalise").glob("*.xmi"))
    (pair,) = agreement(files, layers=LayerMap.parse(str(survey(files))))
    assert pair.mentions[0] == 139 and 0 < pair.shared <= min(pair.mentions)


@needs_uima
def test_uima_finds_every_original_annotation_in_what_annotate_writes(tmp_path, toy_model, sentivent):
    batch = UIMA / "globalise/globalise-xmi-2024-05-31-ner-events.zip"
    loose = [
        *UIMA.glob("globalise/*.xmi"),
        *UIMA.glob("cassis-tests/*.xmi"),
        UIMA / "sentivent/loose/anno_02.xmi",
    ]
    documents = [*sentivent[::8], *ecoref.read(batch, typesystem=UIMA / "globalise/TypeSystem.xml")]
    for path in [*loose, UIMA / "inception-examples/frame-annotation-project.zip"]:
        documents += ecoref.read(path, layers=LayerMap.parse(str(survey(path))))
    pipeline, pairs = ecoref.load(toy_model), []
    for number, document in enumerate(documents):
        # The toy model finds no mentions, so a document that has none gets only its tags and lemmas.
        done = pipeline(document) if document.mentions else ecoref.Pipeline(pipeline.steps[:3])(document)
        assert dump(document.origin.take()) <= dump(done.cas)
        for side, types, xmi in (
            ("in", document.origin.foreign_types[0], document.origin.xmi),
            ("out", done.origin.typesystem, done.to_xmi()),
        ):
            pairs.append((tmp_path / f"{number}{side}.xml", tmp_path / f"{number}{side}.xmi"))
            pairs[-1][0].write_bytes(types)
            pairs[-1][1].write_bytes(xmi)
    loaded = load_in_uima(*pairs)
    assert len(loaded) == 2 * 18
    assert all(before <= after for before, after in zip(loaded[::2], loaded[1::2], strict=True))


def test_a_generated_project_has_only_keys_that_real_ones_have(tmp_path):
    def keys(value, above=""):
        if isinstance(value, list):
            return {key for each in value for key in keys(each, above)}
        if not isinstance(value, dict):
            return set() if value is None else {(above, type(value))}
        return {
            key for name, each in value.items() for key in {f"{above}/{name}"} | keys(each, f"{above}/{name}")
        }

    def manifest(path):
        archive = zipfile.ZipFile(path)
        return json.loads(
            archive.read(next(name for name in archive.namelist() if "exportedproject" in name))
        )

    ecoref.write(toy_corpus(2), tmp_path / "p.zip", to_format={"recommender": "http://127.0.0.1:8765"})
    real = [manifest(path) for path in FILES if "project" in path.name]
    assert keys(manifest(tmp_path / "p.zip")) <= keys(real)
