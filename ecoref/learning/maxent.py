"""Maximum entropy models: logistic regression with an L2 prior, kept as plain weights."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecoref.learning.columns import Columns
from ecoref.registry.protocols import Row


class MaxEnt:
    """scikit-learn fits it. Predicting sums the weights here, which is far faster for a few rows."""

    def __init__(self, c: float = 1.0) -> None:
        self.c = c
        self.classes: list[Any] = []
        self.columns = Columns()
        # A row for each column, then the bias.
        self.weights: NDArray[np.float32] = np.zeros((1, 0), np.float32)

    def fit(self, rows: Sequence[Row], labels: Sequence[Any]) -> None:
        from scipy.sparse import csr_matrix

        self.columns = Columns()
        values, columns, starts = self.columns.encode(rows, grow=True)
        cells = np.fromiter(values, np.float64), np.fromiter(columns, np.int32), starts
        self.fit_matrix(csr_matrix(cells, (len(rows), len(self.columns))), labels)

    def fit_matrix(self, matrix: Any, labels: Sequence[Any]) -> None:
        """Find `classes` and `weights` for rows that are numbers already."""
        from sklearn.linear_model import LogisticRegression

        self.classes = sorted(set(labels))
        weights = np.zeros((matrix.shape[1] + 1, len(self.classes)), np.float32)
        if len(self.classes) > 1 and matrix.shape[1]:
            model = LogisticRegression(C=self.c, max_iter=1000).fit(matrix, labels)
            # With two classes there is one set of weights, for the second.
            weights[:, -len(model.coef_) :] = np.vstack([model.coef_.T, model.intercept_])
        else:  # only the classes' shares are left to learn
            weights[-1] = np.log([labels.count(name) for name in self.classes])
        self.weights = weights

    def probabilities(self, rows: Sequence[Row]) -> NDArray[np.float64]:
        """A row of probabilities, in the order of `classes`, for each row of features."""
        values, columns, starts = self.columns.encode(rows)
        # A last term of zero, since reduceat wants a term at every start.
        terms = self.weights.take(np.fromiter([*columns, 0], np.intp), axis=0)
        terms = terms * np.fromiter([*values, 0.0], float)[:, None]
        sums = np.add.reduceat(terms, starts)[:-1]
        if len(set(starts)) < len(starts):
            sums[np.diff(starts) == 0] = 0  # reduceat gives an empty row its successor's first term
        return self.softmax(sums + self.weights[-1])

    @staticmethod
    def softmax(logits: NDArray[Any]) -> NDArray[Any]:
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=-1, keepdims=True))

    def predict(self, rows: Sequence[Row]) -> Iterator[tuple[Any, float]]:
        """The likeliest class of each row, and its probability."""
        table = self.probabilities(rows)
        return zip(
            map(self.classes.__getitem__, table.argmax(axis=1)), table.max(axis=1).tolist(), strict=True
        )

    def get_state(self) -> dict[str, Any]:
        return {"classes": self.classes, "columns": self.columns.get_state(), "weights": self.weights}

    def set_state(self, state: dict[str, Any]) -> None:
        self.classes, self.columns, self.weights = (
            state["classes"],
            Columns(state["columns"]),
            state["weights"],
        )
