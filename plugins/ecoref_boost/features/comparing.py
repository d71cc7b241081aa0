"""Comparisons that several feature sets make, each over many pairs of mentions at once.

Each compares only the pairs that `where` picks, and treats the others as it does empty sets.
"""

from collections.abc import Callable, Iterable, Sequence
from operator import and_
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecoref import Places

Counts = NDArray[np.intp]
Flags = NDArray[np.bool_]

_VERDICTS = np.array([None, "no", "yes"], object)


class Sets:
    """A column of frozensets."""

    def __init__(self, sets: NDArray[np.object_], places: Places, sizes: Counts) -> None:
        self._sets, self._places, self.sizes = sets, places, sizes

    @staticmethod
    def of(sets: Sequence[frozenset[Any]]) -> "Sets":
        return Sets(np.fromiter(sets, object), np.arange(len(sets)), np.fromiter(map(len, sets), np.intp))

    def __getitem__(self, places: Places) -> "Sets":
        return Sets(self._sets, self._places[places], self.sizes[places])

    def at(self, places: Places) -> NDArray[np.object_]:
        return self._sets[self._places[places]]


class Facts:
    """Records, one for each mention. Indexed with many places, it gives each field as a column."""

    def __init__(self, records: Sequence[NamedTuple]) -> None:
        fields = records[0]._fields if records else ()
        self._columns = dict(zip(fields, map(_column, zip(*records, strict=True)), strict=True))

    def __getitem__(self, places: Places) -> Any:
        return SimpleNamespace(**{name: column[places] for name, column in self._columns.items()})


def _column(values: Sequence[Any]) -> Sets | NDArray[Any]:
    if isinstance(values[0], frozenset):
        return Sets.of(values)
    return np.array(values) if isinstance(values[0], int | float) else np.fromiter(values, object)


def each_pair(
    compare: Callable[[Any, Any], Iterable[int]], ones: Sets, others: Sets, where: Flags | bool = True
) -> Counts:
    """The numbers that `compare` gives for two lists of sets; and 0 where a set is empty, as most are."""
    results, places = np.zeros_like(ones.sizes), np.flatnonzero(_have_both(ones, others) & where)
    results[places] = np.fromiter(
        compare(ones.at(places).tolist(), others.at(places).tolist()), np.intp, len(places)
    )
    return results


def _have_both(ones: Sets, others: Sets) -> Flags:
    return ones.sizes * others.sizes > 0


def shared(ones: Sets, others: Sets, where: Flags | bool = True) -> Counts:
    return each_pair(lambda *sets: map(len, map(and_, *sets)), ones, others, where)


def beyond(ones: Sets, others: Sets) -> Counts:
    """How many members the first set has that the second lacks."""
    return ones.sizes - shared(ones, others)


def overlap(ones: Sets, others: Sets, where: Flags | bool = True) -> NDArray[np.float64]:
    """The cosine of two sets."""
    return np.asarray(shared(ones, others, where) / np.sqrt(np.maximum(ones.sizes * others.sizes, 1)))


def conflict(ones: Sets, others: Sets, where: Flags | bool = True) -> Flags:
    """Whether both sets have members, and none in common."""
    return each_pair(lambda *sets: map(frozenset.isdisjoint, *sets), ones, others, where) > 0


def meet(ones: Sets, others: Sets, where: Flags | bool = True) -> Flags:
    return where & _have_both(ones, others) & ~conflict(ones, others, where)


def agreement(ones: Sets, others: Sets, where: Flags | bool = True) -> NDArray[np.object_]:
    """ "yes" if the sets share something, "no" if they do not, and None if either is empty."""
    return _VERDICTS[2 * (where & _have_both(ones, others)) - conflict(ones, others, where)]
