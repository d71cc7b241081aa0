"""Fine-tuning on annotated documents."""

from collections.abc import Sequence

import torch

from ecoref import Document, NothingToLearn, log
from ecoref_neural.training.lessons import lessons_from
from ecoref_neural.training.loop import teach
from ecoref_neural.training.losses import lesson_loss
from ecoref_neural.training.network import Network


def fine_tuned(
    source: str,
    documents: Sequence[Document],
    across_documents: bool,
    *,
    epochs: int,
    rate: float,
    frozen: float,
    seed: int,
) -> Network:
    torch.manual_seed(seed)
    network = Network(source)
    lessons = lessons_from(documents, network.cutter, across_documents)
    if not any(lesson.mentions for lesson in lessons):
        raise NothingToLearn("the corpus has no mentions")
    log.info("encoder: fine-tuning %s on %d words", source, sum(len(lesson.tags) for lesson in lessons))
    teach(network, lessons, lesson_loss, epochs=epochs, rate=rate, frozen=frozen, seed=seed)
    return network
