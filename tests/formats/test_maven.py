"""MAVEN-ERE."""

import json

import pytest

import ecoref
from conftest import triggers_by_event
from ecoref import EcorefError, Layer

WORDS = [["The", "fleet", "set", "sail", "in", "May", "."], [], ["Its", "voyage", "ended", "text", ":"]]
SAIL = {"id": "m1", "trigger_word": "set sail", "sent_id": 0, "offset": [2, 4]}
VOYAGE = {"id": "m2", "trigger_word": "voyage", "sent_id": 2, "offset": [1, 2]}
ENDED = {"id": "m3", "trigger_word": "ended", "sent_id": 2, "offset": [2, 3]}
COMMON = {
    "id": "f00",
    "title": "The fleet",
    "tokens": WORDS,
    "sentences": [" ".join(words) for words in WORDS],
    "TIMEX": [{"id": "TIME_1", "mention": "May", "type": "DATE", "sent_id": 0, "offset": [5, 6]}],
}
TRAIN = COMMON | {
    "events": [
        {"id": "EVENT_1", "type": "Motion", "type_id": 4, "mention": [SAIL, VOYAGE]},
        {"id": "EVENT_2", "type": "Process_end", "type_id": 9, "mention": [ENDED]},
    ],
    "temporal_relations": {"BEFORE": [["EVENT_1", "EVENT_2"]], "CONTAINS": [["TIME_1", "EVENT_1"]]},
    "causal_relations": {"CAUSE": [], "PRECONDITION": []},
    "subevent_relations": [],
}
TEST = COMMON | {"event_mentions": [each | {"type": "Motion", "type_id": 4} for each in (ENDED, SAIL)]}


def test_the_train_form(read):
    (document,) = read("valid.jsonl", json.dumps(TRAIN))
    assert (document.id, document.split, len(document.sentences)) == ("f00", "dev", 2)
    assert triggers_by_event(document) == [["set sail", "voyage"], ["ended"]]
    assert [mention.type for mention in document.mentions] == ["Motion", "Motion", "Process_end"]


def test_the_test_form_has_mentions_and_no_chains(read):
    (document,) = read("test.jsonl", json.dumps(TEST))
    assert [(m.trigger, m.type, m.event) for m in document.mentions] == [
        ("set sail", "Motion", None),
        ("ended", "Motion", None),
    ]
    assert document.has(Layer.MENTIONS) and not document.has(Layer.COREFERENCE)


def test_ids_times_and_relations_pass_on_to_json_lines(read, tmp_path):
    ecoref.write(read("train.json", json.dumps(TRAIN)), tmp_path / "out.jsonl")
    record = json.loads((tmp_path / "out.jsonl").read_text())
    assert record["temporal_relations"] == TRAIN["temporal_relations"]
    assert [(m["id"], m["event"]) for m in record["mentions"]][-1] == ("m3", "EVENT_2")
    assert [record["text"][time["begin"] : time["end"]] for time in record["times"]] == ["May"]


def test_it_is_told_from_our_own_lines_however_long_they_are(read):
    long = TRAIN | {"tokens": [*WORDS, ["word"] * 2000]}
    assert read("a.jsonl", json.dumps(long))[0].text.startswith("The fleet")
    assert read("b.jsonl", json.dumps(long | {"sentences": None, "text": "Ours."}))[0].text == "Ours."


@pytest.mark.parametrize("wrong", [{"sent_id": -1}, {"sent_id": 1}, {"offset": [6, 9]}, {"offset": [2, 2]}])
def test_a_mention_outside_its_sentence(read, wrong):
    with pytest.raises(EcorefError, match=r"line 2: sentence .* which m1 points to"):
        read("a.jsonl", f"{json.dumps(TEST)}\n{json.dumps(TEST | {'event_mentions': [SAIL | wrong]})}")
