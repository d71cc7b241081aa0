"""The paper's experiments in one call."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

import msgspec

from ecoref.commands.models import DEFAULT, Layers, name_of, packed, read_gold
from ecoref.io.output import Output
from ecoref.io.reading import Inputs, Reading, as_list
from ecoref.messages import EcorefError, NothingToLearn
from ecoref.pipeline.recipe import Recipe
from ecoref.registry.registry import Registry
from ecoref.scoring.scores import measure, signature
from ecoref.view.layers import group_names, parse_layers


def experiment(
    corpus: Inputs,
    output: str | Path | None = None,
    *,
    recipes: str | Path | Sequence[str | Path] = DEFAULT,
    given: Layers = (),
    add_features: Sequence[str] = (),
    folds: int = 10,
    repeats: int = 10,
    ablation: bool = True,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    pretrained: str | None = DEFAULT,
    overwrite: bool = False,
    registry: Registry | None = None,
    **reading: Unpack[Reading],
) -> dict[str, Any]:
    """Cross-validate the first recipe in full, and compare any others with it on the same folds.

    Returns what results.json holds, and writes the report if there is an `output` folder.
    """
    from ecoref.study.design import Design
    from ecoref.study.report import render
    from ecoref.study.results import gather
    from ecoref.study.runner import run_folds, split

    registry = registry or Registry()
    first, *others = [recipes] if isinstance(recipes, str | Path) else recipes
    plans = _named_apart(
        [Recipe.load(first, registry, add_features), *(Recipe.load(r, registry) for r in others)]
    )
    with Output(output, overwrite) as out:
        if out.path and out.path.is_file():
            raise EcorefError(f"{output} is a file, and an experiment writes a folder")
        inputs = list(as_list(corpus))
        documents = read_gold(inputs, registry, **reading)
        design = Design.plan(plans, documents, parse_layers(given), ablation, seed, registry)
        splits = split(documents, folds, repeats, seed)
        shapes = measure(registry.all("metric"), (), ())
        try:
            spare = packed(pretrained, registry) if pretrained else None
            placed = run_folds(design, documents, splits, registry, spare, jobs, scheduler)
            results = gather(design, documents, repeats, shapes, placed)
        except NothingToLearn as error:
            raise EcorefError(f"{name_of(inputs)}: in the training part of a fold, {error}") from error
        settings: dict[str, Any] = {
            "recipe": plans[0].name,
            "features": "+".join(design.feature_sets),
            "given": ",".join(group_names(design.conditions[design.headline])) or "none",
            "folds": f"{repeats}x{len(splits) // repeats}",
            "seed": seed,
        }
        results = {"signature": signature(len(documents), **settings), **results}
        if out.path:
            for name, text in render(results).items():
                with out.open(out.path / name) as stream:
                    stream.write(text.encode())
    return results


def _named_apart(recipes: list[Recipe]) -> list[Recipe]:
    names = [recipe.name for recipe in recipes]
    return [
        msgspec.structs.replace(recipe, name=f"{recipe.name} ({place + 1})")
        if recipe.name in names[:place]
        else recipe
        for place, recipe in enumerate(recipes)
    ]
