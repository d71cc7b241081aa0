"""Asking several feature sets about pairs, and joining their answers into rows."""

from collections.abc import Mapping, Sequence
from copy import copy
from itertools import accumulate
from typing import Any, SupportsFloat

import numpy as np

from ecoref.coref.memory import Answers, remembering
from ecoref.coref.pairs import Pairs
from ecoref.learning.table import Table, side_by_side
from ecoref.messages import EcorefError, blaming
from ecoref.registry.component import Component
from ecoref.registry.protocols import Places, Question, Row
from ecoref.view.document import Document

SEPARATOR = "."  # between a feature set's name and its feature's


class _FullNames(dict[str, str]):
    """Two feature sets may use one feature name, so rows have both names."""

    def __init__(self, feature_set: str) -> None:
        self.prefix = feature_set + SEPARATOR

    def __missing__(self, feature: str) -> str:
        return self.setdefault(feature, self.prefix + feature)


class Features:
    """The feature sets, prepared for some documents. With `remember`, none computes a pair's row twice."""

    def __init__(
        self, feature_sets: Sequence[Component], *documents: Document, remember: bool = False
    ) -> None:
        self._prepared = {
            feature_set.name: _by_column(feature_set, documents)
            if hasattr(feature_set.instance, "prepare_columns")
            else _by_pair(feature_set, documents, remember)
            for feature_set in feature_sets
        }

    def only(self, feature_sets: Sequence[Component]) -> "Features":
        some = copy(self)
        some._prepared = {feature_set.name: self._prepared[feature_set.name] for feature_set in feature_sets}
        return some

    def by_set(self, questions: Sequence[Question]) -> dict[str, Sequence[Row]]:
        """Each feature set's part of each row."""
        return {name: part(questions) if questions else [] for name, part in self._prepared.items()}

    def rows(self, questions: Sequence[Question]) -> Sequence[Row]:
        return side_by_side(list(self.by_set(questions).values()))


def _by_pair(feature_set: Component, documents: Sequence[Document], remember: bool) -> Answers[Row]:
    plugin, names = str(feature_set), _FullNames(feature_set.name)
    with blaming(plugin):
        prepare = getattr(feature_set.instance, "prepare", None)
        compute = {document: prepare(document) if prepare else feature_set.instance for document in documents}

    def part(questions: Sequence[Question]) -> list[Row]:
        with blaming(plugin):
            rows = (compute[mention.document](event, mention) for event, mention in questions)
            return [{names[name]: value for name, value in row.items() if value is not None} for row in rows]

    return remembering(part) if remember else part


def _by_column(feature_set: Component, documents: Sequence[Document]) -> Answers[Row]:
    plugin, names = str(feature_set), _FullNames(feature_set.name)
    firsts = dict(zip(documents, accumulate((len(d.mentions) for d in documents), initial=0), strict=False))
    with blaming(plugin):
        compute = feature_set.instance.prepare_columns(documents)

    def part(questions: Sequence[Question]) -> Table:
        with blaming(plugin):
            columns = {names[name]: np.asarray(c) for name, c in compute(*_places(questions, firsts)).items()}
        for name, column in columns.items():
            if column.shape != (len(questions),):
                raise EcorefError(
                    f"the feature {name} has the shape {column.shape} for {len(questions)} pairs"
                )
            if column.dtype.kind in "UT":  # NumPy's own strings
                columns[name] = column.astype(object)
        return Table(len(questions), columns)

    return part


def _places(questions: Sequence[Question], firsts: Mapping[Document, int]) -> tuple[Places, Places]:
    """Where each event's last mention, and each mention, is among those of all the documents."""
    if isinstance(questions, Pairs):  # its mentions are those of a run of the documents
        first = firsts[questions.mentions[0].document]
        return questions.earlier + first, questions.later + first
    starts = np.array([firsts[mention.document] for _, mention in questions])
    return starts + [event.last.index for event, _ in questions], starts + [m.index for _, m in questions]


def silent_features(name: str, rows: Sequence[Row]) -> list[str]:
    """The features of a set that were never true or non-zero. Raises if the first such value is of no use."""
    if isinstance(rows, Table):
        rows = [{feature: _first_to_fire(column) for feature, column in rows.columns.items()}]
    fired: dict[str, bool] = {}
    for row in rows:
        for feature, value in row.items():
            if fired.get(feature):
                continue
            if value and (fault := _fault(value)):
                raise EcorefError(
                    f"the feature {feature} is {fault}; expected a string, a Boolean, a number or a list of strings"
                )
            fired[feature] = bool(value)
    return [feature for feature, did in fired.items() if not did] if fired else [f"{name}{SEPARATOR}*"]


def _first_to_fire(column: Any) -> Any:
    return column[column.astype(bool).argmax()]


def _fault(value: object) -> str | None:
    """What keeps a scorer from taking a value."""
    if isinstance(value, list | tuple):
        return None if all(isinstance(each, str) for each in value) else "a list that holds more than strings"
    # NumPy's numbers and Booleans have __float__ too.
    return None if isinstance(value, str | SupportsFloat) else f"a {type(value).__name__}"
