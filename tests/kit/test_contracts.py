"""Each check catches the fault that it is for."""

import itertools
import random
from dataclasses import replace

import click
import pytest

import ecoref
from conftest import plugin
from core.test_plugins import TYPES, Capitals, CapitalsBetween, Memoriser
from ecoref import Counts, Document, Event, Layer, Tally
from ecoref.testing import CHECKS, check, coreference, formats, sample_corpus, scoring, steps

TICKS = itertools.count()


class Forgetful:
    def fit(self, examples):
        self.size = len(examples)

    def __call__(self, event, mention):
        return {"size": getattr(self, "size", 0)}

    def get_state(self): ...

    def set_state(self, state): ...


class Scorer:
    """Sound, but for what a test overrides."""

    def fit(self, rows, labels): ...

    def score(self, rows):
        return [0.2 + 0.6 * row.get("set.indicator", 0) for row in rows]

    def get_state(self): ...

    def set_state(self, state): ...


class Annotator:
    requires, provides = (Layer.MENTIONS,), ()

    def process(self, document):
        return document


class Reader:
    def accepts(self, file):
        return file.head.startswith("mine\n")

    def read(self, file):
        yield Document("d", file.text())


class Writer:
    suffixes = (".mine",)

    def write(self, documents, output):
        with output.open() as stream:
            stream.write(b"mine\n" + "".join(document.text for document in documents).encode())


def but(base, **members):
    return type("Faulty", (base,), members)


def unstaged(self, documents, output):
    output.path.parent.mkdir(parents=True, exist_ok=True)
    for document in documents:
        output.path.write_text(document.id)


def by_id(self, documents, output):
    for document in documents:
        with output.open(output.path / document.id) as stream:
            stream.write(b"x")


def alone(mentions):
    return [Event((mention,)) for mention in mentions]


def shuffled(mentions, score, threshold):
    cut = random.randrange(len(mentions) + 1)
    return alone(mentions[:cut]) + ([Event(tuple(mentions[cut:]))] if mentions[cut:] else [])


def counts(value, tallies=1):
    return Counts(*[Tally(value, 1, value, 1)] * tallies)


FAULTS = {
    formats.leaves_other_files: (but(Reader, accepts=lambda self, file: True), "it took a file of junk"),
    formats.reads_its_samples: (but(Reader, accepts=lambda self, file: False), "sample"),
    formats.refuses_damage: (
        but(Reader, read=lambda _, file: [Document("d", file.text()[11])]),
        "IndexError",
    ),
    formats.names_its_suffixes: (but(Writer, suffixes=".mine"), "it is '.mine'"),
    formats.writes_documents: (but(Writer, write=lambda *_: None), "it wrote nothing"),
    formats.writes_odd_documents: (but(Writer, suffixes=(), write=by_id), "outside the output"),
    formats.leaves_no_half_file: (but(Writer, write=unstaged), "out.mine is there"),
    steps.declares_its_layers: (but(Annotator, provides=("x.Y",)), "no type system has x.Y"),
    steps.provides_and_keeps: (but(Annotator, process=lambda _, d: d.without([Layer.TENSE])), "its labels"),
    steps.takes_odd_documents: (but(Annotator, process=lambda _, d: d.mentions[0].document), "an empty text"),
    steps.annotates_repeatably: (
        but(Annotator, process=lambda _, d: replace(d, group=str(next(TICKS)))),
        "came out differently",
    ),
    steps.ignores_its_batch: (
        but(Annotator, process_batch=lambda _, batch: batch[::-1]),
        "differs in a batch",
    ),
    steps.is_a_recipe: ('steps = [{ name = "tagger" }]', "'tagger' needs sentences, tokens"),
    steps.is_a_model: ("not a ZIP", "damaged"),
    steps.is_a_type_system: (TYPES.replace("uima.tcas.Annotation", "x.Absent"), "x.Absent"),
    steps.is_a_command: (lambda: None, "it is a function"),
    coreference.gives_features: (
        lambda event, mention: {"x": float("nan")},
        "mine.x is nan for the mentions",
    ),
    coreference.takes_odd_pairs: (
        lambda event, mention: {"x": mention.subtype.lower()},
        "test_contracts.py, line",
    ),
    coreference.ignores_other_pairs: (lambda event, mention: {"x": next(TICKS)}, "and then"),
    coreference.features_survive_saving: (Forgetful, "mine.size is 9 and then"),
    coreference.learns_probabilities: (but(Scorer, score=lambda _, rows: [1.5] * len(rows)), "the score 1.5"),
    coreference.takes_new_features: (
        but(Scorer, score=lambda _, rows: [r["set.indicator"] for r in rows]),
        "KeyE",
    ),
    coreference.ignores_other_rows: (
        but(Scorer, score=lambda _, rows: [1 / len(rows)] * len(rows)),
        "in a batch",
    ),
    coreference.scores_survive_saving: (but(Scorer, get_state=lambda _: {1}), "a model holds only"),
    coreference.explains_by_feature: (but(Scorer, weights=lambda _: [1.0]), "it gave [1.0]"),
    coreference.places_each_mention: (lambda mentions, *_: alone(mentions[1:]), "mentions became"),
    coreference.follows_the_scores: (lambda mentions, *_: alone(mentions), "it joined no mentions"),
    coreference.clusters_repeatably: (shuffled, "and then"),
    scoring.gives_fractions: (lambda key, response: counts(len(key) / len(response)), "ZeroDivisionError"),
    scoring.adds_up: (lambda key, response: counts(1, 1 + bool(key)), "1 and 2 tallies"),
    scoring.tells_right_from_wrong: (lambda key, response: counts(1), "they score 1.0 and 1.0"),
    scoring.ignores_order: (lambda key, response: counts(any(0 in event for event in key)), "1.0 became 0.0"),
    scoring.labels_mentions: (lambda mention: [mention.trigger], "unhashable"),
}
KIND_OF = {rule: kind for kind, rules in CHECKS.items() for rule in rules}


