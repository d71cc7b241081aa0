"""How alike two triggers are."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ecoref import ColumnFeatures, Document, Mention, Places
from ecoref_boost.features.comparing import Facts, agreement, meet, overlap
from ecoref_boost.words import meaning_of
from ecoref_english import DATA_VERSION
from ecoref_english.event_types import ace_kind, coarse_class
from ecoref_english.tree import Tree, located_heads

_PARTS_OF_SPEECH = {"NN": "noun", "VB": "verb", "JJ": "adjective", "": "other"}
_NUMBER_OF = {tag: number for number, tag in enumerate(_PARTS_OF_SPEECH)}
_SEQUENCES = np.array(
    [[f"{one} then {other}" for other in _PARTS_OF_SPEECH.values()] for one in _PARTS_OF_SPEECH.values()],
    object,
)


class _Trigger(NamedTuple):
    word: str
    lemmas: frozenset[str]
    part_of_speech: int
    ace: frozenset[object]
    subtype: str | None
    subtypes: frozenset[str]
    coarse: str


class Triggers:
    """Lemma, derivation and synonym matches between trigger heads, and their types."""

    version = DATA_VERSION

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        heads = located_heads(documents)
        triggers = Facts([_trigger(*head) for head in heads])
        meanings = Facts([meaning_of(tree, word) for _, tree, word in heads])

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            a, b, one, other = triggers[earlier], triggers[later], meanings[earlier], meanings[later]
            differ = one.lemma != other.lemma
            # Each of these sets holds the next, so few pairs need all the comparisons.
            distant = overlap(one.grandparents, other.grandparents, differ)
            close = overlap(one.parents, other.parents, distant > 0)
            is_below = meet(one.senses, other.parents, close > 0) | meet(one.parents, other.senses, close > 0)
            return {
                "same_lemma": ~differ,
                "_same_word": a.word == b.word,
                "_shared_trigger_words": overlap(a.lemmas, b.lemmas),
                "_commonness": other.commonness,
                "_earlier_commonness": one.commonness,
                "_class": b.coarse,
                "_parts_of_speech": _SEQUENCES[a.part_of_speech, b.part_of_speech],
                "same_subtype": agreement(a.subtypes, b.subtypes),
                "_subtype": b.subtype,
                "related_words": meet(one.family, other.family, differ),
                "similar_spelling": overlap(one.trigrams, other.trigrams, differ),
                "synonyms": meet(one.first_senses, other.first_senses, close > 0),
                "shared_senses": overlap(one.senses, other.senses, close > 0),
                "one_is_a_kind_of_the_other": is_below,
                "similar_meaning": close,
                "_shared_distant_hypernyms": distant,
                "same_WordNet_category": differ & (one.category == other.category),
                "same_kind_of_event": agreement(a.ace, b.ace, where=differ),
                "_same_class": differ & (a.coarse == b.coarse),
            }

        return features


def _trigger(mention: Mention, tree: Tree, word: int) -> _Trigger:
    return _Trigger(
        tree.words[word],
        frozenset([tree.lemmas[p] for p in mention.positions if tree.tags[p] != "DT"]),
        _NUMBER_OF.get(tree.tags[word][:2], -1),
        frozenset(filter(None, [ace_kind(tree, word)])),
        mention.subtype,
        frozenset(filter(None, [mention.subtype])),
        coarse_class(tree, word),
    )
