"""From a table's cells to annotations in a CAS."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from ecoref import EcorefError, Layer, located
from ecoref import structures as fs
from ecoref_inception.declarations import Declaration
from ecoref_inception.tsv.table import Column, Header, Row, Table, unescape

_NOTHING, _NO_VALUE = "_", "*"
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+(?:_\d+)?)\])?", re.S)
_IN_A_CHAIN = re.compile(r"(.*)->(\d{1,12})-(\d{1,12})", re.S)
_PARSERS: dict[str, Callable[[str], Any]] = {
    "Boolean": lambda value: bool(["false", "true"].index(value.lower())),  # a spreadsheet saves TRUE
    **dict.fromkeys(("Byte", "Short", "Integer", "Long"), int),
    **dict.fromkeys(("Float", "Double"), float),
}


@dataclass
class _Found:
    """An annotation, with the row in which it begins."""

    layer: Declaration
    row: Row
    end: int
    cells: dict[Column, str]
    number: str = ""  # what tells it from others on its tokens
    annotation: Any = None


def annotate(cas: Any, table: Table) -> None:
    for (begin, end), id in table.sentences:
        fs.add(cas, Layer.SENTENCES, begin=begin, end=end, id=id)
    targets = _Targets()
    for row in table.rows:
        if row.is_token:
            targets.add(Layer.TOKENS, row.id, "", fs.add(cas, Layer.TOKENS, **row.span._asdict()))
    found, first = list[_Found](), 0
    for header in table.headers:
        found += _find(header, table.rows, first)
        first += len(header.columns)
    for each in found:
        if each.layer.kind != "relation":
            each.annotation = fs.add(cas, each.layer.name, begin=each.row.span.begin, end=each.end)
        if each.layer.kind == "span":
            targets.add(each.layer.name, each.row.id, each.number, each.annotation)
    for each in found:
        with located(f"line {each.row.number}"):
            _fill(cas, each, targets)
    _link_chains(cas, [each for each in found if each.layer.kind == "chain"])


def _find(header: Header, rows: list[Row], first: int) -> Iterator[_Found]:
    """The rows of one span have the same number. That of a chain's link is its place in the chain."""
    layer, columns = header
    begun: dict[str, _Found] = {}
    for row in rows:
        cells = row.cells[first : first + len(columns)]
        stacks = {
            column: _split(cell, "|") for column, cell in zip(columns, cells, strict=True) if cell != _NOTHING
        }
        if len(set(map(len, stacks.values()))) > 1:
            raise EcorefError(
                f"line {row.number}: the columns of {layer.name} differ in their number of annotations"
            )
        for values in zip(*stacks.values(), strict=True):
            each = _Found(layer, row, row.span.end, dict(zip(stacks, values, strict=True)))
            with located(f"line {row.number}"):
                _take_number(each)
            if each.number in begun:
                begun[each.number].end = max(begun[each.number].end, row.span.end)
                continue
            if each.number:
                begun[each.number] = each
            yield each


def _take_number(each: _Found) -> None:
    for column, cell in each.cells.items():
        if column.kind in ("value", "role"):
            each.cells[column], number = _numbered(cell)
            each.number = each.number or (number if each.layer.kind == "span" else "")
    if each.layer.kind == "chain":
        column = Column("value", "referenceRelation")
        if not (link := _IN_A_CHAIN.fullmatch(each.cells.get(column, ""))):
            raise EcorefError("a link needs its chain and its place in it, as in *->1-2")
        each.cells[column], each.number = link[1], f"{link[2]}-{link[3]}"


def _fill(cas: Any, each: _Found, targets: "_Targets") -> None:
    if each.layer.kind == "relation":
        row, numbers = _numbered(each.cells.get(Column("governor"), ""))
        source, _, target = numbers.partition("_")
        ends = targets.get(each.layer.base, row, source), targets.get(each.layer.base, each.row.id, target)
        each.annotation = fs.add_relation(cas, each.layer.name, *ends)
    for column, cell in each.cells.items():
        if column.kind == "value" and column.feature and cell not in (_NOTHING, _NO_VALUE):
            _put(each.annotation, column.feature, unescape(cell))
    for name, slot in each.layer.slots.items():
        feature = fs.feature_of(each.annotation.type, name)
        if (slot_type := fs.slot_type(each.annotation.type, feature)) is None:
            raise EcorefError(f"{name} is no slot feature in the type system")
        roles, fillers = (each.cells.get(Column(kind, name), _NOTHING) for kind in ("role", "target"))
        pairs = ([], []) if fillers in (_NOTHING, _NO_VALUE) else (_split(roles, ";"), _split(fillers, ";"))
        if len(pairs[0]) != len(pairs[1]):
            raise EcorefError(f"{name} has {len(pairs[0])} roles for {len(pairs[1])} targets")
        slots = [
            fs.new(
                cas,
                slot_type.name,
                role=None if role == _NO_VALUE else unescape(role),
                target=targets.get(slot.target, *_numbered(filler)),
            )
            for role, filler in zip(*pairs, strict=True)
        ]
        setattr(each.annotation, feature.name, fs.new(cas, fs.FS_ARRAY, elements=slots))


def _put(annotation: Any, name: str, value: str) -> None:
    held = fs.feature_of(annotation.type, name).rangeType
    unfit = EcorefError(f"{name} is a {held.short_name} in the project, and cannot be '{value}'")
    if not annotation.type.typesystem.is_primitive(held):
        raise unfit
    try:
        fs.put(annotation, name, _PARSERS.get(held.short_name, str)(value))
    except ValueError as error:
        raise unfit from error


def _link_chains(cas: Any, links: list[_Found]) -> None:
    chains = defaultdict[tuple[str, str], dict[int, Any]](dict)
    for link in links:
        chain, _, place = link.number.partition("-")
        chains[link.layer.chain, chain][int(place)] = link.annotation
    for (name, _), by_place in chains.items():
        ordered = [by_place[place] for place in sorted(by_place)]
        fs.add(cas, name, first=ordered[0])
        for link, following in pairwise(ordered):
            link.next = following


class _Targets:
    """What a relation or a slot can point to: a span by its first row and, if it has one, its number."""

    def __init__(self) -> None:
        self._by_row = defaultdict[str, list[tuple[str, str, Any]]](list)

    def add(self, layer: str, row: str, number: str, annotation: Any) -> None:
        self._by_row[row].append((layer, number, annotation))

    def get(self, layer: str, row: str, number: str) -> Any:
        """The header names the layer of the first target only, so another may be meant."""
        here = [each for each in self._by_row[row] if each[1] == number.lstrip("0")]
        found = [each for each in here if each[0] == layer] or [e for e in here if e[0] != Layer.TOKENS]
        if not found or (len(found) > 1 and found[0][0] != layer):
            name = f"{row}[{number}]" if number else row
            raise EcorefError(f"it points to '{name}', where there is not one annotation of {layer}")
        return found[0][2]


def _numbered(cell: str) -> tuple[str, str]:
    found = _NUMBERED.fullmatch(cell)
    return (found[1], found[2] or "") if found else (cell, "")


def _split(cell: str, separator: str) -> list[str]:
    return re.findall(rf"(?:\\.|[^{separator}])+", cell, re.S)
