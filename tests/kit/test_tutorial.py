"""Follows docs/plugin-tutorial.md from an empty folder, as a reader would."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import ecoref.testing

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "plugins" / "example"
PAGE = (ROOT / "docs" / "plugin-tutorial.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", PAGE, re.S | re.M)


def install(folder, site):
    """What pip would leave, without a build. .ci/example has pip do it."""
    settings = tomllib.loads((folder / "pyproject.toml").read_text())
    project = settings["project"]
    (info := site / f"{project['name'].replace('-', '_')}-{project['version']}.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: {project['version']}\n")
    points = [f"{name} = {module}" for name, module in project["entry-points"]["ecoref"].items()]
    (info / "entry_points.txt").write_text("\n".join(["[ecoref]", *points]))
    for name in settings["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]:
        shutil.copy(folder / name, site)


@pytest.fixture(scope="module")
def followed(tmp_path_factory):
    """The reader's folder, and what the last command printed."""
    folder, site = tmp_path_factory.mktemp("tutorial"), tmp_path_factory.mktemp("site")
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PYTHONPATH": os.pathsep.join([str(site), *filter(None, [os.environ.get("PYTHONPATH")])]),
    }
    printed = ""
    for language, name, text in BLOCKS:
        if name:
            path = folder / name
            path.write_text(f"{path.read_text()}\n\n{text}" if path.exists() else text)
        elif language == "text":
            assert printed.split() == text.split()
        else:
            if text.startswith("pip install .\n"):
                install(folder, site)
            command = ["bash", "-eo", "pipefail", "-c", text.removeprefix("pip install .\n")]
            done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            printed = done.stdout
    return folder, printed


def test_it_produces_the_example_package(followed):
    names = {name for _, name, _ in BLOCKS if name}
    assert names == {path.name for path in EXAMPLE.iterdir() if path.is_file()}
    for name in names:
        assert (followed[0] / name).read_text() == (EXAMPLE / name).read_text()


def test_the_ablation_table_is_as_shown(followed):
    results = json.loads((followed[0] / "study" / "results.json").read_text())
    rows = results["conditions"][results["headline"]]["cumulative"]
    shown = re.findall(r"^\| \+?(\w+) \|(.*)\|$", PAGE, re.M)
    assert [name for name, _ in shown] == list(rows)
    for name, cells in shown:
        measured = [100 * rows[name][metric]["f1"] for metric in ("muc", "bcubed", "conll")]
        assert list(map(float, re.findall(r"[\d.]+", cells))) == pytest.approx(measured, abs=2)
    assert rows["weekday"]["conll"]["change"]["p"] < 0.05
    assert "without weekday" in (followed[0] / "study" / "report.html").read_text()


def test_the_model_beats_the_baselines_in_the_new_metric(followed):
    _, _, _, f1, *baselines = next(line for line in followed[1].splitlines() if "pairwise" in line).split()
    assert float(f1) > max(map(float, baselines)) + 20


def test_the_suggested_mistake_is_found_with_its_line(tmp_path):
    old, new = re.search(r"change `(.*?)` to `(.*?)`", PAGE).groups()
    source = (EXAMPLE / "ecoref_example.py").read_text()
    (path := tmp_path / "mistaken.py").write_text(source.replace(old, new))
    line = source[: source.index(old)].count("\n") + 1
    with pytest.raises(
        AssertionError, match=rf"that training did not.\n.*KeyError.*\(mistaken.py, line {line}\)"
    ):
        ecoref.testing.check(path)
