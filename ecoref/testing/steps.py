"""The contracts of annotators, and of the recipes, models, type systems and commands that plugins bring."""

from collections.abc import Collection
from typing import Any

import click
from click.testing import CliRunner

from ecoref.cas.types import load_typesystem
from ecoref.cli import main
from ecoref.commands.models import load
from ecoref.messages import located
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.pipeline.recipe import Recipe
from ecoref.registry.component import Component
from ecoref.testing.trial import Check, Trial, expect
from ecoref.view.document import Document
from ecoref.view.layers import EVENT_LAYERS, describe

_KEPT = ("type", "subtype", "polarity", "modality", "genericity", "tense")


def _trained(trial: Trial) -> Component:
    annotator = trial.build()
    return annotator.fitted(trial.bench.examples(annotator)) if annotator.learns else annotator


def _inputs(trial: Trial) -> list[Document]:
    return [example.document for example in trial.bench.examples(trial.build())[:3]]


def _run(annotator: Component, document: Document) -> Document:
    with located(document.id):
        return Pipeline([Step(annotator)])(document)


def declares_its_layers(trial: Trial) -> None:
    """`requires` and `provides` are collections of names, as Type or Type:feature, that a type system declares."""
    annotator, types = trial.build().instance, load_typesystem(trial.bench.registry.typesystem())
    for side in ("requires", "provides"):
        layers = getattr(annotator, side)
        expect(isinstance(layers, Collection) and not isinstance(layers, str), f"`{side}` is {layers!r}")
        for layer in layers:
            name, _, feature = layer.partition(":")
            is_known = types.contains_type(name, True) and (
                not feature or types.get_type(name).get_feature(feature)
            )
            expect(is_known, f"no type system has {layer}. Announce yours with ecoref_type_systems")


def provides_and_keeps(trial: Trial) -> None:
    """It adds what it `provides`, and keeps the text and all that the document had."""
    annotator = trial.once(_trained)
    for before in trial.once(_inputs):
        after = _run(annotator, before)
        lacking = [layer for layer in annotator.instance.provides if not after.has(layer)]
        expect(not lacking, f"{before.id} still lacks {describe(lacking)}")
        for what, (old, new) in _contents(before, after).items():
            expect(
                old <= new, f"{before.id} lost or changed its {what}: {min(old - new, key=str, default='')}"
            )


def _contents(*documents: Document) -> dict[str, list[set[Any]]]:
    return {
        "id or text": [{each.id, each.text} for each in documents],
        "sentences": [set(each.sentences) for each in documents],
        "tokens": [
            {(t.begin, t.end, value) for t in each.tokens for value in t[2:] if value} for each in documents
        ],
        "mentions": [{m.span for m in each.mentions} for each in documents],
        "labels": [
            {(m.span, name, getattr(m, name)) for m in each.mentions for name in _KEPT if getattr(m, name)}
            for each in documents
        ],
        "arguments": [
            {(m.span, a.role, a.begin, a.end) for m in each.mentions for a in m.arguments}
            for each in documents
        ],
    }


def takes_odd_documents(trial: Trial) -> None:
    """It works on odd documents, and where they lack any layer that it does not list in `requires`."""
    annotator = trial.once(_trained)
    for example in trial.bench.examples(annotator, odd=True):
        _run(annotator, example.document).to_xmi()


def annotates_repeatably(trial: Trial) -> None:
    """A document's result is the same after other documents, after saving and loading, and after training again."""
    annotator, documents = trial.once(_trained), trial.once(_inputs)
    first = [_run(annotator, document).to_xmi() for document in documents]
    others = {
        "other documents": annotator,
        "loading": trial.bench.reloaded(annotator),
        "training": _trained(trial),
    }
    for when, other in others.items():
        for document, result in zip(documents[::-1], first[::-1], strict=True):
            expect(
                _run(other, document).to_xmi() == result, f"{document.id} came out differently after {when}"
            )


def ignores_its_batch(trial: Trial) -> None:
    """If it has `process_batch`, that gives each document as `process` would."""
    annotator = trial.once(_trained)
    odd = [example.document for example in trial.bench.examples(annotator, odd=True)]
    pipeline, documents = Pipeline([Step(annotator)]), [*odd, *trial.once(_inputs)]
    results = pipeline.run_batch([pipeline.prepare(document) for document in documents])
    for document, result in zip(documents, results, strict=True):
        expect(result.to_xmi() == _run(annotator, document).to_xmi(), f"{document.id} differs in a batch")


def is_a_recipe(trial: Trial) -> None:
    """Its steps and options exist, and each step's needs are met by earlier steps or by given event layers."""
    registry = trial.bench.registry
    recipe = Recipe.load(trial.entry.name, registry)
    pipeline = Pipeline(list(map(Step, recipe.build(registry))), recipe.language)
    pipeline.check(trial.bench.corpus[0].without(pipeline.provides))


def is_a_model(trial: Trial) -> None:
    """It loads, and annotates documents that have the layers that it was trained to be given."""
    pipeline = load(trial.entry.name, registry=trial.bench.registry)
    for document in (*trial.bench.complete[:3], *trial.bench.awkward):
        with located(document.id):
            pipeline(document.without(EVENT_LAYERS & pipeline.provides)).to_xmi()


def is_a_type_system(trial: Trial) -> None:
    """It is the path of a UIMA type system description that agrees with ecoref's and the other plugins'."""
    load_typesystem(trial.bench.registry.typesystem())


def is_a_command(trial: Trial) -> None:
    """It is a click command whose --help works, with a name that no built-in command has."""
    command = trial.entry.value
    expect(isinstance(command, click.Command), f"it is a {type(command).__name__}")
    expect(trial.entry.name not in main.commands, "a built-in command hides it")
    result = CliRunner().invoke(command, ["--help"], catch_exceptions=False)
    expect(result.exit_code == 0, result.output)


CHECKS: dict[str, tuple[Check, ...]] = {
    "annotator": (
        declares_its_layers,
        provides_and_keeps,
        takes_odd_documents,
        annotates_repeatably,
        ignores_its_batch,
    ),
    "recipe": (is_a_recipe,),
    "model": (is_a_model,),
    "type system": (is_a_type_system,),
    "command": (is_a_command,),
}
