"""Events that the input names already. Their mentions stay together, and two of them never merge."""

from collections.abc import Mapping, Sequence
from itertools import count

from ecoref.registry.protocols import Question, Score
from ecoref.view.mention import Event, Mention


def constrained(score: Score, given: Mapping[Mention, str]) -> Score:
    """`score`, overruled where both sides have a named event."""

    def overruled(questions: Sequence[Question]) -> list[float]:
        answers = list(score(questions))
        for place, (event, mention) in enumerate(questions):
            if mention in given and (named := {given[m] for m in event.mentions if m in given}):
                answers[place] = float(given[mention] in named)
        return answers

    return overruled


def name_events(clusters: Sequence[Event], given: Sequence[str | None]) -> list[str]:
    """An event name for each mention, in order. Given names hold whatever the clusterer did."""
    taken = set(given)
    free = (name for number in count(1) if (name := f"v{number}") not in taken)
    names = [""] * len(given)
    for indices in sorted(sorted(mention.index for mention in cluster.mentions) for cluster in clusters):
        name = next(filter(None, (given[index] for index in indices)), None) or next(free)
        for index in indices:
            name = names[index] = given[index] or name
    return names
