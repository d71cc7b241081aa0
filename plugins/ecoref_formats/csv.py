"""A table for spreadsheets, with a row for each mention."""

import codecs
import csv
import re
from collections.abc import Iterable, Iterator

from ecoref import ATTRIBUTES, Document, Output
from ecoref_formats.losses import EVENTS, GRAMMAR, Losses
from ecoref_formats.summary import antecedent, listed, merged, one_line

_COLUMNS = (
    *("document", "event", "event_mentions", "begin", "end", "trigger", "type", "subtype", *ATTRIBUTES),
    *("arguments", "context", "linked_to", "link_probability", "link_evidence"),
)
_CONTEXT = 200  # characters on each side of a trigger: nearly always its whole sentence
# Where lists are written with semicolons, a spreadsheet starts a new cell at each, even inside quotes.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?="*[-=+@＝＋－＠])')


class CsvWriter:
    """A row for each mention, in text order."""

    suffixes = (".csv",)

    def write(self, documents: Iterable[Document], output: Output) -> None:
        # Nobody expects the whole text or its grammar in a table of mentions.
        losses = Losses("CSV", holds=("text", *GRAMMAR, *EVENTS, "link probabilities"))
        with output.open() as stream:
            # Without the byte-order mark, Excel reads UTF-8 as the system's own encoding.
            table = csv.writer(codecs.getwriter("utf-8-sig")(stream, "replace"))
            table.writerow(_COLUMNS)
            for document in losses.watch(documents):
                table.writerows(map(_inert, row) for row in _rows(document))
                losses.counts["documents with no mention"] += not document.mentions

    @staticmethod
    def records(document: Document) -> list[dict[str, object]]:
        """The rows by column, with None for an empty cell, and no guard against spreadsheets."""
        return [dict(zip(_COLUMNS, row, strict=True)) for row in _rows(document)]


def _rows(document: Document) -> Iterator[list[object]]:
    sizes = {mention: len(event.mentions) for event in document.events for mention in event.mentions}
    for mention in document.mentions:
        link = mention.link
        yield [
            *(document.id, mention.event, sizes[mention]),
            *(mention.begin, mention.end, mention.trigger, mention.type, mention.subtype),
            *map(mention.attributes.get, ATTRIBUTES),
            " | ".join(listed(merged(mention.arguments, document.text))) or None,
            mention.in_context(_CONTEXT),
            *(
                (antecedent(mention), link.probability, " | ".join(link.evidence) or None)
                if link
                else [None] * 3
            ),
        ]


def _inert(cell: object) -> object:
    """The cell, with an apostrophe before anything that a spreadsheet would take for a formula."""
    return _FORMULA_START.sub("'", one_line(cell)) if isinstance(cell, str) else cell
