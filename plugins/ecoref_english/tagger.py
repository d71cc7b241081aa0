"""Penn part-of-speech tags, from two linear models.

The first sees a word and its neighbours. The second sees the first one's tags too. No decision waits for
another, so a document is tagged in a few array operations, and what a word contributes is summed once.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import chain, islice, repeat, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecoref import Document, Layer, Token, load_data
from ecoref_english import DATA, DATA_VERSION, syntax, wordnet
from ecoref_english.tagsets import in_penn
from ecoref_english.wordlists import WORD_TYPES, fold

MODEL = DATA / "tagger.zip"
EDGE = ""  # stands between sentences, as a word and as its tag
HEADLINE = " "  # marks a word whose capital says nothing
WORD_OFFSETS = (-2, -1, 0, 1, 2)
TAG_OFFSETS = ((-1, 1), (-2, -1), (1, 2), (-1, 0), (0, 1), (-3, 0), (-2, 0))  # pairs of first-stage tags
_WORDS_AT_ONCE = 4000


class Tagger:
    """Adds a Penn tag to each token that has none, and maps those of other tagsets."""

    version = DATA_VERSION
    requires = (Layer.SENTENCES, Layer.TOKENS)
    provides = (Layer.TAGS,)

    def process(self, document: Document) -> Document:
        return self.process_batch([document])[0]

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        sentences = [
            [token.text for token in document.tokens[each.start : each.stop]]
            for document in documents
            for each in syntax.sentence_ranges(document)
        ]
        tags = iter(tag(sentences))
        return [replace(document, tokens=_tagged(document.tokens, tags)) for document in documents]


def _tagged(tokens: Sequence[Token], tags: Iterator[str]) -> tuple[Token, ...]:
    return syntax.with_field(tokens, "tag", in_penn(tokens, list(islice(tags, len(tokens)))))


def tag(sentences: Sequence[Sequence[str]]) -> list[str]:
    """The tags of all the words, in one list."""
    words, model = in_a_row(sentences), _model()
    margin, tags = 6, list[str]()  # the margin is as far as both stages together can see
    for start in range(0, len(words), _WORDS_AT_ONCE):
        before = min(start, margin)
        tags += model.tag(words[start - before : start + _WORDS_AT_ONCE + margin])[
            before : before + _WORDS_AT_ONCE
        ]
    return [tag for tag, word in zip(tags, words, strict=True) if word != EDGE]


def in_a_row(sentences: Sequence[Sequence[str]]) -> list[str]:
    """The words as the model sees them, with enough edges that no sentence affects another."""
    row = [EDGE] * 3
    for sentence in sentences:
        long_words = [word for word in sentence if len(word) > 3 and word.isalpha()]
        is_headline = len(long_words) > 2 and all(
            word[0].isupper() or word in ("with", "from") for word in long_words
        )
        row += [
            HEADLINE + word.lower() if is_headline and word.isalpha() else word or "_" for word in sentence
        ]
        row += [EDGE] * 3
    return row


def word_features(word: str) -> dict[int, list[str]]:
    """What a word tells about the token `offset` places before it."""
    plain = _DIGIT.sub("0", fold(word.strip())[:30]).replace("``", '"').replace("''", '"')
    shape = "headline" if word[:1] == HEADLINE else _REPEAT.sub("", word[:30].translate(_SHAPES))[:5]
    lexical = _lexical_classes(plain)
    far = [f"word={plain}"]
    near = [*far, f"shape={shape}", f"suffix3={plain[-3:]}", f"classes={' '.join(c[0] for c in lexical)}"]
    own = [*near, *lexical, f"shape+word={shape} {plain}", f"shape+classes={shape} {' '.join(lexical[:2])}"]
    own += [f"suffix{n}={plain[-n:]}" for n in (1, 2, 4)] + [f"prefix{n}={plain[:n]}" for n in (1, 3)]
    own += [f"suffix2+class={plain[-2:]} {lexical[0] if lexical else ''}"]
    return {-2: far, -1: near, 0: own, 1: near, 2: far}


_DIGIT, _REPEAT = re.compile(r"\d"), re.compile(r"(.)(?=\1)")
_SHAPES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789’‘“”",
    "x" * 26 + "X" * 26 + "0" * 10 + "''\"\"",
)


def _lexical_classes(word: str) -> list[str]:
    """What WordNet says the word can be, the commonest first. This is what tags unseen words."""
    found = []
    for pos in "nvar":
        if (count := wordnet.frequency(word, pos)) is not None:
            found.append((count, "name" if pos == "n" and wordnet.is_name(word) else f"{pos}-base"))
        if forms := wordnet.base_forms(word, pos):
            found.append((max(wordnet.frequency(form, pos) or 0 for form in forms), f"{pos}-inflected"))
    return [name + ("" if count else " rare") for count, name in sorted(found, reverse=True)]


def tag_pairs(tags: NDArray[np.intp], count: int) -> NDArray[np.intp]:
    """For each of TAG_OFFSETS and each word, the number of the pair of tags found there."""
    pairs = [np.roll(tags, -one) * count + np.roll(tags, -other) for one, other in TAG_OFFSETS]
    return np.stack(pairs) + np.arange(len(TAG_OFFSETS))[:, None] * count**2


class Model:
    """`words` has a row for each feature, with both stages' weights side by side; `pairs` is the second's."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._tags, self._pairs, self._bias = data["tags"], data["pairs"].astype(np.int16), data["bias"]
        self._words = np.vstack([data["words"], np.zeros_like(data["words"][:1])])  # for unknown features
        self._rows: dict[int, dict[str, int]] = {offset: {} for offset in WORD_OFFSETS}
        for row, line in enumerate(data["features"].decode().split("\n")):
            offset, _, feature = line.partition(" ")
            self._rows[int(offset)][feature] = row
        self._rows_of = lru_cache(WORD_TYPES)(self._find_rows)

    def _find_rows(self, word: str) -> list[tuple[int, ...]]:
        by_offset = word_features(word).items()
        return [tuple(map(self._rows[offset].get, features, repeat(-1))) for offset, features in by_offset]

    def _sums(self, rows: Sequence[tuple[int, ...]]) -> NDArray[np.int16]:
        """The weights of each word's rows, added up."""
        padded = np.fromiter(chain.from_iterable(zip_longest(*rows, fillvalue=-1)), np.intp)
        sums: NDArray[np.int16] = self._words.take(padded.reshape(-1, len(rows)), axis=0).sum(0, np.int16)
        return sums

    def tag(self, words: Sequence[str]) -> list[str]:
        codes = {word: code for code, word in enumerate(dict.fromkeys(words))}
        row = np.fromiter(map(codes.__getitem__, words), np.intp)
        by_offset = zip(WORD_OFFSETS, *map(self._rows_of, codes), strict=True)
        scores = self._bias + sum(
            self._sums(rows).take(np.roll(row, -offset), axis=0) for offset, *rows in by_offset
        )
        count = len(self._tags)
        first = np.where(row == codes.get(EDGE, -1), count, scores[:, :count].argmax(axis=1))
        second = scores[:, count:] + self._pairs.take(tag_pairs(first, count + 1), axis=0).sum(0, np.int16)
        return [self._tags[best] for best in second.argmax(axis=1).tolist()]


@cache
def tagger_data() -> dict[str, Any]:
    return load_data(MODEL)


@cache
def _model() -> Model:
    return Model(tagger_data())
