"""The words of several trees in one row, as arrays, for steps that ask the same of every word."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, chain
from typing import TypeVar

import numpy as np

from ecoref import Document, Places
from ecoref_english.keys import Flags, Keys, Labels, either
from ecoref_english.tree import EDGE, ROOT, Tree, trees_of

T = TypeVar("T")


def words_of(documents: Sequence[Document]) -> "Words":
    """The next step that has the same documents gets the same row."""
    trees = tuple(trees_of(documents))
    latest = documents[0].analysis(_latest_row) if documents else {}
    if trees not in latest:
        latest.clear()
        latest[trees] = Words(trees)
    return latest[trees]


def _latest_row(_: Document) -> dict[tuple[Tree, ...], "Words"]:
    return {}


class Words:
    """A word is known by its place in the row. A blank word comes last, so that `ROOT` can index any column."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self.trees = trees
        *self.firsts, self.size = accumulate((len(tree.words) for tree in trees), initial=0)
        self.words = Labels.of(self.column(lambda tree: tree.words, ""))
        self.lemmas = Labels.of(self.column(lambda tree: tree.lemmas, ""))
        self.tags = Labels.of(self.column(lambda tree: tree.tags, ""))
        self.relations = Labels.of(self.column(lambda tree: tree.relations, ""))
        self.markers = Labels.of(self.column(lambda tree: tree.markers, ""))
        self.classes = self.tags.map(lambda tag: tag[:2])
        sizes = np.array([*(len(tree.words) for tree in trees), 1])
        self.tree_of = np.repeat(np.arange(len(sizes)), sizes)
        self.first_of = np.array([*self.firsts, self.size])[self.tree_of]
        heads = np.array(self.column(lambda tree: tree.heads, ROOT))
        self.heads = np.where(heads == ROOT, ROOT, heads + self.first_of)
        lengths = np.array(self.column(lambda tree: map(len, tree.sentences), 1))
        self.stops = np.repeat(np.cumsum(lengths), lengths)  # of each word's sentence
        self.starts = self.stops - np.repeat(lengths, lengths)
        self._by_head = np.argsort(self.heads, kind="stable")
        self._first_child = np.searchsorted(self.heads[self._by_head], np.arange(self.size + 1))

    def column(self, of_tree: Callable[[Tree], Iterable[T]], blank: T) -> list[T]:
        return [*chain.from_iterable(map(of_tree, self.trees)), blank]

    def located(self, words: Places) -> Iterable[tuple[Tree, int]]:
        """Each word's tree, and its position there."""
        trees = map(self.trees.__getitem__, self.tree_of[words].tolist())
        return zip(trees, (words - self.first_of[words]).tolist(), strict=True)

    def in_sentence(self, words: Places, others: Places) -> Flags:
        return np.asarray((self.starts[words] <= others) & (others < self.stops[words]))

    def beside(self, column: Labels, words: Places, offset: int | Places) -> Keys:
        """What a column has `offset` places on, unless that is in another sentence."""
        return either(self.in_sentence(words, words + offset), column[words + offset], EDGE)

    def children(self, words: Places) -> tuple[Places, Places]:
        """All their dependents, each with the place in `words` of its head."""
        counts = self._first_child[words + 1] - self._first_child[words]
        owners = np.repeat(np.arange(len(words)), counts)
        shifts = self._first_child[words] - (np.cumsum(counts) - counts)
        return owners, self._by_head[np.arange(len(owners)) + shifts[owners]]
