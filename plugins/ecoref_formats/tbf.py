"""TBF, the event nugget format of TAC KBP 2014 to 2017. The texts are in files of their own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ecoref import Document, EcorefError, File, Layer, Mention, Output, Partition, Span, located, log
from ecoref_formats import standoff
from ecoref_formats.labels import REALIS, is_respelt, joined_type, realis_of, split_type
from ecoref_formats.losses import Losses
from ecoref_formats.offsets import Pieces, aligned, hull
from ecoref_formats.tokenized import join_words

_MISSING = "NOT_ANNOTATED"  # the official scorer's word for a type or realis that is not known
_BEGIN = re.compile(r"#\s*BeginOfDocument\b(.*)", re.I)
_END = re.compile(r"#\s*EndOfDocument", re.I)
_CHARACTERS = re.compile(r"\d{1,12},\d{1,12}(;\d{1,12},\d{1,12})*")
_TOKEN_ROW = re.compile(r"(\S+)\t([^\t]*)\t *(\d{1,12}) *\t *(\d{1,12})(?!\S)")
_TEXT_SUFFIXES = (".txt", "", ".tkn.txt", ".xml", ".mpdf.xml", ".sgm")
_TABLE_SUFFIXES = (".tab", ".txt.tab")
_FOLDERS = ("", "source", "src", "text", "txt", "tkn", "token_offset")
_COLUMNS = "system, document, mention id, offsets, words, type and realis"

_Row = tuple[int, list[str]]  # a line's number and its columns


@dataclass
class _Block:
    id: str
    mentions: list[_Row] = field(default_factory=list)
    relations: list[_Row] = field(default_factory=list)
    is_closed: bool = False


class TbfReader:
    """TAC KBP's event nuggets, with character or token offsets."""

    def accepts(self, file: File) -> bool:
        is_named_so = file.path.suffix.lower() == ".tbf" and bool(file.head)
        return is_named_so or (file.head.startswith("#") and bool(_BEGIN.search(file.head)))

    def read(self, file: File) -> Iterator[Document | EcorefError]:
        blocks = _blocks(file)
        # The task of detection alone has no such line anywhere. Otherwise a document without one has no links.
        is_resolved = any(_is_coreference(row) for block in blocks for _, row in block.relations)
        for block in blocks:
            try:
                with located(block.id):
                    document = _document(block, file, is_resolved)
                yield document
            except EcorefError as error:
                yield error


def _blocks(file: File) -> list[_Block]:
    blocks: list[_Block] = []
    for number, line in enumerate(map(str.strip, file.lines()), 1):
        if begin := _BEGIN.match(line):
            blocks.append(_Block(begin[1].strip()))
        elif _END.match(line) and blocks:
            blocks[-1].is_closed = True
        elif line and line[0] != "#":
            if not blocks or blocks[-1].is_closed:
                raise EcorefError(f"line {number}: it is outside '#BeginOfDocument' and '#EndOfDocument'")
            rows = blocks[-1].relations if line[0] == "@" else blocks[-1].mentions
            rows.append((number, [column.strip() for column in line.split("\t")]))
    return blocks


def _is_coreference(row: list[str]) -> bool:
    return row[0].lower() == "@coreference"


def _document(block: _Block, file: File, is_resolved: bool) -> Document:
    if not block.is_closed:
        raise EcorefError("it is cut off: it has no '#EndOfDocument'")
    ids: set[str] = set()
    for number, row in block.mentions:
        if len(row) < 7:
            raise EcorefError(f"line {number}: expected seven columns with tabs between: {_COLUMNS}")
        if row[2] in ids:
            raise EcorefError(f"line {number}: the id {row[2]} is used twice")
        ids.add(row[2])
    text, spans = _spans(block, file)
    groups, others = _relations(block, ids)
    mentions = {}
    for (number, (_, _, id, _, _, label, realis, *_)), pieces in zip(block.mentions, spans, strict=True):
        if realis.title() not in REALIS and realis.upper() != _MISSING:
            raise EcorefError(
                f"line {number}: the realis '{realis}' is none of {', '.join(REALIS)}, {_MISSING}"
            )
        type, subtype = split_type(label) if label and label.upper() != _MISSING else (None, None)
        event = groups.find(id) if is_resolved else None
        mentions[id] = Mention(*hull(pieces), type, subtype, **REALIS.get(realis.title(), {}), event=event)
        others += standoff.gaps(id, pieces, text)
    document = Document(
        block.id, text, [*mentions.values()], complete=frozenset({Layer.MENTIONS}), source=block.id
    )
    return standoff.with_others(document, mentions, others, file.options.layers)


def _relations(block: _Block, ids: set[str]) -> tuple[Partition[str], list[standoff.Other]]:
    groups, others = Partition[str](), []
    for number, row in block.relations:
        if len(row) < 3:
            raise EcorefError(
                f"line {number}: expected three columns with tabs between, as in @After R1 E1,E2"
            )
        members = [member.strip() for member in row[2].split(",") if member.strip()]
        if unknown := [member for member in members if member not in ids]:
            raise EcorefError(f"line {number}: it refers to {unknown[0]}, which the document does not have")
        for pair in pairwise(members):
            if _is_coreference(row):
                groups.join(*pair)
            else:
                others.append(standoff.relation("", row[0][1:], *pair))
    return groups, others


