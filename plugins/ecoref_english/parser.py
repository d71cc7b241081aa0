"""A small dependency parser: greedy arc-hybrid transitions (Kuhlmann et al., 2011), then a relation for each arc.

All sentences take each step together, as arrays. The trees follow Universal Dependencies. They serve features and
rules, and are not written to the CAS.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from ecoref import Places, load_data
from ecoref_english import DATA
from ecoref_english.keyed import Features, KeyedMaxEnt
from ecoref_english.keys import Flags, Index, Keys, Labels, either, joined, key

MODEL = DATA / "parser.zip"
SHIFT, LEFT, RIGHT = range(3)
ROOT = -1

Sentence = tuple[Sequence[str], Sequence[str]]  # folded words, and tags

_SENTENCES_AT_ONCE = 500
_PADDING = ("ROOT", "", "", "")  # after each sentence
_MARKS = ("IN", "TO", "CC", "POS", "WRB", "WDT", "WP", ",")
_PASSIVE = ("am", "are", "be", "been", "being", "get", "gets", "got", "is", "was", "were")

# Of the top three words of the stack (s, r, q), the next three (b, c, d), the words before b (a) and after s (n),
# and their dependents: the outermost on the left (l) and right (r), and the next on the left (m). Each gives its
# word (w) or its tag (t). Every template costs time on every word, so only those that count are here.
_WORDS = ("s", "r", "q", "b", "c", "d", "a", "n", "sl", "sm", "bl", "bm", "rl", "rr")
_ATOMS = (*(word + part for part in "wt" for word in _WORDS), "distance", "rights", "verb", "deep", "rk", "-")
_TEMPLATES = [
    template.split()
    for template in """
    sw st, bw bt, rw rt, cw bt, sw bt, st bw, sw bw, rt sw, rw sw, rt st bt, st bt ct, qt rt st, bt ct dt, st bw ct,
    st bt slt, st bt blt, rt st slt, rt st rrt, rw slw, st bt blw, st bt slw, rt slw, st bt distance, st slt smt,
    bt blt bmt, sw rights, rt bw, st bt at nt, rt st rlt, st bt verb deep rk
    """.split(",")  # noqa: SIM905 - a table reads better as text
]
_SLOTS = np.array([[_ATOMS.index(atom) for atom in [*template, *"---"][:5]] for template in _TEMPLATES]).T
_NUMBERS = np.arange(len(_TEMPLATES))[:, None]


class Text:
    """Sentences in a row. The place after each one's last word stands for its root, and the next for "none"."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.words = Labels.of([*chain.from_iterable(chain(words, _PADDING) for words, _ in sentences)])
        self.tags = Labels.of([*chain.from_iterable(chain(tags, _PADDING) for _, tags in sentences)])
        self.lengths = np.array([len(words) for words, _ in sentences])
        self.roots = np.cumsum(self.lengths + len(_PADDING)) - len(_PADDING)
        self.root_of = np.repeat(self.roots, self.lengths + len(_PADDING))
        self.places = np.flatnonzero(np.arange(len(self.root_of)) < self.root_of)  # of the words themselves
        self._starts = np.repeat(self.roots - self.lengths, self.lengths)
        self.offsets = self.places - self._starts  # within their sentences

    def within_sentences(self, heads: Places) -> Places:
        """Each word's head, counted from the start of its sentence."""
        return np.where(heads == self.root_of[self.places], ROOT, heads - self._starts)

    def in_a_row(self, heads: Places) -> Places:
        """The reverse."""
        return np.where(heads == ROOT, self.root_of[self.places], heads + self._starts)


