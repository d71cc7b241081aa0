"""MaxEnt over features that are arrays of keys."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ecoref import MaxEnt, Places
from ecoref_english.keys import Flags, Index, Keys, joined


class Sparse(NamedTuple):
    """A feature that a row may have any number of times, and with any value."""

    rows: Places
    keys: Keys
    values: NDArray[np.float64] | float = 1.0

    @staticmethod
    def of(values: NDArray[np.float64] | Flags, keys: Keys | None = None) -> "Sparse":
        """A number or a Boolean for each row."""
        rows = np.flatnonzero(values)
        return Sparse(
            rows, np.zeros(len(rows), np.uint64) if keys is None else keys[rows], values[rows].astype(float)
        )


# At least one feature has a key for each row.
Features = Mapping[str, Keys | Sparse]


class KeyedMaxEnt:
    def __init__(self, c: float = 1.0) -> None:
        self._model, self._index = MaxEnt(c), Index(np.zeros(0, np.uint64))

    @property
    def classes(self) -> list[Any]:
        return self._model.classes

    def fit(self, features: Features, labels: Sequence[Any], fewest: int = 1) -> None:
        """A row whose label is None is left out, and so is a key that is seen less than `fewest` times."""
        from scipy.sparse import csr_matrix

        every_row, is_labelled = (
            np.arange(len(labels)),
            np.array([label is not None for label in labels], bool),
        )
        sparse = {name: f if isinstance(f, Sparse) else Sparse(every_row, f) for name, f in features.items()}
        rows = np.concatenate([feature.rows for feature in sparse.values()])
        keys = np.concatenate([joined(feature.keys, name) for name, feature in sparse.items()])
        values = np.concatenate([np.broadcast_to(f.values, f.rows.shape) for f in sparse.values()])
        seen, counts = np.unique(keys[is_labelled[rows]], return_counts=True)
        self._index = Index(seen[counts >= fewest])
        matrix = csr_matrix(
            (values, (rows, self._index.find(keys))), (len(labels), len(self._index.known) + 1)
        )
        self._model.fit_matrix(matrix[is_labelled][:, :-1], [label for label in labels if label is not None])
        self._set_weights(self._model.weights)

    def _set_weights(self, weights: NDArray[np.float32]) -> None:
        self._model.weights = weights
        self._weights = np.vstack([weights[:-1], np.zeros_like(weights[:1])])  # an unknown key has no weight

    def coarsen(self) -> None:
        """Round the weights to eighths, which makes the model small enough to ship."""
        self._set_weights((np.round(self._model.weights * 8) / 8).astype(np.float32))

    def probabilities(self, features: Features) -> NDArray[np.float64]:
        """A row of probabilities, in the order of `classes`, for each row of features."""
        return MaxEnt.softmax(self.sums(features))

    def sums(self, features: Features) -> NDArray[np.float64]:
        dense = [joined(f, name) for name, f in features.items() if not isinstance(f, Sparse)]
        sums = np.tile(self._model.weights[-1].astype(float), (len(dense[0]), 1))
        for columns in self._index.find(np.array(dense)):
            sums += self._weights.take(columns, axis=0)
        for name, feature in features.items():
            if isinstance(feature, Sparse):
                terms = (
                    self._weights.take(self._index.find(joined(feature.keys, name)), axis=0).T
                    * feature.values
                )
                sums += np.array([np.bincount(feature.rows, each, len(sums)) for each in terms]).T
        return sums

    def get_state(self) -> dict[str, Any]:
        return {"classes": self.classes, "keys": self._index.known, "weights": self._model.weights}

    def set_state(self, state: dict[str, Any]) -> None:
        self._model.classes, self._index = state["classes"], Index(state["keys"])
        self._set_weights(state["weights"])
