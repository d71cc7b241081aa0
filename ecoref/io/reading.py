"""From inputs to a stream of documents."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path, PurePath
from typing import Any, TypedDict, Unpack, cast

from ecoref.cas.layer_map import LayerMap
from ecoref.io import limits
from ecoref.io.file import File, Folder, ReadOptions
from ecoref.io.files import Finder
from ecoref.messages import EcorefError, blaming, listing, located, log, names_in
from ecoref.registry.component import Component
from ecoref.registry.protocols import Reader
from ecoref.registry.registry import Registry
from ecoref.view.document import Document

Input = str | PathLike[str] | Document
Inputs = Input | Iterable[Input]

_NOTES = re.compile(r"(read_?me|licen[cs]e|copying|notice|changelog)\b", re.IGNORECASE)


class Reading(TypedDict, total=False):
    """The options of every function that reads."""

    from_format: str | None
    split: str | None
    encoding: str | None
    typesystem: str | Path | None
    layers: str | Path | LayerMap | None
    annotator: str | None


@dataclass(frozen=True)
class Unparsed:
    """One of a reader's `pieces`: a document that any process can parse."""

    source: str
    data: str | bytes
    parser: Callable[[Any], Document]
    reader: str
    options: ReadOptions
    input: str

    def parse(self) -> Document:
        with located(self.source), blaming(f"the reader '{self.reader}'"):
            return _settled(self.parser(self.data), self.source, self.options)


Item = Document | Unparsed | EcorefError


def as_list(inputs: Inputs) -> Iterable[Input]:
    return [inputs] if isinstance(inputs, str | PathLike | Document) else inputs


def read(
    inputs: Inputs, *, registry: Registry | None = None, **reading: Unpack[Reading]
) -> Iterator[Document]:
    """The documents of files, folders, ZIPs or "-". The first bad one raises an EcorefError."""
    for item in read_items(inputs, registry or Registry(), **reading):
        if isinstance(item, EcorefError):
            raise item
        yield cast(Document, item)


def read_items(
    inputs: Inputs,
    registry: Registry,
    output: Path | None = None,
    parse_later: bool = False,
    from_format: str | None = None,
    split: str | None = None,
    encoding: str | None = None,
    typesystem: str | Path | None = None,
    layers: str | Path | LayerMap | None = None,
    annotator: str | None = None,
) -> Iterator[Item]:
    """Like `read`, but a bad document is yielded as its error, and the rest follow.

    The `output` is never read, and `parse_later` allows `Unparsed` documents.
    """
    try:
        "a".encode(encoding or "utf-8")
    except LookupError as error:
        raise EcorefError(f"there is no encoding named '{encoding}'") from error
    if typesystem and not Path(typesystem).is_file():
        raise EcorefError(f"{typesystem}: there is no such type system file")
    options = ReadOptions(
        encoding,
        LayerMap.load(layers) if layers else None,
        tuple(names_in(annotator or "")),
        Path(typesystem).read_bytes() if typesystem else None,
    )
    names = [from_format] if from_format else registry.all("reader")
    readers = {name: Component.build(registry, "reader", name).instance for name in names}
    finder = Finder(options, partial(_claim, readers), output.resolve() if output else None)
    for source in as_list(inputs):
        if isinstance(source, Document):
            yield source
        elif output and source != "-" and Path(source).resolve() == output.resolve():
            # Writing over it would lose any document of it that fails.
            raise EcorefError(f"{output} is an input too. Choose another name for the output")
        else:
            name = source if isinstance(source, str) else Path(source)
            items = _Input(name, finder, readers, bool(from_format), parse_later and not split).items()
            items = _noting_unread(items, name)
            yield from _in_split(items, split, name) if split else items
    for reader in readers.values():
        if hasattr(reader, "finish"):
            reader.finish()


def _claim(readers: dict[str, Reader], file: File) -> tuple[PurePath, str] | None:
    roots = ((reader.root_of(file), name) for name, reader in readers.items() if hasattr(reader, "root_of"))
    return next(((root, name) for root, name in roots if root), None)


