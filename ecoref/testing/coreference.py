"""The contracts of feature sets, scorers and clusterers."""

import copy
import math
import random
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, SupportsFloat

from ecoref.coref.clustering import unchecked_clusterings
from ecoref.messages import located
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.registry.component import Component
from ecoref.registry.hookspecs import hookimpl
from ecoref.registry.protocols import Question, Row, Score
from ecoref.registry.registry import Registry
from ecoref.testing.trial import Check, Trial, expect
from ecoref.view.document import Document
from ecoref.view.layers import Layer
from ecoref.view.mention import Event, Mention

_CLOSE = 1e-4  # allows for sums of float32 in another order
_MOST_MENTIONS = 12  # of a document, that are asked about
_STEP = 2.0**-20

Rows = dict[str, Row]  # by a description of the question


class _Probe:
    """A plugin whose clusterer asks about every pair, and whose scorer gives away the rows.

    With these, a feature set of any shape is run by the `coref` step itself, as in real use.
    """

    NAME = "probe of ecoref.testing"

    def __init__(self, trial: Trial) -> None:
        self._rows: list[Row] = []
        self._found: Rows = {}
        self._singly = False
        spec = {
            "name": "coref",
            "features": [trial.bench.spec(trial.entry.name)],
            "scorer": self.NAME,
            "clusterer": self.NAME,
            "threshold": 1.0,
        }
        self.untrained = Component.build(Registry(trial.bench.plugin, self), "annotator", spec)
        self.examples = trial.bench.examples(self.untrained)
        self.documents = [example.document for example in self.examples[:3]]
        self._is_training = False
        self.trained = self.train()

    @hookimpl
    def ecoref_scorers(self) -> dict[str, Any]:
        kept = self._rows

        class Keeper:
            def fit(self, rows: Sequence[Row], labels: Sequence[bool]) -> None: ...

            def get_state(self) -> None: ...

            def set_state(self, state: None) -> None: ...

            def score(self, rows: Sequence[Row]) -> list[float]:
                """In place of a probability, where the row is kept."""
                kept.extend(dict(row) for row in rows)
                return [place * _STEP for place in range(len(kept) - len(rows), len(kept))]

        return {self.NAME: Keeper}

    @hookimpl
    def ecoref_clusterers(self) -> dict[str, Any]:
        return {self.NAME: self._ask}

    def _ask(self, mentions: Sequence[Mention], score: Score, threshold: float) -> list[Event]:
        some = tuple(mentions[:_MOST_MENTIONS])
        questions = [(Event((earlier,)), later) for earlier, later in combinations(some, 2)]
        questions += [(Event(some[:place]), some[place]) for place in range(2, len(some))]
        for batch in [[each] for each in reversed(questions)] if self._singly else filter(None, [questions]):
            for (event, mention), answer in zip(batch, score(batch), strict=True):
                if not self._is_training:
                    pair = f"{[each.index for each in event.mentions]} and {mention.index}"
                    self._found[f"the mentions {pair} of {mention.document.id}"] = self._rows[
                        round(answer / _STEP)
                    ]
        return [Event((mention,)) for mention in mentions]

    def train(self) -> Component:
        self._is_training, self._singly = True, False
        try:
            return self.untrained.fitted(self.examples)
        finally:
            self._is_training = False

    def rows(self, coref: Component, documents: Sequence[Document], singly: bool = False) -> Rows:
        self._found, self._singly = {}, singly
        self._rows.clear()
        pipeline = Pipeline([Step(coref)])
        for batch in [[document] for document in documents] if singly else [documents]:
            with located(", ".join(document.id for document in batch)):
                pipeline.run_batch([pipeline.prepare(document) for document in batch])
        return self._found


def _is_value(value: object) -> bool:
    if isinstance(value, list | tuple):
        return all(isinstance(each, str) for each in value)
    return isinstance(value, str) or (isinstance(value, SupportsFloat) and math.isfinite(value))