class State:
    """Sentences being parsed. `top`, `next` and `roots` have a place for each that is not yet finished."""

    def __init__(self, text: Text) -> None:
        self._words, self._tags, size = text.words.keys, text.tags.keys, len(text.root_of)
        self._initials = text.tags.map(lambda tag: tag[:1]).keys
        # The tag of the next verb, comma or relative word: whether a clause is still to come.
        is_word = np.arange(size) < text.root_of
        stops = np.flatnonzero(text.tags.begin(*"VMW,") | ~is_word)
        self._verb_ahead = either(is_word, self._tags, "")[
            stops[np.searchsorted(stops[:-1], range(size), "right")]
        ]
        self.roots, self.next, self.top = text.roots, text.roots - text.lengths, text.roots + 1
        self.heads, self.below = text.root_of.copy(), text.root_of + 1  # `below` links the stack
        self._left, self._second_left, self._right = np.tile(text.root_of + 1, (3, 1))
        self._rights = np.zeros(size, np.intp)

    def moves(self) -> Flags:
        """Whether each sentence (across) may make each move (down). One word alone depends on the root."""
        has_input, has_two = self.next < self.roots, self.below[self.top] < self.roots
        return np.array([has_input, (self.top < self.roots) & (has_input | ~has_two), has_two])

    def apply(self, moves: Places) -> None:
        top, ahead, under, shifts = self.top, self.next, self.below[self.top], moves == SHIFT
        self.below[ahead[shifts]] = top[shifts]
        dependents, heads = top[moves == LEFT], ahead[moves == LEFT]
        self.heads[dependents], self._second_left[heads], self._left[heads] = (
            heads,
            self._left[heads],
            dependents,
        )
        dependents, heads = top[moves == RIGHT], under[moves == RIGHT]
        self.heads[dependents], self._right[heads] = heads, dependents
        self._rights[heads] += 1
        self.top, self.next = np.where(shifts, ahead, under), ahead + shifts
        goes_on = np.minimum(self.top, self.next) < self.roots
        self.top, self.next, self.roots = self.top[goes_on], self.next[goes_on], self.roots[goes_on]

    def features(self) -> Keys:
        """The key of each template (down) in each sentence (across)."""
        s, b, left, second = self.top, self.next, self._left, self._second_left
        r = self.below[s]
        q = self.below[r]
        words = np.array(
            [
                s,
                r,
                q,
                b,
                b + 1,
                b + 2,
                b - 1,
                s + 1,
                left[s],
                second[s],
                left[b],
                second[b],
                left[r],
                self._right[r],
            ]
        )
        others = [
            np.minimum(b - s, 6),
            self._rights[s],
            self._verb_ahead[b],
            q < self.roots,
            self._initials[r],
            0 * s,
        ]
        atoms = np.concatenate(
            [self._words[words], self._tags[words], [part.astype(np.uint64) for part in others]]
        )
        return joined(_NUMBERS, *atoms[_SLOTS])


def attach(text: Text, index: Index, weights: NDArray[np.complex64]) -> Places:
    """Each word's head. A weight holds two scores, for LEFT and RIGHT against SHIFT, so one sum scores all moves."""
    state = State(text)
    while len(state.roots):
        totals = weights.take(index.find(state.features())).sum(axis=0)
        scores = np.array([np.zeros(len(totals)), totals.real, totals.imag])
        state.apply(np.where(state.moves(), scores, -np.inf).argmax(axis=0))
    return state.heads[text.places]


def arc_features(text: Text, heads: Places) -> Features:
    words, tags, own = text.words, text.tags, text.places
    within = text.within_sentences(heads)
    classes, is_left = tags.map(lambda tag: tag[:2]), text.offsets < within
    markers, is_mark, is_comma = (
        np.full(len(text.root_of), key(""), np.uint64),
        tags[own].among(*_MARKS),
        words[own].among(","),
    )
    for chosen in (is_mark & is_comma, is_mark & ~is_comma):  # the first counts, but a comma gives way
        marked, first = np.unique(heads[chosen], return_index=True)
        markers[marked] = words[own[chosen][first]].keys
    passives = np.zeros(len(markers), bool)
    passives[heads[is_left & tags[heads].among("VBN") & words[own].among(*_PASSIVE)]] = True
    pair = joined(tags[own], is_left, tags[heads])
    return {
        "tags": joined(pair, passives[heads]),
        "word": joined(words[own], is_left, classes[heads]),
        "head": joined(classes[own], is_left, words[heads]),
        "marker": joined(pair, markers[own]),
        "marked": joined(markers[own] != key(""), is_left, classes[heads]),
        "distance": joined(pair, np.minimum(abs(within - text.offsets), 4)),
        "after": joined(pair, tags[own + 1]),
        "before": joined(pair, either(text.offsets == 0, "ROOT", tags[own - 1])),
    }


def parse(sentences: Sequence[Sentence]) -> tuple[list[int], list[str]]:
    """The head, counted within its sentence, and the relation of each word. No sentence may be empty."""
    index, weights, labeller = _model()
    heads: list[int] = []
    relations: list[str] = []
    for start in range(0, len(sentences), _SENTENCES_AT_ONCE):
        text = Text(sentences[start : start + _SENTENCES_AT_ONCE])
        found = attach(text, index, weights)
        heads += text.within_sentences(found).tolist()
        best = labeller.sums(arc_features(text, found)).argmax(axis=1)
        relations += map(labeller.classes.__getitem__, best.tolist())
    return heads, relations


@cache
def _model() -> tuple[Index, NDArray[np.complex64], KeyedMaxEnt]:
    data, labeller = load_data(MODEL), KeyedMaxEnt()
    labeller.set_state(data["relations"])
    return Index(data["keys"]), np.append(data["weights"] @ [1, 1j], 0).astype(np.complex64), labeller
