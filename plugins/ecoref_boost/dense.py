"""Rows of features as a dense matrix, which trees need."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecoref import Columns, Row, Table
from ecoref_boost.forest import Matrix

_MOST_COLUMNS = 400

Key = tuple[str, str | None]  # a feature, with its category if it has categories


def _parts(rows: Sequence[Row]) -> tuple[Mapping[str, NDArray[Any]], Sequence[Row]]:
    """The features that come as arrays, and the rest."""
    return (rows.columns, rows.others) if isinstance(rows, Table) else ({}, rows)


def frequent_columns(rows: Sequence[Row], fewest: int) -> Columns:
    """The commonest columns, of those that occur at least `fewest` times, in the order of their first use."""
    uses = sorted(_uses(rows), key=lambda use: use[2])
    counts = Counter({key: count for key, count, _ in uses if count >= fewest})
    kept = dict(counts.most_common(_MOST_COLUMNS))
    return Columns(key for key in counts if key in kept)


def _uses(rows: Sequence[Row]) -> Iterator[tuple[Key, int, int]]:
    """Each column, with the number of rows that have it, and the first of those."""
    arrays, others = _parts(rows)
    for feature, array in arrays.items():
        if array.dtype == object:
            values = array.tolist()
            first = dict(zip(reversed(values), reversed(range(len(values))), strict=True))
            yield from (((feature, value), n, first[value]) for value, n in Counter(values).items() if value)
        elif len(used := np.flatnonzero(array)):
            yield (feature, None), len(used), int(used[0])
    columns = Columns()
    _, used_columns, starts = columns.encode(others, grow=True)
    _, firsts, counts = np.unique(np.array(used_columns, np.intp), return_index=True, return_counts=True)
    first_rows = np.searchsorted(starts, firsts, "right") - 1
    yield from zip(columns.get_state(), counts.tolist(), first_rows.tolist(), strict=True)


def to_matrix(rows: Sequence[Row], columns: Columns) -> Matrix:
    """An absent feature is 0, as is one that is not a number. Each column lies in one piece."""
    arrays, others = _parts(rows)
    width, every_row = max(len(columns), 1), np.arange(len(rows))
    matrix = np.zeros((width + 1, len(rows)), np.float32)  # the last takes what has no column
    for feature, array in arrays.items():
        places = columns.of(feature)
        if array.dtype != object:
            matrix[places.get(None, -1)] = _finite(array)
        elif places:
            present = np.flatnonzero(array)
            found = np.fromiter(
                map(places.get, array[present].tolist(), repeat(width)), np.intp, len(present)
            )
            matrix.put(found * len(rows) + present, 1)
    if others:
        values, used, starts = columns.encode(others)
        matrix[np.array(used, np.intp), np.repeat(every_row, np.diff(starts))] = _finite(np.array(values))
    return matrix[:width].T


def _finite(numbers: NDArray[Any]) -> NDArray[Any]:
    if numbers.dtype.kind in "biu" or np.isfinite(numbers := numbers.astype(np.float32)).all():
        return numbers
    return np.asarray(np.nan_to_num(numbers))


def numbers_of(rows: Sequence[Row], feature: str) -> NDArray[np.float64]:
    """One feature's value in each row."""
    arrays, others = _parts(rows)
    if feature in arrays:
        return arrays[feature].astype(float)
    return np.array([row.get(feature, 0) for row in others], float) if others else np.zeros(len(rows))
