"""Any scikit-learn classifier as a scorer. Saving one needs the extra `skops`."""

from collections.abc import Sequence
from typing import Any, ClassVar

from ecoref import Columns, EcorefError, Row
from ecoref_boost.dense import frequent_columns, to_matrix


class SklearnScorer:
    """A scikit-learn classifier, named by `classifier` and built with `parameters`.

    For a classifier from elsewhere, subclass this, override `build`, and list its types in `trusted`.
    """

    # What a model file may hold, beyond what skops trusts by itself. The list is never read from the file.
    trusted: ClassVar[Sequence[str]] = (
        "sklearn.calibration._CalibratedClassifier",
        "sklearn.calibration._SigmoidCalibration",
        "sklearn.tree._tree.Tree",
    )

    def __init__(
        self, seed: int, classifier: str = "LogisticRegression", parameters: dict[str, Any] | None = None
    ) -> None:
        self.seed, self.classifier, self.parameters = seed, classifier, parameters or {}

    def build(self) -> Any:
        """A classifier that has learnt nothing."""
        from sklearn.utils import all_estimators

        known = dict(all_estimators("classifier"))
        if self.classifier not in known:
            raise EcorefError(
                f"scikit-learn has no classifier '{self.classifier}'. It has: {', '.join(known)}"
            )
        return known[self.classifier](**self.parameters)

    def fit(self, rows: Sequence[Row], labels: Sequence[bool]) -> None:
        from sklearn.calibration import CalibratedClassifierCV

        _skops()  # fail before training, not after
        model = self.build()
        if model.get_params().get("random_state", 0) is None:
            model.set_params(random_state=self.seed)
        self._columns = frequent_columns(rows, fewest=1)
        model = model if hasattr(model, "predict_proba") else CalibratedClassifierCV(model, cv=3)
        self._model = model.fit(to_matrix(rows, self._columns), labels)

    def score(self, rows: Sequence[Row]) -> list[float]:
        return list(self._model.predict_proba(to_matrix(rows, self._columns))[:, 1].tolist())

    def get_state(self) -> dict[str, Any]:
        saved = _skops().dumps(self._model)
        self._check(saved)
        return {"columns": self._columns.get_state(), "model": saved}

    def set_state(self, state: dict[str, Any]) -> None:
        self._check(state["model"])
        self._columns, self._model = (
            Columns(state["columns"]),
            _skops().loads(state["model"], list(self.trusted)),
        )

    def _check(self, saved: bytes) -> None:
        if untrusted := sorted(set(_skops().get_untrusted_types(data=saved)) - set(self.trusted)):
            raise EcorefError(
                f"the classifier holds types that are not trusted: {', '.join(untrusted)}. "
                "Subclass SklearnScorer, and list them in `trusted`"
            )


def _skops() -> Any:
    try:
        import skops.io
    except ImportError as error:
        raise EcorefError(
            "the scorer 'sklearn' needs skops: run pip install '.[skops]' in ecoref's folder"
        ) from error
    return skops.io
