"""What an annotated document teaches the network."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ecoref import Document, Mention
from ecoref_neural.outputs import BEGIN, INSIDE, OUTSIDE
from ecoref_neural.windows import Cutter, Window

UNKNOWN = -100  # the label that PyTorch's losses pass over


@dataclass(frozen=True)
class Lesson:
    """The windows that have annotations. Their words, in order, are the rows that the rest refers to."""

    group: str | None
    digest: str
    windows: list[Window]
    tags: list[int]
    mentions: list[Mention]
    rows: list[list[int]]  # of each mention
    events: list[Hashable]
    shared: list[bool]  # whether other documents have the mention's event


def lessons_from(documents: Sequence[Document], cutter: Cutter, across_documents: bool) -> list[Lesson]:
    """With `across_documents`, an event's name means the same in all documents of a group."""
    documents = list(_without_repeats(documents))
    uses = Counter((d.group, name) for d in documents for name in {m.event for m in d.mentions} if name)
    lessons = []
    for number, document in enumerate(documents):
        mentions = [mention for mention in document.mentions if mention.positions]
        tags = _tags(document, mentions)
        taught = {word for mention in mentions for word in mention.positions}
        taught |= {word for word, tag in enumerate(tags) if tag != UNKNOWN}
        windows = [window for window in cutter.windows(document) if not taught.isdisjoint(window.words)]
        rows = {word: row for row, word in enumerate(word for window in windows for word in window.words)}
        shared = [across_documents and uses[document.group, m.event or ""] > 1 for m in mentions]
        events: list[Hashable] = [
            (document.group, m.event) if is_shared else (number, m.event or m.index)
            for m, is_shared in zip(mentions, shared, strict=True)
        ]
        if windows:
            places = [[rows[word] for word in mention.positions] for mention in mentions]
            lessons.append(
                Lesson(
                    document.group,
                    document.digest,
                    windows,
                    [tags[word] for word in rows],
                    mentions,
                    places,
                    events,
                    shared,
                )
            )
    return lessons


def _without_repeats(documents: Sequence[Document]) -> Iterator[Document]:
    """A copy, or a story spliced from other documents, would only cost time."""
    seen: set[str] = set()
    for document in documents:
        own = {mention.in_context() for mention in document.mentions}
        if not own or not own <= seen:
            yield document
        seen |= own


def _tags(document: Document, mentions: Sequence[Mention]) -> list[int]:
    tags = [OUTSIDE if document.is_annotated(token.begin) else UNKNOWN for token in document.tokens]
    for mention in mentions:
        first, *others = mention.positions
        tags[first : first + 1 + len(others)] = [BEGIN, *[INSIDE] * len(others)]
    # Where only triggers are marked as annotated, nothing shows what is not one.
    return tags if OUTSIDE in tags else [UNKNOWN] * len(tags)
