"""The model file: a ZIP of one JSON manifest and the arrays that it points to. Loading runs no code."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import IO, Annotated, Any

import msgspec

from ecoref.messages import EcorefError, located
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.registry.component import Component
from ecoref.registry.registry import Registry

FORMAT_VERSION = 1
MAX_MODEL_BYTES = 2**30  # unpacked
_MANIFEST = "model.json"
_POINTER = "$file"


def save_model(pipeline: Pipeline, stream: IO[bytes]) -> None:
    corpora = list(dict.fromkeys(step.taught_by for step in pipeline.steps))
    manifest = {
        "format": FORMAT_VERSION,
        "language": pipeline.language,
        "given": sorted(pipeline.given),
        "provenance": pipeline.provenance,
        "steps": [
            {**step.annotator.save(), "taught_by": corpora.index(step.taught_by)} for step in pipeline.steps
        ],
        "corpora": [sorted(digests) for digests in corpora],
    }
    save_data({**manifest, "arrays": list(_arrays(manifest["steps"]))}, stream)


def load_model(path: Path, registry: Registry) -> Pipeline:
    return Packed(path, registry).pipeline


class Packed:
    """A model that pickles as the bytes of its file, so a worker needs no access to that. It loads on first use."""

    def __init__(self, model: Path | Pipeline, registry: Registry) -> None:
        self._model, self._registry = model, registry

    def __getstate__(self) -> dict[str, Any]:
        return {"_model": self._name, "_registry": self._registry, "data": self.data}

    @property
    def _name(self) -> Path:
        return self._model if isinstance(self._model, Path) else Path("the model")

    @cached_property
    def data(self) -> bytes:
        if isinstance(self._model, Pipeline):
            save_model(self._model, stream := io.BytesIO())
            return stream.getvalue()
        with located(self._model):
            _check_size(self._model.stat().st_size)
        return self._model.read_bytes()

    @cached_property
    def pipeline(self) -> Pipeline:
        if isinstance(self._model, Pipeline):
            return self._model
        data = self.data
        with located(self._name):
            return _restore(data, self._registry)


class _Step(msgspec.Struct):
    name: str
    version: int
    options: dict[str, Any]
    state: Any
    taught_by: Annotated[int, msgspec.Meta(ge=0)]


class _Manifest(msgspec.Struct):
    language: str
    given: frozenset[str]
    provenance: dict[str, Any]
    steps: list[_Step]
    corpora: list[frozenset[str]]
    arrays: list[str]


def _restore(data: bytes, registry: Registry) -> Pipeline:
    try:
        found = load_data(io.BytesIO(data))
        if found["format"] != FORMAT_VERSION:
            raise EcorefError(
                f"it has model format {found['format']}, and this ecoref reads format {FORMAT_VERSION}. "
                "Upgrade ecoref"
            )
        manifest = msgspec.convert(found, _Manifest)
        if manifest.arrays != list(_arrays(found["steps"])):
            raise ValueError("an array has another shape or type than it was saved with")
        steps = [
            Step(Component.restore(registry, "annotator", saved), manifest.corpora[step.taught_by])
            for step, saved in zip(manifest.steps, found["steps"], strict=True)
        ]
    except EcorefError:
        raise
    except Exception as error:  # zipfile, its codecs, json and NumPy each have errors of their own
        raise EcorefError(f"it is damaged, or is not an ecoref model ({error})") from error
    return Pipeline(steps, manifest.language, manifest.given, manifest.provenance)


def _arrays(value: Any) -> Iterator[str]:
    """The type and shape of each array. A step that got another might give wrong answers and no error."""
    import numpy as np

    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list | tuple):
            yield from _arrays(inner)
        elif isinstance(inner, np.ndarray):
            yield f"{inner.dtype.name} {inner.shape}"


def _check_size(size: int) -> None:
    if size > MAX_MODEL_BYTES:
        raise EcorefError(f"it unpacks to more than the limit of {MAX_MODEL_BYTES >> 20} MiB for a model")


def save_data(data: Mapping[str, Any], stream: IO[bytes]) -> None:
    """Save JSON values, NumPy arrays and bytes, nested freely. Equal data gives equal bytes."""
    import numpy as np

    with zipfile.ZipFile(stream, "w") as archive:

        def add(name: str, content: bytes) -> dict[str, str]:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # ZipInfo: no clock time
            return {_POINTER: name}

        def set_aside(value: object) -> object:
            if isinstance(value, bytes):
                return add(f"{len(archive.filelist)}.bin", value)
            if isinstance(value, np.ndarray):
                np.save(buffer := io.BytesIO(), value, allow_pickle=False)
                return add(f"{len(archive.filelist)}.npy", buffer.getvalue())
            if isinstance(value, np.generic):
                return value.item()
            raise EcorefError(f"a model holds only JSON values, NumPy arrays and bytes, not {type(value)}")

        add(_MANIFEST, json.dumps(data, default=set_aside).encode())


def load_data(path: Path | IO[bytes]) -> dict[str, Any]:
    """The reverse of `save_data`."""
    import numpy as np

    with zipfile.ZipFile(path) as archive:
        _check_size(sum(info.file_size for info in archive.infolist()))
        unread = {info.filename: info for info in archive.infolist()}

        def take(name: str) -> bytes:
            """Each member once, and no more of it than it declares: that keeps the total within the limit."""
            with archive.open(info := unread.pop(name)) as member:
                return member.read(info.file_size)

        def fetch(value: dict[str, Any]) -> object:
            if len(value) != 1 or _POINTER not in value:
                return value
            content = take(value[_POINTER])
            is_array = value[_POINTER].endswith(".npy")
            return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False) if is_array else content

        return dict(json.loads(take(_MANIFEST), object_hook=fetch))
