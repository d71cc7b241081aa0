"""Contract checks for plugins, and a corpus to try them on. A whole test suite can be:

def test_the_contracts():
    ecoref.testing.check(my_plugin)
"""

import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from ecoref.commands.models import DEFAULT, Model
from ecoref.io.reading import Inputs, read
from ecoref.messages import EcorefError, crash, quiet
from ecoref.registry.registry import Registry
from ecoref.testing import coreference, formats, scoring, steps
from ecoref.testing.corpus import sample_corpus
from ecoref.testing.trial import Bench, Broken, Check, Trial, expect

__all__ = ["CHECKS", "check", "sample_corpus"]

CHECKS: dict[str, tuple[Check, ...]] = {
    **formats.CHECKS,
    **steps.CHECKS,
    **coreference.CHECKS,
    **scoring.CHECKS,
}


def check(
    plugin: object,
    *,
    options: Mapping[str, Mapping[str, Any]] | None = None,
    samples: Mapping[str, Iterable[str | PathLike[str]]] | None = None,
    corpus: Inputs | None = None,
    model: Model = DEFAULT,
    skip: Collection[str] = (),
) -> list[str]:
    """Check every component of a plugin, which is a module or the path of a Python file, and name them.

    Raises one AssertionError with every broken rule. By a component's name, `options` has the options to
    build it with, and `samples` has files for a reader. `corpus` takes the place of `sample_corpus`,
    `model` prepares its documents for the components, and those named in `skip` are not checked.
    """
    __tracebackhide__ = True  # pytest then shows the message alone
    registry = Registry(plugin)
    source = registry.source_of(plugin)
    entries = [entry for entry in registry.entries() if entry.source == source and entry.name not in skip]
    if source in registry.failures or not entries:
        raise AssertionError(registry.failures.get(source, f"{source.plugin} announces no component"))
    with tempfile.TemporaryDirectory() as folder, quiet():
        documents = list(read(corpus, registry=registry)) if corpus else sample_corpus(9)
        bench = Bench(plugin, registry, model, documents, options or {}, samples or {}, Path(folder))
        failures = [failure for entry in entries for failure in _failures(Trial(entry, bench))]
    if failures:
        raise AssertionError("\n".join([f"{source.plugin} breaks its contracts:", *failures]))
    return [f"{entry.kind} {entry.name}" for entry in entries]


def _is_described(trial: Trial) -> None:
    """It has a docstring, whose first line `ecoref plugins` shows."""
    expect(trial.entry.description, "it has none")


def _failures(trial: Trial) -> Iterator[str]:
    seen = set()
    for rule in (*CHECKS[trial.entry.kind], _is_described):
        try:
            rule(trial)
        except Exception as error:
            finding = str(error) if isinstance(error, Broken | EcorefError) else crash(error)
            if finding not in seen:  # one fault often trips several checks
                seen.add(finding)
                yield f"- the {trial.entry.kind} '{trial.entry.name}'\n  rule:  {rule.__doc__}\n  found: {finding}"
