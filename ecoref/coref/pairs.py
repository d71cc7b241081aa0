"""Questions about single mentions, kept as arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ecoref.registry.protocols import Places, Question
from ecoref.view.mention import Event, Mention


@dataclass(frozen=True, eq=False)
class Pairs(Sequence[Question]):
    """`earlier` and `later` are places in `mentions`. A question is built only if something looks at it."""

    mentions: Sequence[Mention]
    earlier: Places
    later: Places

    def __len__(self) -> int:
        return len(self.later)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return Pairs(self.mentions, self.earlier[place], self.later[place])
        return Event((self.mentions[self.earlier[place]],)), self.mentions[self.later[place]]

    def __iter__(self) -> Iterator[Question]:
        earlier = self.earlier.tolist()
        alone = {place: Event((self.mentions[place],)) for place in set(earlier)}
        return zip(
            map(alone.__getitem__, earlier), map(self.mentions.__getitem__, self.later.tolist()), strict=True
        )
