"""The shipped weights."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import ecoref
import ecoref.testing
import ecoref_neural
from conftest import marked, toy_corpus, triggers_by_event
from ecoref import EcorefError
from ecoref_neural.runtime import encoding_of
from ecoref_neural.triggers import mentions_in

STORY = Path(__file__).parents[2] / "docs" / "examples" / "story.txt"
TEXTS = [
    STORY.read_text("utf-8"),
    "An earthquake struck the coast on Monday. The quake destroyed forty homes, officials said.",
    "Prices rose.",
    "",
]


@pytest.fixture(scope="module")
def pipeline():
    return ecoref.load("neural")


def result(document):
    return [(m.span, m.attributes, m.arguments, m.event, m.link, m.confidence) for m in document.mentions]


def test_it_links_different_words_for_one_event(pipeline):
    assert ["earthquake", "quake"] in triggers_by_event(pipeline(TEXTS[1]))


def test_a_denied_event_is_negative(pipeline):
    polarity = {
        m.trigger: m.polarity for m in pipeline("Police arrested Lee, but did not charge him.").mentions
    }
    assert polarity == {"arrested": "POSITIVE", "charge": "NEGATIVE"}


def test_a_result_does_not_depend_on_the_batch(pipeline):
    alone = [result(pipeline(text)) for text in TEXTS]
    for order in (1, -1):
        together = pipeline.run_batch([pipeline.prepare(text) for text in TEXTS[::order]])
        assert list(map(result, together)) == alone[::order]


@pytest.mark.parametrize("before", range(58, 66))
def test_no_trigger_is_lost_or_doubled_at_the_edge_of_a_window(pipeline, before):
    names = " ".join(["Anna", ",", "Omar", ","] * 20).split()[:before]
    document = pipeline(" ".join([*names, "and Lee checked into a clinic and were arrested there."]))
    assert len(encoding_of(document).windows) == 2
    assert [mention.trigger for mention in document.mentions] == ["checked into", "arrested"]


def test_each_word_is_in_one_window(pipeline):
    text = "word " * 300 + "[SEP] \u200d " + "x" * 5000 + " 😀. Next."
    encoding = encoding_of(document := pipeline(text))
    assert [word for window in encoding.windows for word in window.words] == list(range(len(document.tokens)))
    assert all(len(window.pieces) <= 512 for window in encoding.windows)


def test_the_likelier_of_two_overlapping_spans_wins():
    document = ecoref.Pipeline.of("segmenter")("He gave up smoking")
    tags = np.log(
        [[0.98, 0.01, 0.01], [0.01, 0.98, 0.01], [0.35, 0.05, 0.6], [0.1, 0.8, 0.1]], dtype=np.float32
    )
    found = replace(document, mentions=mentions_in(document, tags, 0.3))
    assert [mention.trigger for mention in found.mentions] == ["gave up", "smoking"]


def test_given_mentions_stay_even_where_they_cover_no_word(pipeline):
    given = marked("A bomb {exploded}. { } The {blast} killed two.")
    document = pipeline(given)
    assert [m.span for m in document.mentions] == [m.span for m in given.mentions]
    assert ["exploded", "blast"] in triggers_by_event(document)


def test_stages_and_workers_give_the_same_as_one_run(cli, tmp_path):
    annotate = ["annotate", "--model", "neural"]
    whole = cli(*annotate, STORY, "--to", "jsonl").stdout
    assert json.loads(whole)["mentions"]
    assert cli(*annotate, STORY, "--to", "jsonl", "--jobs", 2).stdout == whole
    cli(*annotate, STORY, "--steps", "tokens,mentions", "-o", tmp_path / "mentions")
    assert cli(*annotate, tmp_path / "mentions", "--to", "jsonl").stdout == whole


def test_a_step_without_the_encoder_says_what_it_needs(pipeline):
    steps = [step for step in pipeline.steps if step.annotator.name != "encoder"]
    with pytest.raises(EcorefError, match="needs the step 'encoder'"):
        replace(pipeline, steps=steps)("Prices rose.")


def test_inference_needs_no_pytorch():
    script = "import ecoref, sys; ecoref.load('neural')('Prices rose.'); assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_onnx_runtime_keeps_no_telemetry(tmp_path):
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    script = "import ecoref; ecoref.load('neural')('Prices rose.')"
    subprocess.run([sys.executable, "-c", script], check=True, env={**clean, "HOME": str(tmp_path)})
    assert not list(tmp_path.rglob("*"))  # its device id and its queue of events would be here


def test_training_without_its_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "ecoref_neural.training.export", None)
    with pytest.raises(EcorefError, match="extra `train`"):
        ecoref.train(toy_corpus(), recipe="neural")


def test_the_weights_are_under_30_mb():
    assert ecoref_neural.MODEL.stat().st_size < 30e6


def test_the_contracts():
    options = {"neural-attribute": {"attribute": "tense"}}
    checked = ecoref.testing.check(ecoref_neural, model="neural", options=options, skip=["encoder"])
    assert "feature set neural" in checked


def test_the_recipe_is_the_default_one_but_for_the_encoder():
    registry = ecoref.Registry()
    default, neural = (ecoref.Recipe.load(name, registry).steps for name in ("default", "neural"))
    del neural[-1]["scorer"]["blend"]
    assert neural[-1] == {**default[-1], "features": [*default[-1]["features"], "neural"]}
