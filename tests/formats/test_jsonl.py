import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecoref
from conftest import triggers_by_event
from ecoref import EcorefError, Layer

FULL = {
    "id": "d1",
    "text": "A bomb tore through the shed.",
    "date": "2003-03-04",
    "group": "davao",
    "sentences": [[0, 29]],
    "annotated": [[0, 29]],
    "mentions": [
        {
            "begin": 7,
            "end": 11,
            "type": "Conflict",
            "subtype": "Attack",
            "polarity": "POSITIVE",
            "modality": "ASSERTED",
            "genericity": "SPECIFIC",
            "tense": "PAST",
            "arguments": [{"role": "Target", "begin": 20, "end": 28, "entity": "e1", "value": "shed"}],
            "event": "v1",
        }
    ],
}


def line(*mentions, text="It blew up. The blast", **fields):
    return json.dumps({"id": "d", "text": text, "mentions": mentions, **fields}, ensure_ascii=False) + "\n"


@pytest.fixture
def round_trip(cli):
    return lambda record: json.loads(
        cli("convert", "-", "-o", "-", "--to", "jsonl", input=json.dumps(record)).stdout
    )


@pytest.mark.parametrize(
    "record",
    [
        FULL,
        {"id": "not annotated", "text": "Words."},
        {"id": "has none", "text": "Words.", "mentions": []},
        {"content": "a key that CASIE has", "id": "d", "text": "Words."},
        {"id": "d", "text": "ab", "url": "x", "mentions": [{"begin": 0, "end": 1, "note": [1]}]},
        {"id": "d", "text": "ab", "mentions": [{"begin": 0, "end": 1, "arguments": []}]},
    ],
)
def test_a_record_comes_back_as_it_was(round_trip, record):
    assert round_trip(record) == record


def test_no_mentions_key_is_not_an_empty_list(read):
    undone, empty = read("a.jsonl", '{"id": "u", "text": "x"}\n' + line())
    assert (undone.has(Layer.MENTIONS), empty.has(Layer.MENTIONS)) == (False, True)


def test_offsets_count_code_points(read):
    [document] = read("a.jsonl", line({"begin": 5, "end": 10}, text="💥\r\né blast"))
    assert document.mentions[0].trigger == "blast"


def test_numbers_name_events_and_zero_is_a_name(read):
    [document] = read(
        "a.jsonl", line({"begin": 16, "end": 21, "event": 0}, {"begin": 3, "end": 7, "event": "0"})
    )
    assert triggers_by_event(document) == [["blew", "blast"]]


def test_attribute_values_may_be_in_any_case_or_blank(read):
    [document] = read("a.jsonl", line({"begin": 3, "end": 7, "tense": "Past", "polarity": ""}))
    assert document.mentions[0].attributes == {"tense": "PAST"}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n\n"])
def test_encodings_and_line_endings(read, encoding, ending):
    content = (line(text="A café’s €5") * 2).replace("\n", ending).encode(encoding)
    assert [document.text for document in read("a.jsonl", content)] == ["A café’s €5"] * 2


@given(st.text())
def test_any_text_survives_a_file_on_one_line(tmp_path_factory, text):
    path = tmp_path_factory.mktemp("text") / "a.jsonl"
    ecoref.write([ecoref.Document("d", text)], path)
    assert len(path.read_text("utf-8").splitlines()) == 1
    assert next(ecoref.read(path)).text == text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (line()[:20], "cut off"),
        ('{"id": "d"}', "missing required field `text`"),
        (line({"begin": 3}), "missing required field `end`"),
        (line({"begin": 3, "end": 99}), "3-99 lies outside the text, which has 21 characters"),
        (line({"begin": -1, "end": 2}), "outside the text"),
        (line({"begin": 7, "end": 3}), "ends before it begins"),
        (line({"begin": 3, "end": 3}), "is empty"),
        (line({"begin": 3, "end": 7, "tense": "soon"}), "expected one of PAST, PRESENT"),
        (line({"begin": 3, "end": 7, "arguments": [{"begin": 0, "end": 50}]}), "argument at 0-50"),
        (line(sentences=[[0, 12], [5, 21]]), "sentences at 0-12 and 5-21 overlap"),
        ("[1, 2]", "Expected `object`"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(read, content, cause):
    with pytest.raises(EcorefError, match=rf"a\.jsonl: line 2: .*{cause}"):
        read("a.jsonl", line() + content)


def test_a_bad_line_spoils_only_its_own_document(cli, put, tmp_path):
    source = put("a.jsonl", line(id="one") + "{oops\n" + line(id="three"))
    cli("convert", source, "-o", tmp_path / "b.jsonl", status=1)
    assert [document.id for document in ecoref.read(tmp_path / "b.jsonl")] == ["one", "three"]


def test_offsets_may_have_a_decimal_point_but_no_fraction(read):
    assert read("a.jsonl", line({"begin": 3.0, "end": "7"}))[0].mentions[0].trigger == "blew"
    with pytest.raises(EcorefError, match="Expected `int`"):
        read("a.jsonl", line({"begin": 3.5, "end": 7}))


@pytest.mark.parametrize(
    "content", [json.dumps([FULL]), json.dumps(FULL, indent=2)], ids=["array", "indented"]
)
def test_other_json_gets_one_message(cli, put, content):
    result = cli("convert", put("a.json", content), "-o", "-", "--to", "jsonl", status=1)
    assert result.stderr.count("error") == result.stderr.count("one whole document a line") == 1


def test_a_date_in_a_local_order_is_pointed_out(read, caplog):
    read("a.jsonl", line(date="2024-02-01") + line(date="01/02/2024"))
    assert caplog.messages == ["d: the date '01/02/2024' is kept, but not understood. Write it as YYYY-MM-DD"]
