"""Teaching a small network to say what a large one says about unannotated text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from ecoref import ATTRIBUTES, Document
from ecoref_neural.outputs import COLUMNS, OUTSIDE, PULL, TAGS, VECTOR
from ecoref_neural.training.loop import teach
from ecoref_neural.training.network import Network
from ecoref_neural.windows import Window

_TEXTS_AT_ONCE = 50
_TEMPERATURE = 2.0  # shows what the teacher nearly said
_VECTOR, _PULL, _ATTRIBUTE = 15.0, 0.5, 0.2  # the weights of the losses on triggers


@dataclass(frozen=True)
class _ModelLabelled:
    digest: str
    windows: list[Window]
    rows: Tensor  # the teacher's, for each word
    group: None = None


def distilled(
    source: str, texts: Sequence[Document], labels: Sequence[NDArray[np.float16]], epochs: int, rate: float
) -> Network:
    torch.manual_seed(0)
    student = Network(source)
    lessons = [
        _ModelLabelled(text.digest, student.cutter.windows(text), torch.from_numpy(rows))
        for text, rows in zip(texts, labels, strict=True)
    ]
    teach(student, lessons, _loss, epochs=epochs, rate=rate, frozen=0.0, seed=0)
    return student


def _loss(student: Network, batch: Sequence[_ModelLabelled]) -> Tensor:
    windows = [window for lesson in batch for window in lesson.windows]
    read = student.read(windows)
    said = torch.cat([read[window] for window in windows])
    wanted = torch.cat([lesson.rows for lesson in batch]).to(said)
    on_triggers = (
        _VECTOR * (1 - functional.cosine_similarity(said[:, VECTOR], wanted[:, VECTOR]))
        + _PULL * (said[:, PULL] - wanted[:, PULL]) ** 2
        + _ATTRIBUTE * sum(_surprise(said, wanted, COLUMNS[name]) for name in ATTRIBUTES)
    )
    is_trigger = 1 - wanted[:, TAGS].softmax(1)[:, OUTSIDE]
    return (_surprise(said, wanted, TAGS) + is_trigger * on_triggers).sum()


def _surprise(said: Tensor, wanted: Tensor, columns: slice) -> Tensor:
    target = (wanted[:, columns] / _TEMPERATURE).softmax(1)
    return _TEMPERATURE**2 * functional.cross_entropy(
        said[:, columns] / _TEMPERATURE, target, reduction="none"
    )


def model_labels(teacher: Network, texts: Sequence[Document]) -> list[NDArray[np.float16]]:
    """The teacher's rows for each text's words."""
    labels = []
    for start in tqdm(range(0, len(texts), _TEXTS_AT_ONCE), "labelling", leave=False, disable=None):
        windows = [teacher.cutter.windows(text) for text in texts[start : start + _TEXTS_AT_ONCE]]
        with torch.inference_mode():
            read = teacher.read(chain(*windows))
        labels += [torch.cat([read[window] for window in own]).half().cpu().numpy() for own in windows]
    return labels
