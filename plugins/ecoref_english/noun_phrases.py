"""The noun phrase that a word heads."""

from ecoref_english.times import time_words
from ecoref_english.tree import Tree

NOMINAL = ("NN", "PRP", "CD", "$")
INSIDE_A_PHRASE = ("compound", "flat", "nummod", "fixed", "amod", "det")

_PARTS = frozenset({*INSIDE_A_PHRASE, "nmod:poss"})
_MODIFIERS = frozenset({"NN", "NNP", "NNPS", "JJ", "DT", "CD"})
_MAY_END = (*NOMINAL, "JJ", "RB")


def noun_phrase(tree: Tree, word: int, trigger: range) -> range:
    """Up to any clause or comma, and on the word's side of the trigger."""
    inside, sentence, start, stop = _parts(tree, word), tree.sentence_of[word], word, word
    while (
        start - 1 in sentence
        and start - 1 not in trigger
        and (start - 1 in inside or _runs_on(tree, start - 1))
    ):
        start -= 1
    while stop + 1 in sentence and stop + 1 not in trigger and (stop + 1 in inside or _runs_on(tree, stop)):
        stop += 1
    while stop > word and not tree.tags[stop].startswith(_MAY_END):
        stop -= 1
    while start < word and tree.tags[start] in ("HYPH", "CC", "POS", "IN"):
        start += 1
    return range(start, stop + 1)


def _runs_on(tree: Tree, first: int) -> bool:
    """Nouns side by side belong together, whatever the tree says: "the insurance firm AIG"."""
    if not (tree.tags[first] in _MODIFIERS and tree.is_noun(first + 1)):
        return False
    of_time = time_words(tree)
    return (first in of_time) == (first + 1 in of_time)


def _parts(tree: Tree, word: int) -> list[int]:
    for above in (found := [word]):
        for child in tree.children[above]:
            relation = tree.relations[child]
            if (
                relation in _PARTS
                or tree.tags[child] == "HYPH"
                or (
                    relation in ("conj", "nmod")
                    and not tree.is_verb(child)
                    and tree.markers[child] in ("", "of")
                )
                or (relation in ("case", "cc", "advmod") and above != word)
            ):
                found.append(child)
    return found
