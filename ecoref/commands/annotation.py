"""What is done to each document of a run, in whichever process: parse it, annotate it and encode it."""

import gc
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ecoref.io.output import encode, encodes
from ecoref.io.reading import Unparsed, unread_note
from ecoref.messages import EcorefError, blaming, located, log
from ecoref.pipeline.model_file import Packed
from ecoref.pipeline.pipeline import Pipeline, brought_by
from ecoref.pipeline.selection import only_steps
from ecoref.pipeline.workers import SELDOM
from ecoref.registry.component import Component
from ecoref.registry.registry import Registry
from ecoref.view.document import Document
from ecoref.view.layers import EVENT_LAYERS, describe

T = TypeVar("T")
R = TypeVar("R")

Work = Document | Unparsed


class Done(NamedTuple):
    encoded: Any  # for the writer
    change: str  # what was kept and what was added
    warning: str  # about its input, which is given once


@dataclass
class Annotation:
    """Called on a batch, it gives each document's result or error."""

    model: Packed
    steps: Sequence[str]
    redo: str
    extend_links: bool
    writer_spec: dict[str, Any]
    registry: Registry
    _garbage: int | None = None  # the oldest generation in which the last batch left any

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in self.__dataclass_fields__}

    @cached_property
    def pipeline(self) -> Pipeline:
        """Raises for what would be wrong with every document."""
        pipeline = only_steps(self.model.pipeline, self.steps)
        pipeline.redoable(self.redo)
        return pipeline

    @cached_property
    def writer(self) -> Component:
        """A writer that has the option `stage` is told whether the model has steps after these."""
        spec = dict(self.writer_spec)
        if spec.get("stage") == "auto":
            is_last = not self.steps or self.pipeline.steps[-1] is self.model.pipeline.steps[-1]
            spec["stage"] = "no" if is_last else "yes"
        return Component.build(self.registry, "writer", spec)

    @property
    def settings(self) -> tuple[bytes, str]:
        """All that a document's result depends on, but for the document."""
        options = sorted(self.steps), self.redo, self.extend_links, self.writer_spec
        return self.model.data, repr((options, self.registry.versions()))

    def __call__(self, batch: Sequence[Work]) -> list[Done | EcorefError]:
        self._free_last_batch(batch)
        pipeline = self.pipeline
        before = list(each_or_error(self._prepare, batch))
        ready = [document for document in before if isinstance(document, Document)]
        results: Iterator[Document | EcorefError]
        try:
            results = iter(pipeline.run_batch(ready))
        except Exception as error:
            log.debug("a batch failed, so its documents go one by one: %s", error)
            results = each_or_error(self._run, ready)
        triples = (
            document if isinstance(document, EcorefError) else (work, document, next(results))
            for work, document in zip(batch, before, strict=True)
        )
        return list(each_or_error(lambda triple: self._finish(*triple), triples))

    def _free_last_batch(self, batch: Sequence[Work]) -> None:
        """Documents are cycles. Commands and workers collect those seldom, and many batches would pile up."""
        if self._garbage is not None and gc.get_threshold()[0] >= SELDOM[0]:
            gc.collect(self._garbage)
        stays_inside = encodes(self.writer) and all(isinstance(work, Unparsed) for work in batch)
        self._garbage = 1 if stays_inside else 2

    def _prepare(self, work: Work) -> Document:
        document = work.parse() if isinstance(work, Unparsed) else work
        with located(document.label), blaming("preparing it"):
            return self.pipeline.prepare(document, self.redo, self.extend_links)

    def _run(self, document: Document) -> Document:
        with located(document.label), blaming("annotating it"):
            return self.pipeline.run(document)

    def _finish(self, work: Work, before: Document, after: Document | EcorefError) -> Done | EcorefError:
        if isinstance(after, EcorefError):
            return after
        added = {layer for layer in EVENT_LAYERS if after.has(layer) and not before.has(layer)}
        layers = {
            "kept": brought_by(before),
            "added": added,
            "the layer map has no place for": added - after.origin.layers.uima_names.keys(),
            "the model was trained to be given, and ran without,": self.pipeline.expected_of(before),
        }
        change = "; ".join(f"{verb} {describe(which)}" for verb, which in layers.items() if which)
        warning = ""
        if isinstance(work, Unparsed) and before.origin.unread:
            warning = f"{work.input}: {unread_note(before)}"
        with located(before.label):
            return Done(encode(self.writer, after), change, warning)


def each_or_error(step: Callable[[T], R], items: Iterable[T | EcorefError]) -> Iterator[R | EcorefError]:
    """`step` of each item that has not failed, or else its error."""
    for item in items:
        try:
            yield item if isinstance(item, EcorefError) else step(item)
        except EcorefError as error:
            # As text, because a traceback does not pickle, and would keep the documents alive.
            failure = EcorefError(str(error))
            failure.add_note("".join(traceback.format_exception(error)))
            yield failure
