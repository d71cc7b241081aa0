"""Rows of features, kept as columns."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import TYPE_CHECKING, Any

from ecoref.registry.protocols import Row

if TYPE_CHECKING:
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Table(Sequence[Row]):
    """A sequence of rows like any other, so a scorer need not know it. One that does can read the arrays.

    A column holds numbers, Booleans, or objects that are strings or None. `others` has each row's features that
    came one pair at a time, and is empty if there are none.
    """

    size: int
    columns: Mapping[str, NDArray[Any]]
    others: Sequence[Row] = ()

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            columns = {name: column[place] for name, column in self.columns.items()}
            return Table(len(range(self.size)[place]), columns, self.others[place])
        start = range(self.size)[place]
        return next(iter(self[start : start + 1]))

    def __iter__(self) -> Iterator[Row]:
        cells = [column.tolist() for column in self.columns.values()]
        for others, *values in zip(self.others or repeat({}, self.size), *cells, strict=True):
            pairs = zip(self.columns, values, strict=True)
            yield {name: value for name, value in pairs if value is not None} | dict(others)


def side_by_side(parts: Sequence[Sequence[Row]]) -> Sequence[Row]:
    """The same rows, with the features of all the parts."""
    if len(parts) == 1:
        return parts[0]
    if tables := [part for part in parts if isinstance(part, Table)]:
        columns = {name: column for table in tables for name, column in table.columns.items()}
        others = [own for part in parts if (own := part.others if isinstance(part, Table) else part)]
        return Table(len(tables[0]), columns, side_by_side(others) if others else ())
    rows: list[Any] = list(map(dict, parts[0]))
    for part in parts[1:]:
        for row, features in zip(rows, part, strict=True):
            row.update(features)
    return rows


def end_to_end(parts: Sequence[Sequence[Row]]) -> Sequence[Row]:
    """The rows of one part after those of another."""
    tables = [part for part in parts if isinstance(part, Table) and not part.others]
    if not tables or sum(map(len, tables)) < sum(map(len, parts)):
        return [row for part in parts for row in part]
    import numpy as np

    blanks = {name: None if c.dtype == object else False for t in tables for name, c in t.columns.items()}
    columns = {
        name: np.concatenate(
            [t.columns[name] if name in t.columns else np.full(len(t), blank) for t in tables]
        )
        for name, blank in blanks.items()
    }
    return Table(sum(map(len, tables)), columns)
