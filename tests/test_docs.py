"""The examples in the manual run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import ecoref
from conftest import plugin, toy_corpus

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.S)


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """A current folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    Path("news").mkdir()
    for folder in (".", "news"):
        shutil.copy(ROOT / "docs/examples/story.txt", folder)
    ecoref.write(toy_corpus(4), "corpus.jsonl")
    ecoref.write(toy_corpus(2, seed=1), "held-out.jsonl")


@pytest.mark.parametrize("page", ["docs/command-line.md", "docs/scale.md"])
def test_commands(page, cli, workplace):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines() if line.startswith("ecoref")]
    for line in lines:
        if "--scheduler" in line:  # tests/scale has a cluster
            continue
        briefly = " --folds 2 --repeats 1 --jobs 1" if " experiment " in line else ""
        output = None
        for command in (line + briefly).split(" | "):
            output = cli(*shlex.split(command)[1:], input=output).stdout
    assert lines


def test_the_readmes_main_command(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    arguments = re.search(r"ecoref (annotate \S+)", blocks("README.md", "sh")[0])[1].split()
    assert "exploded = explosion" in cli(*arguments).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page, capsys, workplace):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    assert "['exploded', 'explosion']" in capsys.readouterr().out


def test_the_feature_set_and_the_recipe(tmp_path):
    names = {}
    exec(blocks("docs/plugins.md", "python")[0], names)
    registry = ecoref.Registry(plugin(feature_sets=names["ecoref_feature_sets"]()))
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(blocks("docs/plugins.md", "toml")[1])
    pipeline = ecoref.train(toy_corpus(), recipe=recipe, add_features=["same-sentence"], registry=registry)
    assert pipeline.steps[-1].annotator.options["features"] == ["triggers", "distance", "same-sentence"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(
        r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
