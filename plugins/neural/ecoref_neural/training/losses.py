"""How far the network is from a batch of lessons: on triggers, attributes and pairs."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ecoref import ATTRIBUTES
from ecoref_neural.outputs import COLUMNS, PULL, TAGS, VECTOR, pair_log_odds
from ecoref_neural.training.lessons import UNKNOWN, Lesson
from ecoref_neural.training.network import Network

# Each loss is a sum, so that a rare label weighs the same in any batch. These make them comparable.
_PAIR, _PAIR_ACROSS_DOCUMENTS, _ATTRIBUTE = 1.0, 0.4, 0.3


def lesson_loss(network: Network, batch: Sequence[Lesson]) -> Tensor:
    read = network.read(window for lesson in batch for window in lesson.windows)
    words = [torch.cat([read[window] for window in lesson.windows]) for lesson in batch]
    loss = _cross_entropy(torch.cat(words)[:, TAGS], [tag for lesson in batch for tag in lesson.tags])
    if means := [own[rows].mean(0) for own, lesson in zip(words, batch, strict=True) for rows in lesson.rows]:
        mentions = torch.stack(means)
        loss = loss + _pair_loss(mentions, batch) + _ATTRIBUTE * _attribute_loss(mentions, batch)
    return loss


def _cross_entropy(logits: Tensor, labels: list[int]) -> Tensor:
    return functional.cross_entropy(logits, torch.tensor(labels, device=logits.device), reduction="sum")


def _attribute_loss(mentions: Tensor, batch: Sequence[Lesson]) -> Tensor:
    known = [mention.attributes for lesson in batch for mention in lesson.mentions]
    losses = [
        _cross_entropy(
            mentions[:, COLUMNS[name]], [values.index(own[name]) if name in own else UNKNOWN for own in known]
        )
        for name, values in ATTRIBUTES.items()
    ]
    return torch.stack(losses).sum()


def _pair_loss(mentions: Tensor, batch: Sequence[Lesson]) -> Tensor:
    numbers: dict[object, int] = {}
    facts = [
        (place, numbers.setdefault(event, len(numbers)), is_shared)
        for place, lesson in enumerate(batch)
        for event, is_shared in zip(lesson.events, lesson.shared, strict=True)
    ]
    documents, events, shared = torch.tensor(facts, device=mentions.device).T
    weights = torch.where(
        documents[:, None] == documents, _PAIR, _PAIR_ACROSS_DOCUMENTS * shared[:, None] * shared
    )
    vectors, pulls = functional.normalize(mentions[:, VECTOR]), mentions[:, PULL]
    log_odds = pair_log_odds(vectors @ vectors.T, pulls[:, None], pulls)
    corefer = (events[:, None] == events).float()
    return functional.binary_cross_entropy_with_logits(log_odds, corefer, weights.triu(1), reduction="sum")
