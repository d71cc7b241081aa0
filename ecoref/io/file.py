"""Files on disk, in a ZIP or on standard input, all looking alike to a reader."""

from __future__ import annotations

import codecs
import io
import lzma
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePath
from typing import IO, TYPE_CHECKING

from ecoref.cas.layer_map import LayerMap
from ecoref.io import limits
from ecoref.io.pipes import Pipe
from ecoref.messages import EcorefError

if TYPE_CHECKING:
    from ecoref.io.files import Finder

_HEAD_BYTES = 4096
_MOST_BYTES_A_CHARACTER = 4
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class ReadOptions:
    encoding: str | None = None
    layers: LayerMap | None = None
    annotators: tuple[str, ...] = ()  # in order of preference; "*" asks for every version
    types: bytes | None = None  # the type system that the user named


@dataclass(frozen=True)
class File:
    """A file that a reader is asked about."""

    path: PurePath  # goes on through a ZIP as through a folder
    open: Callable[[], IO[bytes]]
    finder: Finder
    folders: tuple[str, ...] = ()  # those between the input that the user named and this file
    archives: tuple[PurePath, ...] = ()  # the ZIPs that it is in, from the outermost
    unpacked_size: int | None = None  # if it is in one
    pipe: Pipe | None = None

    def __str__(self) -> str:
        return str(self.path)

    @property
    def options(self) -> ReadOptions:
        return self.finder.options

    @property
    def size(self) -> int:
        if self.pipe:
            return len(self.pipe.read())
        with _reading():
            return Path(self.path).stat().st_size if self.unpacked_size is None else self.unpacked_size

    def read(self, most: int | None = None) -> bytes:
        """The whole file, or its first bytes."""
        with _reading():
            if self.pipe:
                return self.pipe.read(most)
            if not most:
                limits.check_file(most := self.size)
            with self.open() as stream:
                return stream.read(most)

    @cached_property
    def head(self) -> str:
        """The ASCII at the start of the file, in any usual encoding: enough to recognise a format."""
        return self.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore").lstrip()

    def text(self, is_document: bool = False) -> str:
        """The whole text. One that `is_document` is refused unread if it is too long for a document."""
        if is_document:
            limits.check_document(self.size // _MOST_BYTES_A_CHARACTER)
        return _decoded(self.read(), self.options.encoding)

    def lines(self) -> Iterator[str]:
        """The lines, one at a time, whichever of LF, CRLF and CR ends them."""
        for number, line in enumerate(self.lines_or_errors(), 1):
            if isinstance(line, EcorefError):
                raise EcorefError(f"line {number}: {line}")
            yield line

    def lines_or_errors(self) -> Iterator[str | EcorefError]:
        """Like `lines`, for formats in which a line that cannot be read spoils no other."""
        is_utf_16 = self.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        encoding = self.options.encoding or ("utf-16" if is_utf_16 else "utf-8")
        most = limits.MAX_LINE_CHARACTERS
        with _reading(), io.TextIOWrapper(self.open(), encoding, "surrogateescape") as stream:
            for line in (pieces := iter(partial(stream.readline, most), "")):
                if len(line) == most and not line.endswith("\n"):
                    yield EcorefError(f"it is longer than the limit of {most:,} characters. Split it")
                    any(piece.endswith("\n") for piece in pieces)
                elif line.isascii() or not _UNDECODED.search(line):
                    yield line.removeprefix("\ufeff")  # on any line, where files were joined
                else:
                    try:
                        yield _decoded(line.encode("utf-8", "surrogateescape"), self.options.encoding)
                    except EcorefError as error:
                        yield error

    def nearby(self, name: str, above: int = 0) -> File | None:
        """The file of that name, in any letter case, in this folder or up to `above` folders higher."""
        for folder in self.path.parents[: above + 1]:
            if found := self.finder.files_in(folder).get(name.lower()):
                self.finder.consulted.add(str(found))
                return found
        return None

    def unpacked(self) -> Iterator[File | Folder | EcorefError]:
        """The file itself, or what it holds if it is a ZIP."""
        return self.finder.unpack(self)

    @property
    def names(self) -> list[str]:
        """Its `folders` and its stem, as text even if the file system has them in another encoding."""
        return [_decoded(os.fsencode(name)) for name in (*self.folders, self.path.stem)]


@dataclass(frozen=True)
class Folder:
    """Files that make sense only together, such as an exported project. Its ZIPs are still packed."""

    path: PurePath
    files: list[File]
    reader: str

    def __str__(self) -> str:
        return str(self.path)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except UnicodeError as error:
        raise EcorefError(f"it is cut off, or is in another encoding: {error}") from error
    except (
        OSError,
        RuntimeError,
        ValueError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
    ) as error:
        raise EcorefError(f"it cannot be read: {getattr(error, 'strerror', None) or error}") from error


def _decoded(data: bytes, encoding: str | None = None) -> str:
    advice = "Name its encoding with --encoding"
    try:
        # Bytes are not valid UTF-8 by chance, but a detector reads a short "€5" as Windows-1252.
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        if encoding or not data[: error.start].isascii():
            raise EcorefError(
                f"it is cut off or damaged, or is not all {encoding or 'UTF-8'}: see byte {error.start}. {advice}"
            ) from error
    from charset_normalizer import from_bytes

    # The threshold would refuse valid text for looking odd, as markup and tables do.
    if (best := from_bytes(data, cp_isolation=["utf_16", "cp1252"], threshold=float("inf")).best()) is None:
        raise EcorefError(f"it is not text in UTF-8, UTF-16 or Windows-1252. {advice}")
    return str(best)
