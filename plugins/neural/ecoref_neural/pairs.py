"""The network's pair scores, as a feature set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ecoref import ColumnFeatures, Document, Places
from ecoref_neural.outputs import PULL, VECTOR, WIDTH, pair_log_odds
from ecoref_neural.runtime import encoding_of


class PairScores:
    """The encoder's probability that two mentions corefer. It needs the step `encoder`."""

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        rows = [encoding_of(document).of_mention(m) for document in documents for m in document.mentions]
        mentions = np.array(rows).reshape(-1, WIDTH)
        vectors, pulls = mentions[:, VECTOR], mentions[:, PULL]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            cosines = (vectors[earlier] * vectors[later]).sum(axis=1)
            # Only the probability means the same in each fold's network: cosines and pulls trade off freely.
            log_odds = pair_log_odds(cosines, pulls[earlier], pulls[later])
            return {"likely_to_the_encoder": 1 / (1 + np.exp(-log_odds))}

        return features
