"""The contracts of metrics and baselines."""

import math

from ecoref.messages import located
from ecoref.registry.protocols import Chains
from ecoref.scoring.counts import Counts
from ecoref.scoring.scores import Scores, baseline_events, measure
from ecoref.testing.trial import Check, Trial, expect
from ecoref.view.layers import Layer

Groups = list[list[int]]

_KEY = [[0, 1, 2], [3, 4], [5]]
# A response's mention that the key lacks has a negative number.
_RESPONSES = [_KEY, [], [[0], [1], [2], [3], [4], [5]], [[0, 1, 2, 3, 4, 5]], [[0, 1, -1], [2, 3], [-2]]]
_CASES = [*((_KEY, response) for response in _RESPONSES), ([], []), ([], [[-1, -2]]), ([[0]], [[0]])]


def _counts(trial: Trial, key: Groups, response: Groups) -> Counts:
    chains: list[Chains] = [tuple(map(frozenset, side)) for side in (key, response)]
    with located(f"with the key {key} and the response {response}"):
        return measure({trial.entry.name: trial.entry.value}, *chains)[trial.entry.name]


def gives_fractions(trial: Trial) -> None:
    """It gives an `ecoref.Counts` with ratios from 0 to 1, even if a side is empty or has mentions of its own."""
    for key, response in _CASES:
        ratios = _counts(trial, key, response).as_dict()
        is_right = all(0 <= ratio <= 1 + 1e-9 for ratio in ratios.values())
        expect(is_right, f"{ratios} with the key {key} and the response {response}")


def adds_up(trial: Trial) -> None:
    """Its counts add up over documents: every result has the same number of tallies."""
    first, *others = (_counts(trial, *case) for case in _CASES)
    sizes = sorted({len(counts.tallies) for counts in (first, *others)})
    expect(len(sizes) == 1, f"results with {' and '.join(map(str, sizes))} tallies")
    expect(0 <= first.plus(*others).f1 <= 1, f"the sum is {first.plus(*others)}")


def tells_right_from_wrong(trial: Trial) -> None:
    """The key scores 1 against itself, and a response with none of its mentions scores less."""
    perfect, wrong = (_counts(trial, _KEY, response).f1 for response in (_KEY, [[-1, -2]]))
    expect(math.isclose(perfect, 1) and wrong < 1, f"they score {perfect} and {wrong}")


def ignores_order(trial: Trial) -> None:
    """The order of events, and the numbers that stand for mentions, do not matter."""
    for key, response in _CASES:
        renamed = (
            [[99 - 7 * number for number in event] for event in side[::-1]] for side in (key, response)
        )
        one, other = _counts(trial, key, response).f1, _counts(trial, *renamed).f1
        expect(
            math.isclose(one, other), f"{one} became {other} with the key {key} and the response {response}"
        )


def has_a_free_name(trial: Trial) -> None:
    """Its name is not a key that `--json` has for something else."""
    expect(trial.entry.name not in Scores({}, "", {"": {}}).as_dict(), "it is")


def labels_mentions(trial: Trial) -> None:
    """It gives any mention a hashable label, and groups them in the same way each time."""
    for gold in (*trial.bench.corpus, *trial.bench.awkward):
        document = gold.without([Layer.COREFERENCE])
        first, second = (
            [
                [mention.index for mention in event.mentions]
                for event in baseline_events(trial.entry.value, document)
            ]
            for _ in range(2)
        )
        expect(first == second, f"{document.id}: {first} and then {second}")


CHECKS: dict[str, tuple[Check, ...]] = {
    "metric": (gives_fractions, adds_up, tells_right_from_wrong, ignores_order, has_a_free_name),
    "baseline": (labels_mentions,),
}
