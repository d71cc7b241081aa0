"""UIMA XMI, with its type system in a file beside it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Literal

from ecoref import Document, EcorefError, File, LayerMap, Output, log, merge_typesystems
from ecoref_formats.losses import IN_A_CAS, Losses

TYPESYSTEM = "TypeSystem.xml"


class XmiReader:
    """UIMA XMI 1.0 or 1.1."""

    mixes = True

    def accepts(self, file: File) -> bool:
        return file.path.suffix.lower() == ".xmi" or (
            file.head.startswith("<") and "omg.org/XMI" in file.head
        )

    def pieces(self, file: File) -> Iterator[tuple[None, bytes, Callable[[bytes], Document]]]:
        # INCEpTION exports each document as a ZIP, and names the XMI in it after the annotator.
        is_export = file.path.parent in file.archives and len(file.finder.files_in(file.path.parent)) == 2
        yield (
            None,
            file.read(),
            partial(_document, typesystem_for(file), file.names[-1], file.options.layers, is_export),
        )


def _document(
    typesystem: bytes | None, stem: str, layers: LayerMap | None, is_export: bool, xmi: bytes
) -> Document:
    document = Document.from_xmi(xmi, typesystem, stem, layers)
    return named(document, document.id) if is_export else document


def typesystem_for(file: File) -> bytes | None:
    if file.options.types:
        return file.options.types
    found = file.nearby(f"{file.path.stem}.{TYPESYSTEM}") or file.nearby(TYPESYSTEM, len(file.folders))
    return found.read() if found else None


def named(document: Document, stem: str) -> Document:
    """The document, with the stem of the file that it will be written to."""
    return replace(document, origin=document.origin.renamed(stem))


class XmiWriter:
    """UIMA XMI: one file, or a folder with a file for each document. With `chains`, links are DKPro's."""

    suffixes = (".xmi", "")

    def __init__(self, chains: Literal["no", "yes"] = "no") -> None:
        self._chains = chains == "yes"
        self._losses = Losses("XMI", IN_A_CAS)

    def write(self, documents: Iterable[Document], output: Output) -> None:
        self.write_encoded(map(self.encode, documents), output)

    def encode(self, document: Document) -> tuple[str, bytes, bytes, str]:
        xmi = (document.with_chains() if self._chains else document).to_xmi()
        return document.origin.name or document.id, xmi, document.origin.typesystem, self._losses.of(document)

    def write_encoded(self, encoded: Iterable[tuple[str, bytes, bytes, str]], output: Output) -> None:
        is_folder = output.suffix == ""
        typesystems: dict[bytes, None] = {}
        for name, xmi, typesystem in self._losses.summed(encoded):
            if typesystems and not is_folder:
                raise EcorefError(
                    "one XMI file holds one document. For several, name a folder: -o with no suffix"
                )
            with output.open(output.file_for(name, ".xmi") if is_folder else None) as stream:
                stream.write(xmi)
            typesystems[typesystem] = None
        if output.path and not output.is_stream:
            _write_typesystem(list(typesystems), output, output.path if is_folder else output.path.parent)


def _write_typesystem(needed: list[bytes], output: Output, folder: Path) -> None:
    """Other XMI files may rely on a type system that is there already, so none of its types is lost."""
    path = next((p for p in folder.glob("*") if p.name.lower() == TYPESYSTEM.lower()), folder / TYPESYSTEM)
    if path.exists() and folder == output.path:
        needed.insert(0, path.read_bytes())
    elif path.exists():
        assert output.path is not None
        own = folder / f"{output.path.stem}.{TYPESYSTEM}"
        if not own.exists() and _covers(path.read_bytes(), needed):
            return
        log.info(
            "%s is not ours to replace, so the type system of %s is in %s", path, output.path.name, own.name
        )
        path = own
    with output.open(path) as stream:
        stream.write(merge_typesystems(*needed))


def _covers(present: bytes, needed: list[bytes]) -> bool:
    try:
        return b"ecoref.type." in present and merge_typesystems(present, *needed) == merge_typesystems(
            present
        )
    except EcorefError:
        return False
