"""Everything that is installed keeps the contracts."""

from importlib.metadata import entry_points

import pytest

import ecoref.testing
from ecoref.registry.registry import KINDS

OPTIONS = {
    "coref": {"features": ["base", "distance"], "scorer": "maxent", "clusterer": "left-to-right"},
    "maxent-attribute": {"attribute": "polarity"},
    "scope-attribute": {"attribute": "modality"},
}
OURS = [point for point in entry_points(group="ecoref") if point.dist.name == "ecoref"]


@pytest.mark.parametrize("point", OURS, ids=lambda point: point.name)
def test_a_built_in_plugin(point):
    registered = [f"{e.kind} {e.name}" for e in ecoref.plugins() if e.source.plugin == point.value]
    assert ecoref.testing.check(point.load(), options=OPTIONS) == registered


def test_every_kind_has_checks():
    assert ecoref.testing.CHECKS.keys() == KINDS.keys()
