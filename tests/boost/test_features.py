import numpy as np
import pytest

import ecoref
from conftest import marked, toy_corpus
from ecoref_boost.features.habits import Habits
from ecoref_boost.scope import is_denied, levels
from ecoref_english.tree import located_head

BASICS = ecoref.Pipeline.of("segmenter", "tagger", "lemmatizer")


def row(name, text, *mentions):
    """The features of the last mention against the first."""
    document = BASICS(marked(text, *mentions))
    features = ecoref.Registry().get("feature set", name)().prepare_columns([document])
    return ecoref.Table(1, features(np.array([0]), np.array([len(document.mentions) - 1])))[0]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("triggers", "They {attacked} it. The {attacks} ended.", {"same_lemma": True, "_same_word": False}),
        (
            "triggers",
            "It {exploded}. The {explosion} was loud.",
            {"same_lemma": False, "related_words": True},
        ),
        (
            "triggers",
            "They {bought} it. They {purchased} it.",
            {"synonyms": True, "same_kind_of_event": "yes"},
        ),
        ("triggers", "They {married}. They {died}.", {"synonyms": False, "same_kind_of_event": "no"}),
        (
            "phrases",
            "An {attack} came. The {attack} failed.",
            {"determiner": "definite", "same_number": "yes"},
        ),
        ("phrases", "The {attack} failed. Another {attack} came.", {"marked_as_another": True}),
        ("phrases", "The first {attack} failed. The second {attack} came.", {"told_apart": True}),
        ("phrases", "The {attack} failed. The {attacks} ended.", {"same_number": "no"}),
        (
            "participants",
            "Rebels {attacked} the town. The town was {attacked} by rebels.",
            {"same_doer": "yes", "same_undergoer": "yes"},
        ),
        ("participants", "The mayor {said} so. The police {said} so.", {"different_speakers": True}),
        ("circumstances", "It {killed} three people. It {killed} 3 people.", {"same_quantity": "yes"}),
        (
            "circumstances",
            "He {died} in Oslo on Monday. He {died} in Lyon on Friday.",
            {"same_place": "no", "same_time": "no"},
        ),
        (
            "context",
            "Rebels {attack} town\n\nRebels {attacked} a town.",
            {"earlier_in_headline": True, "sentences_apart": 1},
        ),
        ("topic", "Rebels {took} Oslo. Troops {left} Oslo.", {"names_in_both_sentences": 1}),
    ],
)
def test_values_without_types_roles_or_entities(name, text, expected):
    found = row(name, text)
    assert {feature: found[feature] for feature in expected} == expected


def test_arguments_are_compared_role_by_role():
    found = row(
        "participants",
        "Rebels {attacked} the town. They {attacked} a bridge.",
        {"arguments": [("Attacker", "Rebels", "e1"), ("Target", "the town", "e2")]},
        {"arguments": [("Attacker", "They", "e1"), ("Target", "a bridge", "e3")]},
    )
    assert (found["same_Attacker"], found["same_Target"], found["roles_that_conflict"]) == ("yes", "no", 1)


@pytest.mark.parametrize(
    ("value", "conflicts"), [("2003-03", False), ("2003-W10", False), ("2003-03-05", True), ("P1Y", False)]
)
def test_dates_conflict_unless_they_overlap(value, conflicts):
    first, second = ({"arguments": [("time", "then", None, date)]} for date in ("2003-03-04", value))
    assert (
        row("circumstances", "It {fell} then. It {fell} then.", first, second)["conflicting_dates"]
        is conflicts
    )


def test_a_doubtful_attribute_counts_for_less():
    def opposite(confidence):
        second = {"polarity": "NEGATIVE", "confidence": confidence}
        return row("factuality", "It {fell}. It {fell}.", {"polarity": "POSITIVE"}, second)[
            "opposite_polarity"
        ]

    assert opposite({}) == 1
    assert opposite({"polarity": 0.6}) == pytest.approx(0.6)


def test_habits_learn_which_repeated_words_corefer():
    events = [{"event": name} for name in ("v1", "v2", "v3", "v2")]
    gold = BASICS(marked("He {said} it {fell}. She {said} it {fell}.", *events))
    document, habits = gold.without([ecoref.Layer.COREFERENCE]), Habits()
    habits.fit([ecoref.Example(document, gold)] * 3)
    columns = habits.prepare_columns([document])(np.array([0, 1]), np.array([2, 3]))
    said, fell = columns["repeats_of_this_word_corefer"]
    assert said < 0 < fell


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("They did not {attack} the town.", True),
        ("They never {attacked} the town.", True),
        ("They failed to {attack} the town.", True),
        ("They did not fail to {attack} the town.", False),
        ("They managed to {attack} the town.", False),
        ("They did not manage to {attack} the town.", True),
        ("The police prevented an {attack}.", True),
        ("There were no reports of {deaths}.", True),
        ("He did not say that they {attacked} the town.", False),
        ("They did not win, but they {attacked} the town.", False),
    ],
)
def test_the_scope_of_negation(text, denied):
    assert is_denied(levels(*located_head(BASICS(marked(text)).mentions[0]))) is denied


def test_the_default_recipe_learns_a_small_corpus_and_gives_evidence(tmp_path):
    ecoref.train(toy_corpus(), tmp_path / "model", given="mentions,arguments")
    assert (
        ecoref.evaluate(toy_corpus(seed=1), model=tmp_path / "model", given="mentions,arguments")["conll"].f1
        > 0.95
    )
    gold = toy_corpus(seed=2)[0]
    result = ecoref.load(tmp_path / "model")(gold, redo="attributes,coreference")
    assert [m.polarity for m in result.mentions] == [m.polarity for m in gold.mentions]
    links = [mention.link for event in result.events for mention in event.mentions[1:]]
    assert len(links) == len(gold.mentions) - len(gold.events)
    assert all(link.probability > 0.5 and link.evidence for link in links)
