"""The lines of a TSV file: its header, its text and its rows."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ecoref import EcorefError, Layer, Span
from ecoref import structures as fs
from ecoref_formats.offsets import counting
from ecoref_inception.declarations import Declaration, Slot

FORMAT = re.compile(r"#FORMAT=WebAnno TSV 3")
_KINDS: dict[str, Literal["span", "relation", "chain"]] = {
    "#T_SP": "span",
    "#T_RL": "relation",
    "#T_CH": "chain",
}
_ROLE = re.compile(r"ROLE_[^:]+:(\w+?)_([^\W_]+\..+)")
_ROW = re.compile(r"(\d+-\d+(\.\d+)?) *\t *(\d{1,12})-(\d{1,12}) *(?:\t|$)")
_ESCAPE = re.compile(r"\\(u[\da-fA-F]{4}|.)", re.S)
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_MOST_BLANKS = 10**6  # between the sentences of a document, where the file has only their offsets


class Column(NamedTuple):
    kind: Literal["value", "role", "target", "governor"]
    feature: str = ""


class Header(NamedTuple):
    layer: Declaration
    columns: list[Column]


class Row(NamedTuple):
    number: int  # of its line
    id: str
    span: Span
    cells: list[str]

    @property
    def is_token(self) -> bool:
        return "." not in self.id


class Table(NamedTuple):
    headers: list[Header]
    text: str
    sentences: list[tuple[Span, str | None]]  # with their ids
    rows: list[Row]


def unescape(text: str) -> str:
    """Up to version 3.1 the text has Java's escapes, with a pair of them for an emoji."""
    plain = _ESCAPE.sub(lambda m: chr(int(m[1][1:], 16)) if m[1][1:] else _CONTROLS.get(m[1], m[1]), text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "\\u" in text else plain


def header(line: str) -> Header | None:
    """The layer that a line declares, if it does."""
    prefix, _, rest = line.strip().partition("=")
    if prefix not in _KINDS:
        return None
    name, *fields = rest.split("|")
    layer, columns, pending = Declaration(name, _KINDS[prefix]), list[Column](), filter(None, fields)
    for each in pending:
        if layer.kind == "span" and (role := _ROLE.fullmatch(each)):
            layer.slots[role[1]] = Slot(role[2], next(pending, ""))
            columns += [Column("role", role[1]), Column("target", role[1])]
        elif layer.kind == "relation" and each.startswith("BT_"):
            # The header has dependencies join tags, but they join tokens.
            layer.base = Layer.TOKENS if name.endswith(".dependency.Dependency") else each[3:]
            columns.append(Column("governor"))
        else:
            layer.values[each] = fs.STRING
            columns.append(Column("value", each))
    return Header(layer, columns or [Column("value")])


def parse(lines: Iterable[str]) -> Table:
    headers, text, rows = list[Header](), _Text(), list[Row]()
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\n")
        try:
            if line.startswith("#Text="):
                text.lines.append(unescape(line.removeprefix("#Text=").rstrip("\t")))
            elif line.startswith("#Sentence.id="):
                text.id = unescape(line.partition("=")[2].strip())
            elif declared := header(line):
                if rows or any(each.layer.name == declared.layer.name for each in headers):
                    raise EcorefError(
                        "each layer is declared once, before the text. Is this several files in one?"
                    )
                headers.append(declared)
            elif line.strip() and line[0] != "#":
                rows.append(_row(number, line, sum(len(each.columns) for each in headers)))
                text.place(rows[-1].span.begin)
        except EcorefError as error:
            raise EcorefError(f"line {number}: {error}") from error
    if text.lines:
        raise EcorefError("it is cut off: its last sentence has no tokens")
    whole = "".join(text.parts)
    return Table(headers, whole, text.sentences, list(_in_code_points(rows, whole)))


def _row(number: int, line: str, width: int) -> Row:
    if not (found := _ROW.match(line)):
        raise EcorefError("expected a token's number, its offsets and its text, with tabs between")
    cells = line[found.end() :].split("\t")
    is_short = len(cells) <= width or (width and cells[width:] == [""])  # a row ends with a tab
    if is_short or any(map(str.strip, cells[width + 1 :])):
        raise EcorefError(f"expected {width + 3} columns, as the header declares")
    return Row(number, found[1], Span(int(found[3]), int(found[4])), cells[: width + 1])


class _Text:
    """Sentences, each at the offset of its first token. What lay between them is not in the file."""

    def __init__(self) -> None:
        self.lines: list[str] = []  # of the sentence that is yet to be placed
        self.id: str | None = None
        self.parts: list[str] = []
        self.sentences: list[tuple[Span, str | None]] = []
        self._units = self._length = self._blanks = 0

    def place(self, first_token: int) -> None:
        if not self.lines:
            return
        sentence = "\n".join(self.lines).strip()
        gap = first_token - self._units
        self._blanks += gap
        if gap < 0 or self._blanks > _MOST_BLANKS:
            raise EcorefError(
                f"the sentence cannot begin at {first_token}: the one before ends at {self._units}"
            )
        self.parts += ["\n".ljust(gap)[:gap] if self.parts else " " * gap, sentence]
        self.sentences.append((Span(self._length + gap, self._length + gap + len(sentence)), self.id))
        self._units += gap + len(sentence.encode("utf-16-le")) // 2
        self._length += gap + len(sentence)
        self.lines, self.id = [], None


def _in_code_points(rows: list[Row], text: str) -> Iterator[Row]:
    """Each row's own text must be at its offsets. That cell is then dropped."""
    count = counting(text, utf16=True)
    for row in rows:
        (word, *cells), (begin, end) = row.cells, map(count, row.span)
        if (
            begin is None
            or end is None
            or begin > end
            or text[begin:end] not in (word, unescape(word), word.strip())
        ):
            raise EcorefError(
                f"line {row.number}: the #Text does not have {word!r} at {row.span.begin}-{row.span.end}. "
                "Offsets count UTF-16 units from the start of the document"
            )
        yield Row(row.number, row.id, Span(begin, end), [cell.strip() or "_" for cell in cells])
