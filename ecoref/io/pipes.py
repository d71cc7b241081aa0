"""Input that can be read only once, and that may be slow to come."""

import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from queue import Empty, Queue
from threading import Thread
from typing import Any, TypeVar

from ecoref.io import limits
from ecoref.messages import EcorefError

T = TypeVar("T")

_CHUNK_BYTES = 2**16
_KEPT_BYTES = 2**21  # of a stream, for each reader that looks at its start
_WHOLE_RECORD = re.compile(rb"[^\n]*\}\s*\n")
_PAUSE_SECONDS = 0.05


def is_pipe(name: str | Path) -> bool:
    """Whether it is standard input, a named pipe or a device."""
    path = Path(name)
    return name == "-" or (path.exists() and not (path.is_file() or path.is_dir()))


class Pipe:
    """Keeps what it has read, so that it can be opened again, until it is streamed past its start."""

    def __init__(self, source: Any) -> None:
        self._source = source  # unbuffered: a read returns as soon as there is anything
        self._kept: bytearray | None = bytearray()

    def read(self, most: int | None = None) -> bytes:
        """All of it, or its start. That ends early with a whole record, as the next may be long in coming."""
        kept = self._start()
        while not most or (len(kept) < most and not _WHOLE_RECORD.match(kept)):
            if not (chunk := self._source.read(_CHUNK_BYTES)):
                break
            kept += chunk
            limits.check_file(len(kept))
        return bytes(memoryview(kept)[:most])

    def chunks(self) -> Iterator[bytes]:
        if kept := self._start():
            yield bytes(kept)
        while chunk := self._source.read(_CHUNK_BYTES):
            if len(kept) < _KEPT_BYTES:
                kept += chunk
            else:
                self._kept = None
            yield chunk

    def open(self) -> io.BufferedReader:
        return io.BufferedReader(_Stream(self.chunks()))

    def _start(self) -> bytearray:
        if self._kept is None:
            raise EcorefError(
                "a reader went through it twice, which a pipe does not allow. Save it as a file"
            )
        return self._kept


class _Stream(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks, self._rest = chunks, memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size


def with_pauses(items: Iterable[T]) -> Iterator[T | None]:
    """`items`, with a None wherever the next one is slow to come."""
    queue: Queue[tuple[T] | BaseException] = Queue(16)

    def fill() -> None:
        try:
            for item in items:
                queue.put((item,))
            queue.put(StopIteration())
        except BaseException as error:
            queue.put(error)

    Thread(target=fill, daemon=True).start()
    while True:
        try:
            got = queue.get(timeout=_PAUSE_SECONDS)
        except Empty:
            yield None
            got = queue.get()
        if isinstance(got, StopIteration):
            return
        if isinstance(got, BaseException):
            raise got
        yield got[0]
