"""Training, the model file, evaluation and annotation."""

import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import ecoref
from conftest import marked, toy_corpus, triggers_by_event
from ecoref import EcorefError, Layer
from ecoref.pipeline.example import assign_folds

PREDICTED = [Layer.COREFERENCE, *ecoref.ATTRIBUTE_LAYERS.values()]
OSLO, LYON = ({"subtype": "Attack", "arguments": [("Place", place)]} for place in ("Oslo", "Lyon"))
TEXT = "A man was {attacked} in Oslo. There was an {attack} in Oslo. He was {attacked} near Lyon."


@pytest.fixture(scope="module")
def model(toy_model):
    return ecoref.load(toy_model)


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    path = tmp_path_factory.mktemp("unseen") / "unseen.jsonl"
    ecoref.write([document.without(PREDICTED) for document in toy_corpus(20, seed=1)], path)
    return path


def events(document):
    return [[mention.index for mention in event.mentions] for event in document.events]


def test_mentions_get_attributes_events_and_reasons(model):
    document = model(marked(TEXT, OSLO, OSLO, LYON))
    assert triggers_by_event(document) == [["attacked", "attack"], ["attacked"]]
    assert all(len(mention.attributes) == 4 and mention.event for mention in document.mentions)
    first, second, third = document.mentions
    assert (first.link, second.link.antecedent, third.link) == (None, first.span, None)
    assert second.link.probability >= 0.3
    assert any("overlap" in fact for fact in second.link.evidence)


def test_a_document_with_no_mentions_has_no_events(model):
    assert model(ecoref.Document("d", "Quiet.", complete=frozenset({Layer.MENTIONS}))).events == ()


@pytest.mark.parametrize(
    ("given", "options", "expected"),
    [
        (["a", "b", "b"], {}, [[0], [1, 2]]),
        (["a", "b", None], {}, [[0], [1], [2]]),
        (["a", None, "a"], {}, [[0, 1, 2]]),
        (["a", "b", "c"], {"extend_links": True}, [[0, 1], [2]]),
        (["a", "b", "b"], {"redo": "coreference"}, [[0, 1], [2]]),
    ],
    ids=["all given", "given apart", "given together", "extended", "redone"],
)
def test_given_events_hold_unless_they_are_to_be_replaced(model, given, options, expected):
    fields = [own | {"event": event} for own, event in zip((OSLO, OSLO, LYON), given, strict=True)]
    assert events(model(marked(TEXT, *fields), **options)) == expected


def test_a_given_link_holds_across_subtypes_and_new_names_avoid_given_ones(model):
    fields = [{"subtype": "Attack", "event": "v1"}, {"subtype": "Meet"}, {"subtype": "Die", "event": "v1"}]
    assert [mention.event for mention in model(marked(TEXT, *fields)).mentions] == ["v1", "v2", "v1"]


def test_evaluation_strips_the_answers_and_shows_baselines(cli, toy_file, toy_model):
    result = cli("evaluate", toy_file, "--model", toy_model, "--given", "mentions,arguments", "--json")
    scores = json.loads(result.stdout)
    assert scores["conll"]["f1"] > 0.95 > scores["baselines"]["same subtype"]["conll"]["f1"]
    assert scores["baselines"]["singletons"]["muc"]["f1"] == 0
    assert "the model learnt from 12 of these 12 documents" in result.stderr
    assert ecoref.evaluate(toy_file, model=toy_model, given="mentions")["conll"].f1 < scores["conll"]["f1"]


def test_a_tuned_threshold_is_saved(train, recipe, tmp_path):
    tuning = recipe("threshold = 0.3", 'threshold = "auto"\ntune_for = "conll"')
    tuned = train(output=tmp_path / "model", recipe=tuning).steps[-1].annotator.instance.threshold
    assert ecoref.load(tmp_path / "model").steps[-1].annotator.instance.threshold == tuned
    assert ecoref.evaluate(toy_corpus(seed=1), model=tmp_path / "model", given="arguments")["conll"].f1 > 0.95


def test_what_a_corpus_lacks_comes_from_the_pretrained_steps_or_is_left_out(train, model, caplog):
    caplog.set_level("INFO")
    corpus = [document.without([Layer.TENSE]) for document in toy_corpus(6, seed=2)]
    assert Layer.TENSE not in train(corpus).provides
    assert "tense: the corpus has no values; left out" in caplog.text
    assert train(corpus, pretrained=model)(marked(TEXT)).mentions[0].tense == "PAST"


def test_links_that_blocking_puts_out_of_reach_are_reported(train, caplog):
    caplog.set_level("INFO")
    mixed = marked("{shot} and {died}", {"subtype": "Attack", "event": "v"}, {"subtype": "Die", "event": "v"})
    train([*toy_corpus(4), mixed])
    assert "; 1 of " in next(line for line in caplog.messages if "out of reach" in line)


