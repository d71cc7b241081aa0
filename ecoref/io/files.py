"""Walking through folders and archives. Only names are kept, and each `File` is made when it is due."""

from __future__ import annotations

import io
import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path, PurePath
from typing import IO, Any
from weakref import WeakValueDictionary

from ecoref.io.archives import ARCHIVES, TarXz, Zip
from ecoref.io.file import File, Folder, ReadOptions
from ecoref.io.limits import LEAST_MEMBER_BYTES, MAX_FILE_BYTES, MAX_UNPACKED_BYTES, MAX_ZIP_DEPTH
from ecoref.io.pipes import Pipe, is_pipe
from ecoref.messages import EcorefError, log

Found = File | Folder | EcorefError
Claim = Callable[[File], tuple[PurePath, str] | None]


class Finder:
    """Lists the files of inputs, but for the `output`, which may lie among them.

    `claim` gives the folder that a file shows to be one reader's as a whole, and that reader.
    """

    def __init__(
        self, options: ReadOptions | None = None, claim: Claim = lambda _: None, output: Path | None = None
    ) -> None:
        self.options, self._claim, self._output = options or ReadOptions(), claim, output
        self.consulted: set[str] = set()  # files that readers found beside others
        self._unpacked = Counter[PurePath]()
        self._pipes: dict[str | Path, File] = {}
        self._archives = WeakValueDictionary[PurePath, _Archive]()  # each lives as long as its files
        self._names_on_disk = lru_cache(16)(_names_on_disk)
        self._links: set[Path] = set()

    def file(self, path: Path, folders: tuple[str, ...] = ()) -> File:
        if is_pipe(path):
            return self._piped(path, partial(path.open, "rb", buffering=0))
        return File(path, lambda: path.open("rb"), self, folders)

    def _piped(self, name: str | Path, source: Callable[[], Any]) -> File:
        if name not in self._pipes:
            pipe = Pipe(source())
            self._pipes[name] = File(PurePath(name), pipe.open, self, pipe=pipe)
        return self._pipes[name]

    def files(self, name: str | Path) -> Iterator[Found]:
        """The files of one input, in natural order. What cannot be opened gives an error."""
        path = Path(name)
        self._unpacked.clear()
        if name == "-":
            stdin = sys.stdin.buffer
            yield from self.unpack(self._piped("stdin", lambda: getattr(stdin, "raw", stdin)))
        elif path.is_dir():
            yield from self._walk(partial(self._below, path))
        elif path.exists():
            yield from self.unpack(self.file(path))
        else:
            yield EcorefError(f"{name}: there is no such file or folder")

    def files_in(self, folder: PurePath) -> Mapping[str, File]:
        """A folder's files, by their names in lower case."""
        for place in (folder, *folder.parents):
            if archive := self._archives.get(place):
                return _Listing(archive.folders.get(folder, {}), archive.member)
        return _Listing(self._names_on_disk(folder), lambda name: self.file(Path(folder, name)))

    def _below(self, folder: Path, folders: tuple[str, ...] = ()) -> Iterator[File | EcorefError]:
        try:
            names = sorted(os.listdir(folder), key=_natural)  # noqa: PTH208 - names are smaller than paths
        except OSError as error:
            yield EcorefError(f"{folder}: it cannot be read: {error.strerror}")
            return
        is_beside_output = self._output and self._output.parent == folder.resolve()
        for name in names:
            path = folder / name
            if _is_clutter(name) or (is_beside_output and self._output and self._output.name == name):
                continue
            if not path.is_dir():
                if not is_pipe(path):
                    yield self.file(path, folders)
            elif not path.is_symlink():
                yield from self._below(path, (*folders, name))
            elif path not in self._links:
                self._links.add(path)
                log.warning("%s: a link to a folder is followed only if it is named as an input", path)

    def _walk(self, files: Callable[[], Iterator[File | EcorefError]]) -> Iterator[Found]:
        claims = dict(filter(None, (self._claim(file) for file in files() if isinstance(file, File))))
        folders = {root: Folder(root, [], reader) for root, reader in claims.items()}
        for file in files():
            if isinstance(file, EcorefError):
                yield file
            elif folders and (roots := [root for root in file.path.parents if root in folders]):
                folders[roots[0]].files.append(file)
            else:
                yield from self.unpack(file)
        yield from folders.values()

    def unpack(self, file: File) -> Iterator[Found]:
        try:
            kind = ARCHIVES.get(file.read(4))
            archive = self._open(file, kind) if kind else None
        except EcorefError as error:
            yield EcorefError(f"{file}: {error}")
            return
        yield from self._walk(archive.files) if archive else [file]

    def _open(self, file: File, kind: Callable[[IO[bytes]], Zip | TarXz]) -> _Archive:
        if len(file.archives) >= MAX_ZIP_DEPTH:
            raise EcorefError(f"ZIPs are nested more than {MAX_ZIP_DEPTH} deep")
        outermost = (*file.archives, file.path)[0]
        packed = kind(io.BytesIO(file.read()) if file.archives or file.pipe else file.open())
        members = []
        for name, size, key in packed.members():
            self._unpacked[outermost] += max(size, LEAST_MEMBER_BYTES)
            _check_unpacked(self._unpacked[outermost], MAX_UNPACKED_BYTES)
            if file.archives:  # only the outermost archive is streamed
                _check_unpacked(size, MAX_FILE_BYTES)
            name = name.replace("\\", "/").lstrip("/")
            if not any(map(_is_clutter, PurePath(name).parts)):
                members.append((name, size, key))
        archive = self._archives[file.path] = _Archive(file, packed, members)
        return archive


class _Archive:
    def __init__(self, file: File, packed: Zip | TarXz, members: list[tuple[str, int, Any]]) -> None:
        self._file, self._packed = file, packed
        self._members = sorted(members, key=lambda member: _natural(member[0]))
        self.folders: dict[PurePath, dict[str, Any]] = {}
        for member in self._members:
            path = file.path / member[0]
            self.folders.setdefault(path.parent, {})[path.name.lower()] = member

    def files(self) -> Iterator[File]:
        return map(self.member, self._members)

    def member(self, member: tuple[str, int, Any]) -> File:
        (name, size, key), outer = member, self._file
        folders, archives = (*outer.folders, *PurePath(name).parent.parts), (*outer.archives, outer.path)
        return File(outer.path / name, partial(self._open, key), outer.finder, folders, archives, size)

    def _open(self, key: Any) -> IO[bytes]:
        return self._packed.open(key)


@dataclass(frozen=True)
class _Listing(Mapping[str, File]):
    keys_by_name: Mapping[str, Any]
    make: Callable[[Any], File]

    def __getitem__(self, name: str) -> File:
        return self.make(self.keys_by_name[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys_by_name)

    def __len__(self) -> int:
        return len(self.keys_by_name)


def _check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise EcorefError(f"it unpacks to more than the limit of {limit >> 20} MiB. Split it")


def _names_on_disk(folder: PurePath) -> dict[str, str]:
    return {path.name.lower(): path.name for path in Path(folder).glob("*") if path.is_file()}


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _natural(name: str) -> str:
    """Sorts 2 before 10, and keeps a folder's files together."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.replace("/", "\0")) + "\0" + name
