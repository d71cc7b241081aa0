"""What there is to know of a word that may head a trigger, and of one that a trigger may take in."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ecoref import Places
from ecoref_english import lexicon, wordnet
from ecoref_english.event_types import ace_kind
from ecoref_english.keyed import Features, Sparse
from ecoref_english.keys import Flags, Keys, either, joined, key, keys
from ecoref_english.tree import ROOT, Tree, per_tree
from ecoref_english.wordlists import WORD_TYPES
from ecoref_english.words import Words

_EVENT_CATEGORIES = frozenset({"noun.act", "noun.event", "noun.process", "noun.phenomenon", "noun.state"})


def head_features(row: Words, words: Places) -> Features:
    heads = row.heads[words]
    above = np.where(heads == ROOT, words, heads)
    _, firsts, type_of = np.unique(
        joined(row.words, row.lemmas, row.tags), return_index=True, return_inverse=True
    )
    known = list(map(_word_type, *(column[firsts].tolist() for column in (row.words, row.lemmas, row.tags))))
    own = type_of[words]
    lemma, tag, kind, relation = row.lemmas[words], row.tags[words], row.classes[words], row.relations[words]
    nature = joined(kind, keys([each.eventness for each in known])[own])
    after, (owners, children), phrases = (
        row.beside(row.words, words, 1),
        row.children(words),
        phrase_starts(row),
    )
    facts = [known[each].facts for each in own.tolist()]
    return {
        "word": Sparse(
            np.repeat(np.arange(len(facts)), list(map(len, facts))), np.concatenate([keys([]), *facts])
        ),
        "relation": joined(tag, relation),
        "nature+relation": joined(nature, relation),
        "lemma+relation": joined(lemma, relation),
        "governor": joined(kind, relation, row.lemmas[heads]),
        "governor category": joined(kind, relation, keys([each.category for each in known])[type_of[above]]),
        "marker": joined(kind, row.markers[words]),
        "dependents": Sparse(owners, joined(kind[owners], row.relations[children], row.markers[children])),
        "before": joined(kind, row.beside(row.words, words, -1)),
        "after": joined(kind, after),
        "lemma+after": joined(lemma, after),
        "tag before": joined(row.beside(row.tags, words, -1), tag),
        "tag after": joined(tag, row.beside(row.tags, words, 1)),
        "nature+tag after": joined(nature, row.beside(row.classes, words, 1)),
        "in phrase": joined(kind, phrases[words - 1], phrases[words]),
        "ace": Sparse.of(np.array([ace_kind(*each) is not None for each in row.located(words)], bool)),
    }


def growth_features(row: Words, phrases: Flags, heads: Places, words: Places) -> Features:
    """Of taking in each of `words`, as the next on its side of a head."""
    side, tag, kind = np.sign(words - heads), row.tags[words], row.classes[words]
    step, lemma = joined((words - heads).clip(-3, 3), row.classes[heads]), row.lemmas[heads]
    link = either(
        row.heads[words] == heads, row.relations[words], either(row.heads[heads] == words, "above", "none")
    )
    return {
        "tag": joined(step, tag),
        "word": joined(step, row.words[words]),
        "link": joined(step, link, kind),
        "pair": joined(side, lemma, row.words[words]),
        "head": joined(side, lemma, kind),
        "inner": joined(step, row.tags[words - side], tag),
        "outer": joined(step, tag, row.beside(row.tags, words, side)),
        "phrase": joined(step, phrases[np.minimum(words, words - side)], kind),
    }


class _WordType(NamedTuple):
    eventness: str
    category: str
    facts: Keys


@lru_cache(WORD_TYPES)
def _word_type(word: str, lemma: str, tag: str) -> _WordType:
    """Most triggers in a new text are words that training never showed as one, so what lexicons know matters."""
    pos = wordnet.part_of_speech(tag)
    if tag.startswith("NNP") and (bases := wordnet.base_forms(word, "n")):
        lemma = bases[0]
    senses = wordnet.senses(lemma, pos)
    categories = [wordnet.category(sense) for sense in senses]
    as_event = [category in _EVENT_CATEGORIES for category in categories]
    as_predicate, uses = lexicon.load()["predicates"].get(f"{lemma}:{pos}", (0, 0))
    as_verb = [
        n
        for form in (word, *wordnet.base_forms(word, "v"))
        if (n := wordnet.frequency(form, "v")) is not None
    ]
    eventness = (
        "first" if as_event[:1] == [True] else "some" if any(as_event) else "none" if senses else "unknown"
    )
    is_derived = any(
        wordnet.category(sense).startswith("verb") for sense in wordnet.derived_senses(lemma, pos)
    )
    category = categories[0] if categories else tag
    facts = [
        f"lemma={lemma}",
        f"lemma+tag={lemma} {tag[:2]}",
        f"suffix={tag[:2]} {word[-3:]}",
        f"eventness={eventness}",
        f"category={category}",
        *[f"categories={each}" for each in sorted(set(categories))],
        f"derived={tag[:3]} {eventness} {is_derived}",
        f"verb form={tag} {bool(as_verb)} {min(max(as_verb, default=0).bit_length() // 2, 3)}",
        f"predicate={tag[:3]} {round(4 * as_predicate / uses) if uses else None}",
    ]
    hypernyms = wordnet.ancestors(senses[0]) if senses else ()  # their numbers serve as keys
    return _WordType(eventness, category, np.array([*map(key, facts), *hypernyms], np.uint64))


def phrase_starts(row: Words) -> Flags:
    """Whether each word and the next are one entry of WordNet's or PropBank's."""
    return np.array(row.column(_phrase_starts, False))


@per_tree
def _phrase_starts(tree: Tree) -> list[bool]:
    words, lemmas, phrases = tree.words, tree.lemmas, lexicon.load()["phrases"]
    found = [False] * len(words)
    for first, (tag, next_tag) in enumerate(pairwise(tree.tags)):
        if tag[:2] == "VB":
            phrase, pos = f"{lemmas[first]}_{words[first + 1]}", "v"
        elif next_tag[:2] == "NN":
            phrase, pos = f"{words[first]}_{lemmas[first + 1]}", "n"
        else:
            continue
        found[first] = wordnet.frequency(phrase, pos) is not None or phrase in phrases
    return found