def _spans(block: _Block, file: File) -> tuple[str, list[Pieces]]:
    """The text, and where each mention is in it."""
    source = _beside(file, block.id, _TEXT_SUFFIXES)
    by_tokens = not all(_CHARACTERS.fullmatch(row[3]) for _, row in block.mentions)
    table = _beside(file, block.id, _TABLE_SUFFIXES) if by_tokens or not (source or block.mentions) else None
    if by_tokens and not table:
        raise EcorefError(
            f"its offsets are not like 4,8;13,16, and for token ids it needs the table {block.id}.tab"
        )
    if not (source or table):
        raise EcorefError(
            f"its text is missing: put {block.id}.txt in the same folder, or in one named source"
        )
    words, places = _tokens(table) if table else ([], {})
    if source:
        with located(source.path.name):
            text = source.text(is_document=True)
    else:
        text, _, tokens = join_words([words])
        places = {id: Span(token.begin, token.end) for id, token in zip(places, tokens, strict=True)}
    quoted = []
    for number, row in block.mentions:
        named = [id.strip() for id in row[3].split(",")] if table else []
        if unknown := [id for id in named if id not in places]:
            raise EcorefError(f"line {number}: the token '{unknown[0]}' is not in {table}")
        quoted.append((tuple(places[id] for id in named) or standoff.parse_pieces(row[3]), row[4]))
    return text, _checked(block, aligned(text, quoted), file)


def _checked(block: _Block, placed: list[tuple[Pieces | None, bool]], file: File) -> list[Pieces]:
    """The official scorer ignores the words, so systems are careless with them. Most must match, though."""
    spans, misquoted = [], []
    for (number, row), (pieces, fits) in zip(block.mentions, placed, strict=True):
        if pieces is None or hull(pieces).begin == hull(pieces).end:
            raise EcorefError(f"line {number}: the mention at {row[3]} is empty, or lies outside the text")
        spans.append(pieces)
        if not fits:
            misquoted.append(f"line {number}: the text does not have {row[4]!r} at {row[3]}")
    if len(misquoted) * 2 > len(spans):
        raise EcorefError(f"{misquoted[0]}. Is the text the one that was annotated?")
    if misquoted:
        log.warning(
            "%s: %s. The offsets are kept, here and in %d more", file, misquoted[0], len(misquoted) - 1
        )
    return spans


def _tokens(table: File) -> tuple[list[str], dict[str, Span]]:
    """A token's last offset is that of its last character, though some tables have the one after."""
    with located(table.path.name):
        rows = {found[1]: found for line in table.lines() if (found := _TOKEN_ROW.match(line))}
    cells = {id: (row[2], int(row[3]), int(row[4])) for id, row in rows.items()}
    places = {id: Span(begin, end + (end - begin != len(word))) for id, (word, begin, end) in cells.items()}
    return [word for word, _, _ in cells.values()], places


def _beside(file: File, id: str, suffixes: Iterable[str]) -> File | None:
    """The id is only looked up among a folder's names, so it cannot lead anywhere else."""
    folders = [file.path.parent / name for name in _FOLDERS] + [
        file.path.parent.parent / n for n in _FOLDERS[1:]
    ]
    found = (file.finder.files_in(f).get(f"{id}{suffix}".lower()) for f in folders for suffix in suffixes)
    return next((each for each in found if each and each.path != file.path), None)


class TbfWriter:
    """TAC KBP's event nuggets, with character offsets: one file, or a folder that has the texts too."""

    suffixes = (".tbf",)

    def __init__(self, system: str = "ecoref") -> None:
        if not re.fullmatch(r"\w\S*", system):
            raise EcorefError("the option 'system' is one word, which starts with a letter or digit")
        self._system = system

    def write(self, documents: Iterable[Document], output: Output) -> None:
        is_folder = output.suffix == ""
        holds = (
            "types",
            "modality",
            "genericity",
            standoff.RELATION,
            standoff.DISCONTINUITY,
            standoff.SPELLING,
        )
        losses = Losses("TBF", (*holds, "text") if is_folder else holds)
        with output.open(output.file_for("events", ".tbf") if is_folder else None) as stream:
            for document in losses.watch(documents):
                id = "_".join(document.id.split()) or "_"
                if is_folder:
                    path = output.file_for(id, ".txt")
                    id = path.stem
                    with output.open(path) as source:
                        source.write(document.text.encode(errors="replace"))
                losses.counts["the spelling of ids"] += id != document.id
                lines = [
                    f"#BeginOfDocument {id}",
                    *self._lines(document, id, losses.counts),
                    "#EndOfDocument\n",
                ]
                stream.write("\n".join(lines).encode(errors="replace"))

    def _lines(self, document: Document, id: str, lost: Counter[str]) -> Iterator[str]:
        kept, ids = standoff.Kept(document), standoff.numbered(document, lost)
        for mention in ids:
            pieces, realis = kept.pieces(mention, mention.span), realis_of(mention)
            offsets = ";".join(f"{begin},{end}" for begin, end in pieces)
            words = " ".join(word for begin, end in pieces for word in document.text[begin:end].split())
            label = "-".join(joined_type(mention).split()) or _MISSING
            lost["the spelling of types"] += is_respelt(mention, label)
            for name in ("modality", "genericity"):
                lost[name] += getattr(mention, name) not in (None, REALIS.get(realis or "", {}).get(name))
            yield "\t".join([self._system, id, ids[mention], offsets, words, label, realis or _MISSING])
        chains = ([ids[m] for m in event.mentions if m in ids] for event in document.events)
        links = [("Coreference", chain) for chain in chains if len(chain) > 1]
        for each in kept.of(standoff.RELATION):
            ends = [kept.key(each.Governor), kept.key(each.Dependent)]
            if all(end in ids for end in ends):
                links.append(("-".join((each.label or "Relation").split()), [ids[end] for end in ends]))
            else:
                lost["Relation annotations"] += 1
        for number, (label, members) in enumerate(links, 1):
            yield f"@{label}\tR{number}\t{','.join(members)}"
