"""Training rows. The clusterer runs with gold answers, and its questions are recorded."""

from collections.abc import Sequence
from dataclasses import dataclass

from ecoref.coref.clustering import unchecked_clusterings
from ecoref.coref.features import Features
from ecoref.learning.table import end_to_end, side_by_side
from ecoref.messages import blaming
from ecoref.pipeline.example import Example
from ecoref.registry.component import Component
from ecoref.registry.protocols import Question, Row
from ecoref.view.mention import Mention


@dataclass(frozen=True)
class Lesson:
    """What one document teaches a scorer."""

    example: Example
    features: Features
    parts: dict[str, Sequence[Row]]  # by feature set
    labels: list[bool]
    links: int  # an event of n mentions has n - 1
    unreachable: int  # the links that the clusterer could not make even with gold answers

    @staticmethod
    def record(example: Example, feature_sets: Sequence[Component], clusterer: Component) -> "Lesson":
        mentions = example.document.mentions
        # A mention with no gold twin, or whose twin is in no event, is an event of its own.
        truth: dict[Mention, object] = {mention: mention for mention in mentions}
        truth |= {mention: twin.event for mention, twin in example.twins.items() if twin.event is not None}
        asked: list[Question] = []
        labels: list[bool] = []

        def answer(questions: Sequence[Question]) -> list[float]:
            answers = [truth[event.last] == truth[mention] for event, mention in questions]
            asked.extend(questions)
            labels.extend(answers)
            return [float(right) for right in answers]

        with blaming(str(clusterer)):
            found = unchecked_clusterings(clusterer, [example.document], answer)[0](0.5)
        events = len(set(truth.values()))
        features = Features(feature_sets, example.document)
        return Lesson(
            example, features, features.by_set(asked), labels, len(mentions) - events, len(found) - events
        )


def table(lessons: Sequence[Lesson], feature_sets: Sequence[str]) -> tuple[Sequence[Row], list[bool]]:
    """All rows, with the features of these sets, and their labels."""
    rows = side_by_side([end_to_end([lesson.parts[name] for lesson in lessons]) for name in feature_sets])
    return rows, [label for lesson in lessons for label in lesson.labels]
