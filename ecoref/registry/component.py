"""Building a component from a recipe, and saving and restoring it."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import msgspec

from ecoref.messages import EcorefError, blaming
from ecoref.registry.entry import Source
from ecoref.registry.registry import Registry, Unknown

Spec = str | Mapping[str, Any]  # a name, or a table with `name` and options


@dataclass(frozen=True)
class Component:
    """A plugin's `instance`, with what it takes to build another like it.

    A class takes its options in its constructor, and a function as keyword-only parameters. Either is
    given the registry and the training seed if it has a parameter named `registry` or `seed`.
    """

    kind: str
    name: str
    options: Mapping[str, Any]  # defaults included, so that a model keeps its meaning if they change
    instance: Any
    registry: Registry
    seed: int = 0

    @staticmethod
    def build(registry: Registry, kind: str, spec: Spec, seed: int = 0) -> Component:
        given = {"name": spec} if isinstance(spec, str) else dict(spec)
        if "name" not in given:
            raise EcorefError(f"the {kind} with the options {given} has no name")
        name = given.pop("name")
        factory = registry.get(kind, name)
        parameters = dict(_parameters(factory))
        context = {"registry": registry, "seed": seed}
        wanted = {key: value for key, value in context.items() if parameters.pop(key, None)}
        options = _checked(given, parameters, f"the {kind} '{name}'")
        with blaming(f"the {kind} '{name}'"):
            if inspect.isclass(factory):
                instance = factory(**options, **wanted)
            else:
                instance = partial(factory, **options, **wanted) if options or wanted else factory
        return Component(kind, name, options, instance, registry, seed)

    def __str__(self) -> str:
        return f"the {self.kind} '{self.name}'"

    @property
    def learns(self) -> bool:
        return hasattr(self.instance, "fit")

    @property
    def version(self) -> int:
        return int(getattr(self.registry.get(self.kind, self.name), "version", 1))

    def fresh(self, **changes: Any) -> Component:
        """Another with the same options, but for `changes`, that has learnt nothing."""
        return Component.build(
            self.registry, self.kind, {"name": self.name, **self.options, **changes}, self.seed
        )

    def fitted(self, *data: Any) -> Component:
        """Another that has learnt from `data`."""
        other = self.fresh()
        with blaming(str(self)):
            other.instance.fit(*data)
        return other

    def save(self) -> dict[str, Any]:
        with blaming(str(self)):
            state = self.instance.get_state() if self.learns else None
        source = self.registry.entry(self.kind, self.name).source
        return {
            "kind": self.kind,
            "name": self.name,
            "source": source._asdict(),
            "version": self.version,
            "options": self.options,
            "state": state,
        }

    @staticmethod
    def restore(registry: Registry, kind: str, saved: Mapping[str, Any]) -> Component:
        try:
            component = Component.build(registry, kind, {"name": saved["name"], **saved["options"]})
        except Unknown as error:
            raise _lacking(registry, saved) or error from None
        if component.version != saved["version"]:
            raise EcorefError(
                f"it was trained with version {saved['version']} of {component}, and version "
                f"{component.version} is installed. Install that version, or train the model again"
            )
        if component.learns:
            with blaming(str(component)):
                component.instance.set_state(saved["state"])
        return component


def _lacking(registry: Registry, saved: Mapping[str, Any]) -> EcorefError | None:
    """An error that names all that a saved component needs and no plugin has, and where each came from."""
    lacking: dict[Source, list[str]] = {}
    for part in _saved_components(saved):
        if part["name"] not in registry.names(part["kind"]):
            lacking.setdefault(Source(**part["source"]), []).append(f"the {part['kind']} '{part['name']}'")
    failed = {source.plugin: failure for source, failure in registry.failures.items()}
    needs = [
        f"{' and '.join(parts)}: {failed.get(source.plugin) or source.remedy}"
        for source, parts in lacking.items()
    ]
    return EcorefError(f"it needs {'. It needs '.join(needs)}") if needs else None


def _saved_components(value: object) -> Iterator[Mapping[str, Any]]:
    """A component that is made of others has them somewhere in its state."""
    if isinstance(value, Mapping):
        if {"kind", "name", "source", "state"} <= value.keys():
            yield value
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        yield from _saved_components(inner)


@cache
def _parameters(factory: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    kinds: set[object] = {inspect.Parameter.KEYWORD_ONLY}
    if inspect.isclass(factory):
        kinds.add(inspect.Parameter.POSITIONAL_OR_KEYWORD)
    return {name: p for name, p in inspect.signature(factory).parameters.items() if p.kind in kinds}


def _checked(given: dict[str, Any], parameters: dict[str, inspect.Parameter], owner: str) -> dict[str, Any]:
    for name in sorted(given.keys() - parameters.keys()):
        raise EcorefError(f"{owner} has no option '{name}'. Its options: {', '.join(parameters) or 'none'}")
    options = {}
    for name, parameter in parameters.items():
        value = given.get(name, parameter.default)
        if value is parameter.empty:
            raise EcorefError(f"{owner} needs the option '{name}'")
        untyped = parameter.annotation is parameter.empty or isinstance(parameter.annotation, str)
        try:
            options[name] = value if untyped else msgspec.convert(value, parameter.annotation)
        except msgspec.ValidationError as error:
            raise EcorefError(f"the option '{name}' of {owner} is wrong: {error}") from error
    return options
