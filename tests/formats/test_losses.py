"""A conversion says what its format cannot hold."""

import logging
from dataclasses import replace

import cassis
import pytest

import ecoref
from cas import theirs
from conftest import marked
from ecoref import Document, LayerMap, Token

RICH = {"type": "Life", "polarity": "NEGATIVE", "arguments": [("Place", "Oslo", "e1")]}


@pytest.fixture
def report(tmp_path, caplog):
    def write(documents, format):
        caplog.set_level(logging.INFO, "ecoref")
        ecoref.write(documents, tmp_path / ("out" if format == "brat" else f"out.{format}"), to_format=format)
        return [(each.levelname, each.getMessage()) for each in caplog.records]

    return write


@pytest.mark.parametrize(
    ("format", "message"),
    [
        ("conll", "CoNLL cannot hold: types (2), polarity (2), arguments (2), entity ids (2), groups (2)"),
        ("tbf", "TBF cannot hold: text (2), polarity (2), arguments (2), entity ids (2), groups (2)"),
        ("brat", "brat cannot hold: groups (2)"),
        ("csv", "CSV cannot hold: groups (2)"),
        ("html", "HTML cannot hold: groups (2)"),
    ],
)
def test_once_in_a_run_with_counts(report, format, message):
    assert report([marked("He {died} in Oslo", RICH, group="g")] * 2, format) == [("WARNING", message)]


@pytest.mark.parametrize("format", ["conll", "brat", "csv", "html"])
def test_nothing_is_said_of_what_was_not_there(report, format):
    assert report([marked("He {died}")], format) == []


def test_grammar_alone_is_no_warning(report):
    document = replace(marked("{Go}"), tokens=(Token(0, 2, "Go", "VB"),))
    assert report([document], "brat") == [("INFO", "brat cannot hold: tokens (1), tags (1)")]


@pytest.mark.parametrize("name", ["INCEpTION", "XMI"])
def test_a_cas_holds_all_but_other_fields(report, name):
    document = marked("He {died} in Oslo", RICH, group="g", extra={"url": "x"})
    assert report([document], name.lower()) == [("WARNING", f"{name} cannot hold: the field 'url' (1)")]


def test_other_fields_and_names(report):
    document = marked("{Go} on", {"type": "Café", "extra": {"score": 1}, "arguments": [("by whom", "on")]})
    assert report([document], "brat")[0][1] == (
        "brat cannot hold: the field 'score' (1), the spelling of types (1), the spelling of roles (1)"
    )


@pytest.mark.parametrize("format", ["brat", "jsonl"])
def test_foreign_annotations_and_features_but_not_those_that_were_mapped(report, format):
    cas = cassis.Cas(theirs.typesystem(), sofa_string="Kim ran and ran")

    def add(name, begin, end, **features):
        return ecoref.structures.add(cas, theirs.custom(name), begin=begin, end=end, **features)

    one, other = add("Event", 4, 7, comment="odd", kind="Run"), add("Event", 12, 15)
    for layer in ("Same", "Before"):
        add(layer, 4, 7, Governor=other, Dependent=one)
    add("Actor", 0, 3)
    ((_, message),) = report([Document.from_cas(cas, layers=LayerMap.parse(theirs.MAP))], format)
    assert message.endswith(" cannot hold: Actor annotations (1), Before annotations (1), Event.comment (1)")