@pytest.fixture(autouse=True)
def one_pretrained_model(monkeypatch, pretrained):
    monkeypatch.setattr(ecoref.testing.Bench, "pretrained", pretrained)


@pytest.fixture(scope="module")
def pretrained():
    return ecoref.load()


@pytest.mark.parametrize("rule", FAULTS, ids=lambda rule: rule.__name__)
def test_a_fault_is_named_with_its_rule(rule, tmp_path, monkeypatch):
    (component, finding), kind = FAULTS[rule], KIND_OF[rule]
    monkeypatch.setitem(CHECKS, kind, (rule,))
    if isinstance(component, str):
        (tmp_path / "file").write_text(component)
        component = tmp_path / "file"
    (tmp_path / "sample").write_text("mine\nA text.")
    faulty = plugin(**{kind.replace(" ", "_") + "s": {"mine": component}})
    with pytest.raises(AssertionError) as raised:
        check(faulty, samples={"mine": [tmp_path / "sample"]})
    _, who, stated, found, *_ = str(raised.value).splitlines()
    assert (who, stated) == (f"- the {kind} 'mine'", f"  rule:  {rule.__doc__}")
    assert finding in found


def test_all_faults_come_together():
    def exact(key, response):
        return counts(set(key) == set(response))

    with pytest.raises(AssertionError, match=r"(?s)'signature'.*--json.*docstring.*'train'.*hides it"):
        check(plugin(metrics={"signature": exact}, commands={"train": click.Command("train", help="Train.")}))


def test_a_plugin_that_announces_nothing_does_not_pass():
    with pytest.raises(AssertionError, match="announces no component"):
        check(plugin(metrics={}))
    with pytest.raises(AssertionError, match="ecoref_metrics must return a dict"):
        check(plugin(metrics=None))


def test_a_plugin_with_types_of_its_own_passes_on_a_corpus_of_its_own(tmp_path, toy_file, monkeypatch):
    monkeypatch.undo()  # the shared pretrained model knows no plugin's types
    (tmp_path / "types.xml").write_text(TYPES)
    sound = plugin(
        annotators={"capitals": Capitals},
        feature_sets={"between": but(CapitalsBetween, __doc__="Counts."), "memory": Memoriser},
        type_systems={"example": tmp_path / "types.xml"},
    )
    assert len(check(sound, corpus=toy_file)) == 4


def test_the_sample_corpus_is_seeded_and_its_offsets_fit():
    documents = sample_corpus(5, seed=3)
    assert [d.text for d in documents] == [d.text for d in sample_corpus(5, seed=3)]
    places = {d.text[a.begin : a.end] for d in documents for m in d.mentions for a in m.arguments}
    assert places == {"Lyon", "Oslo", "Porto", "Quito"}
    assert all(m.trigger.isalpha() and len(d.events) == 4 for d in documents for m in d.mentions)
