"""Plugins that are one Python file, and need no packaging."""

from __future__ import annotations

import hashlib
import sys
from contextvars import ContextVar
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from os import PathLike
from pathlib import Path
from types import ModuleType

from ecoref.messages import EcorefError, crash


@dataclass(frozen=True)
class PluginFile:
    """A file's code as it was when read. It pickles whole, so a worker needs no copy of the file."""

    path: str
    source: bytes

    @staticmethod
    def read(path: str | PathLike[str]) -> PluginFile:
        if not Path(path).is_file():
            raise EcorefError(f"{path}: there is no such plugin file")
        return PluginFile(str(Path(path).absolute()), Path(path).read_bytes())

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.source).hexdigest()[:12]

    def module(self) -> ModuleType:
        """Runs the code, once in each process."""
        # The same in every process, so that the file's classes pickle; and never that of another module.
        name = f"_ecoref_plugin_{hashlib.sha256(self.path.encode() + self.source).hexdigest()[:12]}"
        if name not in sys.modules:
            module = sys.modules[name] = module_from_spec(ModuleSpec(name, SourceFileLoader(name, self.path)))
            module.__file__ = self.path
            try:
                exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
            except (Exception, SystemExit) as error:
                del sys.modules[name]
                raise EcorefError(f"the plugin {self.name} did not load: {crash(error)}") from error
        return sys.modules[name]


# Those that --plugin named. Every registry has them, so a command need do nothing to support that option.
COMMAND_LINE = ContextVar[tuple[PluginFile, ...]]("plugin files", default=())
