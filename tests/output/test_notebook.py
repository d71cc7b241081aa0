"""A result in a notebook."""

import csv

import pytest

import ecoref


def test_records_are_the_rows_of_the_csv(story, tmp_path):
    ecoref.write([story], tmp_path / "out.csv")
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    spelt = [{k: "" if v is None else str(v) for k, v in record.items()} for record in story.records()]
    assert spelt == list(rows)


def test_records_have_the_exact_text(saying):
    assert saying("=1+1").records()[0]["trigger"] == "=1+1"


def test_pandas_takes_records(story):
    table = pytest.importorskip("pandas").DataFrame(story.records())
    assert table.groupby("event").trigger.agg(list)["v2"] == ["exploded", "blast", "attack"]
    assert (table.link_probability.count(), table.link_probability.max()) == (2, 0.93)


def test_a_document_shows_itself_as_its_page(story):
    assert story._repr_html_() == ecoref.Registry().get("writer", "html").embedded(story)
