"""Installed packages, sound and broken, and the commands that tell of them."""

import json
import sys

import pytest

import ecoref
from cas.java import load_in_uima, needs_uima
from conftest import marked

HEAVY = '''
from pathlib import Path
import ecoref

asked = []

class Encoder:
    """Compares vectors.

    At length.
    """

    requires = (ecoref.Layer.TOKENS, "org.example.Vector")

    def __init__(self):
        import torch_that_is_not_installed

@ecoref.hookimpl
def ecoref_feature_sets():
    asked.append("feature sets")
    return {"encoder": Encoder}

@ecoref.hookimpl
def ecoref_type_systems():
    return {"vectors": Path(__file__).with_name("types.xml")}
'''
TYPES = """<typeSystemDescription xmlns="http://uima.apache.org/resourceSpecifier"><types><typeDescription>
<name>org.example.Vector</name><supertypeName>uima.tcas.Annotation</supertypeName>
</typeDescription></types></typeSystemDescription>"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes a module look installed, as version 1.2 of the package `their-package`."""
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "types.xml").write_text(TYPES)
    (info := tmp_path / "their_package-1.2.dist-info").mkdir()
    (info / "METADATA").write_text("Name: their-package\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text("[ecoref]\ntheirs = theirs\n")

    def write(source):
        sys.modules.pop("theirs", None)
        (tmp_path / "theirs.py").write_text(source)

    yield write
    sys.modules.pop("theirs", None)


def test_the_listing_builds_nothing(cli, install):
    install(HEAVY)
    row = "feature set encoder their-package 1.2 tokens, org.example.Vector Compares vectors."
    assert row in [" ".join(line.split()) for line in cli("plugins").stdout.splitlines()]
    assert {
        "kind": "feature set",
        "name": "encoder",
        "plugin": "theirs",
        "package": "their-package",
        "version": "1.2",
        "needs": [ecoref.Layer.TOKENS, "org.example.Vector"],
        "description": "Compares vectors.",
    } in json.loads(cli("plugins", "--json").stdout)


def test_a_hook_runs_only_when_its_kind_is_needed(cli, install, toy_file):
    install(HEAVY)
    cli("--help")
    cli("score", toy_file, toy_file)
    assert sys.modules["theirs"].asked == []


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import torch_that_is_not_installed", "ModuleNotFoundError"),
        ("raise SystemExit('no GPU')", "SystemExit: no GPU"),
        (
            "import ecoref\n@ecoref.hookimpl\ndef ecoref_metrics(): return [len]",
            "ecoref_metrics must return a dict",
        ),
    ],
)
def test_a_broken_plugin_is_named_once_and_the_rest_serve(cli, install, toy_file, source, cause):
    install(source)
    result = cli("score", toy_file, toy_file)
    assert "conll" in result.stdout
    assert result.stderr.count(f"the plugin theirs of their-package 1.2 did not load: {cause}") == 1


def test_a_model_names_the_package_that_it_lacks_or_that_broke(install, toy_file, tmp_path, monkeypatch):
    install(
        "import ecoref\n@ecoref.hookimpl\ndef ecoref_feature_sets():\n"
        "    return {name: lambda event, mention: {'x': 1} for name in 'ab'}"
    )
    model = tmp_path / "model"
    ecoref.train(toy_file, model, recipe="paper", given="mentions,arguments", add_features=["a", "b"])
    install("import gone")
    with pytest.raises(
        ecoref.EcorefError, match=r"needs the feature set 'a' and the feature set 'b': .*'gone'"
    ):
        ecoref.load(model)
    monkeypatch.undo()
    with pytest.raises(ecoref.EcorefError, match="'b': install the package their-package"):
        ecoref.load(model)


def test_a_clash_of_names_spoils_only_that_name(cli, install):
    install("import ecoref\n@ecoref.hookimpl\ndef ecoref_feature_sets(): return {'base': len}")
    assert ecoref.Registry().get("feature set", "distance")
    assert sum(entry["name"] == "base" for entry in json.loads(cli("plugins", "--json").stdout)) == 2


@needs_uima
def test_apache_uima_loads_the_type_system_with_a_plugins_types(cli, install, tmp_path):
    install(HEAVY)
    types, xmi = tmp_path / "java" / "types.xml", tmp_path / "d.xmi"
    cli("typesystem", "-o", types)
    assert types.read_text() == cli("typesystem").stdout
    document = ecoref.Pipeline.of("segmenter")(marked("A {raid} began."))
    ecoref.structures.add(document.cas, "org.example.Vector", begin=0, end=1)
    xmi.write_bytes(document.to_xmi())
    [found] = load_in_uima((types, xmi))
    assert found["_InitialView", "org.example.Vector", "0-1:A"] == 1
    assert found["_InitialView", ecoref.Layer.MENTIONS, "2-6:raid"] == 1
