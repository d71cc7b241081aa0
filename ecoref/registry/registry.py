"""Finding components by kind and name."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points
from inspect import signature
from os import PathLike
from pathlib import Path
from typing import Any

import pluggy

from ecoref.cas.origin import merge_typesystems
from ecoref.messages import EcorefError, crash, located, log
from ecoref.registry import hookspecs
from ecoref.registry.entry import Entry, Source
from ecoref.registry.files import COMMAND_LINE, PluginFile

# "feature set" for ecoref_feature_sets, and so on.
KINDS = {
    hook.removeprefix("ecoref_").removesuffix("s").replace("_", " "): hook
    for hook in vars(hookspecs)
    if hook.startswith("ecoref_")
}


class Unknown(EcorefError):
    """No plugin has a component of that kind and name."""


class Registry:
    """The installed plugins, and any others: paths of Python files, or modules or objects with hooks.

    An installed plugin that fails is reported, and the rest serve. Any other that fails to load is an error.
    """

    def __init__(self, *plugins: object) -> None:
        named = [PluginFile.read(each) if isinstance(each, str | PathLike) else each for each in plugins]
        every = [*COMMAND_LINE.get(), *named]
        self._others = tuple(each for place, each in enumerate(every) if each not in every[:place])
        self._manager = pluggy.PluginManager("ecoref")
        self._manager.add_hookspecs(hookspecs)
        self._sources: dict[str, Source] = {}  # by the manager's name for a plugin
        self._entries: dict[str, dict[str, list[Entry]]] = {}
        self.failures: dict[Source, str] = {}  # so far: a hook runs only when its kind is needed
        for point in sorted(entry_points(group="ecoref"), key=lambda point: point.value):
            about = point.dist.metadata if point.dist else {"Name": "", "Version": ""}
            source = Source(point.value, about["Name"], about["Version"])
            try:
                self._register(point.load(), source)
            except (Exception, SystemExit) as error:
                self._fail(source, error)
        for plugin in self._others:
            if isinstance(plugin, PluginFile):
                plugin, source = plugin.module(), Source(plugin.name, version=plugin.digest)
            else:
                source = Source(getattr(plugin, "__name__", type(plugin).__name__))
            with located(f"the plugin {source.plugin} did not load"):
                self._register(plugin, source)

    def __reduce__(self) -> tuple[Any, ...]:
        return Registry, self._others  # a worker finds the installed plugins itself

    def _register(self, plugin: object, source: Source) -> None:
        if self._manager.is_registered(plugin):
            return
        hooks = [name for name in dir(plugin) if self._manager.parse_hookimpl_opts(plugin, name) is not None]
        if unknown := [name for name in hooks if name not in KINDS.values()]:
            raise EcorefError(f"there is no hook {unknown[0]}. The hooks: {', '.join(KINDS.values())}")
        if unmarked := [n for n in KINDS.values() if callable(getattr(plugin, n, None)) and n not in hooks]:
            raise EcorefError(f"{unmarked[0]} lacks the decorator @ecoref.hookimpl")
        if not hooks:
            raise EcorefError("it has no hook, such as ecoref_feature_sets under @ecoref.hookimpl")
        parameters = (each for name in hooks for each in signature(getattr(plugin, name)).parameters.values())
        if any(each.default is each.empty for each in parameters):
            raise EcorefError("a hook takes no arguments")
        key = str(len(self._sources))  # two files may have one name
        self._sources[key] = source
        self._manager.register(plugin, key)

    def _fail(self, source: Source, error: BaseException) -> None:
        package = f" of {source.package} {source.version}" * bool(source.package)
        cause = error if isinstance(error, EcorefError) else crash(error)
        self.failures[source] = f"the plugin {source.plugin}{package} did not load: {cause}"
        _warn_once(self.failures[source])

    def _of_kind(self, kind: str) -> dict[str, list[Entry]]:
        if kind not in self._entries:
            entries: dict[str, list[Entry]] = {}
            for hook in getattr(self._manager.hook, KINDS[kind]).get_hookimpls():
                source = self._sources[hook.plugin_name]
                try:  # a hook may import what its components need, and fail at that
                    announced = hook.function()
                    if not isinstance(announced, Mapping):
                        raise EcorefError(f"{KINDS[kind]} must return a dict of each {kind} by its name")
                except (Exception, SystemExit) as error:
                    self._fail(source, error)
                    continue
                for name, value in announced.items():
                    entries.setdefault(name, []).append(Entry(kind, name, value, source))
            self._entries[kind] = entries
        return self._entries[kind]

    def entry(self, kind: str, name: str) -> Entry:
        known = self._of_kind(kind)
        if name not in known:
            raise Unknown(
                f"there is no {kind} named '{name}'. Check the spelling, and install the plugin that has it "
                f"or name its file with --plugin. Known: {', '.join(sorted(known)) or 'none'}"
                + "".join(f". It may be because {failure}" for failure in self.failures.values())
            )
        first, *rivals = known[name]
        if rivals:
            raise EcorefError(
                f"the {kind} '{name}' is registered by both {first.source.plugin} and "
                f"{rivals[0].source.plugin}. Leave one out, or rename its {kind}"
            )
        return first

    def names(self, kind: str) -> list[str]:
        return list(self._of_kind(kind))

    def get(self, kind: str, name: str) -> Any:
        return self.entry(kind, name).value

    def all(self, kind: str) -> dict[str, Any]:
        return {name: self.get(kind, name) for name in self._of_kind(kind)}

    def locate(self, kind: str, name: str | Path) -> Path:
        """The file of a registered recipe or model, or else the file of that name."""
        if name not in self._of_kind(kind):
            if Path(name).is_file():
                return Path(name)
            if isinstance(name, Path) or Path(name).suffix or Path(name).name != name:
                raise EcorefError(f"{name}: there is no such {kind} file")
        return Path(self.get(kind, str(name)))

    def source_of(self, plugin: object) -> Source:
        """Where a plugin of this registry came from."""
        module = PluginFile.read(plugin).module() if isinstance(plugin, str | PathLike) else plugin
        return self._sources[str(self._manager.get_name(module))]

    def versions(self) -> dict[str, str]:
        """The version of each package that has a plugin, and the digest of each plugin file."""
        return {each.package or each.plugin: each.version for each in self._sources.values() if each.version}

    def entries(self) -> list[Entry]:
        """Every component. None is built."""
        return [entry for kind in KINDS for rivals in self._of_kind(kind).values() for entry in rivals]

    def typesystem(self) -> bytes:
        """One UIMA type system description, with ecoref's types and those of every plugin."""
        return merge_typesystems(*(path.read_bytes() for path in self.all("type system").values()))


@cache
def _warn_once(message: str) -> None:
    """One command may make several registries."""
    log.warning("%s", message)


def plugins(*, registry: Registry | None = None) -> list[Entry]:
    """Every installed component."""
    return (registry or Registry()).entries()
