"""brat standoff."""

from dataclasses import replace

import pytest

import ecoref
from conftest import marked, toy_corpus, triggers_by_event
from ecoref import EcorefError, LayerMap, Mention

TEXT = "Police took Kim in on Monday.\nThe arrest of him and Lee did not cause a riot.\n"
ANN = """T1\tOrganization 0 6\tPolice
T2\tPerson 12 15\tKim
T3\tDate 22 28\tMonday
T4\tPerson 44 47\thim
T5\tPerson 52 55\tLee
T6\tJustice_Arrest-Jail 7 11;16 18\ttook in
T7\tJustice_Arrest-Jail 34 40\tarrest
T8\tPositive_regulation 64 69\tcause
T9\tEvent 72 76\triot
E1\tJustice_Arrest-Jail:T6 Agent:T1 Person:T2 Time:T3
E2\tJustice_Arrest-Jail:T7 Person:T4 Person2:T5
E3\tPositive_regulation:T8 Arg0:E2 Arg1:E4
E4\tEvent:T9
R1\tAfter Earlier:E2 Later:E4
R2\tCoreference Arg1:T4 Arg2:T2
*\tCoreference E1 E2
A1\tConfidence E2 High
A2\tRealis E1 Actual
A3\tNegation E3
N1\tReference T1 Wiki:Q35535\tpolice
#1\tValue T3\t2003-03-03
#2\tAnnotatorNotes E4\tperhaps a protest
#3\tAnnotatorNotes R1\tsure?
"""


@pytest.fixture
def brat(put):
    def read(ann=ANN, text=TEXT, **options):
        put("in/news/a.txt", text)
        (document,) = ecoref.read(put("in/news/a.ann", ann).parents[1], **options)
        return document

    return read


def written(document, folder):
    ecoref.write([document], folder / "out.ann")
    return (folder / "out.ann").read_text("utf-8").splitlines()


def test_events_become_mentions(brat):
    document = brat()
    took, arrest, cause, riot = document.mentions
    assert (document.id, document.text) == ("news/a", TEXT)
    assert triggers_by_event(document) == [["took Kim in", "arrest"], ["cause"], ["riot"]]
    assert [(m.type, m.subtype) for m in (took, cause, riot)] == [
        ("Justice", "Arrest-Jail"),
        ("Positive_regulation", None),
        (None, None),
    ]
    assert took.attributes == {"polarity": "POSITIVE", "modality": "ASSERTED", "genericity": "SPECIFIC"}
    assert cause.attributes == {"polarity": "NEGATIVE"}
    assert [(a.role, TEXT[a.begin : a.end]) for a in (*arrest.arguments, *cause.arguments)] == [
        ("Person", "him"),
        ("Person", "Lee"),
        ("Arg0", "arrest"),
        ("Arg1", "riot"),
    ]
    assert took.arguments[1].entity == arrest.arguments[0].entity is not None
    assert (arrest.arguments[1].entity, took.arguments[2].value) == (None, "2003-03-03")


@pytest.mark.parametrize("through_xmi", [False, True])
def test_every_line_comes_back(brat, tmp_path, caplog, through_xmi):
    document = brat()
    if through_xmi:
        ecoref.write([document], tmp_path / "xmi")
        (document,) = ecoref.read(tmp_path / "xmi")
    added = [line for line in written(document, tmp_path) if "Polarity" not in line]
    assert added == ANN.splitlines()
    assert "cannot hold" not in caplog.text


def test_what_is_redone_takes_its_own_lines_with_it(brat, tmp_path):
    document = brat()
    mentions = [replace(m, polarity="POSITIVE", event=str(m.index)) for m in document.mentions[:3]]
    lines = "\n".join(written(replace(document, mentions=mentions), tmp_path))
    assert "Realis E1" in lines and "Confidence E2" in lines and "Polarity E3 Positive" in lines
    assert [word for word in ("Negation", "After", "protest", "sure?", "*") if word in lines] == []


def test_an_argument_stays_with_its_own_one_of_two_annotations_on_a_span(brat, tmp_path):
    ann = "T1\tCity 0 6\tPolice\nT2\tTeam 0 6\tPolice\nT3\tGo 7 11\ttook\nE1\tGo:T3 Who:T2\n"
    assert written(brat(ann), tmp_path) == ann.splitlines()


def test_the_configuration_declares_all_that_is_written(brat, tmp_path):
    written(brat(), tmp_path)
    lines = (tmp_path / "annotation.conf").read_text().splitlines()
    assert {
        "Organization",
        "After\tEarlier:<ANY>, Later:<ANY>",
        "Justice_Arrest-Jail\tAgent*:<ANY>, Person*:<ANY>, Time*:<ANY>",
        "Positive_regulation\tArg0?:<ANY>, Arg1?:<ANY>",
        "Negation\tArg:<ANY>",
        "Confidence\tArg:<ANY>, Value:High",
        "Coreference\tArg1:<ANY>, Arg2:<ANY>, <REL-TYPE>:symmetric-transitive",
    } <= set(lines)


