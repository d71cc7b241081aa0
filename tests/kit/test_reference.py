"""The examples of docs/plugins.md."""

import re
from pathlib import Path

import pytest

import ecoref.testing

PAGE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")
PLUGINS = re.findall(r"```python\n(.*?)```", PAGE, re.S)


@pytest.mark.parametrize("source", PLUGINS, ids=lambda source: re.search(r"(?:def|class) (\w+)", source)[1])
def test_each_example_is_a_plugin_that_keeps_the_contracts(source, tmp_path):
    (path := tmp_path / "mine.py").write_text(source)
    (sample := tmp_path / "news").write_text("#headlines\nA raid began.\n")
    assert ecoref.testing.check(path, samples={"headlines": [sample]})


def test_a_failure_reads_as_shown(tmp_path):
    (path := tmp_path / "mine.py").write_text(
        PLUGINS[0]
        .replace("same-sentence", "subtype")
        .replace("mention.sentence}", "mention.subtype.lower()}")
    )
    with pytest.raises(AssertionError) as raised:
        ecoref.testing.check(path)
    assert f"```text\n{raised.value}\n```" in PAGE, raised.value
