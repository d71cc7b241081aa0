"""How often words corefer in the training data: two "said" rarely do, and "killed" and "death" often."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecoref import ColumnFeatures, Document, Example, Places
from ecoref_boost.words import meaning_of
from ecoref_english import DATA_VERSION
from ecoref_english.tree import located_head, located_heads

_WINDOW = 40  # mentions: pairs further apart are not counted


class Habits:
    """Learnt rates: of a lemma with itself, of a lemma with other words, and of two lemmas together."""

    version = DATA_VERSION

    def __init__(self) -> None:
        self._counts: dict[str, list[float]] = {}  # how often linked, and how often seen

    def fit(self, examples: Sequence[Example]) -> None:
        self._counts = {}
        for example in examples:
            verdicts: dict[str, list[bool]] = {}
            for key, is_linked in _observations(example):
                verdicts.setdefault(key, []).append(is_linked)
            for key, found in verdicts.items():  # each document has one vote, however often it repeats a word
                linked, seen = self._counts.get(key, (0.0, 0.0))
                self._counts[key] = [round(linked + sum(found) / len(found), 2), seen + 1]
        self._counts = {
            key: counts
            for key, counts in sorted(self._counts.items())
            if counts[0] or counts[1] > 2 or key[0] != "&"
        }

    def _lifts(self, keys: Iterable[str], prior: float) -> NDArray[np.float64]:
        """The smoothed rates less the prior, so that an unknown word gets 0."""
        counts = chain.from_iterable(map(self._counts.get, keys, repeat((0.0, 0.0))))
        linked, seen = np.fromiter(counts, float).reshape(-1, 2).T
        return np.asarray((linked + 2 * prior) / (seen + 2) - prior)

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        lemmas = np.array(
            [meaning_of(tree, word).lemma for _, tree, word in located_heads(documents)], object
        )
        with_itself = self._lifts("=" + lemmas, 0.6)
        with_others = self._lifts("~" + lemmas, 0.2)

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            differ = lemmas[earlier] != lemmas[later]
            return {
                "repeats_of_this_word_corefer": ~differ * with_itself[later],
                "these_words_corefer": differ * self._lifts(map(_pair, lemmas[earlier], lemmas[later]), 0.02),
                "_this_word_corefers": differ * with_others[later],
                "_the_earlier_word_corefers": differ * with_others[earlier],
            }

        return features

    def get_state(self) -> dict[str, list[float]]:
        return self._counts

    def set_state(self, state: Any) -> None:
        self._counts = state


def _pair(one: str, other: str) -> str:
    return f"&{one} {other}" if one < other else f"&{other} {one}"


def _observations(example: Example) -> Iterator[tuple[str, bool]]:
    twins = sorted(example.twins.items(), key=lambda item: item[0].index)
    mentions = [(meaning_of(*located_head(mention)).lemma, twin.event or twin) for mention, twin in twins]
    lemmas_of: dict[object, set[str]] = {}
    for place, (lemma, event) in enumerate(mentions):
        lemmas_of.setdefault(event, set()).add(lemma)
        for other, other_event in mentions[max(place - _WINDOW, 0) : place]:
            yield f"={lemma}" if lemma == other else _pair(lemma, other), event == other_event
    for lemma, event in mentions:
        yield f"~{lemma}", len(lemmas_of[event]) > 1
