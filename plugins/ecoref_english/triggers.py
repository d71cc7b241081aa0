"""Finding triggers: one model picks their heads, and another grows each to its span."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ecoref import Document, Example, Layer, Mention, NothingToLearn, Places
from ecoref_english import DATA_VERSION, syntax
from ecoref_english.keyed import KeyedMaxEnt
from ecoref_english.keys import Flags
from ecoref_english.tree import Tree, trees_of
from ecoref_english.trigger_features import growth_features, head_features, phrase_starts
from ecoref_english.words import Words, words_of

_NEVER_HEADS = (
    ",",
    ".",
    ":",
    "``",
    "''",
    "-LRB-",
    "-RRB-",
    "CC",
    "DT",
    "IN",
    "TO",
    "POS",
    "HYPH",
    "MD",
    "PRP$",
    "$",
)
_LONGEST_GROWTH = 5  # words on each side of the head


class TriggerTagger:
    """Finds event mentions. A word heads a trigger if its probability reaches `threshold`."""

    version = DATA_VERSION
    requires = (Layer.SENTENCES, Layer.TOKENS, Layer.TAGS, Layer.LEMMAS)
    provides = (Layer.MENTIONS,)

    def __init__(self, threshold: float = 0.48, c: float = 0.3) -> None:
        self.threshold, self.heads, self.growth = threshold, KeyedMaxEnt(c), KeyedMaxEnt(1.0)

    def fit(self, examples: Sequence[Example]) -> None:
        row = Words(trees_of([example.document for example in examples]))
        may_head = _may_head(row)
        is_head: dict[int, bool] = {}
        grows: dict[tuple[int, int], bool] = {}  # for a head, and a word beside it
        for example, tree, first in zip(examples, row.trees, row.firsts, strict=True):
            gold = replace(example.document, mentions=example.gold.mentions)
            spans = {
                head: m.positions for m in gold.mentions if (head := syntax.head_position(m)) is not None
            }
            possible = np.flatnonzero(may_head[first : first + len(tree.words)]).tolist()
            words = [word for word in possible if gold.is_annotated(tree.tokens[word].begin)]
            # Where only triggers are marked as annotated, nothing shows what is not one.
            if not {word for span in spans.values() for word in span}.issuperset(words):
                is_head |= {first + word: word in spans for word in words}
                for head, span in spans.items():
                    grows |= {(first + head, first + word): word in span for word in _met(tree, head, span)}
        if len(set(is_head.values())) < 2:
            raise NothingToLearn("learning triggers needs annotated text with both triggers and other words")
        self.heads.fit(head_features(row, np.array(list(is_head))), list(is_head.values()))
        steps = np.array(list(grows), np.intp).reshape(-1, 2).T
        self.growth.fit(growth_features(row, phrase_starts(row), *steps), list(grows.values()))

    def process(self, document: Document) -> Document:
        return self.process_batch([document])[0]

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        row = words_of(documents)
        words = np.flatnonzero(_may_head(row))
        probabilities = self.heads.probabilities(head_features(row, words))[:, 1]
        heads, probabilities = (
            words[probabilities >= self.threshold],
            probabilities[probabilities >= self.threshold],
        )
        positions = np.array([heads, *self._grow(row, heads)]) - row.first_of[heads]
        found: list[list[tuple[float, int, int, int]]] = [[] for _ in documents]
        triggers = zip(probabilities.tolist(), *positions.tolist(), strict=True)
        for number, trigger in zip(row.tree_of[heads].tolist(), triggers, strict=True):
            found[number].append(trigger)
        return [
            replace(document, mentions=_mentions(tree, own))
            for document, tree, own in zip(documents, row.trees, found, strict=True)
        ]

    def _grow(self, row: Words, heads: Places) -> Places:
        """Each head's first word and, below that, its last. All heads take each step together."""
        if True not in self.growth.classes:
            return np.array([heads, heads])
        phrases, origins, sides = phrase_starts(row), np.tile(heads, 2), np.repeat([-1, 1], len(heads))
        edges, growing = origins.copy(), np.arange(len(origins))
        for _ in range(_LONGEST_GROWTH):
            growing = growing[row.in_sentence(origins[growing], edges[growing] + sides[growing])]
            if not len(growing):
                break
            sums = self.growth.sums(
                growth_features(row, phrases, origins[growing], edges[growing] + sides[growing])
            )
            growing = growing[sums.argmax(axis=1) == self.growth.classes.index(True)]
            edges[growing] += sides[growing]
        return edges.reshape(2, -1)

    def get_state(self) -> dict[str, Any]:
        return {"heads": self.heads.get_state(), "growth": self.growth.get_state()}

    def set_state(self, state: dict[str, Any]) -> None:
        self.heads.set_state(state["heads"])
        self.growth.set_state(state["growth"])


def _may_head(row: Words) -> Flags:
    return ~row.tags.among(*_NEVER_HEADS)[: row.size]


def _met(tree: Tree, head: int, span: range) -> list[int]:
    """The words that a head meets in growing to its span: those inside, and the first outside on each side."""
    near = range(max(span.start - 1, head - _LONGEST_GROWTH), min(span.stop, head + _LONGEST_GROWTH) + 1)
    return [word for word in near if word != head and word in tree.sentence_of[head]]


def _mentions(tree: Tree, triggers: list[tuple[float, int, int, int]]) -> list[Mention]:
    """From each trigger's probability, head, first word and last word. Of two that overlap, the likelier wins."""
    taken: set[int] = set()
    mentions = []
    for probability, head, first, last in sorted(triggers, reverse=True):
        span = range(first, last + 1)
        span = _without_loose_ends(tree, span) if first < last else span
        span = span if taken.isdisjoint(span) else range(head, head + 1)
        if head not in taken:
            taken.update(span)
            begin, end = tree.tokens[span[0]].begin, tree.tokens[span[-1]].end
            mentions.append(Mention(begin, end, confidence={"trigger": round(probability, 4)}))
    return mentions


def _without_loose_ends(tree: Tree, span: range) -> range:
    words = [word for word in span if any(map(str.isalnum, tree.words[word]))] or span
    return range(words[0], words[-1] + 1)
