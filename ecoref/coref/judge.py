"""The callback that a clusterer asks for probabilities."""

from collections.abc import Sequence

from ecoref.coref.features import Features
from ecoref.messages import blaming
from ecoref.registry.component import Component
from ecoref.registry.protocols import Question, Row
from ecoref.view.mention import Link

_ROWS_AT_ONCE = 4096  # bounds the memory that a long document takes
_FACTS = 3


class Judge:
    """Scores questions about the documents that `features` was prepared for."""

    def __init__(self, features: Features, scorer: Component) -> None:
        self._features, self._scorer = features, scorer

    def __call__(self, questions: Sequence[Question]) -> list[float]:
        probabilities: list[float] = []
        for start in range(0, len(questions), _ROWS_AT_ONCE):
            rows = self._features.rows(questions[start : start + _ROWS_AT_ONCE])
            with blaming(str(self._scorer)):
                probabilities.extend(map(float, self._scorer.instance.score(rows)))
        return probabilities

    def links(self, questions: Sequence[Question]) -> list[Link]:
        """A link for each question, with the facts that most support it if the scorer can tell."""
        starts = range(0, len(questions), _ROWS_AT_ONCE)
        return [link for start in starts for link in self._links(questions[start : start + _ROWS_AT_ONCE])]

    def _links(self, questions: Sequence[Question]) -> list[Link]:
        rows, scorer = self._features.rows(questions), self._scorer.instance
        with blaming(str(self._scorer)):
            pushes = scorer.explain(rows) if hasattr(scorer, "explain") else [{} for _ in rows]
            return [
                Link(event.last.span, round(float(probability), 4), _facts(row, push))
                for (event, _), probability, row, push in zip(
                    questions, scorer.score(rows), rows, pushes, strict=True
                )
            ]


def _facts(row: Row, pushes: dict[str, float]) -> tuple[str, ...]:
    """A feature whose name begins with an underscore is not for people to read."""
    supporting = [name for name, push in pushes.items() if push > 0 and "._" not in name and name in row]
    strongest = sorted(supporting, key=lambda name: -pushes[name])
    return tuple(_fact(name, row[name]) for name in strongest[:_FACTS])


def _fact(feature: str, value: object) -> str:
    name = feature.rpartition(".")[2].replace("_", " ")
    if isinstance(value, bool) or value == "yes":
        return name if value else f"{name}: no"
    if isinstance(value, list | tuple):
        return f"{name}: {', '.join(value)}"
    return f"{name}: {round(value, 2) if isinstance(value, float) else value}"
