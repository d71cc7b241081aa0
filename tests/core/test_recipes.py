"""Recipes that extend another, and what a step may ask of training and of stages."""

from dataclasses import replace

import pytest

import ecoref
import ecoref.testing
from conftest import plugin, toy_corpus
from ecoref import EcorefError, Layer, Recipe, Registry


@pytest.fixture
def toml(tmp_path):
    def write(text):
        (path := tmp_path / "mine.toml").write_text(text)
        return path

    return write


def test_options_reach_every_step_of_their_name(toml):
    path = toml('extends = "default"\noptions.scope-attribute.c = 0.25')
    steps = Recipe.load(path, Registry(), add_features=["base"]).steps
    assert [step["c"] for step in steps if step["name"] == "scope-attribute"] == [0.25] * 4
    assert steps[-1]["features"] == [*Recipe.load("default", Registry()).steps[-1]["features"], "base"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('extends = "paper"\nsteps = [{ name = "tagger" }]', "either `steps` or `extends`"),
        ('extends = "papre"', "no recipe named 'papre'"),
        ('extends = "paper"\noptions.koref.threshold = 0.5', "options for 'koref', and no step"),
        ('extends = "paper"\noptions.coref.treshold = 0.5', "no option 'treshold'"),
    ],
)
def test_a_wrong_extension_is_refused(toml, text, cause):
    with pytest.raises(EcorefError, match=rf"mine\.toml: .*{cause}"):
        Recipe.load(toml(text), Registry())


@pytest.mark.parametrize(("asked", "sizes"), [({}, [8, 6, 6, 6, 6]), ({"folds": 2}, [8, 4, 4])])
def test_a_learner_may_ask_for_fewer_folds(train, asked, sizes):
    taught = []
    members = {
        "fit": lambda self, examples: taught.append(len(examples)),
        "__call__": lambda self, event, mention: {"constant": True},
    }
    registry = Registry(plugin(feature_sets={"slow": type("Slow", (), members | asked)}))
    train(toy_corpus(8), add_features=["slow"], registry=registry)
    assert sorted(taught, reverse=True) == sizes


class Capitals:
    """Leaves the text in capitals."""

    requires, provides, aids = (), (), ("capitals",)

    def process(self, document):
        return replace(document, aids={**document.aids, "capitals": document.text.upper()})


def aided(event, mention):
    """Needs the aid."""
    capitals = mention.document.aids["capitals"]
    return {"same": capitals[event.last.begin] == capitals[mention.begin]}


@pytest.fixture
def with_aids(train, toml, tmp_path):
    """A plugin whose feature set needs an aid, and a model that uses both."""
    stranger = plugin(annotators={"capitals": Capitals}, feature_sets={"aided": aided})
    steps = ", ".join(f'{{ name = "{name}" }}' for name in ("segmenter", "tagger", "lemmatizer", "capitals"))
    coref = '{ name = "coref", features = ["aided"], scorer = "maxent", clusterer = "left-to-right" }'
    train(output=tmp_path / "model", recipe=toml(f"steps = [{steps}, {coref}]"), registry=Registry(stranger))
    return stranger, tmp_path / "model"


def test_aids_are_never_saved_and_every_stage_makes_them(with_aids, tmp_path):
    options = {"model": with_aids[1], "registry": Registry(with_aids[0])}
    documents = [document.without([Layer.COREFERENCE]) for document in toy_corpus(1)]
    ecoref.annotate(documents, tmp_path / "words", steps="tokens,tags,lemmas", **options)
    (between,) = ecoref.read(tmp_path / "words")
    assert between.aids == {}
    staged = ecoref.load(steps="coref", **options)(between)
    at_once = ecoref.load(**options)(documents[0])
    assert [m.link for m in staged.mentions] == [m.link for m in at_once.mentions]
    assert any(m.link for m in staged.mentions)


def test_a_check_takes_a_model_for_aids_and_can_skip_components(with_aids):
    stranger, model = with_aids
    with pytest.raises(AssertionError, match="KeyError: 'capitals'"):
        ecoref.testing.check(stranger, skip=["capitals"])
    assert ecoref.testing.check(stranger, model=model, skip=["capitals"]) == ["feature set aided"]
