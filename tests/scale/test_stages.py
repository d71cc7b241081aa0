"""Some of a model's steps alone, and all of them in stages."""

import json
from pathlib import Path

import pytest

import ecoref
from ecoref import EcorefError, Layer

STORY = Path(__file__).parents[2] / "docs/examples/story.txt"
DOCUMENTS = [
    ecoref.Document("story", STORY.read_text(encoding="utf-8"), date="2003-03-04", language="en"),
    ecoref.Document("emoji", "💥 A bomb exploded in Davao yesterday. The explosion did not kill anyone."),
    ecoref.Document("no events", "Blue sky."),
    ecoref.Document("empty", ""),
]
ATTRIBUTE_STEPS = ["polarity", "modality", "genericity", "tense"]
STEPS = ["segmenter", "tagger", "lemmatizer", "triggers", "types", "arguments", "entities", "times"]
STEPS += [*ATTRIBUTE_STEPS, "coref"]


@pytest.fixture(scope="module")
def model():
    return ecoref.load()


@pytest.fixture(scope="module")
def at_once(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("at-once") / "out.jsonl"
    ecoref.annotate(DOCUMENTS, path, model=model)
    return path.read_text(encoding="utf-8")


def names(pipeline):
    return [step.annotator.options.get("attribute", step.annotator.name) for step in pipeline.steps]


def test_steps_go_by_name_or_by_layer_and_keep_the_models_order(model):
    assert [names(ecoref.load(model, steps=step)) for step in STEPS] == [[name] for name in names(model)]
    assert names(ecoref.load(model, steps="coreference, Tagger,mentions")) == ["tagger", "triggers", "coref"]
    assert names(ecoref.load(model, steps=["attributes"])) == ATTRIBUTE_STEPS
    with pytest.raises(EcorefError, match=r"no step 'parser'.*segmenter \(sentences, tokens\); tagger"):
        ecoref.load(model, steps="parser")


@pytest.mark.parametrize("between", ["xmi", "stage.jsonl"])
@pytest.mark.parametrize("cut", range(1, len(STEPS)))
def test_two_stages_give_what_one_run_does(model, at_once, tmp_path, cut, between):
    ecoref.annotate(DOCUMENTS, tmp_path / between, model=model, steps=STEPS[:cut])
    report = ecoref.annotate(tmp_path / between, tmp_path / "out.jsonl", model=model, steps=STEPS[cut:])
    assert report.failures == []
    lines = (tmp_path / "out.jsonl").read_text(encoding="utf-8").splitlines()
    assert sorted(lines) == sorted(at_once.splitlines())


def test_a_pipe_of_stages_with_another_tool_in_it(cli, at_once, tmp_path):
    ecoref.write(DOCUMENTS, tmp_path / "in.jsonl")
    stream = (tmp_path / "in.jsonl").read_text(encoding="utf-8")
    for steps in (STEPS[:3], STEPS[3:5], STEPS[5:10], STEPS[10:]):
        stream = cli("convert", "-", "-o", "-", "--to", "jsonl", input=stream).stdout
        stream = cli("annotate", "-", "--steps", ",".join(steps), "--to", "jsonl", input=stream).stdout
    assert stream == at_once
    assert all("ecoref" not in json.loads(line) for line in stream.splitlines())


def test_all_unmet_needs_are_named_before_any_step_runs(cli):
    result = cli("annotate", STORY, "--steps", "segmenter,lemmatizer,coref", status=1)
    assert "'lemmatizer' needs tags; the annotator 'coref' needs" in result.stderr


def test_a_predicted_subtype_is_still_not_a_given_one_after_json_lines(at_once, tmp_path):
    (tmp_path / "out.jsonl").write_text(at_once, encoding="utf-8")
    story = next(ecoref.read(tmp_path / "out.jsonl"))
    assert story.has(Layer.TYPES)
    assert any(mention.subtype for mention in story.mentions)
    assert not any(mention.given_subtype for mention in story.mentions)


@pytest.mark.parametrize("tokens", [[[0, 9, "", ""]], [[2, 3, "", ""], [0, 1, "", ""]], [[0, 1]]])
def test_damaged_tokens_are_refused(tmp_path, tokens):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "d", "text": "a b", "ecoref": {"tokens": tokens}}))
    with pytest.raises(EcorefError, match=r"line 1: .*token"):
        list(ecoref.read(tmp_path / "a.jsonl"))
