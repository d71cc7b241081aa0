"""What a check has to work with."""

import io
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from os import PathLike
from pathlib import Path
from typing import Any

from ecoref.commands.models import Model, load
from ecoref.messages import located
from ecoref.pipeline.example import Example
from ecoref.pipeline.model_file import load_data, save_data
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.registry.component import Component
from ecoref.registry.entry import Entry
from ecoref.registry.registry import Registry
from ecoref.testing.corpus import awkward_documents
from ecoref.view.document import Document
from ecoref.view.layers import GROUPS, Layer


class Broken(Exception):
    """A component broke a rule. The message says what it did."""


def expect(condition: object, finding: str) -> None:
    if not condition:
        raise Broken(finding)


@dataclass
class Bench:
    """What the trials of one plugin share."""

    plugin: object
    registry: Registry
    model: Model
    corpus: Sequence[Document]
    options: Mapping[str, Mapping[str, Any]]
    samples: Mapping[str, Iterable[str | PathLike[str]]]
    folder: Path
    written: dict[str, Path] = field(default_factory=dict)  # the corpus, by format
    _examples: dict[object, list[Example]] = field(default_factory=dict)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.folder))

    def spec(self, name: str) -> dict[str, Any]:
        return {"name": name, **self.options.get(name, {})}

    @cached_property
    def pretrained(self) -> Pipeline:
        return load(self.model, registry=self.registry)

    @cached_property
    def complete(self) -> list[Document]:
        """The corpus, with every layer."""
        return [self.pretrained(document) for document in self.corpus]

    @cached_property
    def awkward(self) -> list[Document]:
        return [self.pretrained(document) for document in awkward_documents()]

    def examples(self, annotator: Component, odd: bool = False) -> list[Example]:
        """The corpus or the odd documents, as the annotator would meet them in the pretrained pipeline.

        An odd one has no event layer but those that the annotator requires.
        """
        case = frozenset(annotator.instance.requires), frozenset(annotator.instance.provides), odd
        if case not in self._examples:
            self._examples[case] = self._prepared(*case)
        return self._examples[case]

    def _prepared(self, requires: frozenset[str], provides: frozenset[str], odd: bool) -> list[Example]:
        hidden = provides | ({Layer.COREFERENCE} - requires)
        optional = {Layer.TYPES, Layer.ARGUMENTS, *GROUPS["attributes"]} - requires if odd else set()
        earlier = list(takewhile(lambda step: not step.provides & hidden, self.pretrained.steps))
        pipeline = replace(self.pretrained, steps=[*earlier, *self._providers(requires - {*Layer})])
        examples = []
        for gold in awkward_documents() if odd else self.corpus:
            with located(gold.id):
                examples.append(Example(pipeline(gold.without(hidden)).without(optional), gold))
        return examples

    def _providers(self, layers: Collection[str]) -> list[Step]:
        """Steps for types that are a plugin's own."""
        return [
            Step(Component.build(self.registry, "annotator", self.spec(name)))
            for name, annotator in self.registry.all("annotator").items()
            if isinstance(provides := getattr(annotator, "provides", ()), Collection)
            and any(layer in layers for layer in provides)
        ]

    def saved(self, component: Component) -> bytes:
        save_data(component.save(), stream := io.BytesIO())
        return stream.getvalue()

    def reloaded(self, component: Component) -> Component:
        """What a model file brings back."""
        path = self.new_folder() / "model"
        path.write_bytes(self.saved(component))
        return Component.restore(component.registry, component.kind, load_data(path))


@dataclass
class Trial:
    """One component under test."""

    entry: Entry
    bench: Bench
    _made: dict[object, Any] = field(default_factory=dict)

    def build(self) -> Component:
        return Component.build(self.bench.registry, self.entry.kind, self.bench.spec(self.entry.name))

    def once(self, make: Callable[["Trial"], Any]) -> Any:
        """`make(self)`, which several checks need and is slow."""
        if make not in self._made:
            self._made[make] = make(self)
        return self._made[make]


Check = Callable[[Trial], None]  # its docstring is the rule
