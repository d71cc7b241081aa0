"""The fuzzer's targets work, and each kind of input that once got past an error is refused."""

import struct

import pytest

from ecoref_formats.conll import ConllReader
from fuzz.targets import PROJECT, TARGETS, attempt, samples
from inception.exports import zipped


def with_field(archive, marker, offset, layout, value):
    """A ZIP with one field of one of its records changed."""
    changed = bytearray(archive)
    struct.pack_into(layout, changed, archive.index(marker) + offset, value)
    return bytes(changed)


ENTRY, END = b"PK\x01\x02", b"PK\x05\x06"
ZIP = zipped(PROJECT)
BEFORE_ITS_START = with_field(ZIP, END, 16, "<I", 2**16)
FOUND = {
    "a member before an inner ZIP's start": ("project-zip", "p.zip", zipped({"in.zip": BEFORE_ITS_START})),
    "an endless number": ("layer-map", "map.toml", b"a = " + b"9" * 5000),
    "endless brackets": ("layer-map", "map.toml", b"a = " + b"[" * 5000),
    "a member before the ZIP's start": ("project-zip", "p.zip", BEFORE_ITS_START),
    "a ZIP of a future version": ("project-zip", "p.zip", with_field(ZIP, ENTRY, 6, "<H", 95)),
    "a member with no name": ("project-zip", "p.zip", with_field(zipped({"a": ""}), ENTRY, 46, "B", 0)),
    "a name that is not the UTF-8 it claims": (
        "project-zip",
        "p.zip",
        with_field(zipped({"é": ""}), ENTRY, 46, "B", 0x91),
    ),
    "an array with a broken header": ("model-parts", "0.npy", b"\x93NUMPY\x01\x00\x04\x00{'a\n"),
}


@pytest.mark.parametrize("target", TARGETS)
def test_the_samples_are_sound(target):
    assert attempt(target, samples(target)[0]) is None


def test_a_readers_crash_is_not_taken_for_a_refusal(monkeypatch):
    monkeypatch.setattr(ConllReader, "read", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        attempt("conll", samples("conll")[0])


@pytest.mark.parametrize("kind", FOUND)
def test_what_was_found_is_refused(kind):
    target, name, content = FOUND[kind]
    assert attempt(target, samples(target)[0] | {name: content}) is not None


@pytest.mark.parametrize(
    ("target", "name", "number", "is_refused"),
    [
        ("conll", "a.conll", b"000", False),
        ("ecb+", "36_1ecbplus.xml", b"36", True),
        ("ecb+", "ECBplus_coreference_sentences.csv", b"36", True),
        ("ecb+", "ECBplus_coreference_sentences.csv", b"2", True),
    ],
)
def test_a_number_too_long_for_python(target, name, number, is_refused):
    files = samples(target)[0]
    assert bool(attempt(target, files | {name: files[name].replace(number, b"9" * 5000)})) == is_refused
