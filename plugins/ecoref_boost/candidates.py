"""The bounded set of earlier mentions that each mention is compared with."""

from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np

from ecoref import Mention, Places
from ecoref_boost.words import Meaning, meaning_of
from ecoref_english.event_types import Kind, ace_kind
from ecoref_english.tree import located_head
from ecoref_english.wordlists import WORD_TYPES


def candidate_pairs(mentions: Sequence[Mention], near: int, alike: int, block: bool) -> tuple[Places, Places]:
    """The places in `mentions` of the earlier and of the later mention of each pair.

    A mention meets the `near` mentions before it, the document's first few, and from an index up to `alike`
    more that share its lemma, a related word, a sense or its subtype. So cost is linear in the mentions.
    """
    index: dict[Hashable, list[int]] = {}
    found: list[int] = []
    counts = []
    for place, mention in enumerate(mentions):
        tree, word = located_head(mention)
        similar: dict[int, None] = {}
        for key in _keys(meaning_of(tree, word), mention.subtype, ace_kind(tree, word)):
            if (known := index.setdefault(key, [])) and len(similar) < alike:
                similar |= dict.fromkeys([known[0], *known[: -alike - 1 : -1]])
            known.append(place)
        own = {*range(max(place - near, 0), place), *range(min(place, near // 3)), *list(similar)[:alike]}
        found += sorted(own)
        counts.append(len(own))
    earlier, later = np.array(found, np.intp), np.repeat(np.arange(len(mentions)), counts)
    numbers: dict[str | None, int] = {None: 0}
    subtypes = [numbers.setdefault(m.given_subtype or None, len(numbers)) if block else 0 for m in mentions]
    ones, others = np.array(subtypes, np.intp)[[earlier, later]]
    kept = (ones == others) | (ones * others == 0)
    return earlier[kept], later[kept]


@lru_cache(WORD_TYPES)
def _keys(meaning: Meaning, subtype: str | None, ace: Kind | None) -> list[Hashable]:
    """The most telling first."""
    kinds = filter(None, [(subtype,) if subtype else None, ace])
    return [*dict.fromkeys([meaning.lemma, *sorted(meaning.family), *kinds, *sorted(meaning.senses)])]
