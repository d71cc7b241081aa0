"""Who and what take part, from the mentions' arguments and from the parse."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ecoref import ColumnFeatures, Document, Mention, Places
from ecoref_boost.features.comparing import Facts, Sets, agreement, beyond, conflict, overlap, shared
from ecoref_english import DATA_VERSION, syntax
from ecoref_english.entities import EntityKeys
from ecoref_english.event_types import coarse_class
from ecoref_english.tree import Tree, located_heads

_NOTHING = frozenset[str]()


class _Participants(NamedTuple):
    by_role: dict[str, frozenset[str]]
    roles: int
    entities: frozenset[str]
    heads: frozenset[str]
    words: frozenset[str]
    names: frozenset[str]
    doer: frozenset[str]
    undergoer: frozenset[str]
    either: frozenset[str]
    nearby: frozenset[str]
    is_speech: bool


class Participants:
    """Agreement and conflict of arguments role by role, and of subjects and objects."""

    version = DATA_VERSION

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        found = [_participants(*head) for head in located_heads(documents)]
        everyone, roles = Facts(found), sorted({role for each in found for role in each.by_role})
        fillers = {role: Sets.of([each.by_role.get(role, _NOTHING) for each in found]) for role in roles}

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            a, b = everyone[earlier], everyone[later]
            verdicts = {f"same_{role}": agreement(own[earlier], own[later]) for role, own in fillers.items()}
            none = np.zeros(len(later), np.intp)
            return {
                **verdicts,
                "roles_that_agree": sum((verdict == "yes" for verdict in verdicts.values()), none),
                "roles_that_conflict": sum((verdict == "no" for verdict in verdicts.values()), none),
                "_roles": b.roles,
                "_earlier_roles": a.roles,
                "shared_entities": shared(a.entities, b.entities),
                "shared_argument_heads": overlap(a.heads, b.heads),
                "shared_argument_words": overlap(a.words, b.words),
                "same_names": agreement(a.names, b.names),
                "_new_names": beyond(b.names, a.names),
                "same_doer": agreement(a.doer, b.doer),
                "different_speakers": conflict(a.doer, b.doer, a.is_speech & b.is_speech),
                "same_undergoer": agreement(a.undergoer, b.undergoer),
                "same_participant": agreement(a.either, b.either),
                "shared_dependents": overlap(a.nearby, b.nearby),
            }

        return features


def _participants(mention: Mention, tree: Tree, word: int) -> _Participants:
    document, tags, content = mention.document, tree.tags, tree.content
    keys = document.analysis(EntityKeys)
    by_role, heads, inside = dict[str, frozenset[str]](), set(), list[int]()
    for argument in mention.arguments:
        if positions := document.positions(argument.begin, argument.end)[: syntax.REACH]:
            head = syntax.phrase_head(document, positions)
            names = [tree.words[p] for p in positions if tags[p] in ("NNP", "NNPS", "CD")]
            names += argument.entity or argument.value or keys.of(head), tree.lemmas[head]
            by_role[argument.role] = by_role.get(argument.role, _NOTHING).union(names)
            heads.add(tree.lemmas[head])
            inside += positions
    doers, undergoers = _core(tree, word)
    nearby = set(tree.phrase(word)).union(*[tree.phrase(other, 2) for other in doers + undergoers])
    nearby.difference_update(mention.positions)
    doer, undergoer = _described(tree, doers, keys), _described(tree, undergoers, keys)
    return _Participants(
        by_role,
        len(by_role),
        frozenset([argument.entity for argument in mention.arguments if argument.entity]),
        frozenset(heads),
        frozenset([content[p] for p in inside if content[p]]),
        frozenset([tree.words[p] for p in (*inside, *nearby) if tags[p] in ("NNP", "NNPS")]),
        doer,
        undergoer,
        doer | undergoer,
        frozenset([content[p] for p in nearby if content[p]]),
        bool(doer) and coarse_class(tree, word) == "Reporting",
    )


def _described(tree: Tree, words: list[int], keys: EntityKeys) -> frozenset[str]:
    parts = [tree.content[p] for word in words for p in tree.phrase(word, 1)]
    return frozenset(filter(None, [*map(keys.of, words), *parts]))


def _core(tree: Tree, word: int) -> tuple[list[int], list[int]]:
    """The doers and the undergoers, whatever the voice, and for a noun too."""
    by = [child for child in tree.children[word] if tree.markers[child] == "by"]
    if tree.is_noun(word):
        of = [child for child in tree.dependents(word, "nmod") if tree.markers[child] == "of"]
        return tree.dependents(word, "nmod:poss") + by, of + tree.dependents(word, "compound")
    subjects = [] if (subject := tree.subject(word)) is None else [subject]
    return (by, subjects) if tree.is_passive(word) else (subjects, tree.dependents(word, "obj"))
