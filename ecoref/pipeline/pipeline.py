"""A trained pipeline: annotators in order, and where they came from."""

from __future__ import annotations

import gc
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ecoref.messages import EcorefError, blaming
from ecoref.registry.component import Component, Spec
from ecoref.registry.registry import Registry
from ecoref.view.document import Document
from ecoref.view.layers import ATTRIBUTE_LAYERS, EVENT_LAYERS, Layer, describe, group_names, parse_layers

if TYPE_CHECKING:
    from cassis import Cas

_NO_LANGUAGE = {"", "x", "und"}  # UIMA's default is x-unspecified


@dataclass(frozen=True)
class Step:
    """An annotator, and the digests of the documents that taught it."""

    annotator: Component
    taught_by: frozenset[str] = frozenset()

    @property
    def requires(self) -> frozenset[str]:
        return frozenset(self.annotator.instance.requires)

    @property
    def provides(self) -> frozenset[str]:
        return frozenset(self.annotator.instance.provides)

    def is_needed(self, document: Document) -> bool:
        return not self.provides or not all(document.has(layer) for layer in self.provides)

    def __call__(self, document: Document) -> Document:
        """Run the annotator, unless the document has all that it provides."""
        return self.run_batch([document])[0]

    def run_batch(self, documents: Sequence[Document]) -> list[Document]:
        instance = self.annotator.instance
        needy = {place: document for place, document in enumerate(documents) if self.is_needed(document)}
        with blaming(str(self.annotator)):
            if len(needy) > 1 and hasattr(instance, "process_batch"):
                results = instance.process_batch(list(needy.values()))
            else:
                results = [instance.process(document) or document.reread() for document in needy.values()]
            done = dict(zip(needy, results, strict=True))
        return [self._completed(done[p]) if p in done else d for p, d in enumerate(documents)]

    def _completed(self, done: Document) -> Document:
        empty = {layer for layer in self.provides if not done.has(layer)}
        return replace(done, complete=done.complete | empty) if empty else done


@dataclass(frozen=True)
class Pipeline:
    """Call it on a string, a `cassis.Cas` or a `Document`. It keeps what these have, and adds the rest."""

    steps: Sequence[Step]
    language: str = "en"
    given: frozenset[str] = frozenset()  # the layers that it expects of its input
    provenance: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(*annotators: Spec, registry: Registry | None = None) -> Pipeline:
        """A pipeline of annotators that need no training."""
        registry = registry or Registry()
        return Pipeline([Step(Component.build(registry, "annotator", spec)) for spec in annotators])

    @property
    def provides(self) -> frozenset[str]:
        return frozenset[str]().union(*(step.provides for step in self.steps))

    @property
    def taught_by(self) -> frozenset[str]:
        return frozenset[str]().union(*(step.taught_by for step in self.steps))

    def __call__(
        self, source: str | Cas | Document, redo: str | Iterable[str] = (), extend_links: bool = False
    ) -> Document:
        """`redo` names layers to replace. With `extend_links`, given links stay and more are looked for."""
        return self.run(self.prepare(source, redo, extend_links))

    def run(self, document: Document) -> Document:
        return self.run_batch([document])[0]

    def run_batch(self, documents: Sequence[Document]) -> list[Document]:
        """The same results as `run` on each, sooner: steps share their array operations among the documents."""
        with _collector_paused(), ExitStack() as analyses:
            for document in documents:
                analyses.enter_context(document.forgetting())
            for step in self.steps:
                documents = step.run_batch(documents)
        return list(documents)

    def prepare(
        self, source: str | Cas | Document, redo: str | Iterable[str] = (), extend_links: bool = False
    ) -> Document:
        """The document that the first step gets, once it is known that every step can run."""
        if isinstance(source, str):
            document = Document("document", source)
        else:
            document = source if isinstance(source, Document) else Document.from_cas(source)
        if replaced := self.redoable(redo):
            document = document.without(replaced)
        if extend_links:
            alone = {event.last for event in document.events if len(event.mentions) == 1}
            mentions = [replace(m, event=None) if m in alone else m for m in document.mentions]
            document = replace(document, mentions=mentions)
        document = self._with_plugin_types(document)
        self.check(document)
        return document

    def redoable(self, redo: str | Iterable[str]) -> frozenset[str]:
        """The layers that `redo` names. Taking out one that no step brings back is an error."""
        layers = parse_layers(redo)
        if lost := layers - self.provides:
            raise EcorefError(f"the model cannot redo {describe(lost)}: it has no step for that")
        return layers

    def _with_plugin_types(self, document: Document) -> Document:
        paths = self.steps[0].annotator.registry.all("type system").values() if self.steps else ()
        known = document.origin.foreign_types
        if not (new := [types for path in paths if (types := path.read_bytes()) not in known]):
            return document
        return replace(document, origin=replace(document.origin, foreign_types=(*known, *new)))

    def check(self, document: Document) -> None:
        """Raise if the document's language is another, or with every need that nothing would meet."""
        language = re.split("[-_]", (document.language or "").lower())[0]
        if language not in _NO_LANGUAGE and language[:2] != self.language:
            raise EcorefError(f"its language is '{document.language}', and the model's is '{self.language}'")
        coming: set[str] = set()
        unmet = []
        for step in self.steps:
            if step.is_needed(document):
                if lacking := [layer for layer in step.requires - coming if not document.has(layer)]:
                    unmet.append(f"{step.annotator} needs {describe(lacking)}")
                coming |= step.provides
        if unmet:
            raise EcorefError(
                f"neither the input nor an earlier step has what is needed: {'; '.join(dict.fromkeys(unmet))}"
                + f". The model was trained with --given {','.join(group_names(self.given))}"
                * bool(self.given)
            )

    def expected_of(self, document: Document) -> frozenset[str]:
        """The layers that training was given and that this document has none of."""
        return self.given - brought_by(document) if document.mentions else frozenset()


@contextmanager
def _collector_paused() -> Iterator[None]:
    """The garbage collector would walk through the steps' analyses again and again, for a sixth of the time."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def brought_by(document: Document) -> frozenset[str]:
    """The event layers that a document has, wholly or in part."""
    if not document.has(Layer.MENTIONS):
        return frozenset()
    partly = {ATTRIBUTE_LAYERS[name] for mention in document.mentions for name in mention.attributes}
    if any(mention.event for mention in document.mentions):
        partly.add(Layer.COREFERENCE)
    return frozenset(layer for layer in EVENT_LAYERS if layer in partly or document.has(layer))
