"""Average-link clustering over bounded candidates."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ecoref import Event, Mention, Partition, Places
from ecoref_boost.candidates import candidate_pairs


@dataclass(frozen=True)
class AverageLink:
    """Merges the two events whose mention pairs have the highest mean probability, until none reaches the threshold.

    Only candidate pairs are scored, and only they count in a mean. With `block`, mentions with different given
    subtypes are not compared, and never meet through one that has none.
    """

    near: int = 9
    alike: int = 10
    block: bool = True

    def candidates(self, mentions: Sequence[Mention]) -> tuple[Places, Places]:
        return candidate_pairs(mentions, self.near, self.alike, self.block)

    def merge(
        self,
        mentions: Sequence[Mention],
        candidates: tuple[Places, Places],
        probabilities: NDArray[np.float64],
        threshold: float,
    ) -> list[Event]:
        earlier, later = candidates
        # A mention none of whose pairs reaches the threshold stays alone, and most are such.
        may_merge = np.zeros(len(mentions), bool)
        may_merge[earlier[probabilities >= threshold]] = may_merge[later[probabilities >= threshold]] = True
        kept = may_merge[earlier] & may_merge[later]
        pairs = zip(earlier[kept].tolist(), later[kept].tolist(), probabilities[kept].tolist(), strict=True)
        subtypes = [mention.given_subtype if self.block else None for mention in mentions]
        events, members = _merged(list(pairs), subtypes, threshold), dict[int, list[Mention]]()
        for place, mention in enumerate(mentions):
            members.setdefault(events.find(place), []).append(mention)
        return [Event(tuple(each)) for each in members.values()]


def _merged(
    pairs: list[tuple[int, int, float]], subtypes: list[str | None], threshold: float
) -> Partition[int]:
    events = Partition[int]()
    between = defaultdict[int, dict[int, tuple[float, int]]](dict)  # sum and count
    for one, other, probability in pairs:
        between[one][other] = between[other][one] = probability, 1
    queue = [(-probability, one, other) for one, other, probability in pairs if probability >= threshold]
    heapq.heapify(queue)
    while queue:
        priority, kept, merged = heapq.heappop(queue)
        total, count = between[kept].get(merged, (0.0, 0))
        if not count or total / count != -priority:
            continue  # one of the two has merged since
        if subtypes[kept] and subtypes[merged] and subtypes[kept] != subtypes[merged]:
            continue
        subtypes[kept] = subtypes[merged] = subtypes[kept] or subtypes[merged]
        if len(between[kept]) < len(between[merged]):
            kept, merged = merged, kept
        events.join(kept, merged)
        for other, (total, count) in between.pop(merged).items():
            del between[other][merged]
            if other != kept:
                own_total, own_count = between[kept].get(other, (0.0, 0))
                total, count = total + own_total, count + own_count
                between[kept][other] = between[other][kept] = total, count
                if total / count >= threshold:
                    heapq.heappush(queue, (-total / count, kept, other))
    return events
