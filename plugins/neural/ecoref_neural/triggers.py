"""Triggers, from the network's tag for each word."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
from msgspec import Meta

from ecoref import Document, Layer, MaxEnt, Mention
from ecoref_english.syntax import sentence_ranges
from ecoref_neural.outputs import BEGIN, INSIDE, OUTSIDE, TAGS
from ecoref_neural.runtime import Rows, encoding_of

_THRESHOLD = 0.45
_LONGEST = 8  # words


class Triggers:
    """Finds event mentions: the spans whose probability reaches `threshold`. It needs the step `encoder`."""

    requires = (Layer.SENTENCES, Layer.TOKENS)
    provides = (Layer.MENTIONS,)

    def __init__(self, threshold: Annotated[float, Meta(gt=0, le=1)] = _THRESHOLD) -> None:
        self._threshold = threshold

    def process(self, document: Document) -> Document:
        encoding = encoding_of(document)
        windows = (encoding.rows(place)[:, TAGS] for place in range(len(encoding.windows)))
        # The windows are joined first, so that a trigger may lie across the edge of one.
        logits = np.concatenate([np.zeros((0, 3), np.float32), *windows])
        return replace(document, mentions=mentions_in(encoding.document, logits, self._threshold))


def mentions_in(document: Document, logits: Rows, threshold: float = _THRESHOLD) -> list[Mention]:
    tags, mentions = MaxEnt.softmax(logits), []
    for sentence in sentence_ranges(document):
        for span, probability in _spans(tags[sentence.start : sentence.stop], threshold):
            first, last = (document.tokens[sentence[word]] for word in (span[0], span[-1]))
            mentions.append(Mention(first.begin, last.end, confidence={"trigger": round(probability, 4)}))
    return mentions


def _spans(tags: Rows, threshold: float) -> Iterator[tuple[range, float]]:
    """The likeliest spans of a sentence that do not overlap, given each word's probability of each tag."""
    after_outside = np.r_[1.0, tags[:-1, OUTSIDE]]
    opens, goes_on = tags[:, BEGIN] + tags[:, INSIDE] * after_outside, [*tags[:, INSIDE].tolist(), 0.0]
    likely = []
    for first in np.flatnonzero(opens >= threshold).tolist():
        p = float(opens[first])
        for stop in range(first + 1, min(first + _LONGEST, len(tags)) + 1):
            likely.append((p * (1 - goes_on[stop]), range(first, stop)))
            p *= goes_on[stop]
    taken: set[int] = set()
    for p, span in sorted(likely, key=lambda each: -each[0]):
        if p >= threshold and taken.isdisjoint(span):
            taken.update(span)
            yield span, p
