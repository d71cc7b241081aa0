"""Folders as people have them, and input past the limits."""

import io
import json
import os
import resource
import tarfile
import zipfile

import numpy as np
import pytest

import ecoref
from conftest import toy_corpus
from ecoref import EcorefError
from ecoref.io import limits
from ecoref.pipeline import model_file


def record(id, text="Fire."):
    return json.dumps({"id": id, "text": text}, ensure_ascii=False).encode() + b"\n"


def ids(source):
    return [document.id for document in ecoref.read(source)]


@pytest.mark.parametrize("packing", ["folder", "zip", "tar.xz"])
def test_a_real_folder(tmp_path, packing):
    [toy] = toy_corpus(1)
    files = {
        ".DS_Store": b"\0\0\0\1Bud1",
        "__MACOSX/._Story 2.TXT": b"\0\5\26\7",
        "Thumbs.db": b"\xd0\xcf\x11\xe0",
        "Story 10.txt": b"Fire.",
        "Story 2.TXT": b"Fire.",
        "été/São Paulo.txt": b"Fire.",
        "export/typesystem.xml": toy.origin.typesystem,
        "export/toy.XML": toy.to_xmi(),
        "more.JSONL": b"\n" + record("one") + b"\r\n  \r\n" + record("two"),
    }
    source = tmp_path / "news"
    for name, content in files.items():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).write_bytes(content)
    if packing == "zip":
        with zipfile.ZipFile(source := tmp_path / "news.ZIP", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
    elif packing == "tar.xz":
        with tarfile.open(source := tmp_path / "news.tar.xz", "w:xz") as archive:
            for name in files:
                archive.add(tmp_path / "news" / name, name)
    assert ids(source) == ["toy0", "one", "two", "Story 2", "Story 10", "été/São Paulo"]


def test_names_that_do_not_declare_their_encoding(tmp_path):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("cafXX.txt", "Fire.")
    (tmp_path / "mac.zip").write_bytes(stream.getvalue().replace(b"XX", "é".encode()))
    (tmp_path / os.fsdecode(b"th\xe9.txt")).write_text("Fire.")
    assert ids(tmp_path) == ["café", "thé"]


def test_an_output_inside_the_input_is_not_read(tmp_path):
    (tmp_path / "a.txt").write_text("Fire.")
    for _ in range(2):
        assert ecoref.convert(tmp_path, tmp_path / "out.jsonl", overwrite=True).written == 1


def test_no_id_leads_outside_or_over_another(tmp_path):
    names = ["a", "a", "A", "a-2", "../up", "/root", "..", "", "é", "e\u0301", "x" * 999, "x" * 998]
    ecoref.write([ecoref.Document(name, "Fire.") for name in names], tmp_path / "in/out")
    assert (
        len(list((tmp_path / "in/out").glob("[!.]*.xmi"))) == len(list(tmp_path.rglob("*.xmi"))) == len(names)
    )


def test_a_line_that_cannot_be_read_spoils_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 100)
    monkeypatch.setattr(limits, "MAX_DOCUMENT_CHARACTERS", 20)
    lines = [
        record("é"),
        record("cut", "é")[:-4] + b"\n",
        record("b", "x" * 350),
        record("c", "x" * 21),
        record("ü"),
    ]
    (tmp_path / "in.jsonl").write_bytes(b"".join(lines))
    cut, line, text = map(str, ecoref.convert(tmp_path / "in.jsonl", tmp_path / "out.jsonl").failures)
    assert ids(tmp_path / "out.jsonl") == ["é", "ü"]
    assert "line 2: it is cut off" in cut
    assert "line 3: it is longer than the limit of 100 characters" in line
    assert "line 4: its text is longer than the limit of 20 characters" in text


def test_input_past_the_limits_is_refused_within_little_memory(start, tmp_path):
    (folder := tmp_path / "in").mkdir()
    for name in ("huge.txt", "vast.xmi"):
        with (folder / name).open("wb") as sparse:
            sparse.truncate(2**31)
    nested = record("deep")
    for _ in range(4):
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
            archive.writestr("inner", nested)
        nested = stream.getvalue()
    (folder / "nested.zip").write_bytes(nested)
    with zipfile.ZipFile(folder / "bomb.zip", "w") as archive:
        archive.writestr("a.jsonl", record("bomb"))
        archive.filelist[0].file_size = 2**40
    (folder / "fine.jsonl").write_bytes(record("fine"))

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))

    output, messages = start(
        "ecoref", "convert", folder, "-o", "-", "--to", "jsonl", preexec_fn=cap
    ).communicate()
    assert json.loads(output)["id"] == "fine"
    assert "bomb.zip: it unpacks to more than the limit" in messages
    assert "huge.txt: its text is longer than the limit of 5,000,000 characters" in messages
    assert "vast.xmi: it is larger than the limit of 512 MiB" in messages
    assert "ZIPs are nested more than 3 deep" in messages


def test_a_model_that_unpacks_to_too_much(toy_model, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_MODEL_BYTES", toy_model.stat().st_size)
    with pytest.raises(EcorefError, match=r"toy\.ecoref: it unpacks to more than the limit"):
        ecoref.load(toy_model)


def refusal(data, path):
    with path.open("wb") as stream:
        ecoref.save_data(data, stream)
    with pytest.raises(EcorefError) as caught:
        ecoref.load(path)
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value)


@pytest.mark.parametrize(
    "change",
    [
        {"steps": 3},
        {"steps": [[]]},
        {"language": 1},
        {"given": "mentions"},
        {"corpora": []},
        {"provenance": []},
    ],
)
def test_a_manifest_of_the_wrong_shape(toy_model, tmp_path, change):
    assert "it is damaged" in refusal(ecoref.load_data(toy_model) | change, tmp_path / "model")


@pytest.mark.parametrize("change", [{"threshold": [1]}, {"features": 3}, {"scorer": None}, {"new": 1}])
def test_options_of_the_wrong_shape(toy_model, tmp_path, change):
    data = ecoref.load_data(toy_model)
    data["steps"][-1]["options"] |= change
    assert "coref" in refusal(data, tmp_path / "model")


@pytest.mark.parametrize("change", [lambda array: array[..., :-1], lambda array: array.astype(str)])
def test_an_array_of_the_wrong_shape(toy_model, tmp_path, change):
    with zipfile.ZipFile(toy_model) as source, zipfile.ZipFile(tmp_path / "model", "w") as copy:
        for name in source.namelist():
            with copy.open(name, "w") as member:
                if name == "0.npy":
                    np.save(member, change(np.load(source.open(name))))
                else:
                    member.write(source.read(name))
    with pytest.raises(EcorefError, match=r"model: it is damaged.*an array"):
        ecoref.load(tmp_path / "model")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_damaged_model_is_one_error_and_not_one_for_each_document(cli, toy_file, tmp_path, jobs):
    (tmp_path / "model").write_bytes(b"PK")
    result = cli(
        "annotate", toy_file, "--model", tmp_path / "model", "--jobs", jobs, "-o", tmp_path / "out", status=1
    )
    assert result.stderr.startswith(f"error: {tmp_path / 'model'}: it is damaged")
    assert (result.stderr.count("\n"), list(tmp_path.iterdir())) == (1, [tmp_path / "model"])
