import os
import subprocess
import sys

import pytest

import ecoref
from conftest import plugin
from ecoref import EcorefError, Registry
from ecoref.registry.component import Component


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(EcorefError, match=r"no feature set named 'bass'.*Known: .*arguments.*base"):
        Registry().get("feature set", "bass")


def test_a_name_registered_twice_names_both_owners():
    with pytest.raises(
        EcorefError, match="the metric 'muc' is registered by both ecoref_metrics and stranger"
    ):
        Registry(plugin(metrics={"muc": len})).all("metric")


def test_registries_are_apart():
    assert "mine" in Registry(plugin(metrics={"mine": len})).all("metric")
    assert "mine" not in Registry().all("metric")


def test_a_hook_that_fails_is_reported_and_the_others_serve(caplog):
    class Broken:
        @ecoref.hookimpl
        def ecoref_metrics(self):
            raise ImportError("no module named torch")

    assert "muc" in Registry(Broken()).all("metric")
    assert "the plugin Broken did not load: ImportError: no module named torch" in caplog.text


def sized(event, mention, *, seed, sizes: tuple[int, ...], loud: bool = False):
    return {"settings": (seed, sizes, loud)}


def build(**options):
    return Component.build(Registry(plugin(feature_sets={"sized": sized})), "feature set", options, seed=7)


def test_options_are_typed_and_defaults_are_recorded():
    component = build(name="sized", sizes=[1, 2])
    assert component.instance(None, None) == {"settings": (7, (1, 2), False)}
    assert component.save()["options"] == {"sizes": (1, 2), "loud": False}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "sized", "size": 1}, "has no option 'size'. Its options: sizes, loud"),
        ({"name": "sized"}, "needs the option 'sizes'"),
        ({"name": "sized", "sizes": ["x"]}, "the option 'sizes' of the feature set 'sized' is wrong"),
        ({"sizes": [1]}, "has no name"),
    ],
)
def test_wrong_options(options, cause):
    with pytest.raises(EcorefError, match=cause):
        build(**options)


def test_an_installed_package_is_found_by_its_entry_point(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import ecoref\n"
        "def near(event, mention):\n"
        "    '''Whether they are near.'''\n"
        "@ecoref.hookimpl\n"
        "def ecoref_feature_sets():\n"
        "    return {'near': near}\n"
    )
    (info := tmp_path / "mine-1.2.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text("[ecoref]\nmine = mine\nbroken = not_installed\n")
    command, environment = (
        [sys.executable, "-m", "ecoref", "plugins"],
        os.environ | {"PYTHONPATH": str(tmp_path)},
    )
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert "feature set near mine 1.2 - Whether they are near." in " ".join(result.stdout.split())
    assert "the plugin not_installed of mine 1.2 did not load" in result.stderr
