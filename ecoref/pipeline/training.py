"""Training a recipe's steps in order, each on the out-of-fold predictions of those before it."""

import gc
import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from ecoref.messages import EcorefError, NothingToLearn, listing, located, log
from ecoref.pipeline.crossfit import cross_fit
from ecoref.pipeline.example import Example
from ecoref.pipeline.model_file import load_model
from ecoref.pipeline.pipeline import Pipeline, Step, brought_by
from ecoref.pipeline.recipe import Recipe
from ecoref.pipeline.workers import SELDOM
from ecoref.registry.component import Component
from ecoref.registry.registry import Registry
from ecoref.view.document import Document
from ecoref.view.layers import DETAILS, EVENT_LAYERS, Layer, describe

Spares = Callable[[], Sequence[Step]]  # trained steps, for layers that a corpus cannot teach


def gold_documents(documents: Iterable[Document]) -> list[Document]:
    """The annotated part of each document that has been annotated."""
    everything = list(documents)
    done = [document.annotated_part() for document in everything if document.has(Layer.MENTIONS)]
    if not done:
        raise EcorefError("no document has event mentions")
    if undone := [document.id for document in everything if not document.has(Layer.MENTIONS)]:
        log.warning("left out, because they have no mentions and are not marked as done: %s", listing(undone))
    return done


def settle_given(given: frozenset[str], provided: Iterable[str]) -> frozenset[str]:
    """`given`, and the mentions too if no step finds them."""
    if Layer.COREFERENCE in given:
        raise EcorefError("coreference cannot be given: it is what is learnt and scored")
    if Layer.MENTIONS in given or (not given and Layer.MENTIONS in provided):
        return given
    reason = "the given layers belong to mentions" if given else "no step finds mentions"
    log.info("%s, so the mentions are given too", reason)
    return given | {Layer.MENTIONS}


def spare_steps(model: str | Path | Pipeline | None, registry: Registry) -> Spares:
    """The steps of `model`, loaded only if they are asked for."""

    @cache
    def steps() -> Sequence[Step]:
        if model is None or isinstance(model, Pipeline):
            return model.steps if model else ()
        return load_model(registry.locate("model", model), registry).steps

    return steps


@contextmanager
def training_conditions() -> Iterator[None]:
    """One thread, so that a model does not depend on the number of cores; and few garbage collections,
    which would otherwise walk through millions of live rows again and again."""
    import sklearn  # noqa: F401 - the limit reaches only libraries that are loaded
    from threadpoolctl import threadpool_limits

    usual = gc.get_threshold()
    gc.set_threshold(*SELDOM)
    try:
        with threadpool_limits(1):
            yield
    finally:
        gc.set_threshold(*usual)


@dataclass
class Trainer:
    """Holds the examples as the next step will meet them."""

    examples: list[Example]
    given: frozenset[str]
    spares: Spares

    @staticmethod
    def start(corpus: Sequence[Document], given: frozenset[str], spares: Spares) -> "Trainer":
        return Trainer([Example(gold.without(EVENT_LAYERS - given), gold) for gold in corpus], given, spares)

    def learn(self, annotators: Sequence[Component], language: str, predict_last: bool = False) -> list[Step]:
        wanted = [a for a in annotators if not (a.instance.provides and self._is_given(a.instance.provides))]
        untrained = Pipeline([Step(annotator) for annotator in wanted], language)
        for place, example in enumerate(self.examples):
            with located(example.gold.label):
                self.examples[place] = Example(untrained.prepare(example.document), example.gold)
        steps = []
        for annotator in wanted:
            with training_conditions():
                step, is_own = self._teach(annotator)
                if step and (predict_last or annotator is not wanted[-1]):
                    self._predict(step, out_of_fold=is_own)
            steps += [step] if step else []
        return steps

    def _is_given(self, layers: Collection[str]) -> bool:
        """Whether future input brings all these. Types, entities and values come with their mentions or
        arguments, if the corpus has them."""
        return all(layer in self.given or self._brings_detail(layer) for layer in layers)

    def _brings_detail(self, layer: str) -> bool:
        golds = (example.gold for example in self.examples)
        return DETAILS.get(layer) in self.given and any(gold.mentions and gold.has(layer) for gold in golds)

    def _teach(self, annotator: Component) -> tuple[Step | None, bool]:
        """The step, and whether these examples taught it."""
        if not annotator.learns:
            return Step(annotator), False
        layers = frozenset(annotator.instance.provides)
        try:
            step = Step(annotator.fitted(self.examples), self._teachers(layers))
        except NothingToLearn as reason:
            if layers & {Layer.MENTIONS, Layer.COREFERENCE}:
                raise
            spare = next((spare for spare in self.spares() if spare.provides == layers), None)
            log.info(
                "%s: %s; %s", describe(layers), reason, "the pretrained step serves" if spare else "left out"
            )
            return spare, False
        log.info("%s: learnt", describe(layers) or annotator.name)
        return step, True

    def _teachers(self, layers: frozenset[str]) -> frozenset[str]:
        """The documents that have something to say about these layers."""
        golds = [example.gold for example in self.examples]
        return frozenset(g.digest for g in golds if not layers <= EVENT_LAYERS or layers & brought_by(g))

    def _predict(self, step: Step, out_of_fold: bool) -> None:
        copies = (
            cross_fit(step.annotator, self.examples) if out_of_fold else [step.annotator] * len(self.examples)
        )
        predicted = []
        for annotator, example in zip(copies, self.examples, strict=True):
            with located(example.gold.label):
                predicted.append(Example(Step(annotator)(example.document).annotated_part(), example.gold))
        self.examples = predicted


def train_pipeline(
    recipe: Recipe,
    corpus: Sequence[Document],
    given: frozenset[str],
    seed: int,
    registry: Registry,
    spares: Spares,
) -> Pipeline:
    annotators = recipe.build(registry, seed)
    given = settle_given(given, [layer for annotator in annotators for layer in annotator.instance.provides])
    untrained = Pipeline([], recipe.language)
    for document in corpus:
        with located(document.label):
            untrained.check(document)
    brought = frozenset[str]().union(*(brought_by(document) for document in corpus if document.mentions))
    if lacking := given - brought:
        log.info("%s: given, but not in the corpus; left out", describe(lacking))
    steps = Trainer.start(corpus, given, spares).learn(annotators, recipe.language)
    provenance = {
        "recipe": recipe.name,
        "seed": seed,
        "corpus": {"documents": len(corpus), "digest": _digest(corpus)},
        "plugins": registry.versions(),
    }
    return replace(untrained, steps=steps, given=given & brought, provenance=provenance)


def _digest(corpus: Sequence[Document]) -> str:
    digest = hashlib.sha256()
    for document in corpus:
        events = [
            [(m.span, m.subtype, m.attributes, m.arguments) for m in e.mentions] for e in document.events
        ]
        digest.update(repr((document.digest, events)).encode())
    return digest.hexdigest()
