"""ZIP and .tar.xz files. No member is written under its own name, so a name cannot lead outside anything."""

import io
import lzma
import shutil
import tarfile
import weakref
import zipfile
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from ecoref.io import limits
from ecoref.messages import EcorefError

Member = tuple[str, int, Any]  # its name, its size, and what `open` takes


class Zip:
    def __init__(self, stream: IO[bytes]) -> None:
        weakref.finalize(self, stream.close)
        try:
            try:  # macOS writes names in UTF-8 without saying so
                self._archive = zipfile.ZipFile(stream, metadata_encoding="utf-8")
            except UnicodeDecodeError:
                self._archive = zipfile.ZipFile(stream)
        except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError) as error:
            raise EcorefError(f"the ZIP is cut off or damaged: {error}") from error

    def members(self) -> Iterator[Member]:
        for info in self._archive.infolist():
            if info.filename[-1:] not in "/\\":
                yield info.filename, info.file_size, info

    def open(self, info: zipfile.ZipInfo) -> IO[bytes]:
        if info.flag_bits & 1:
            raise EcorefError("it is encrypted. Unpack the ZIP first")
        return self._archive.open(info)


class TarXz:
    """Unpacked into one temporary file, because seeking back in it would start again."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._unpacked = stream, TemporaryFile()  # noqa: SIM115 - closed with this object
        weakref.finalize(self, self._unpacked.close)

    def members(self) -> Iterator[Member]:
        try:
            with (
                self._stream,
                lzma.open(self._stream) as tar,
                tarfile.open(fileobj=tar, mode="r:") as archive,
            ):
                for info in archive:
                    limits.check_file(info.size)
                    if member := info.isfile() and not info.issparse() and archive.extractfile(info):
                        yield info.name, info.size, (self._unpacked.tell(), info.size)
                        shutil.copyfileobj(member, self._unpacked)
                tar.read(tarfile.RECORDSIZE)  # its checksum comes after the padding
        except (EOFError, lzma.LZMAError, tarfile.TarError) as error:
            raise EcorefError(f"it is cut off or damaged, or is not a .tar.xz: {error}") from error

    def open(self, place: tuple[int, int]) -> IO[bytes]:
        self._unpacked.seek(place[0])
        return io.BytesIO(self._unpacked.read(place[1]))


ARCHIVES: dict[bytes, Callable[[IO[bytes]], Zip | TarXz]] = {b"PK\x03\x04": Zip, b"\xfd7zX": TarXz}
