"""TAC KBP's event nugget format."""

from dataclasses import replace

import pytest

import ecoref
from conftest import marked, toy_corpus, triggers_by_event
from ecoref import EcorefError

TEXT = "<post>They took him in. The arrest may spark riots.</post>"
TBF = """#BeginOfDocument d1
ecoref\td1\tE1\t11,15;20,22\ttook in\tJustice_Arrest-Jail\tActual
ecoref\td1\tE2\t28,34\tarrest\tjustice_arrestjail\tOther
ecoref\td1\tE3\t45,50\triots\tNOT_ANNOTATED\tGeneric
@Coreference\tR1\tE1,E2
@After\tR2\tE2,E3
#EndOfDocument
"""
TABLE = """token_id\ttoken_str\ttkn_begin\ttkn_end
t1\ttook\t11\t14
t2\thim\t16\t18
t3\tin\t20 \t21
t4\tarrest\t28\t33
"""
BY_TOKENS = """#BeginOfDocument d1
s\td1\tE1\tt1,t3\ttook in\tA_B\tactual\t1
s\td1\tE2\tt4\tarrest\tA_B\tOTHER\t1
#EndOfDocument"""


@pytest.mark.parametrize("source", ["gold/d1.txt", "gold/source/D1.xml", "source/d1.mpdf.xml", "gold/d1"])
def test_character_offsets(put, read, source):
    put(source, TEXT)
    (document,) = read("gold/any.name", TBF)
    assert (document.id, document.text) == ("d1", TEXT)
    assert triggers_by_event(document) == [["took him in", "arrest"], ["riots"]]
    assert [(m.type, m.subtype, m.modality, m.genericity) for m in document.mentions] == [
        ("Justice", "Arrest-Jail", "ASSERTED", "SPECIFIC"),
        ("justice", "arrestjail", "OTHER", "SPECIFIC"),
        (None, None, None, "GENERIC"),
    ]


def test_gaps_and_other_relations_come_back_even_through_brat(put, read, tmp_path):
    put("d1.txt", TEXT)
    ecoref.write(read("a.tbf", TBF), tmp_path / "brat", to_format="brat")
    ecoref.convert(tmp_path / "brat", tmp_path / "out.tbf")
    assert (tmp_path / "out.tbf").read_text() == TBF


@pytest.mark.parametrize("has_text", [True, False])
def test_token_offsets(put, read, has_text):
    put("tkn/d1.tab", TABLE)
    if has_text:
        put("d1.txt", TEXT)
    (document,) = read("a.tbf", BY_TOKENS)
    assert [mention.trigger for mention in document.mentions] == ["took him in", "arrest"]
    assert document.text == (TEXT if has_text else "took him in arrest")


def test_a_file_with_no_links_at_all_is_yet_to_be_resolved(put, read):
    put("d1.txt", TEXT)
    unlinked = TBF.replace("@Coreference", "#")
    assert [d.has(ecoref.Layer.COREFERENCE) for d in read("a.tbf", unlinked)] == [False]
    assert [d.has(ecoref.Layer.COREFERENCE) for d in read("b.tbf", unlinked + TBF)] == [True, True]


def test_a_few_careless_quotes_are_borne_but_not_another_text(put, read, caplog):
    put("d1.txt", TEXT)
    assert read("a.tbf", TBF.replace("\triots", "\triot"))[0].mentions[2].trigger == "riots"
    assert "line 4: the text does not have 'riot'" in caplog.text
    put("d1.txt", TEXT.removeprefix("<post>"))
    with pytest.raises(EcorefError, match="Is the text the one"):
        read("a.tbf", TBF)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Document d1", "Document ../d1", "its text is missing"),
        ("\tGeneric", "", "line 4: expected seven columns"),
        ("Generic", "Maybe", "line 4: the realis 'Maybe'"),
        ("E3\t45,50", "E2\t45,50", "line 4: the id E2 is used twice"),
        ("45,50", "450,500", "line 4: .* outside the text"),
        ("45,50", "t9", r"needs the table d1\.tab"),
        ("E2,E3", "E2,E9", "line 6: it refers to E9"),
        ("#EndOfDocument", "", "it is cut off"),
    ],
)
def test_a_bad_document_spoils_only_itself(put, tmp_path, old, new, cause):
    put("d1.txt", TEXT), put("in/d1.txt", TEXT)
    report = ecoref.convert(put("in/a.tbf", TBF.replace(old, new) + TBF), tmp_path / "out.jsonl")
    assert report.written == 1
    with pytest.raises(EcorefError, match=cause):
        raise report.failures[0]


def test_realis_follows_from_the_attributes(tmp_path):
    asserted = {"modality": "ASSERTED"}
    attributes = [
        asserted,
        asserted | {"polarity": "NEGATIVE"},
        {"tense": "FUTURE"},
        {"genericity": "GENERIC"},
    ]
    ecoref.write(
        [marked("{a} {b} {c} {d} {e}", *attributes)], tmp_path / "out.tbf", to_format={"system": "run1"}
    )
    rows = [line.split("\t") for line in (tmp_path / "out.tbf").read_text().splitlines()[1:-1]]
    assert [row[6] for row in rows] == ["Actual", "Other", "Other", "Generic", "NOT_ANNOTATED"]
    assert rows[0][0] == "run1"


def test_a_given_realis_survives_predicted_attributes(put, read, tmp_path):
    put("d1.txt", TEXT)
    (document,) = read("a.tbf", TBF)
    for name, value in {"polarity": "NEGATIVE", "tense": "FUTURE", "modality": "ASSERTED"}.items():
        document = document.with_attribute(name, [(value, 0.6)] * 3)
    ecoref.write([document], tmp_path / "out.tbf")
    assert (tmp_path / "out.tbf").read_text() == TBF


def test_a_folder_has_the_texts_and_ids_stay_in_it_and_apart(tmp_path, caplog):
    ids = ["../up", "a b", "a_b", "A_B", "events", "a_b.txt"]
    documents = [replace(each, id=id) for each, id in zip(toy_corpus(len(ids)), ids, strict=True)]
    ecoref.write(documents, tmp_path / "out", to_format="tbf")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert [d.text for d in ecoref.read(tmp_path / "out")] == [d.text for d in documents]
    assert "the spelling of ids (5)" in caplog.text
