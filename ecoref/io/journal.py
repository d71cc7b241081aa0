"""A record of the documents that a run has finished, from which another run can go on."""

from __future__ import annotations

import shutil
import zlib
from typing import Any

import msgspec

from ecoref.io.output import Output, writing
from ecoref.messages import EcorefError, log

KEY_BYTES = 16
_SIZE_BYTES = 8


class Journal:
    """A hidden file beside the output: the settings' key, then each document's key, size and result.

    It outlasts a run that is interrupted or killed. A run that ends well removes it, and those of others.
    """

    def __init__(self, output: Output, settings: bytes, resume: bool) -> None:
        self._output = output
        self._places: dict[bytes, tuple[int, int]] = {}  # of the results of earlier runs
        with writing(output.path):
            self._path = output.scratch("journal")
            if resume:
                self._take_over(settings)
            self._file = self._path.open("a+b", buffering=0)
        self._has_more = False
        if not self._file.tell():
            self._append(settings)

    def _take_over(self, settings: bytes) -> None:
        found = sorted(self._output.leftovers("journal"), key=lambda path: -path.stat().st_size)
        found = [path for path in found if path.stat().st_size > KEY_BYTES]
        for path in found:
            with path.open("r+b") as file:
                if file.read(KEY_BYTES) != settings:
                    continue
                while header := file.read(KEY_BYTES + _SIZE_BYTES):
                    place, size = file.tell(), int.from_bytes(header[KEY_BYTES:])
                    if not size or place + size > path.stat().st_size or not _is_whole(file.read(size)):
                        file.truncate(place - len(header))  # the run ended as it wrote this one
                        break
                    self._places[header[:KEY_BYTES]] = place, size
            path.replace(self._path)
            self._remove_leftovers("part")
            log.info("%s: %d documents are done already", self._output.path, len(self._places))
            return
        if found:
            raise EcorefError(
                f"{self._output.path}: the interrupted run had another model, other plugins or other options. "
                "Give the same, or leave out --resume to start again"
            )
        log.info("%s: there is no interrupted run, so this one starts at the beginning", self._output.path)

    def __contains__(self, key: bytes) -> bool:
        return key in self._places

    def __getitem__(self, key: bytes) -> Any:
        place, size = self._places[key]
        self._file.seek(place)
        return msgspec.msgpack.decode(zlib.decompress(self._file.read(size)))

    def add(self, key: bytes, result: Any) -> None:
        packed = zlib.compress(msgspec.msgpack.encode(result), 1)
        self._append(key + len(packed).to_bytes(_SIZE_BYTES) + packed)
        self._has_more = True

    def _append(self, data: bytes) -> None:
        with writing(self._output.path):
            while data:
                data = data[self._file.write(data) :]

    def close(self, failure: BaseException | None, is_written: bool) -> None:
        """A run that was refused, and not interrupted, would only be refused again."""
        self._file.close()
        if is_written and not failure:
            self._remove_leftovers("*")
        elif self._places or (self._has_more and not isinstance(failure, EcorefError)):
            log.info("%s is not finished. Add --resume to the same command to go on", self._output.path)
            return
        self._path.unlink(missing_ok=True)
        self._output.remove_empty_folders()

    def _remove_leftovers(self, kind: str) -> None:
        for path in self._output.leftovers(kind):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)


def _is_whole(packed: bytes) -> bool:
    try:
        return bool(zlib.decompress(packed))
    except zlib.error:
        return False
