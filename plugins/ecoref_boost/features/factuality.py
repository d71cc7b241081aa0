"""The four attributes, as probabilities: a doubtful prediction should count for less than a sure one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecoref import ATTRIBUTES, ColumnFeatures, Document, Mention, Places


class Factuality:
    """How likely the mentions are to agree in polarity, modality, genericity and tense."""

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        mentions = [mention for document in documents for mention in document.mentions]
        beliefs = {name: _distributions(mentions, name) for name in ATTRIBUTES}
        is_known: dict[str, Any] = {name: belief.any(axis=0) for name, belief in beliefs.items()}
        own = {
            f"_{value.lower()}": belief
            for name, values in ATTRIBUTES.items()
            for value, belief in zip(values[1:], beliefs[name][1:], strict=True)
        }

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            both = {name: known[earlier] & known[later] for name, known in is_known.items()}
            same = {
                name: np.where(both[name], sum(belief[:, earlier] * belief[:, later]), 1.0)
                for name, belief in beliefs.items()
            }
            opposite = 1 - same["polarity"]
            return {
                **{label: belief[later] for label, belief in own.items()},
                **{f"_earlier{label}": belief[earlier] for label, belief in own.items()},
                # 0, like a missing value, says nothing.
                **{f"same_{name}": both[name] * (2 * p - 1) for name, p in same.items()},
                "opposite_polarity": (opposite > 0.5) * opposite,
                "same_attributes": np.prod(list(same.values()), axis=0),
            }

        return features


def _distributions(mentions: Sequence[Mention], attribute: str) -> NDArray[np.float64]:
    """The probability of each value (down) for each mention (across), or zeros for a mention that has none.

    A given value is certain. What a predicted one lacks of certainty is spread over the others.
    """
    values = np.array(ATTRIBUTES[attribute], object)[:, None]
    is_own = values == np.array([getattr(mention, attribute) for mention in mentions], object)
    confidence = np.array([mention.confidence.get(attribute, 1.0) for mention in mentions])
    return np.asarray(np.where(is_own, confidence, (1 - confidence) / (len(values) - 1)) * is_own.any(axis=0))
