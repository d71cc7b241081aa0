"""Output that appears whole or not at all, and never over something else."""

from __future__ import annotations

import glob
import os
import re
import shutil
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any

from ecoref.io.pipes import is_pipe
from ecoref.messages import EcorefError, blaming
from ecoref.registry.component import Component, Spec
from ecoref.registry.registry import Registry
from ecoref.view.document import Document

_MAX_NAME_BYTES = 180
_NOT_IN_A_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^[.\- ]')
_RUN_DIGITS = 12


class Output:
    """A file, a folder or standard output.

    Files are written in a hidden folder, and get their places only when the `with` block ends well.
    """

    def __init__(self, path: str | Path | None, overwrite: bool = False) -> None:
        self.path = None if path is None or path == "-" else Path(path)
        if self.path and self.path.is_symlink() and self.path.is_file():
            self.path = self.path.resolve()  # the link stays one
        self._run = os.urandom(_RUN_DIGITS // 2).hex()
        self._stages: set[Path] = set()
        self._made: list[Path] = []
        self._names = Counter[str]()
        if self.path and not overwrite and self._is_taken(self.path):
            raise EcorefError(f"{path} exists already. Choose another name, or use --overwrite")

    def _is_taken(self, path: Path) -> bool:
        return bool({*path.iterdir()} - {*self.leftovers("*")}) if path.is_dir() else path.is_file()

    @property
    def suffix(self) -> str:
        """What picks the writer: "-" for standard output, "" for a folder."""
        if self.path is None:
            return "-"
        return "" if self.path.is_dir() else self.path.suffix.lower()

    @property
    def is_stream(self) -> bool:
        """Whether what is written is gone at once: to standard output, a pipe or a device."""
        return self.path is None or is_pipe(self.path)

    @property
    def _home(self) -> Path:
        """Where unfinished work is kept, on the output's own file system."""
        assert self.path is not None
        return self.path if self.path.is_dir() else self.path.parent

    def _hidden(self) -> str:
        assert self.path is not None
        return f".{_as_name(self.path.resolve().name)}."

    def scratch(self, kind: str) -> Path:
        """A hidden path for this run's unfinished work."""
        self._made += reversed(
            [folder for folder in (self._home, *self._home.parents) if not folder.exists()]
        )
        self._home.mkdir(parents=True, exist_ok=True)
        return self._home / f"{self._hidden()}{self._run}.{kind}"

    def leftovers(self, kind: str) -> list[Path]:
        """The `scratch` paths of other runs for the same output."""
        found = self._home.glob(f"{glob.escape(self._hidden())}{'[0-9a-f]' * _RUN_DIGITS}.{kind}")
        return [path for path in found if self._run not in path.name]

    @contextmanager
    def open(self, path: Path | None = None) -> Iterator[IO[bytes]]:
        """A stream for the output itself, or for a file in or beside it."""
        path = path or self.path
        if path is None:
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
            return
        if path.is_dir():
            raise EcorefError(f"{path} is a folder, and this output is a single file")
        with writing(path):
            if is_pipe(path):  # such as /dev/null, which must stay one
                with path.open("wb") as stream:
                    yield stream
                return
            staged = self._staged(path)
            try:
                with staged.open("wb") as stream:
                    yield stream
            except BaseException:
                staged.unlink(missing_ok=True)
                raise

    def _staged(self, path: Path) -> Path:
        is_home = self.path and path.is_relative_to(self._home)
        stage = self.scratch("part") if is_home else path.with_name(f".{self._run}.part")
        self._stages.add(stage)
        staged = stage / path.relative_to(stage.parent)
        staged.parent.mkdir(parents=True, exist_ok=True)
        return staged

    def file_for(self, name: str, suffix: str) -> Path:
        """A path in the output folder that no other document has, whatever `name` holds."""
        assert self.path is not None
        unique = stem = _as_name(name)
        while self._names[_folded(unique)]:
            self._names[_folded(stem)] += 1
            unique = f"{stem}-{self._names[_folded(stem)]}"
        self._names[_folded(unique)] += 1
        return self.path / (unique + suffix)

    def __enter__(self) -> Output:
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            for stage in () if failure else self._stages:
                self._move(stage, stage.parent)
        finally:
            for stage in self._stages:
                shutil.rmtree(stage, ignore_errors=True)
            self.remove_empty_folders()

    def remove_empty_folders(self) -> None:
        """Those that were made for an output that did not come."""
        for folder in reversed(self._made):
            with suppress(OSError):  # it has something in it
                folder.rmdir()

    def _move(self, staged: Path, place: Path) -> None:
        """A new folder appears in one step, and the output itself after the files beside it."""
        if staged.is_dir() and place.is_dir():
            for inside in sorted(staged.iterdir(), key=lambda inside: place / inside.name == self.path):
                self._move(inside, place / inside.name)
        else:
            with writing(place):
                staged.replace(place)


@contextmanager
def writing(path: Path | None) -> Iterator[None]:
    """Name the output in an error of the file system, which names a hidden file or none."""
    try:
        yield
    except OSError as error:
        if error.errno is None or isinstance(error, BrokenPipeError):
            raise
        raise OSError(f"{path}: it cannot be written: {error.strerror}") from error


def _as_name(text: str) -> str:
    return (
        _NOT_IN_A_NAME.sub("_", text).encode(errors="replace")[:_MAX_NAME_BYTES].decode(errors="ignore")
        or "_"
    )


def _folded(name: str) -> str:
    """Alike for names that some file system takes to be one."""
    return unicodedata.normalize("NFD", name).casefold()


def write(
    documents: Iterable[Document],
    path: str | Path | None = None,
    *,
    to_format: Spec | None = None,
    overwrite: bool = False,
    registry: Registry | None = None,
) -> None:
    """Write documents in the format that `to_format` or the path's suffix names. No documents, no output.

    `to_format` may be a table of the writer's options, with or without its `name`.
    """
    with Output(path, overwrite) as output:
        writer = writer_for(output, to_format, registry or Registry())
        write_encoded(writer, (encode(writer, document) for document in documents), output)


def writer_for(output: Output, to_format: Spec | None, registry: Registry) -> Component:
    spec = {"name": to_format} if isinstance(to_format, str) else dict(to_format or {})
    spec["name"] = spec.get("name") or _format_for(output, registry)
    return Component.build(registry, "writer", spec)


def encodes(writer: Component) -> bool:
    """Whether a writer takes two steps, so that workers can share the first."""
    return hasattr(writer.instance, "encode") and hasattr(writer.instance, "write_encoded")


def encode(writer: Component, document: Document) -> Any:
    with blaming(str(writer)):
        return writer.instance.encode(document) if encodes(writer) else document


def write_encoded(writer: Component, encoded: Iterable[Any], output: Output) -> None:
    stream = iter(encoded)
    if (first := next(stream, None)) is not None:
        save = writer.instance.write_encoded if encodes(writer) else writer.instance.write
        with blaming(str(writer), but=OSError):  # a full disk is not the plugin's fault
            save(chain([first], stream), output)


def _format_for(output: Output, registry: Registry) -> str:
    formats = {suffix: name for name, writer in registry.all("writer").items() for suffix in writer.suffixes}
    if output.suffix not in formats:
        known = ", ".join(sorted(suffix for suffix in formats if suffix.startswith(".")))
        raise EcorefError(f"{output.path}: no format has that suffix. Use one of {known}, a folder, or --to")
    return formats[output.suffix]
