"""The examples in the manual run, and its links lead somewhere. tests/kit has those of the plugin pages."""

import re
import shlex
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

import ecoref
from cas.theirs import TEXT, story
from conftest import plugin, toy_corpus, triggers_by_event
from ecoref.cli import main
from formats.test_ace import APF, SGM
from formats.test_corpora import meantime
from inception.exports import export, zipped
from output.test_terminal import LISTING

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These have the commands behind measurements, on corpora or with models that we do not ship.
ONLY_PARSED = ("results.md", "model-card.md", "speed.md", "neural.md")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"), re.S | re.M)


def run_python(page):
    names = {}
    for block in blocks(page, "python"):
        exec(block, names)
    return names


def commands(page):
    """The page's ecoref commands, in its blocks and at the start of its tables' rows."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    lines += re.findall(r"^\| `(ecoref [^`]*)` \|", page.read_text(encoding="utf-8"), re.M)
    return [line for line in lines if line.startswith("ecoref ")] if page.name != "plugin-tutorial.md" else []


@pytest.fixture
def workplace(tmp_path, monkeypatch):
    """A current folder with small stand-ins for the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    for folder in (".", "news", "texts"):
        Path(folder).mkdir(exist_ok=True)
        shutil.copy(ROOT / "docs/examples/story.txt", folder)
    ecoref.write(toy_corpus(4), "corpus.jsonl")
    for name in ("held-out.jsonl", "key.conll", "response.jsonl"):
        ecoref.write(toy_corpus(2, seed=1), name)
    Path("meantime_newsreader_english_oct15.zip").write_bytes(zipped({"1_Acme.xml": meantime()}))
    (ace := Path("ace_2005/data/English")).mkdir(parents=True)
    apf = APF.replace('"Justice" SUBTYPE="Fine"', '"Conflict" SUBTYPE="Attack"')  # two events to tell apart
    for name in ("OWN_0001", "OWN_0002"):
        (ace / f"{name}.sgm").write_text(SGM.replace("OWN_0001", name))
        (ace / f"{name}.apf.xml").write_text(apf.replace("OWN_0001", name))


@pytest.fixture
def exports(workplace, monkeypatch):
    """What other tools would have made, and a server that starts and then stops."""
    story().save(Path("parsed"))
    users = ("anna", "bob", "CURATION_USER")
    pages = {d.id: SimpleNamespace(xmi=d.to_xmi(), types=d.origin.typesystem) for d in toy_corpus(2)}
    export(Path("export.zip"), {name: dict.fromkeys(users, page) for name, page in pages.items()})
    export(
        Path("project.zip"),
        {name: {"anna": story(title=name, text=f"{TEXT} See {name}.")} for name in ("a.txt", "b.txt")},
    )
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands(page, cli, request):
    request.getfixturevalue("exports" if page.name in ("chaining.md", "inception.md") else "workplace")
    modestly = {"experiment": "--folds 2 --repeats 1 --jobs 1", "serve": "--port 0 --state projects"}
    for line in commands(page):
        output = None
        for command in line.split(" | "):
            _, name, *arguments = shlex.split(command, comments=True)
            if page.name in ONLY_PARSED or "--scheduler" in arguments:  # tests/scale has a cluster
                main.get_command(main.make_context("ecoref", [name]), name).make_context(name, arguments)
            else:
                output = cli(name, *arguments, *modestly.get(name, "").split(), input=output).stdout


def test_the_readmes_main_command(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    arguments = re.search(r"ecoref (annotate \S+)", blocks("README.md", "sh")[0])[1].split()
    assert "exploded = explosion" in cli(*arguments).stdout


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_python_examples(page, capsys, workplace):
    run_python(page)
    assert "['exploded', 'explosion']" in capsys.readouterr().out


def test_the_view_and_the_cas():
    assert run_python("docs/type-system.md")["document"].mentions[0].trigger == "tore"


def test_the_notebook():
    assert {"exploded", "explosion"} <= set(run_python("docs/output.md")["table"].trigger)


def test_the_listing_is_the_one_that_is_printed():
    assert blocks("docs/output.md", "text")[0].strip() == LISTING.strip()


def test_the_samples_of_formats(tmp_path):
    _, conll, brat, tbf = blocks("docs/formats.md", "text")
    (record,) = blocks("docs/formats.md", "json")
    (tmp_path / "d1.txt").write_text("Kim was jailed. The arrest was calm.")

    def events(name, content, **options):
        (tmp_path / name).write_text(content)
        (document,) = ecoref.read(tmp_path / name, **options)
        return triggers_by_event(document)

    assert events("d1.jsonl", record.replace("\n", "")) == [["tore"]]
    assert events("d1.conll", conll) == [["blew up", "Blast"]]
    assert events("d1.ann", brat) == events("d1.tbf", tbf) == [["jailed", "arrest"]]
    spans = "T1\tEvent 8 14\tjailed\nT2\tEvent 20 26\tarrest\nR1\tCoreference Arg1:T2 Arg2:T1\n"
    layers = ecoref.LayerMap.parse(blocks("docs/formats.md", "toml")[0])
    assert events("d1.ann", spans, layers=layers) == [["jailed", "arrest"]]


def test_the_layer_map():
    layers = ecoref.LayerMap.parse(blocks("docs/inception.md", "toml")[0])
    assert layers.coreference.layer == "webanno.custom.CorefEvent"


def test_the_feature_set_and_the_recipe(tmp_path):
    names = {}
    exec(blocks("docs/plugins.md", "python")[0], names)
    registry = ecoref.Registry(plugin(feature_sets=names["ecoref_feature_sets"]()))
    recipe = tmp_path / "recipe.toml"
    recipe.write_text(blocks("docs/plugins.md", "toml")[1])
    pipeline = ecoref.train(toy_corpus(), recipe=recipe, add_features=["same-sentence"], registry=registry)
    assert pipeline.steps[-1].annotator.options["features"] == ["triggers", "distance", "same-sentence"]


def test_the_recipe_that_extends_another(tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text(blocks("docs/plugins.md", "toml")[2])
    *earlier, coref = ecoref.Recipe.load(recipe, ecoref.Registry()).steps
    *papers, old = ecoref.Recipe.load("paper", ecoref.Registry()).steps
    assert (earlier, coref) == (papers, old | {"features": ["base", "distance"], "threshold": 0.5})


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
