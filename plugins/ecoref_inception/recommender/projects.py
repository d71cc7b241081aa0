"""Each project's documents and model on disk, and the background training that leads from one to the other."""

import hashlib
import multiprocessing
import threading
from functools import lru_cache
from multiprocessing.process import BaseProcess
from pathlib import Path

import msgspec

import ecoref
from ecoref import EcorefError, LayerMap, Output, Pipeline, Registry, log
from ecoref_formats.xmi import TYPESYSTEM
from ecoref_inception.recommender.learning import learn_from_folder
from ecoref_inception.recommender.protocol import Request, Training, as_bytes

_MODELS_IN_MEMORY = 16


class Projects:
    """Training runs in one process at a time, so that it neither holds up predictions nor crashes the server."""

    def __init__(self, start: str, state: Path, registry: Registry | None = None) -> None:
        self._start_name, self._state, self._registry = start, state, registry or Registry()
        self.start = ecoref.load(start, registry=self._registry)
        self._waiting: dict[Path, LayerMap] = {}
        self._up_to_date: set[Path] = set()
        self._process: BaseProcess | None = None
        self._is_closed = False
        self._changed = threading.Condition()
        self._load = lru_cache(_MODELS_IN_MEMORY)(self._loaded)
        threading.Thread(target=self._train_all, daemon=True).start()

    @property
    def unfinished(self) -> int:
        """How many trainings are running or waiting."""
        with self._changed:
            return len(self._waiting) + (self._process is not None)

    def _folder(self, request: Request, layers: LayerMap) -> Path:
        return self._state / _name(request.metadata.project_id, layers.mentions.layer)

    def _model(self, folder: Path, layers: LayerMap) -> Path:
        """Under another map or starting model, what was learnt no longer holds."""
        return folder / f"{_name(layers, self._start_name, self.start.provenance)}.ecoref"

    def pipeline(self, request: Request, layers: LayerMap) -> Pipeline:
        return self._pipeline(self._model(self._folder(request, layers), layers))

    def _pipeline(self, model: Path) -> Pipeline:
        try:
            return self._load(model, model.stat().st_mtime_ns)
        except FileNotFoundError:
            return self.start

    def _loaded(self, model: Path, _version: int) -> Pipeline:
        try:
            return ecoref.load(model, registry=self._registry)
        except EcorefError as error:
            log.warning("%s. The starting model answers until the project is trained again", error)
            return self.start

    def train(self, request: Training, layers: LayerMap) -> None:
        """Keep the documents, and train soon. A request has only one annotator's documents, and not all of them."""
        folder = self._folder(request, layers)
        files = {f"{_name(each.document_id, each.user_id)}.xmi": each.xmi for each in request.documents}
        self._state.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        is_changed = False
        for name, xml in {TYPESYSTEM: request.type_system, **files}.items():
            path, content = folder / name, as_bytes(xml)
            if not path.exists() or path.read_bytes() != content:
                is_changed = True
                with Output(path, overwrite=True) as output, output.open() as stream:
                    stream.write(content)
        with self._changed:
            if is_changed or folder not in self._up_to_date:
                self._up_to_date.add(folder)
                self._waiting[folder] = layers
                self._changed.notify()

    def _train_all(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    return
                folder = next(iter(self._waiting))
                layers = self._waiting.pop(folder)
                arguments = folder, layers, self._start_name, self._registry, self._model(folder, layers)
                process = self._process = multiprocessing.get_context("spawn").Process(
                    target=learn_from_folder, args=arguments, daemon=True
                )
                process.start()
            process.join()
            if not self._is_closed:
                self._report(folder, self._pipeline(arguments[-1]), failed=process.exitcode != 0)
            with self._changed:
                self._process = None

    def _report(self, folder: Path, pipeline: Pipeline, failed: bool) -> None:
        if failed:
            self._up_to_date.discard(folder)
            log.error("%s: training failed, and the model stays as it was", folder)
        elif learnt := pipeline.provenance.get("learnt"):
            log.info("%s: learnt %s", folder, ", ".join(name.rpartition(".")[2] for name in learnt))
        else:
            log.info("%s: the starting model is still the best", folder)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            if self._process:
                self._process.terminate()
            self._changed.notify()


def _name(*parts: object) -> str:
    """A file name, whatever a request holds."""
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:20]
