"""Plain text as input."""

import io
import sys
import zipfile

import pytest

import ecoref
from ecoref import EcorefError

TEXT = "Café closed\r\n\r\nThe mayor’s aide said “no” – twice.\r\n"
RECORD = '{"id": "d1", "text": "A bomb exploded."}\n'


@pytest.fixture
def folder(tmp_path):
    def holding(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path

    return holding


def ids(source, **options):
    return [document.id for document in ecoref.read(source, **options)]


@pytest.mark.parametrize("name", ["story.txt", "story.TXT", "story", "story.md"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_kept_exactly(folder, name, encoding):
    [document] = ecoref.read(folder({name: TEXT.encode(encoding)}) / name)
    assert (document.id, document.text) == ("story", TEXT)


@pytest.mark.parametrize("text", ["£5", "Fares rose by €5 on Tuesday.", "“No”", "Café"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_short_text_is_enough_to_tell_the_encoding(folder, text, encoding):
    [document] = ecoref.read(folder({"short.txt": text.encode(encoding)}))
    assert document.text == text


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_a_document(folder, content):
    [document] = ecoref.read(folder({"empty.txt": content}) / "empty.txt")
    assert (document.text, document.events) == ("", ())


@pytest.mark.parametrize(
    "text", [TEXT, "[1] A note.", "[Photo] A fire.", "# Headline", "< 5 died.", "Done.\x1a"]
)
def test_standard_input(monkeypatch, text):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    assert [(document.id, document.text) for document in ecoref.read("-")] == [("stdin", text)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("image", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10"),
        ("image.txt", b"GIF89a\x10\0\x10\0\0\0\0\x01\x02"),
        ("paper", "%PDF-1.4\n1 0 obj"),
        ("feed", "<?xml version='1.0'?><rss/>"),
        ("page", "<!doctype html><p>A fire."),
        ("settings", '{"colour": "red"}'),
        ("list", '[\n  {"colour": "red"}]'),
        ("headless", "d\t0\t0\tA\t-\nd\t0\t1\tfire\t(1)\n"),
        ("cut.conll", "d 0 1 fire (1)\n"),
        ("cut.json", 'fire"}]'),
        ("failed.zip", "Not found"),
        ("empty.jsonl", ""),
    ],
)
def test_other_files_are_not_taken_for_text(folder, name, content):
    with pytest.raises(EcorefError, match=name):
        ids(folder({name: content}) / name)


@pytest.mark.parametrize("content", [RECORD, "<b>Fire</b>"])
def test_from_text_takes_a_file_as_it_is(folder, content):
    [document] = ecoref.read(folder({"data": content}) / "data", from_format="text")
    assert document.text == content


def test_another_format_in_a_txt_file_is_read_as_that_format(folder):
    assert ids(folder({"export.txt": RECORD}) / "export.txt") == ["d1"]


def test_a_folder_of_texts(folder):
    news = folder(
        {"a.txt": TEXT, "may/a.TXT": TEXT, "june/a.txt": "", "notes.md": TEXT, "logo.png": b"\0\1\2"}
    )
    assert ids(news) == ["a", "june/a", "may/a"]
    assert ids(news, from_format="text") == ["a", "june/a", "may/a", "notes"]


def test_a_zip_of_texts(tmp_path):
    with zipfile.ZipFile(tmp_path / "news.zip", "w") as archive:
        archive.writestr("may/a.txt", TEXT)
    assert ids(tmp_path / "news.zip") == ["may/a"]


def test_texts_beside_other_documents_are_documents_too(folder):
    news = folder({"README.txt": TEXT, "data/more.jsonl": RECORD, "data/more.txt": TEXT, "fire.txt": TEXT})
    assert ids(news) == ["d1", "fire"]
    assert ids([news, news / "README.txt"]) == ["d1", "fire", "README"]
    assert ids(news, from_format="text") == ["README", "data/more", "fire"]


def test_the_files_that_come_with_a_corpus_are_not_documents(folder, caplog):
    caplog.set_level("INFO")
    conll = "#begin document (d); part 000\nd 0 0 Fire (1)\n\n#end document\n"
    assert ids(folder({"key.conll": conll, "raw/d.txt": TEXT})) == ["d"]
    assert "not read as documents: d.txt" in caplog.text


def test_utf_8_that_is_cut_in_a_character_is_not_taken_for_another_encoding(folder):
    with pytest.raises(EcorefError, match=r"cut\.txt: it is cut off or damaged, or is not all UTF-8"):
        ids(folder({"cut.txt": "Café brûlé".encode()[:-1]}))