def _agree(one: Any, other: Any) -> bool:
    if repr(one) == repr(other):
        return True
    are_numbers = isinstance(one, SupportsFloat) and isinstance(other, SupportsFloat)
    return are_numbers and math.isclose(one, other, rel_tol=_CLOSE, abs_tol=_CLOSE)


def _expect_values(rows: Rows) -> None:
    for question, row in rows.items():
        for name, value in row.items():
            expect(value is None or _is_value(value), f"{name} is {value!r} for {question}")


def _expect_same(first: Rows, second: Rows) -> None:
    for question, row in first.items():
        for name in sorted(row.keys() | second[question].keys()):
            one, other = row.get(name), second[question].get(name)
            expect(_agree(one, other), f"{name} is {one!r} and then {other!r} for {question}")


def gives_features(trial: Trial) -> None:
    """It gives a dict of strings, Booleans, finite numbers, lists of strings or None."""
    probe = trial.once(_Probe)
    _expect_values(probe.rows(probe.trained, probe.documents))


def takes_odd_pairs(trial: Trial) -> None:
    """It works on odd documents, and where mentions lack any layer that it does not list in `requires`."""
    probe = trial.once(_Probe)
    odd = [example.document for example in trial.bench.examples(probe.trained, odd=True)]
    for documents in (*([document] for document in odd), odd):  # alone first, so that a message names one
        _expect_values(probe.rows(probe.trained, documents))


def ignores_other_pairs(trial: Trial) -> None:
    """A pair's features do not depend on which pairs and documents come before it or with it."""
    probe = trial.once(_Probe)
    together = probe.rows(probe.trained, probe.documents)
    _expect_same(together, probe.rows(probe.trained, probe.documents[::-1], singly=True))


def features_survive_saving(trial: Trial) -> None:
    """Its features are the same after its model is saved and loaded, and after training again."""
    probe = trial.once(_Probe)
    first = probe.rows(probe.trained, probe.documents)
    for other in (trial.bench.reloaded(probe.trained), probe.train()):
        _expect_same(first, probe.rows(other, probe.documents))


def _table() -> tuple[list[Row], list[bool]]:
    """Rows with every kind of value. Two of the features tell the label nine times in ten."""
    chance = random.Random(0)
    labels = [chance.random() < 0.3 for _ in range(400)]
    rows: list[Row] = [
        {
            "set.indicator": label != (chance.random() < 0.1),
            "set.category": "same" if label != (chance.random() < 0.1) else "different",
            "set.magnitude": chance.uniform(-1, 3),
            "set.count": chance.randrange(4),
            "set.several": chance.sample("abc", chance.randrange(3)),
            **({"set.rare": True} if chance.random() < 0.2 else {}),
        }
        for label in labels
    ]
    return rows, labels


def _fitted(trial: Trial) -> Component:
    return trial.build().fitted(*_table())


def _probabilities(scorer: Component, rows: Sequence[Row]) -> list[float]:
    answers = [float(each) for each in scorer.instance.score(rows)]
    expect(len(answers) == len(rows), f"{len(answers)} scores for {len(rows)} rows")
    for answer, row in zip(answers, rows, strict=True):
        expect(0 <= answer <= 1, f"the score {answer} for {row}")
    return answers


def learns_probabilities(trial: Trial) -> None:
    """After `fit`, `score` gives a probability for each row, and a higher one on average where the label is true."""
    rows, labels = _table()
    answers = list(zip(_probabilities(trial.once(_fitted), rows), labels, strict=True))
    true, false = (
        sum(p for p, own in answers if own == label) / labels.count(label) for label in (True, False)
    )
    expect(
        true > false + 0.1,
        f"on an easy task, a mean of {true:.2f} for true rows and {false:.2f} for false ones",
    )


def takes_new_features(trial: Trial) -> None:
    """It scores rows that are empty, or have features and categories that training did not."""
    _probabilities(
        trial.once(_fitted), [{}, {"set.new": 2.5}, {"set.category": "new", "set.several": ["new"]}]
    )


