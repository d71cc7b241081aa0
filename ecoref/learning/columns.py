"""Rows of features as numbers, for models that learn. Unlike DictVectorizer, it saves as plain data, and
predicting with it does not wait a second for scikit-learn to load."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

_SEVERAL = (list, tuple)
_NUMBERS = frozenset({bool, int, float})
_ONE: Any = 1.0


class Columns:
    """A column for each number or Boolean, and one for each value of each category."""

    def __init__(self, state: Iterable[Sequence[Any]] = ()) -> None:
        self._keys: list[tuple[str, str | None]] = []
        self._places = defaultdict[str, dict[str | None, int]](dict)  # by feature, then by category
        self._numbers: dict[str, int] = {}
        for feature, category in state:
            self._add(feature, category)

    def __len__(self) -> int:
        return len(self._keys)

    def _add(self, feature: str, category: str | None) -> int:
        column = self._places[feature][category] = len(self._keys)
        self._keys.append((feature, category))
        if category is None:
            self._numbers[feature] = column
        return column

    def encode(
        self, rows: Iterable[Mapping[str, Any]], grow: bool = False
    ) -> tuple[list[float], list[int], list[int]]:
        """The values, columns and row starts of a CSR matrix. Unknown features are new columns with `grow`."""
        values: list[Any] = []
        columns: list[int] = []
        starts = [0]
        places, numbers = self._places, self._numbers
        for row in rows:
            for feature, value in row.items():
                # Every feature of every pair passes here, so known numbers and categories go first.
                if not value:
                    continue
                kind = type(value)
                if kind is str:
                    column, number = places[feature].get(value), _ONE
                elif kind in _NUMBERS:
                    column, number = numbers.get(feature), value
                else:
                    column = None
                if column is not None:
                    columns.append(column)
                    values.append(number)
                elif grow or not (kind is str or kind in _NUMBERS):
                    self._unusual(feature, value, grow, columns, values)
            starts.append(len(columns))
        return values, columns, starts

    def _unusual(self, feature: str, value: Any, grow: bool, columns: list[int], values: list[Any]) -> None:
        """Append the columns of a list, of a NumPy value, or of something not seen before."""
        places = self._places[feature]
        for category in value if isinstance(value, _SEVERAL) else [value if isinstance(value, str) else None]:
            column = places.get(category)
            if column is None and grow:
                column = self._add(feature, category)
            if column is not None:
                columns.append(column)
                values.append(value if category is None else _ONE)

    def of(self, feature: str) -> Mapping[str | None, int]:
        """A feature's columns, by category. That of a number or Boolean is under None."""
        return self._places.get(feature, {})

    def names(self) -> list[str]:
        return [feature if value is None else f"{feature}={value}" for feature, value in self._keys]

    def by_feature(
        self, amounts: Iterable[float], columns: Sequence[int], starts: Sequence[int]
    ) -> list[dict[str, float]]:
        """For each row of a CSR matrix, its amounts summed by feature."""
        entries = list(zip(columns, amounts, strict=True))
        sums: list[dict[str, float]] = []
        for start, stop in pairwise(starts):
            sums.append(row := dict[str, float]())
            for column, amount in entries[start:stop]:
                feature = self._keys[column][0]
                row[feature] = row.get(feature, 0.0) + float(amount)
        return sums

    def get_state(self) -> list[tuple[str, str | None]]:
        return self._keys
