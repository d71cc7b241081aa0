"""The training loop."""

import random
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

import torch
import transformers
from torch import Tensor
from tqdm import tqdm

from ecoref_neural.training.network import Network
from ecoref_neural.windows import Window

_PIECES_A_STEP = 400
_FEWEST_STEPS = 150  # with fewer, a new head finds no trigger, so a small corpus gets more epochs
_LOWEST_RATE = 0.4  # of the top layer's, for the bottom one
_HEAD_RATE = 1e-3


class Teaching(Protocol):
    @property
    def group(self) -> str | None: ...

    @property
    def digest(self) -> str: ...

    @property
    def windows(self) -> Sequence[Window]: ...


T = TypeVar("T", bound=Teaching)


def teach(
    network: Network,
    lessons: Sequence[T],
    loss: Callable[[Network, Sequence[T]], Tensor],
    *,
    epochs: int,
    rate: float,
    frozen: float,
    seed: int,
) -> None:
    """`frozen` is the share of the layers, from the bottom, that stay as they are. The embeddings always do."""
    chance = random.Random(seed)
    steps = [batch for _ in range(epochs) for batch in _batches(lessons, chance)]
    while len(steps) < _FEWEST_STEPS:
        steps += _batches(lessons, chance)
    network.to("cuda" if torch.cuda.is_available() else "cpu").train()
    groups = []
    for name, parameter in network.named_parameters():
        depth = network.depth(name)
        if parameter.requires_grad_(depth > frozen).requires_grad:
            own_rate = _HEAD_RATE if name.startswith("head") else rate * _LOWEST_RATE ** (1 - depth)
            groups.append({"params": [parameter], "lr": own_rate})
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, len(steps) // 10, len(steps))
    for batch in tqdm(steps, "fine-tuning", unit=" steps", leave=False, disable=None):
        (loss(network, batch) / _PIECES_A_STEP).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    network.cpu().eval()


def _batches(lessons: Sequence[T], chance: random.Random) -> list[list[T]]:
    """Documents of one group go together, for their pairs; so do copies of a text, which share windows."""
    order = {digest: chance.random() for digest in dict.fromkeys(lesson.digest for lesson in lessons)}
    batches: list[list[T]] = []
    windows: set[Window] = set()
    for lesson in sorted(lessons, key=lambda lesson: (lesson.group or "", order[lesson.digest])):
        is_full = sum(len(window.pieces) for window in windows) >= _PIECES_A_STEP
        if not batches or (is_full and lesson.digest != batches[-1][-1].digest):
            batches.append([])
            windows.clear()
        batches[-1].append(lesson)
        windows.update(lesson.windows)
    chance.shuffle(batches)
    return batches