def ignores_other_rows(trial: Trial) -> None:
    """A row's score does not depend on the rows that come with it, and rows are left as they are."""
    rows, labels = _table()
    before = copy.deepcopy(rows)
    scorer = trial.build().fitted(rows, labels)
    for row, together in zip(rows[:10], _probabilities(scorer, rows), strict=False):
        [alone] = _probabilities(scorer, [row])
        expect(_agree(alone, together), f"{alone} alone and {together} in a batch, for {row}")
    expect(rows == before, "it changed the rows")


def scores_survive_saving(trial: Trial) -> None:
    """Its scores are the same after its model is saved and loaded, and after training again with the same seed."""
    scorer, (rows, _) = trial.once(_fitted), _table()
    for when, other in {"loading": trial.bench.reloaded(scorer), "training again": _fitted(trial)}.items():
        for one, again in zip(_probabilities(scorer, rows), _probabilities(other, rows), strict=True):
            expect(_agree(one, again), f"{one} became {again} after {when}")


def explains_by_feature(trial: Trial) -> None:
    """If it has `explain` or `weights`, they give {feature: number}: one for each row, and one in all."""
    scorer, rows = trial.once(_fitted).instance, _table()[0][:5]
    tables: list[object] = list(scorer.explain(rows)) if hasattr(scorer, "explain") else [{} for _ in rows]
    expect(len(tables) == len(rows), f"{len(tables)} explanations for {len(rows)} rows")
    for table in (*tables, scorer.weights() if hasattr(scorer, "weights") else {}):
        is_right = isinstance(table, Mapping) and all(
            isinstance(each, SupportsFloat) for each in table.values()
        )
        expect(is_right, f"it gave {table!r}")


def _clusters(trial: Trial, document: Document, answer: Any) -> list[list[int]]:
    """Each event as the places of its mentions. The clusterer sees no gold chain."""

    def score(questions: Sequence[Question]) -> list[float]:
        for event, mention in questions:
            expect(mention not in event.mentions, f"{document.id}: it asked if a mention is in its own event")
        return [answer(event.last.index, mention.index) for event, mention in questions]

    [cluster] = unchecked_clusterings(trial.build(), [document.without([Layer.COREFERENCE])], score)
    return [[mention.index for mention in event.mentions] for event in cluster(0.5)]


def _noise(one: int, other: int) -> float:
    return random.Random(one * 1000 + other).random()


def places_each_mention(trial: Trial) -> None:
    """Whatever the scores, each mention is in exactly one event, and an event's mentions are in text order."""
    for document in (*trial.bench.complete, *trial.bench.awkward):
        for answer in (_noise, lambda *_: 1.0):
            events = _clusters(trial, document, answer)
            is_partition = sorted(place for event in events for place in event) == [
                m.index for m in document.mentions
            ]
            is_right = is_partition and all(event and event == sorted(event) for event in events)
            expect(is_right, f"{document.id}: {len(document.mentions)} mentions became {events}")


def follows_the_scores(trial: Trial) -> None:
    """Given the right answers, as in training, it makes links, and no wrong one."""
    links = 0
    for document in trial.bench.complete:
        gold = [mention.event for mention in document.mentions]
        for event in _clusters(
            trial, document, lambda one, other, gold=gold: float(gold[one] == gold[other])
        ):
            expect(
                len({gold[place] for place in event}) == 1, f"{document.id}: it joined the mentions {event}"
            )
            links += len(event) - 1
    expect(links, "it joined no mentions")


def clusters_repeatably(trial: Trial) -> None:
    """The same scores give the same events."""
    for document in trial.bench.complete:
        first, second = (sorted(_clusters(trial, document, _noise)) for _ in range(2))
        expect(first == second, f"{document.id}: {first} and then {second}")


CHECKS: dict[str, tuple[Check, ...]] = {
    "feature set": (gives_features, takes_odd_pairs, ignores_other_pairs, features_survive_saving),
    "scorer": (
        learns_probabilities,
        takes_new_features,
        ignores_other_rows,
        scores_survive_saving,
        explains_by_feature,
    ),
    "clusterer": (places_each_mention, follows_the_scores, clusters_repeatably),
}
