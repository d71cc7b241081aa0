"""Cutting a document into windows of word pieces. Each word belongs to exactly one."""

from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from tokenizers import Tokenizer

from ecoref import Document
from ecoref_english.syntax import sentence_ranges

_WORDS = 64  # a longer sentence takes several windows
_MARGIN = 10  # the words that such a window sees on each side of its own
_PIECES, _LETTERS = 6, 40  # of one word, so that a window stays within 512 pieces
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")
_UNSPACED = (",", ".", ";", ":", "!", "?", ")", "'", "n't")


class Window(NamedTuple):
    words: range  # its own, as places in the document's tokens
    pieces: tuple[int, ...]
    starts: tuple[int, ...]  # the first piece of each of its own words


class Cutter:
    """Cuts with a tokenizer in the JSON of Hugging Face."""

    def __init__(self, tokenizer: str) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
        frame = self._tokenizer.encode("").ids
        self._opening, self._closing = frame[:1], frame[1:]
        self._pieces_of = lru_cache(maxsize=50_000)(self._cut)

    def _cut(self, word: str) -> list[int]:
        word = word[:_LETTERS].translate(_PLAIN_QUOTES)
        spaced = word if word.startswith(_UNSPACED) else f" {word}"
        pieces: list[int] = self._tokenizer.encode(spaced, add_special_tokens=False).ids
        return pieces[:_PIECES] or self._cut("_")  # an invisible word needs a piece too

    def _window(self, document: Document, sentence: range, own: range) -> Window:
        seen = range(max(own.start - _MARGIN, sentence.start), min(own.stop + _MARGIN, sentence.stop))
        cuts = [self._pieces_of(document.tokens[word].text) for word in seen]
        starts = list(accumulate(map(len, cuts), initial=len(self._opening)))
        return Window(
            own,
            (*self._opening, *(piece for cut in cuts for piece in cut), *self._closing),
            tuple(starts[own.start - seen.start : own.stop - seen.start]),
        )

    def windows(self, document: Document) -> list[Window]:
        return [
            self._window(document, sentence, sentence[first : first + _WORDS])
            for sentence in sentence_ranges(document)
            for first in range(0, len(sentence), _WORDS)
        ]