class _Input:
    """One file, folder or archive that the user named."""

    def __init__(
        self, name: str | Path, finder: Finder, readers: dict[str, Reader], forced: bool, parse_later: bool
    ) -> None:
        self._name, self._finder, self._readers = name, finder, readers
        self._forced, self._parse_later = forced, parse_later
        self._path = PurePath("stdin" if name == "-" else name)
        self._found: set[str | None] = set()  # the readers that took a file, and None for an error
        self._taken: set[int] = set()  # the hashes of those files' paths, less their suffixes
        self._skipped: dict[str, None] = {}

    def items(self) -> Iterator[Item]:
        readers: dict[str, Any] = self._readers
        fallbacks = {n: r for n, r in readers.items() if hasattr(r, "fallback_for") and not self._forced}
        regular = {name: reader for name, reader in readers.items() if name not in fallbacks}
        yield from chain.from_iterable(self._read(found, regular) for found in self._finder.files(self._name))
        yield from self._fall_back(fallbacks)
        if not self._found:
            yield EcorefError(
                f"{self._name}: it is empty, or holds nothing in a format that can be read "
                f"({', '.join(readers)}). If it is in one of these, name it with --from"
            )
        elif unused := [path for path in self._skipped if path not in self._finder.consulted]:
            names = [os.path.basename(path) for path in unused]  # noqa: PTH119 - there may be very many
            log.info("%s: not read as documents: %s", self._name, listing(names, 4))

    def _read(self, found: File | Folder | EcorefError, candidates: dict[str, Reader]) -> Iterator[Item]:
        if isinstance(found, EcorefError):
            self._found.add(None)
            yield found
        elif isinstance(found, Folder):
            self._found.add(found.reader)
            yield from self._read_folder(found)
        else:
            yield from self._offer(found, candidates)

    def _fall_back(self, fallbacks: dict[str, Any]) -> Iterator[Item]:
        """What is left of a corpus is its notes and sources. Readers that `mix` bring no such files, so
        texts beside theirs are documents, but for a README or a source of the same name."""
        others = [self._readers[name] for name in self._found if name]
        if not all(getattr(reader, "mixes", False) for reader in others):
            return
        fallbacks = {n: r for n, r in fallbacks.items() if not others or getattr(r, "mixes", False)}
        suffixes = tuple(suffix for reader in fallbacks.values() for suffix in reader.fallback_for)
        if not any(path.lower().endswith(suffixes) or path == str(self._path) for path in self._skipped):
            return
        taken = frozenset(self._taken)
        for file in self._finder.files(self._name):
            if isinstance(file, File) and str(file) in self._skipped:
                is_source = not taken.isdisjoint((hash(file.path), hash(file.path.with_suffix(""))))
                if not (is_source or (others and _NOTES.match(file.path.name))):
                    suffix, is_named = file.path.suffix.lower(), file.path == self._path
                    offered = {n: r for n, r in fallbacks.items() if is_named or suffix in r.fallback_for}
                    yield from self._offer(file, offered)

    def _offer(self, file: File, candidates: dict[str, Reader]) -> Iterator[Item]:
        """The file's documents, by the first reader that accepts it."""
        try:
            for name, reader in candidates.items():
                with located(file), blaming(f"the reader '{name}'"):
                    if (self._forced and file.path == self._path) or reader.accepts(file):
                        self._found.add(name)
                        self._taken.add(hash(file.path.with_suffix("")))
                        self._skipped.pop(str(file), None)
                        yield from self._read_file(file, name)
                        return
            self._skipped[str(file)] = None
        except EcorefError as error:
            self._found.add(None)
            yield error

    def _read_file(self, file: File, name: str) -> Iterator[Item]:
        reader: Any = self._readers[name]
        in_pieces = hasattr(reader, "pieces")
        for item in reader.pieces(file) if in_pieces else reader.read(file):
            if isinstance(item, EcorefError):
                yield EcorefError(f"{file}: {item}")
                continue
            place = item[0] if in_pieces else item.source
            source = f"{file}: {place}" if place else str(file)
            try:
                if in_pieces:
                    piece = Unparsed(source, item[1], item[2], name, file.options, str(self._name))
                    yield piece if self._parse_later else piece.parse()
                else:
                    with located(source):
                        yield _settled(item, source, file.options)
            except EcorefError as error:
                yield error

    def _read_folder(self, folder: Folder) -> Iterator[Item]:
        reader: Any = self._readers[folder.reader]
        try:
            with located(folder), blaming(f"the reader '{folder.reader}'"):
                for item in reader.read_folder(folder):
                    try:
                        if isinstance(item, Document):
                            with located(item.label):
                                item = _settled(item, item.source, self._finder.options)
                    except EcorefError as error:
                        item = error
                    yield item
        except EcorefError as error:
            yield error


def _settled(document: Document, source: str | None, options: ReadOptions) -> Document:
    """A document that is no CAS yet gets the layer map's roles, and will be written in the map's layers."""
    limits.check_document(len(document.text))
    # Nobody else has the document yet, and a copy would rebuild every mention.
    object.__setattr__(document, "source", source)
    if options.layers is None or document.origin.xmi is not None:
        return document
    types = (options.types,) if options.types else ()
    return replace(document, origin=replace(document.origin, foreign_types=types, layers=options.layers))


def _noting_unread(items: Iterable[Item], name: str | Path) -> Iterator[Item]:
    is_noted = False
    for item in items:
        if isinstance(item, Document) and item.origin.unread and not is_noted:
            is_noted = True
            log.warning("%s: %s", name, unread_note(item))
        yield item


def unread_note(document: Document) -> str:
    layers = listing([name.rpartition(".")[2] for name in document.origin.unread], 5)
    return (
        f"it has annotations ({layers}), but in no layer that ecoref knows. If they are events, "
        "run `ecoref layers` on it for a layer map, and pass that with --layers"
    )


def _in_split(items: Iterable[Item], split: str, name: str | Path) -> Iterator[Item]:
    wanted = set(names_in(split.lower()))
    seen = Counter[str]()
    for item in items:
        if not isinstance(item, Document):
            yield item
            continue
        if item.split is None:
            raise EcorefError(f"{name}: it has no standard split, so leave out --split")
        seen[item.split] += 1
        if item.split in wanted:
            yield item
    if seen and (unknown := sorted(wanted - seen.keys())):
        raise EcorefError(f"{name}: it has no split '{unknown[0]}'. Its splits: {', '.join(sorted(seen))}")
