import random

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

import ecoref
from conftest import plugin, toy_corpus
from ecoref_boost.adapter import SklearnScorer
from ecoref_boost.forest import Forest
from ecoref_boost.scorer import TreeScorer


def noisy_rows(size, seed):
    """The chance of a link is 0.9 if the words match and are near, 0.3 if they match, and else 0.05."""
    chance = random.Random(seed)
    rows = [
        {"match": chance.random() < 0.5, "distance": chance.randrange(10), "colour": chance.choice("abc")}
        for _ in range(size)
    ]
    truth = [(0.9 if row["distance"] < 5 else 0.3) if row["match"] else 0.05 for row in rows]
    return rows, [chance.random() < p for p in truth], truth


@pytest.fixture(scope="module")
def scorer():
    scorer = TreeScorer(seed=0, trees=40, rate=0.1, share=1.0)
    scorer.fit(*noisy_rows(3000, 0)[:2])
    return scorer


def test_the_saved_trees_answer_as_scikit_learn_does():
    chance = np.random.default_rng(0)
    matrix = chance.normal(size=(600, 5)).round(2).astype(np.float32)
    labels = matrix[:, 0] * matrix[:, 1] + chance.normal(size=600) > 0
    model = HistGradientBoostingClassifier(max_iter=20, max_depth=5).fit(matrix, labels)
    forest = Forest.from_sklearn(model)
    assert forest.log_odds(matrix) == pytest.approx(model.decision_function(matrix), abs=1e-5)
    start = forest.bias + forest.values[:, 1].sum()
    assert start + forest.contributions(matrix).sum(axis=1) == pytest.approx(
        forest.log_odds(matrix), abs=1e-4
    )


def test_probabilities_are_calibrated(scorer):
    rows, _, truth = noisy_rows(1000, 1)
    assert np.abs(np.array(scorer.score(rows)) - truth).mean() < 0.05


def test_a_blend_gives_another_models_probability_its_share():
    rows, labels, _ = noisy_rows(500, 0)
    plain, blended = (TreeScorer(seed=0, trees=10, blend=blend) for blend in (None, {"theirs": 0.5}))
    for each in (plain, blended):
        each.fit(rows, labels)
    (ours,) = plain.score(rows[:1])
    assert blended.score([rows[0], {**rows[0], "theirs": 1 - ours}]) == pytest.approx([ours, 0.5], abs=1e-4)


def test_the_state_is_plain_data(scorer, tmp_path):
    with (tmp_path / "state").open("wb") as stream:
        ecoref.save_data(scorer.get_state(), stream)
    again = TreeScorer(seed=0)
    again.set_state(ecoref.load_data(tmp_path / "state"))
    rows = noisy_rows(50, 2)[0]
    assert again.score(rows) == scorer.score(rows)


def test_the_strongest_fact_is_the_one_that_decides(scorer):
    (pushes,) = scorer.explain([{"match": True, "distance": 1, "colour": "a"}])
    assert max(pushes, key=pushes.get) == "match"


def test_a_penalty_holds_until_the_corpus_speaks_against_it():
    rows, labels, _ = noisy_rows(3000, 0)
    silent, contradicted = (TreeScorer(seed=0, trees=40, penalties={"conflict": 4.0}) for _ in range(2))
    silent.fit(rows, labels)
    contradicted.fit([row | {"conflict": row["colour"] != "a"} for row in rows], labels)
    conflicting = [{"match": True, "conflict": True}]
    assert silent.score(conflicting)[0] < 0.3
    assert contradicted.score(conflicting)[0] > 0.8


def recipe_with(scorer, folder):
    path = folder / "recipe.toml"
    steps = "".join(
        f'[[steps]]\nname = "{name}"\n' for name in ("segmenter", "tagger", "lemmatizer", "coref")
    )
    path.write_text(
        f'{steps}features = ["triggers", "circumstances"]\nclusterer = "average-link"\nscorer = {scorer}\n'
    )
    return path


@pytest.mark.parametrize("classifier", ["LogisticRegression", "RandomForestClassifier", "LinearSVC"])
def test_a_scikit_learn_classifier_is_trained_saved_and_loaded(classifier, tmp_path):
    recipe = recipe_with(f'{{ name = "sklearn", classifier = "{classifier}" }}', tmp_path)
    ecoref.train(toy_corpus(), tmp_path / "model", recipe=recipe, given="mentions,arguments")
    scores = ecoref.evaluate(toy_corpus(seed=1), model=tmp_path / "model", given="mentions,arguments")
    assert scores["conll"].f1 > 0.95


class Stranger(HistGradientBoostingClassifier):
    pass


class Untrusted(SklearnScorer):
    def build(self):
        return Stranger(max_iter=2)


def test_a_classifier_with_untrusted_types_is_not_saved(tmp_path):
    registry = ecoref.Registry(plugin(scorers={"mine": Untrusted}))
    recipe = recipe_with('"mine"', tmp_path)
    with pytest.raises(ecoref.EcorefError, match=r"not trusted.*Stranger"):
        ecoref.train(toy_corpus(), tmp_path / "model", recipe=recipe, given="mentions", registry=registry)
    assert not (tmp_path / "model").exists()