def test_groups_and_copies_share_a_fold():
    documents = [replace(d, group=f"g{place // 2}") for place, d in enumerate(toy_corpus())]
    folds = assign_folds([*documents, replace(documents[5], id="copy", group=None)], 3, seed=0)
    assert folds[0:12:2] == folds[1:12:2]
    assert folds[12] == folds[5]
    assert set(folds) == {0, 1, 2}


def test_a_saved_model_predicts_what_the_trained_one_does(train, model, unseen):
    trained = train()
    for document in ecoref.read(unseen):
        one, other = (
            [(m.event, m.link, m.attributes) for m in each(document).mentions] for each in (trained, model)
        )
        assert one == other


def test_a_model_file_is_data_with_its_provenance(toy_model, model):
    with zipfile.ZipFile(toy_model) as archive:
        manifest = archive.read("model.json").decode()
        arrays = [
            np.load(archive.open(n), allow_pickle=False) for n in archive.namelist() if n != "model.json"
        ]
    assert len(arrays) == 5
    assert "ecoref_paper." not in manifest  # the plugin is named for messages, but no import path
    assert model.provenance.items() >= {"recipe": "paper", "seed": 0}.items()
    assert (model.provenance["corpus"]["documents"], "ecoref" in model.provenance["plugins"]) == (12, True)


def test_a_pickle_in_a_model_file_is_refused(toy_model, tmp_path):
    with zipfile.ZipFile(toy_model) as source, zipfile.ZipFile(tmp_path / "model", "w") as copy:
        for name in source.namelist():
            with copy.open(name, "w") as member:
                if name.endswith(".npy"):
                    np.save(member, np.array([{}]), allow_pickle=True)
                else:
                    member.write(source.read(name))
    with pytest.raises(EcorefError, match=r"model: it is damaged.*allow_pickle"):
        ecoref.load(tmp_path / "model")


def test_a_later_format_is_refused(toy_model, tmp_path):
    with (tmp_path / "model").open("wb") as stream:
        ecoref.save_data(ecoref.load_data(toy_model) | {"format": 99}, stream)
    with pytest.raises(EcorefError, match="it has model format 99"):
        ecoref.load(tmp_path / "model")


def test_models_outputs_and_studies_do_not_depend_on_the_hash_seed(toy_file, unseen, tmp_path):
    program = """import sys, ecoref
corpus, unseen = sys.argv[1:]
options = {"given": "mentions,arguments", "pretrained": None}
ecoref.train(corpus, "model", recipe="paper", **options)
ecoref.train(corpus, "default")
ecoref.annotate(unseen, "pretrained", redo="mentions")
for output in ("out.jsonl", "out"):
    ecoref.annotate(unseen, output, model="model")
ecoref.experiment(corpus, "study", recipes="paper", folds=2, repeats=1, jobs=1, **options)"""

    def files(seed):
        (folder := tmp_path / seed).mkdir()
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run(
            [sys.executable, "-c", program, toy_file, unseen], cwd=folder, env=environment, check=True
        )
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    with ThreadPoolExecutor() as pool:
        one, other = pool.map(files, "12")
    assert len(one) > 25
    assert [name for name in one if one[name] != other[name]] == []


def test_workers_give_the_same_output_in_the_same_order(cli, toy_model, unseen, tmp_path):
    (tmp_path / "bad.jsonl").write_text('{"id": "d"}')
    outputs = [
        cli(
            "annotate",
            unseen,
            tmp_path / "bad.jsonl",
            "--model",
            toy_model,
            "--jobs",
            jobs,
            "--to",
            "jsonl",
            status=1,
        )
        for jobs in (1, 2)
    ]
    assert outputs[0].stdout.count("\n") == 20
    assert (outputs[0].stdout, outputs[0].stderr) == (outputs[1].stdout, outputs[1].stderr)


def test_a_recipe_may_be_for_another_language(train, recipe):
    corpus = [replace(document, language="nl") for document in toy_corpus(4)]
    assert train(corpus, recipe=recipe("description =", 'language = "nl"\ndescription =')).language == "nl"
    with pytest.raises(EcorefError, match="toy0: its language is 'nl'"):
        train(corpus)


@pytest.mark.parametrize(
    "damage", [lambda saved: saved.pop("arrays"), lambda saved: saved["arrays"].append("float32 (2,)")]
)
def test_a_model_must_list_the_arrays_that_it_holds(toy_model, tmp_path, damage):
    damage(saved := ecoref.load_data(toy_model))
    with (tmp_path / "model").open("wb") as stream:
        ecoref.save_data(saved, stream)
    with pytest.raises(ecoref.EcorefError, match=r"it is damaged.*array"):
        ecoref.load(tmp_path / "model")
