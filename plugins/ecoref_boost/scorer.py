"""The boosted-tree scorer."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any

import numpy as np
from msgspec import Meta

from ecoref import Columns, Row
from ecoref_boost.dense import frequent_columns, numbers_of, to_matrix
from ecoref_boost.forest import Forest, Matrix

_PRIOR_WEIGHT = 10  # as much as forty rows at even odds
_HELD_OUT = 5  # one part in this many calibrates
_FEWEST_TO_CALIBRATE = 30  # of each class


class TreeScorer:
    """Gradient-boosted trees, with probabilities calibrated on held-out rows (Platt scaling).

    `penalties` are prior knowledge, for conflicts that a corpus may show too seldom to teach: each named
    feature, times its penalty, is taken off the log-odds. The more the corpus shows, the less is left of it.
    `blend` names features that are another model's probability, each with its share in the log-odds.
    """

    def __init__(
        self,
        seed: int,
        trees: Annotated[int, Meta(ge=1)] = 200,
        depth: Annotated[int, Meta(ge=1, le=10)] = 4,
        rate: float = 0.06,
        leaf: int = 40,
        share: float = 0.2,
        penalties: dict[str, float] | None = None,
        blend: dict[str, Annotated[float, Meta(ge=0, le=1)]] | None = None,
    ) -> None:
        self._leaf, self._priors, self._blend = leaf, penalties or {}, blend or {}
        self._settings = {
            "max_iter": trees,
            "max_depth": depth,
            "learning_rate": rate,
            "max_features": share,
            "random_state": seed,
        }

    def fit(self, rows: Sequence[Row], labels: Sequence[bool]) -> None:
        leaf = max(min(self._leaf, len(rows) // 50), 1)  # a tiny corpus must still be able to split
        self._columns = frequent_columns(rows, leaf)
        matrix, answers = to_matrix(rows, self._columns), np.array(labels)
        forest = self._grow(matrix, answers, leaf)
        slope, shift = self._calibration(matrix, answers, leaf)
        self._forest = replace(
            forest, values=forest.values * np.float32(slope), bias=forest.bias * slope + shift
        )
        self._penalties = self._left_of_priors(rows, _logistic(self._forest.log_odds(matrix)))
        self._importance = abs(self._forest.contributions(matrix[:: len(matrix) // 2000 + 1])).mean(axis=0)

    def _left_of_priors(self, rows: Sequence[Row], probabilities: Any) -> dict[str, float]:
        """The trees have fitted these rows with no penalty, so each one that could go either way argues for none."""
        information = probabilities * (1 - probabilities)
        return {
            feature: penalty
            * _PRIOR_WEIGHT
            / (_PRIOR_WEIGHT + float(information @ numbers_of(rows, feature) ** 2))
            for feature, penalty in self._priors.items()
        }

    def _grow(self, matrix: Matrix, answers: Any, leaf: int) -> Forest:
        from sklearn.ensemble import HistGradientBoostingClassifier

        model = HistGradientBoostingClassifier(
            **self._settings, min_samples_leaf=leaf, l2_regularization=3.0, max_bins=32, early_stopping=False
        )
        return Forest.from_sklearn(model.fit(matrix, answers))

    def _calibration(self, matrix: Matrix, answers: Any, leaf: int) -> tuple[float, float]:
        from sklearn.linear_model import LogisticRegression

        # Rows come document by document, so long runs of them keep nearly every document on one side.
        held_out = np.arange(len(answers)) * 3 * _HELD_OUT // len(answers) % _HELD_OUT == 0
        if (
            min(np.bincount(answers[part], minlength=2).min() for part in (held_out, ~held_out))
            < _FEWEST_TO_CALIBRATE
        ):
            return 1.0, 0.0
        log_odds = self._grow(matrix[~held_out], answers[~held_out], leaf).log_odds(matrix[held_out])
        platt = LogisticRegression(C=100).fit(log_odds[:, None], answers[held_out])
        return platt.coef_.item(), platt.intercept_.item()

    def score(self, rows: Sequence[Row]) -> list[float]:
        log_odds = self._forest.log_odds(to_matrix(rows, self._columns))
        for feature, share in self._blend.items():
            theirs = numbers_of(rows, feature)  # 0 where an ablation has left it out
            bounded = theirs.clip(1e-6, 1 - 1e-6)
            log_odds += share * (theirs > 0) * (np.log(bounded / (1 - bounded)) - log_odds)
        for feature, penalty in self._penalties.items():
            log_odds -= penalty * numbers_of(rows, feature)
        return list(_logistic(log_odds).tolist())

    def explain(self, rows: Sequence[Row]) -> list[dict[str, float]]:
        matrix = to_matrix(rows, self._columns)
        moved = self._forest.contributions(matrix)
        present, columns = np.nonzero(matrix * moved)  # what is absent makes poor evidence
        starts = np.searchsorted(present, np.arange(len(rows) + 1))
        return self._columns.by_feature(moved[present, columns].tolist(), columns.tolist(), starts.tolist())

    def weights(self) -> dict[str, float]:
        """How far each column moves the log-odds on average, either way."""
        return dict(zip(self._columns.names(), self._importance.tolist(), strict=False))

    def get_state(self) -> dict[str, Any]:
        return {
            "columns": self._columns.get_state(),
            "forest": asdict(self._forest),
            "importance": self._importance,
            "penalties": self._penalties,
        }

    def set_state(self, state: dict[str, Any]) -> None:
        self._columns, self._forest = Columns(state["columns"]), Forest(**state["forest"])
        self._importance, self._penalties = state["importance"], state["penalties"]


def _logistic(log_odds: Any) -> Any:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)  # this form cannot overflow
