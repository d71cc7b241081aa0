"""What two sentences are about, and whether that is the document's main story."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ecoref import ColumnFeatures, Document, Places
from ecoref_boost.features.comparing import Facts, conflict, shared
from ecoref_english import DATA_VERSION, wordnet
from ecoref_english.tree import located_heads, tree_of
from ecoref_english.wordlists import WORD_TYPES

_LEAD = 70  # words
_RUN_UP = 25  # words before a sentence, which often name what it speaks of
_MAIN_NAMES = 3


class _Vector(NamedTuple):
    """Of lemmas, each weighted by its rarity."""

    lemmas: frozenset[str]
    length: float


class _Profile(NamedTuple):
    """A report of one incident links more of its mentions than a survey of many does."""

    share_of_verbs_marked: float  # where only chosen events are marked, more of them corefer
    generic_share_of_the_document: float
    unasserted_share_of_the_document: float
    arguments_a_mention: float
    words_a_trigger: float
    times_in_the_document: int


class _Sentence(NamedTuple):
    words: _Vector
    passage: _Vector
    like_the_lead: float
    names: frozenset[str]
    main_names: int
    new_names: int


class Topic:
    """Shared rare words and names, likeness to the lead, and what kind of document this is."""

    version = DATA_VERSION

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        places: dict[tuple[Document, range], int] = {}
        of_mention = [
            places.setdefault((mention.document, tree.sentence_of[word]), len(places))
            for mention, tree, word in located_heads(documents)
        ]
        by_document = {document: _profile(document) for document in documents if document.mentions}
        sentences = Facts([document.analysis(_sentences)[sentence] for document, sentence in places])
        profiles = Facts([by_document[document] for document, _ in places])
        sentence_of = np.array(of_mention, np.intp)

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            # Many mentions share a sentence, so each pair of sentences is compared once.
            pairs, of_row = np.unique(
                sentence_of[earlier] * len(places) + sentence_of[later], return_inverse=True
            )
            ones, others = np.divmod(pairs, len(places))
            a, b = sentences[ones], sentences[others]
            columns = {
                "similar_sentences": np.fromiter(map(_cosine, a.words, b.words), float),
                "similar_passages": np.fromiter(map(_cosine, a.passage, b.passage), float),
                "_like_the_lead": b.like_the_lead,
                "_earlier_like_the_lead": a.like_the_lead,
                "both_like_the_lead": np.minimum(a.like_the_lead, b.like_the_lead),
                "names_in_both_sentences": shared(a.names, b.names),
                "_different_names": conflict(a.names, b.names),
                "_main_names": b.main_names,
                "_earlier_main_names": a.main_names,
                "_new_names": b.new_names,
                "_earlier_new_names": a.new_names,
                **{f"_{name}": column for name, column in vars(profiles[others]).items()},
            }
            return {name: column[of_row] for name, column in columns.items()}

        return features


def _profile(document: Document) -> _Profile:
    mentions, tree = document.mentions, tree_of(document)
    times = {a.value or document.text[a.begin : a.end] for m in mentions for a in m.arguments if a.is_time}
    marked = {position for mention in mentions for position in mention.positions}
    sentences = {tree.sentence_of[position] for position in marked}
    verbs = [w for sentence in sentences for w in sentence if tree.content[w] and tree.is_verb(w)]
    return _Profile(
        (len(marked.intersection(verbs)) + 1) / (len(verbs) + 2),
        fmean([mention.genericity == "GENERIC" for mention in mentions]),
        fmean([mention.modality == "OTHER" for mention in mentions]),
        fmean([len(mention.arguments) for mention in mentions]),
        fmean([len(mention.positions) for mention in mentions]),
        min(len(times), 10),
    )


def _sentences(document: Document) -> dict[range, _Sentence]:
    tree = tree_of(document)
    named = [word if tag[:3] == "NNP" else "" for word, tag in zip(tree.words, tree.tags, strict=True)]
    main = {name for name, _ in Counter(filter(None, named)).most_common(_MAIN_NAMES)}
    lead, seen, found = _vector(tree.content[:_LEAD]), set[str](), {}
    for sentence in tree.sentences:
        words = _vector(tree.content[sentence.start : sentence.stop])
        passage = _vector(tree.content[max(sentence.start - _RUN_UP, 0) : sentence.stop])
        names = frozenset(filter(None, named[sentence.start : sentence.stop]))
        found[sentence] = _Sentence(
            words, passage, _cosine(words, lead), names, len(names & main), len(names - seen)
        )
        seen |= names
    return found


@lru_cache(WORD_TYPES)
def _squared_rarity(lemma: str) -> float:
    """Rarity stands in for inverse document frequency, without a corpus."""
    return math.log(2000 / (3 + min(sum([wordnet.frequency(lemma, pos) or 0 for pos in "nva"]), 1000))) ** 2


def _square(lemmas: frozenset[str]) -> float:
    return math.fsum(map(_squared_rarity, lemmas))  # exact, so the order of a set does not matter


def _vector(content: list[str]) -> _Vector:
    lemmas = frozenset(filter(None, content))
    return _Vector(lemmas, math.sqrt(_square(lemmas)))


def _cosine(one: _Vector, other: _Vector) -> float:
    both = one.lemmas & other.lemmas
    return _square(both) / (one.length * other.length) if both else 0.0
