"""What a trigger's own phrase says: "the attack", "another attack", "a 2007 attack"."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ecoref import ColumnFeatures, Document, Places
from ecoref_boost.cues import CUES
from ecoref_boost.features.comparing import Facts, agreement, beyond, conflict
from ecoref_english import DATA_VERSION
from ecoref_english.tree import ROOT, Tree, located_heads

_MODIFIERS = ("amod", "compound", "nummod", "advmod", "compound:prt")


class _Phrase(NamedTuple):
    determiner: str | None
    number: frozenset[bool]
    is_plural: bool
    modifiers: frozenset[str]
    contrasts: frozenset[str]
    ordinals: frozenset[str]
    is_another: bool
    governor: frozenset[str]
    relation: str
    form: str


class Phrases:
    """Determiners, modifiers, number, and the trigger's place in its clause."""

    version = DATA_VERSION

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        phrases = Facts([_phrase(tree, word) for _, tree, word in located_heads(documents)])

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            a, b = phrases[earlier], phrases[later]
            return {
                "determiner": b.determiner,
                "_earlier_determiner": a.determiner,
                "same_number": agreement(a.number, b.number),
                "_plural": b.is_plural,
                "_earlier_plural": a.is_plural,
                "same_modifiers": agreement(a.modifiers, b.modifiers),
                "_new_modifiers": beyond(b.modifiers, a.modifiers),
                "told_apart": conflict(a.ordinals, b.ordinals) | (b.is_another > a.is_another),
                "_earlier_is_another": beyond(a.contrasts, b.contrasts) > 0,
                "marked_as_another": beyond(b.contrasts, a.contrasts) > 0,
                "same_governor": agreement(a.governor, b.governor),
                "_relation": b.relation,
                "_earlier_relation": a.relation,
                "_same_relation": a.relation == b.relation,
                "same_form": a.form == b.form,
            }

        return features


def _phrase(tree: Tree, word: int) -> _Phrase:
    is_noun, head, lemmas = tree.is_noun(word), tree.heads[word], tree.lemmas
    is_plural = is_noun and tree.tags[word].endswith("S")
    own = [tree.words[child] for child in tree.dependents(word, "det", "amod")]
    return _Phrase(
        determiner(tree, word),
        frozenset([is_plural] if is_noun else []),
        is_plural,
        frozenset([lemmas[child] for child in tree.dependents(word, *_MODIFIERS)]),
        CUES["contrast"].intersection([lemmas[other] for other in tree.phrase(word, 2)]),
        CUES["ordinal"].intersection(own),
        not CUES["another"].isdisjoint(own),
        frozenset([] if head == ROOT else [lemmas[head]]),
        tree.relations[word],
        " ".join([tree.tags[word], *[lemmas[child] for child in tree.dependents(word, "aux", "mark")]]),
    )


def determiner(tree: Tree, word: int) -> str | None:
    """A noun's kind of determiner. None for other words."""
    if not tree.is_noun(word):
        return "pronoun" if tree.tags[word] in ("PRP", "DT", "WDT") else None
    if tree.relations[word] == "compound":
        return "modifier"
    for child in tree.dependents(word, "det", "nmod:poss", "nummod"):
        if tree.relations[child] != "det":
            return "possessive" if tree.relations[child] == "nmod:poss" else "number"
        kinds = ("definite", "indefinite", "demonstrative")
        return next((kind for kind in kinds if tree.words[child] in CUES[kind]), "quantifier")
    return "bare"
