"""Running a clusterer over documents, at any number of thresholds."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate, pairwise

import numpy as np

from ecoref.coref.memory import remembering
from ecoref.coref.pairs import Pairs
from ecoref.messages import EcorefError, blaming
from ecoref.registry.component import Component
from ecoref.registry.protocols import PairClusterer, Score
from ecoref.view.document import Document
from ecoref.view.mention import Event

Clustering = Callable[[float], Sequence[Event]]  # a document's events at a threshold


def clusterings(
    clusterer: Component, documents: Sequence[Document], score: Score, remember: bool = False
) -> list[Clustering]:
    """One for each document. With `remember`, a second threshold asks `score` nothing that it has answered."""
    if remember and not _names_candidates(clusterer):
        score = remembering(score)
    unchecked = unchecked_clusterings(clusterer, documents, score)
    return [partial(_checked, clusterer, *each) for each in zip(documents, unchecked, strict=True)]


def unchecked_clusterings(
    clusterer: Component, documents: Sequence[Document], score: Score
) -> list[Clustering]:
    if not _names_candidates(clusterer):
        return [partial(clusterer.instance, document.mentions, score) for document in documents]
    with blaming(str(clusterer)):
        return _scored_together(clusterer.instance, documents, score)


def _names_candidates(clusterer: Component) -> bool:
    return hasattr(clusterer.instance, "candidates")


def _scored_together(
    clusterer: PairClusterer, documents: Sequence[Document], score: Score
) -> list[Clustering]:
    candidates = [clusterer.candidates(document.mentions) for document in documents]
    firsts = accumulate((len(document.mentions) for document in documents), initial=0)
    shifted = [np.array(own, np.intp) + first for own, first in zip(candidates, firsts, strict=False)]
    pairs = Pairs([mention for document in documents for mention in document.mentions], *np.hstack(shifted))
    probabilities = np.array(score(pairs) if pairs else [], float)
    edges = pairwise(accumulate((len(later) for _, later in candidates), initial=0))
    return [
        partial(clusterer.merge, document.mentions, own, probabilities[start:stop])
        for document, own, (start, stop) in zip(documents, candidates, edges, strict=True)
    ]


def _checked(
    clusterer: Component, document: Document, cluster: Clustering, threshold: float
) -> Sequence[Event]:
    with blaming(str(clusterer)):
        events = cluster(threshold)
    if sorted(m.index for event in events for m in event.mentions) != list(range(len(document.mentions))):
        raise EcorefError(f"{clusterer} did not put each mention in exactly one event")
    return events
