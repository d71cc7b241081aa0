"""The ways in which other tools count offsets, and which of them a file's quoted spans bear out."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from ecoref import Span

Pieces = tuple[Span, ...]  # of a span that may have gaps
Counting = Callable[[int], int | None]  # from their offset to ours; None if there is no such place

_CHARACTER = re.compile(r"\r\n|.", re.S)


def counting(text: str, *, utf16: bool = False, line_break: int | None = None, start: int = 0) -> Counting:
    """`line_break` is the length of each LF or CRLF, if not its own. `start` is the first character's offset."""
    has_other_breaks = line_break == 2 or (line_break == 1 and "\r\n" in text)
    if not has_other_breaks and (not utf16 or max(text, default="") <= "\uffff"):
        return lambda offset: offset - start if 0 <= offset - start <= len(text) else None
    places, theirs = {}, start
    for found in _CHARACTER.finditer(text):
        places[theirs], character = found.start(), found[0]
        if character[-1] == "\n" and line_break:
            theirs += line_break
        else:
            places[theirs + len(character) - 1] = found.end() - 1
            theirs += len(character) + (utf16 and character > "\uffff")
    return (places | {theirs: len(text)}).get


def aligned(
    text: str, quoted: Sequence[tuple[Pieces, str]], line_break: int | None = None
) -> list[tuple[Pieces | None, bool]]:
    """Each span in our offsets, or None if it is outside the text, and whether its quote is there.

    Tools differ on CRLF, on emoji and on a byte-order mark, and a text's line ends may have changed since
    it was annotated. The counting under which most quotes match is taken. Among equals, that is the one with the
    format's own `line_break`.
    """
    best: list[tuple[Pieces | None, bool]] = []
    for start, utf16, length in product((0, 1), (False, True), dict.fromkeys((line_break, None, 1, 2))):
        count = counting(text, utf16=utf16, line_break=length, start=start)
        placed = [
            (ours, ours is not None and _says(text, ours, quote)) for ours, quote in _moved(quoted, count)
        ]
        if not best or sum(fits for _, fits in placed) > sum(fits for _, fits in best):
            best = placed
        if all(fits for _, fits in best):
            break
    return best


def hull(pieces: Pieces) -> Span:
    return Span(min(piece.begin for piece in pieces), max(piece.end for piece in pieces))


def _moved(quoted: Sequence[tuple[Pieces, str]], count: Counting) -> Iterator[tuple[Pieces | None, str]]:
    for pieces, quote in quoted:
        ends = [(count(begin), count(end)) for begin, end in pieces]
        ours = tuple(Span(b, e) for b, e in ends if b is not None and e is not None and b <= e)
        yield ours if len(ours) == len(pieces) else None, quote


def _says(text: str, pieces: Pieces, quote: str) -> bool:
    """Spacing and letter case aside. A span that is not quoted is taken on trust."""
    there = "".join(text[begin:end] for begin, end in pieces)
    return "".join(quote.casefold().split()) in ("", "".join(there.casefold().split()))
