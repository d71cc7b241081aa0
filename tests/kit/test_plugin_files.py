"""--plugin FILE.py, and ecoref.Registry("FILE.py")."""

import json
import pickle
import subprocess
import sys

import click
import pytest

import ecoref
from conftest import toy_corpus
from ecoref import EcorefError, Registry
from ecoref.cli import main
from inception.client import server
from inception.test_server import contrary, polarity, training

MINE = """
import click
import ecoref

class Exact(ecoref.Counts):
    pass

def exact(key, response):
    right = len(set(key) & set(response))
    return Exact(ecoref.Tally(right, len(key), right, len(response)))

def near(event, mention):
    return {"near": mention.sentence - event.last.sentence < 2}

@click.command()
def count():
    click.echo(len(ecoref.Registry().all("metric")))

@ecoref.hookimpl
def ecoref_metrics():
    return {"exact": exact}

@ecoref.hookimpl
def ecoref_feature_sets():
    return {"near": near}

@ecoref.hookimpl
def ecoref_commands():
    return {"count": count}
"""
GIVEN = "--given", "mentions,arguments"


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    path = tmp_path_factory.mktemp("plugin") / "mine.py"
    path.write_text(MINE)
    return path


@pytest.fixture(scope="module")
def model(mine, toy_file):
    path = mine.with_name("mine.ecoref")
    options = {"recipe": "paper", "given": GIVEN[1], "add_features": ["near"], "pretrained": None}
    ecoref.train(toy_file, path, registry=Registry(mine), **options)
    return path


@pytest.mark.parametrize("command", main.list_commands(click.Context(main)))
def test_every_command_has_the_option(cli, command):
    assert "--plugin FILE.py" in cli(command, "--help").stdout


def test_its_metric_is_in_score_evaluate_and_experiment(cli, mine, model, toy_file, tmp_path):
    assert json.loads(cli("score", toy_file, toy_file, "--json", "--plugin", mine).stdout)["exact"]["f1"] == 1
    scores = json.loads(
        cli("evaluate", toy_file, "--model", model, *GIVEN, "--json", "--plugin", mine).stdout
    )
    assert scores["exact"]["f1"] > scores["baselines"]["singletons"]["exact"]["f1"]
    study = ["--recipe", "paper", "--folds", "2", "--repeats", "1", "--no-ablation", "--jobs", "1"]
    cli("experiment", toy_file, "-o", tmp_path / "study", *GIVEN, *study, "--plugin", mine)
    assert "<th>exact</th>" in (tmp_path / "study" / "report.html").read_text()


def test_it_ends_with_the_command(cli, mine):
    assert "mine.py" in cli("plugins", "--plugin", mine, "--plugin", mine).stdout
    assert "mine.py" not in cli("plugins").stdout
    assert "exact" not in Registry().all("metric")


def test_it_may_bring_a_command_whose_registries_have_it_too(cli, mine):
    assert int(cli("--plugin", mine, "count").stdout) == len(Registry().all("metric")) + 1


def test_a_model_says_which_file_it_lacks(cli, model, toy_file):
    error = cli("annotate", toy_file, "--model", model, status=1).stderr
    assert "mine.ecoref: it needs the feature set 'near': add --plugin mine.py" in error


def test_workers_get_it(cli, mine, model, toy_file):
    command = (
        "annotate",
        toy_file,
        "--model",
        model,
        "--redo",
        "coreference",
        "--to",
        "jsonl",
        "--plugin",
        mine,
    )
    assert cli(*command, "--jobs", 2).stdout == cli(*command).stdout


def test_the_server_trains_with_it_even_once_the_file_is_gone(model, tmp_path):
    (path := tmp_path / "mine.py").write_text(MINE)
    with server(tmp_path / "state", "--model", model, "--plugin", path) as client:
        path.unlink()
        client.post("train", json=training(contrary(9), 1))
        client.wait_for_training()
        assert client.predict(polarity())[0].polarity == "NEGATIVE", client.log.read_text()


def test_a_pickled_registry_needs_no_file(tmp_path):
    (path := tmp_path / "gone.py").write_text(MINE)
    sent = pickle.dumps(Registry(path))
    path.unlink()
    worker = (
        "import pickle, sys; metric = pickle.load(sys.stdin.buffer).get('metric', 'exact');"
        "pickle.dump(metric(('a', 'b'), ('a',)), sys.stdout.buffer)"
    )
    done = subprocess.run([sys.executable, "-c", worker], input=sent, capture_output=True, check=True)
    assert pickle.loads(done.stdout).recall == 0.5


def test_an_edited_file_is_read_again_and_hides_no_module(tmp_path):
    path = tmp_path / "json.py"
    for name in ("first", "second"):
        path.write_text(MINE.replace('"exact"', repr(name)), encoding="utf-8-sig", newline="\r\n")
        assert name in ecoref.score(toy_corpus(1), toy_corpus(1), registry=Registry(path)).counts
    assert sys.modules["json"] is json


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (None, "bad.py: there is no such plugin file"),
        (
            "\nimport not_installed",
            "load: ModuleNotFoundError: No module named 'not_installed' (bad.py, line 2)",
        ),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("x = 1", "bad.py did not load: it has no hook"),
        ("def ecoref_metrics(): pass", "ecoref_metrics lacks the decorator @ecoref.hookimpl"),
        ("import ecoref\n@ecoref.hookimpl\ndef ecoref_metric(): pass", "there is no hook ecoref_metric."),
        ("import ecoref\n@ecoref.hookimpl\ndef ecoref_metrics(x): pass", "a hook takes no arguments"),
    ],
)
def test_a_faulty_file_is_an_error(cli, tmp_path, source, cause):
    path = tmp_path / "bad.py"
    if source:
        path.write_text(source)
    assert cause in cli("plugins", "--plugin", path, status=1).stderr
    assert cause in cli("--plugin", path, "--help", status=1).stderr
    with pytest.raises(EcorefError, match=r"bad\.py"):
        Registry(path)
