"""CoNLL-2012 columns. As in the reference scorer, chains are in the last column, however many there are."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from ecoref import Document, EcorefError, File, Layer, Mention, Output, Span, Token, log
from ecoref_formats.losses import Losses
from ecoref_formats.tokenized import join_words

_BEGIN = re.compile(r"#\s*begin document\s*(.*)", re.I)
_END = re.compile(r"#\s*end document", re.I)
_NAME = re.compile(r"\((.*)\);?\s*(?:part\s+(\d{1,9}))?")
_PART = re.compile(r"(.*); part (\d{1,9})")
_BRACKET = re.compile(r"\((\d+)\)|\((\d+)|(\d+)\)")
_CHAINS = re.compile(r"[-_*]|(?:\|?(?:\(\d++\)?|\d++\)))+")

_Cell = tuple[int, int, str]  # a line number, the place of its word in the document, and its last column


class ConllReader:
    """CoNLL-2012 columns."""

    def accepts(self, file: File) -> bool:
        is_named_so = file.path.suffix.lower().endswith("conll") and bool(file.head)  # as in .v4_gold_conll
        return is_named_so or (file.head.startswith("#") and bool(_BEGIN.search(file.head)))

    def read(self, file: File) -> Iterator[Document | EcorefError]:
        name, sentences, cells = None, list[list[str]](), list[_Cell]()
        words: list[str] = []  # of the current sentence
        count = 0  # of the document's words
        for number, line in enumerate(file.lines(), 1):
            if not (columns := line.split()):
                words = []
            elif line[0] != "#" or _is_word(columns):
                if name is None:
                    raise EcorefError(f"line {number}: it is outside '#begin document' and '#end document'")
                if not words:
                    sentences.append(words)
                words.append(columns[3] if len(columns) > 4 else columns[-2] if len(columns) > 1 else "_")
                if columns[-1] != "-":
                    cells.append((number, count, columns[-1]))
                count += 1
            elif begin := _BEGIN.match(line):
                if name is not None:
                    yield EcorefError(
                        f"line {number}: the document before it, {name}, has no '#end document'"
                    )
                name, sentences, cells, words, count = _document_id(begin[1].strip()), [], [], [], 0
            elif _END.match(line) and name is not None:
                try:
                    yield _document(name, sentences, cells, file)
                except EcorefError as error:
                    yield error
                name = None
        if name is not None:
            raise EcorefError(f"it is cut off: the document {name} has no '#end document'")


def _is_word(columns: list[str]) -> bool:
    """Whether a line that begins with # is no comment: in a file of two columns, a word may begin so."""
    return len(columns) == 2 and bool(_CHAINS.fullmatch(columns[1]))


def _document_id(header: str) -> str:
    if not (parts := _NAME.fullmatch(header)):
        return header
    return f"{parts[1]}; part {int(parts[2]):03}" if int(parts[2] or 0) else parts[1]


def _document(name: str, words: list[list[str]], cells: list[_Cell], file: File) -> Document:
    text, sentences, tokens = join_words(words)
    events: dict[tuple[int, int], str] = {}
    repeated = 0
    for chain, spans in _chains(cells, tokens).items():
        for span in spans:
            repeated += span in events
            events.setdefault(span, chain)
    if repeated:
        log.warning(
            "%s: %s: %d repeated mentions dropped; each stays in its first chain", file, name, repeated
        )
    mentions = [Mention(*span, event=chain) for span, chain in events.items()]
    return Document(
        name, text, mentions, sentences, tokens, complete=frozenset({Layer.MENTIONS}), source=name
    )


def _chains(cells: list[_Cell], tokens: tuple[Token, ...]) -> dict[str, list[tuple[int, int]]]:
    """The spans of each chain, in the order in which the reference scorer numbers chains."""
    chains: dict[str, list[tuple[int, int]]] = {}
    opened = defaultdict[str, list[tuple[int, int]]](list)
    for number, place, cell in cells:
        if (brackets := _brackets(cell)) is None:
            raise EcorefError(f"line {number}: the last column is '{cell}'; expected -, (1), (1 or 1)")
        token = tokens[place]
        for whole, opening, closing in brackets:
            spans = chains.setdefault(whole or opening or closing, [])
            if whole:
                spans.append((token.begin, token.end))
            elif opening:
                opened[opening].append((token.begin, number))
            elif opened[closing]:
                spans.append((opened[closing].pop()[0], token.end))
            else:
                raise EcorefError(
                    f"line {number}: a mention of chain {closing} ends here, but none has begun"
                )
    for chain, starts in opened.items():
        if starts:
            raise EcorefError(f"line {starts[0][1]}: a mention of chain {chain} begins here, and never ends")
    return chains


@lru_cache(maxsize=1024)
def _brackets(cell: str) -> list[tuple[str, str, str]] | None:
    """Whole mentions come first, then openings, then closings, whatever their order in the cell."""
    if not _CHAINS.fullmatch(cell):
        return None
    return sorted(_BRACKET.findall(cell), key=lambda found: (not found[0], not found[1]))


class ConllWriter:
    """CoNLL-2012 columns: words and chains."""

    suffixes = (".conll",)

    def write(self, documents: Iterable[Document], output: Output) -> None:
        losses = Losses("CoNLL", holds=("text", "sentences", "tokens"))
        with output.open() as stream:
            for document in losses.watch(documents):
                stream.write("".join(f"{line}\n" for line in _lines(document)).encode())
                losses.counts.update(_beyond_brackets(document))


def _beyond_brackets(document: Document) -> dict[str, int]:
    mentions = document.mentions
    return {
        "a second mention on one span": len(mentions) - len({mention.span for mention in mentions}),
        "mentions of one event that cross": sum(
            one.begin < other.begin < one.end < other.end
            for event in document.events
            for one, other in pairwise(event.mentions)
        ),
        "mentions with no word": sum(not mention.trigger.strip() for mention in mentions),
    }


def _lines(document: Document) -> Iterator[str]:
    name, part = " ".join(document.id.split()), 0
    if numbered := _PART.fullmatch(name):
        name, part = numbered[1], int(numbered[2])
    words = _words(document)
    grid = Document(name, document.text, tokens=tuple(Token(*word, "") for word in words))
    cells: list[list[str]] = [[] for _ in words]
    for chain, event in enumerate(document.events):
        for mention in event.mentions:
            positions = grid.positions(mention.begin, mention.end)
            if len(positions) == 1:
                cells[positions[0]].append(f"({chain})")
            elif positions:
                cells[positions[0]].append(f"({chain}")
                cells[positions[-1]].append(f"{chain})")
    yield f"#begin document ({name}); part {part:03}"
    column = "_".join(name.lstrip("#").split()) or "_"
    for _, sentence in groupby(
        zip(words, cells, strict=True), key=lambda row: document.sentence_at(row[0].begin)
    ):
        for number, (word, cell) in enumerate(sentence):
            spelt = document.text[word.begin : word.end]
            yield "\t".join([column, str(part), str(number), spelt, *"-" * 6, "*", "|".join(cell) or "-"])
        yield ""
    yield "#end document"


def _words(document: Document) -> list[Span]:
    """The text between spaces, cut at each edge of a token, sentence or mention."""
    spans = [
        *(token[:2] for token in document.tokens),
        *document.sentences,
        *(m.span for m in document.mentions),
    ]
    edges = sorted({0, len(document.text), *(offset for span in spans for offset in span)})
    word = re.compile(r"\S+")
    return [
        Span(*found.span())
        for begin, end in pairwise(edges)
        for found in word.finditer(document.text, begin, end)
    ]
