"""A recipe: a TOML file that lists steps and their options."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from ecoref.io.files import Finder
from ecoref.messages import EcorefError, located
from ecoref.registry.component import Component
from ecoref.registry.registry import Registry


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`extends` names a registered recipe whose steps serve, and `options` changes those of steps, by name."""

    steps: list[dict[str, Any]] = []
    extends: str = ""
    options: dict[str, dict[str, Any]] = {}
    language: str = "en"
    description: str = ""
    name: str = ""

    @staticmethod
    def load(name: str | Path, registry: Registry, add_features: Sequence[str] = ()) -> "Recipe":
        """A registered recipe or a file, with `add_features` after the feature sets that it lists."""
        path = registry.locate("recipe", name)
        with located(path):
            try:
                recipe = msgspec.convert(tomllib.loads(Finder().file(path).text()), Recipe)
            except (ValueError, RecursionError, msgspec.ValidationError) as error:
                raise EcorefError(f"it is not a valid recipe: {error}") from error
            recipe = recipe._resolved(registry)
            if add_features:
                step = next((step for step in reversed(recipe.steps) if "features" in step), None)
                if step is None:
                    raise EcorefError("no step has `features` to add to")
                step["features"] += [new for new in add_features if new not in step["features"]]
            recipe.build(registry)  # a mistake should show before a corpus is read
        return msgspec.structs.replace(recipe, name=recipe.name or path.stem)

    def _resolved(self, registry: Registry) -> "Recipe":
        if bool(self.steps) == bool(self.extends):
            raise EcorefError("a recipe has either `steps` or `extends`")
        steps = self.steps or Recipe.load(registry.get("recipe", self.extends), registry).steps
        if unknown := self.options.keys() - {str(step.get("name")) for step in steps}:
            raise EcorefError(f"it has options for '{min(unknown)}', and no step of that name")
        changed = [{**step, **self.options.get(str(step.get("name")), {})} for step in steps]
        return msgspec.structs.replace(self, steps=changed, extends="", options={})

    def build(self, registry: Registry, seed: int = 0) -> list[Component]:
        return [Component.build(registry, "annotator", step, seed) for step in self.steps]
