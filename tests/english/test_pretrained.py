"""The model in the box, as a new user meets it."""

import hashlib
import json
import textwrap
from pathlib import Path

import pytest

import ecoref
from conftest import marked, triggers_by_event
from ecoref_english import DATA, DATA_VERSION

STORY = Path(__file__).parents[2] / "docs" / "examples" / "story.txt"
TEXT = STORY.read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def pipeline():
    return ecoref.load()


def test_the_story_has_its_events(pipeline):
    document = pipeline(TEXT)
    events = triggers_by_event(document)
    assert any({"explodes", "exploded", "explosion"} <= set(event) for event in events)
    assert ["arrested", "arrest"] in events
    assert all(
        len(mention.attributes) == 4 and mention.type and mention.event for mention in document.mentions
    )


def wrapped(text):
    return "\n\n".join(textwrap.fill(paragraph, 60) for paragraph in text.split("\n\n"))


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace('"We', "“We").replace(',"', ",”").encode("cp1252"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n\n", "\n").encode(),
        wrapped(TEXT).encode(),
        wrapped(TEXT).replace("\n", "\r\n").encode(),
    ],
    ids=["bom", "utf-16", "cp1252 with curly quotes", "crlf", "no blank lines", "wrapped", "wrapped crlf"],
)
def test_text_as_people_save_it_gives_the_same_events(pipeline, saved, tmp_path):
    (tmp_path / "story.txt").write_bytes(saved)
    (document,) = map(pipeline, ecoref.read(tmp_path / "story.txt"))
    clean = pipeline(TEXT)
    assert [
        [" ".join(t.split()) for t in event] for event in triggers_by_event(document)
    ] == triggers_by_event(clean)
    assert [m.attributes for m in document.mentions] == [m.attributes for m in clean.mentions]


@pytest.mark.parametrize("text", ["", " \n", "...", "\x00\x0c", "x" * 50_000])
def test_text_without_words_has_no_events(cli, text, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "a", "text": text}))
    assert json.loads(cli("annotate", tmp_path / "a.jsonl", "--to", "jsonl").stdout)["mentions"] == []


@pytest.mark.parametrize(
    "text",
    [
        "At least 19 people were {killed} in the first blast. There were no reports of {deaths} in the second blast.",
        "The plant {closed}. The shop did not {close}.",
        "A quake {struck} the coast in 1999. A quake {struck} the coast in 2004.",
        "The mayor {said} that the road was safe. A driver {said} that the bridge was old.",
    ],
)
def test_mentions_that_contradict_each_other_stay_apart(pipeline, text):
    assert len(pipeline(marked(text)).events) == 2


def essence(document):
    return [(m.span, m.subtype, m.attributes, m.arguments, m.event, m.link) for m in document.mentions]


def test_a_result_does_not_depend_on_the_rest_of_its_batch(pipeline):
    named = marked("A bomb {exploded}. The {blast} hurt many. The {explosion} was loud.", {"event": "own"})
    sources = [TEXT, "", "He died", named, "Yes.", TEXT[200:], TEXT]
    together = pipeline.run_batch([pipeline.prepare(source) for source in sources])
    alone = [pipeline(source) for source in sources]
    assert list(map(essence, together)) == list(map(essence, alone))
    assert [m.confidence for d in together for m in d.mentions] == [
        m.confidence for d in alone for m in d.mentions
    ]
    assert pipeline.run_batch([]) == []


def test_the_data_version_goes_up_when_the_data_changes():
    """Users' models learnt from what this data says. On a change, raise DATA_VERSION and rebuild the model."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(DATA.glob("*.zip"))))
    assert (DATA_VERSION, digest.hexdigest()[:16]) == (1, "c9eb510bc70a0c30")


def test_steps_run_in_stages_through_xmi_as_in_one_go(pipeline):
    document = ecoref.Document("story", TEXT)
    for step in pipeline.steps:
        document = ecoref.Document.from_xmi(step(document).to_xmi())
    assert essence(document) == essence(pipeline(TEXT))


def test_all_the_data_is_under_20_mb():
    assert sum(path.stat().st_size for path in DATA.iterdir()) < 20_000_000
