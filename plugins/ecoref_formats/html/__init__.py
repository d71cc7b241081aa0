"""Self-contained pages on which a person follows events through the text."""

from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from ecoref import Document, Output
from ecoref_formats.losses import EVENTS, GRAMMAR, PROBABILITIES, Losses


class HtmlWriter:
    """One page for all the documents, or a folder with a page for each and an index."""

    suffixes = (".html", ".htm")

    def write(self, documents: Iterable[Document], output: Output) -> None:
        # Nobody expects grammar or every probability on a page for reading.
        losses = Losses("HTML", holds=("text", "dates", *GRAMMAR, *PROBABILITIES, *EVENTS))
        (_write_folder if output.suffix == "" else _write_page)(losses.watch(documents), output)

    @staticmethod
    def embedded(document: Document) -> str:
        """The document's page in a frame, which keeps its styles, script and keys apart from a notebook's."""
        from ecoref_formats.html.pages import Entry, page, section

        whole = page([Entry.of(document, "#")], [section(document, "document", index="#")]).decode()
        return (
            f'<iframe sandbox="allow-scripts" title="Events in {escape(document.id)}" srcdoc="{escape(whole)}"'
            ' style="width: 100%; height: 32rem; border: 1px solid #8884; resize: vertical"></iframe>'
        )


def _write_page(documents: Iterable[Document], output: Output) -> None:
    from ecoref_formats.html.pages import Entry, page, section

    entries, sections = [], []
    for number, document in enumerate(documents, 1):
        entries.append(Entry.of(document, f"#document-{number}"))
        sections.append(section(document, f"document-{number}", index="#"))
    with output.open() as stream:
        stream.write(page(entries, sections))


def _write_folder(documents: Iterable[Document], output: Output) -> None:
    from ecoref_formats.html.pages import Entry, page, section

    index = output.file_for("index", ".html")  # first, so that no document takes the name
    entries = []
    for document in documents:
        path = output.file_for(document.id, ".html")
        entries.append(Entry.of(document, quote(path.name)))
        with output.open(path) as stream:
            stream.write(page(entries[-1:], [section(document, "document", index=index.name)]))
    with output.open(index) as stream:
        stream.write(page(entries, []))