def test_a_declared_flag_that_is_absent_is_a_value_too(brat, put):
    put("in/annotation.conf", "[attributes]\r\nSpeculation\tArg:<EVENT>\r\nTense Arg:<EVENT>, Value:A|B\r\n")
    assert brat("T1\tGo 7 11\ttook\nE1\tGo:T1\n").mentions[0].attributes == {"modality": "ASSERTED"}


@pytest.mark.parametrize(
    ("text", "begin"),
    [
        ("a\r\nb\r\nriot", 4),  # as brat counts
        ("a\r\nb\r\nriot", 6),
        ("a\nb\nriot", 6),  # annotated before the line ends changed
        ("😀😀 riot", 3),
        ("😀😀 riot", 5),
        ("\ufeffa riot", 3),
    ],
)
def test_offsets_are_counted_as_the_quotes_bear_out(brat, text, begin):
    document = brat(f"T1\tGo {begin} {begin + 4}\triot\r\nE1\tGo:T1 \r\n", text)
    assert (document.mentions[0].trigger, document.text) == ("riot", text.lstrip("\ufeff"))


def test_a_span_is_cut_at_line_breaks_and_crlf_counts_once(tmp_path):
    assert written(marked("a\r\n{blew\r\nup}"), tmp_path)[0] == "T1\tEvent 2 6;7 9\tblew up"
    assert next(ecoref.read(tmp_path / "out.ann")).mentions[0].trigger == "blew\r\nup"


def test_a_corpus_with_no_event_lines_is_read_and_written_through_a_map(brat, tmp_path, caplog):
    ann = "T1\tEV 7 11\ttook\nT2\tEV 34 40\tarrest\nT3\tPerson 12 15\tKim\nR1\tSame Arg1:T2 Arg2:T1\n"
    assert not brat(ann).mentions and "ecoref layers" in caplog.text
    layers = LayerMap.parse("""
        mentions = { layer = "standoff.Entity", only = { label = ["EV"] } }
        coreference = { layer = "standoff.Relation", only = { label = ["Same"] } }""")
    document = brat(ann, layers=layers)
    assert triggers_by_event(document) == [["took", "arrest"]]
    more = replace(document, mentions=[*document.mentions, Mention(72, 76, event=document.mentions[0].event)])
    assert set(written(more, tmp_path)) - set(ann.splitlines()) == {"T4\tEV 72 76\triot", "*\tSame T4 T2"}


def test_a_text_with_no_annotations_is_yet_to_be_annotated(put, tmp_path):
    for name, content in {"a.txt": TEXT, "a.ann": ANN, "b.txt": TEXT, "b.ann": "", "c.txt": TEXT}.items():
        put(name, content)
    found = [(each.id, each.has(ecoref.Layer.MENTIONS)) for each in ecoref.read(tmp_path)]
    assert found == [("a", True), ("b", False), ("c", False)]


@pytest.mark.parametrize(
    ("ann", "cause"),
    [
        ("T1\tGo 7 11\tgave", "line 1: the text does not have 'gave' at 7 11"),
        ("T1\tGo 700 711", "line 1: the text does not have"),
        ("T1\tGo seven", "line 1: expected a line like T1<tab>Person"),
        ("\nE1\tGo:T1", "line 2: it refers to T1"),
        ("T1\tGo 7 11\ttook\nT1\tGo 7 11\ttook", "line 2: the id T1 is used twice"),
        ("E1\tGo:E1", "line 1: a trigger must be a T"),
        ("Dear Ann,", "line 1: it does not begin with an id"),
    ],
)
def test_bad_input(brat, ann, cause):
    with pytest.raises(EcorefError, match=rf"a\.ann: {cause}"):
        brat(ann)


def test_a_missing_text(read):
    with pytest.raises(EcorefError, match=r"a\.txt, in the same folder"):
        read("a.ann", ANN)


def test_ids_stay_in_the_folder_and_apart(tmp_path):
    ids = ["../up", "/root", "a", "A", "a.txt", "annotation.conf", ""]
    documents = [replace(each, id=id) for each, id in zip(toy_corpus(len(ids)), ids, strict=True)]
    ecoref.write(documents, tmp_path / "out", to_format="brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert sorted(d.text for d in ecoref.read(tmp_path / "out")) == sorted(d.text for d in documents)


def test_files_beside_a_single_output_are_not_replaced(tmp_path, put):
    text, configuration = put("out.txt", "another text"), put("annotation.conf", "theirs")
    with pytest.raises(EcorefError, match=r"out\.txt exists already"):
        written(marked("a {riot}"), tmp_path)
    assert written(marked("another {text}"), tmp_path)
    assert (text.read_text(), configuration.read_text()) == ("another text", "theirs")


@pytest.mark.parametrize(("path", "cause"), [("-", "Name a folder"), ("out.ann", "holds one document")])
def test_outputs_that_cannot_be(tmp_path, monkeypatch, path, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EcorefError, match=cause):
        ecoref.write(toy_corpus(2), path, to_format="brat")
    assert list(tmp_path.iterdir()) == []
