"""What a registry knows of a component without building it."""

import inspect
from pathlib import Path
from typing import Any, NamedTuple


class Source(NamedTuple):
    """Where a plugin came from: an installed package, a file, or else an object that a program passed."""

    plugin: str  # the name of its module or file
    package: str = ""
    version: str = ""  # for a file, a digest of its code

    @property
    def remedy(self) -> str:
        """What a user who lacks the plugin should do."""
        if self.package:
            return f"install the package {self.package}"
        if self.version:
            return f"add --plugin {self.plugin}, or in Python registry=ecoref.Registry({self.plugin!r})"
        return f"install the plugin {self.plugin}, or pass it to ecoref.Registry"


class Entry(NamedTuple):
    """One announced component."""

    kind: str
    name: str
    value: Any
    source: Source

    @property
    def description(self) -> str:
        """The first line of a component's docstring, or the name of its file."""
        if isinstance(self.value, Path):
            return self.value.name
        text = getattr(self.value, "help", None) if self.kind == "command" else self.value.__doc__
        return (text or "").strip().split("\n")[0]

    @property
    def needs(self) -> list[str]:
        """The layers that it requires. Any that depend on its options are not known until it is built."""
        requires = getattr(self.value, "requires", ())
        return [] if inspect.isdatadescriptor(requires) else sorted(map(str, requires))

    def as_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "name": self.name,
            **self.source._asdict(),
            "needs": self.needs,
            "description": self.description,
        }
