"""What WordNet and the event lexicon say about a trigger, as sets that are quick to compare."""

from functools import lru_cache
from typing import NamedTuple

from ecoref_english import wordnet
from ecoref_english.tree import Tree
from ecoref_english.wordlists import WORD_TYPES


class Meaning(NamedTuple):
    lemma: str
    category: str
    commonness: int  # "make" and "have" say little about which event is meant
    family: frozenset[str]  # the lemma, and the words derived from it or it from them
    first_senses: frozenset[int]  # the commonest sense of each form of the word
    senses: frozenset[int]
    parents: frozenset[int]  # the senses, and those one step above
    grandparents: frozenset[int]
    trigrams: frozenset[str]


def meaning_of(tree: Tree, word: int) -> Meaning:
    return _meaning(tree.lemmas[word], tree.tags[word])


@lru_cache(WORD_TYPES)
def _meaning(lemma: str, tag: str) -> Meaning:
    pos = wordnet.part_of_speech(tag)
    # A headline's "Kills" may be tagged as a name, and "wounded" as an adjective: both still have their verb.
    forms = [
        (lemma, pos),
        *((base, other) for other in "vn" for base in wordnet.base_forms(lemma, other)[:1]),
    ]
    forms = [(word, part) for word, part in forms if wordnet.frequency(word, part) is not None] or [
        (lemma, pos)
    ]
    if tag.startswith("NNP") and len(forms) > 1:
        forms = forms[1:]
    senses = frozenset[int]().union(*(wordnet.related_senses(*form) for form in forms))
    parents = senses.union(*map(wordnet.hypernyms, senses))
    spelling = f" {forms[0][0][:30]} "
    return Meaning(
        forms[0][0],
        wordnet.first_category(*forms[0]),
        (wordnet.frequency(*forms[0]) or 0).bit_length(),
        frozenset(word for form in forms for word in (lemma, form[0], *wordnet.derived_words(*form))),
        frozenset(sense for form in forms for sense in wordnet.senses(*form)[:1]),
        senses,
        parents,
        parents.union(*map(wordnet.hypernyms, parents)),
        frozenset(spelling[i : i + 3] for i in range(len(spelling) - 2)),
    )
