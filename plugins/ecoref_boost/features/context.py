"""Where two mentions stand in the document, and how alike their surroundings are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ecoref import ColumnFeatures, Document, Places
from ecoref_boost.features.comparing import Facts, meet, overlap, shared
from ecoref_boost.words import meaning_of
from ecoref_english import DATA_VERSION
from ecoref_english.tree import located_heads, tree_of, trees_of

_WINDOW = 4  # words on each side of a trigger


class _Context(NamedTuple):
    word: int
    sentence: int
    head: int
    relation: str
    line: frozenset[int]  # the word, and those above it
    sentence_words: frozenset[str]
    window: frozenset[str]
    family: frozenset[str]
    in_headline: bool
    in_quotes: bool
    lemma: str
    uses: int  # of its lemma in the text
    lemma_rank: int  # among the mentions of its lemma
    subtype: str | None
    subtype_rank: int


class Context:
    """Distance, headline and lead position, and context overlap."""

    version = DATA_VERSION

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        trees_of(documents)
        contexts = Facts([context for document in documents for context in _contexts(document)])

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            a, b = contexts[earlier], contexts[later]
            apart = a.sentence != b.sentence
            above_both = shared(a.line, b.line, where=~apart)
            goes_up, goes_down = ~apart & (a.head == b.word), ~apart & (b.head == a.word)
            joined_by = np.full(len(later), None)
            joined_by[goes_up], joined_by[goes_down] = "up " + a.relation[goes_up], b.relation[goes_down]
            return {
                "sentences_apart": b.sentence - a.sentence,
                "_words_apart": b.word - a.word,
                "_earlier_sentence": np.minimum(a.sentence, 20),
                "_sentence": np.minimum(b.sentence, 40),
                "earlier_in_headline": a.in_headline,
                "_depth": b.line.sizes - 1,
                "_earlier_depth": a.line.sizes - 1,
                "_in_quotes": b.in_quotes,
                "_earlier_in_quotes": a.in_quotes,
                "_uses_of_the_word": b.uses,
                "_uses_of_the_earlier_word": a.uses,
                "_repeats_before": b.lemma_rank,
                "_repeats_before_the_earlier": a.lemma_rank,
                "_repeats_between": (a.lemma == b.lemma) * (b.lemma_rank - a.lemma_rank),
                "_of_the_subtype_between": (a.subtype == b.subtype) * (b.subtype_rank - a.subtype_rank),
                "_of_the_subtype_before": b.subtype_rank,
                "_of_the_subtype_before_the_earlier": a.subtype_rank,
                "similar_neighbours": overlap(a.window, b.window, apart),
                "earlier_word_recurs_here": meet(a.family, b.sentence_words, apart),
                "word_is_in_the_earlier_sentence": meet(a.sentence_words, b.family, apart),
                "_steps_apart": (above_both > 0) * (a.line.sizes + b.line.sizes - 2 * above_both),
                "_joined_by": joined_by,
            }

        return features


def _contexts(document: Document) -> Iterator[_Context]:
    uses, lemmas, subtypes = Counter(tree_of(document).lemmas), Counter[str](), Counter[str | None]()
    for mention, tree, word in located_heads([document]):
        meaning, sentence, own = meaning_of(tree, word), tree.sentence_of[word], mention.positions
        window = range(max(word - _WINDOW, sentence.start), min(word + _WINDOW + 1, sentence.stop))
        yield _Context(
            word,
            mention.sentence,
            tree.heads[word],
            tree.relations[word],
            frozenset([word, *tree.ancestors(word)]),
            _around(tree.content, sentence, own),
            _around(tree.content, window, own),
            meaning.family,
            tree.in_headline(word),
            tree.in_quotes[word],
            meaning.lemma,
            min(uses[tree.lemmas[word]], 12),
            lemmas[meaning.lemma],
            mention.subtype,
            subtypes[mention.subtype] if mention.subtype else 0,
        )
        lemmas[meaning.lemma] += 1
        subtypes[mention.subtype] += 1


def _around(content: list[str], span: range, trigger: range) -> frozenset[str]:
    return frozenset(filter(None, content[span.start : trigger.start] + content[trigger.stop : span.stop]))
