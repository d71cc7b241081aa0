"""The lines of an .ann file."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ecoref import EcorefError

# By the id's first character: the fields, and an example for messages. Editors turn tabs into spaces.
_ATTRIBUTE = r"(?P<refers>\S+)(?: (?P<value>[^\t]*))?(?:\t.*)?", "A1\tRealis E1 Actual"
_KINDS = {
    "T": (r"(?P<value>\d{1,12} \d{1,12}(?:; ?\d{1,12} \d{1,12})*)(?:\s(?P<text>.*))?", "T1\tPerson 0 3\tKim"),
    "E": (r"(?P<refers>[^\s:]+(?: +[^\s:]+:[^\s:]+)*) *(?:\t.*)?", "E1\tArrest:T2 Person:T1"),
    "R": (r"(?P<refers>[^\s:]+:[^\s:]+ +[^\s:]+:[^\s:]+) *(?:\t.*)?", "R1\tAfter Arg1:E1 Arg2:E2"),
    "*": (r"(?P<refers>\S+(?: +\S+)*) *(?:\t.*)?", "*\tCoreference E1 E2"),
    "A": _ATTRIBUTE,
    "M": _ATTRIBUTE,
    "N": (r"(?P<refers>\S+) (?P<value>\S+)(?:\s(?P<text>.*))?", "N1\tReference T1 Wiki:12\tKim"),
    "#": (r"(?P<refers>\S+)(?:\s(?P<text>.*))?", "#1\tAnnotatorNotes T1\tunsure"),
}
_FIELDS = {
    kind: re.compile(rf"(?P<id>\S+)\s+(?P<label>{'[^ :]+):' if kind == 'E' else '[^ ]+) '}{fields}", re.S)
    for kind, (fields, _) in _KINDS.items()
}
_ID = re.compile(r"(?:[A-Z][A-Za-z]*|#[A-Za-z]*)\d|\*")


class Line(NamedTuple):
    number: int
    id: str
    label: str
    roles: list[str]  # one for each target; "" where the target has none, as a trigger does
    targets: list[str]
    value: str
    text: str

    @property
    def kind(self) -> str:
        return self.id[0].replace("M", "A")


def parse(rows: Iterable[str]) -> list[Line]:
    """Every id that a line refers to is defined, once."""
    lines = [_line(number, row.strip()) for number, row in enumerate(rows, 1) if not _is_empty(row.strip())]
    known: set[str] = set()
    for line in lines:
        if (
            line.id in known and line.kind in "TE"
        ):  # other ids are seldom referred to, and scripts repeat them
            raise EcorefError(f"line {line.number}: the id {line.id} is used twice")
        known.add(line.id)
    for line in lines:
        for target in line.targets:
            if target not in known:
                raise EcorefError(f"line {line.number}: it refers to {target}, which the file does not have")
    return lines


def _is_empty(row: str) -> bool:
    return not row or (row[0] == "#" and not _ID.match(row))


def _line(number: int, row: str) -> Line:
    if row[0] not in _KINDS or not _ID.match(row):
        raise EcorefError(f"line {number}: it does not begin with an id such as T1, E1, R1, A1, N1, #1 or *")
    if not (found := _FIELDS[row[0]].fullmatch(row)):
        example = _KINDS[row[0]][1].replace("\t", "<tab>")
        raise EcorefError(f"line {number}: expected a line like {example}")
    fields = found.groupdict("")
    pairs = [each.rpartition(":") for each in fields.get("refers", "").split()]
    roles, targets = [role for role, _, _ in pairs], [target for _, _, target in pairs]
    value, text = fields.get("value", "").strip(), fields.get("text", "")
    return Line(number, fields["id"], fields["label"], roles, targets, value, text)
