"""What the network says about a word: the columns of its one output. A mention has the mean of its words'."""

from itertools import accumulate, pairwise
from typing import Any

from ecoref import ATTRIBUTES

OUTSIDE, BEGIN, INSIDE = range(3)  # of a trigger

_WIDTHS = {"tags": 3, "pull": 1, "vector": 256, **{name: len(values) for name, values in ATTRIBUTES.items()}}
COLUMNS = dict(
    zip(_WIDTHS, (slice(*edges) for edges in pairwise(accumulate(_WIDTHS.values(), initial=0))), strict=True)
)
WIDTH = sum(_WIDTHS.values())

TAGS, VECTOR = COLUMNS["tags"], COLUMNS["vector"]
PULL = COLUMNS["pull"].start  # how readily a mention links with any other: "said" seldom does


def pair_log_odds(cosine: Any, pull: Any, other_pull: Any) -> Any:
    """That two mentions corefer. It takes arrays or tensors."""
    return 10 * (cosine - 0.7) + pull + other_pull
