"""Many documents: none is held for long, a bad one spoils no other, and workers change nothing."""

import fcntl
import json
import os
import pty
import select
import struct
import termios
import time
import tracemalloc
import zipfile
from collections import deque

import pytest

import ecoref
from conftest import plugin, toy_corpus
from ecoref.pipeline.workers import run_all

TEXT = "A bomb exploded. " * 500


def peak(source):
    tracemalloc.start()
    try:
        deque(ecoref.read(source), 0)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", ["all.jsonl", "folder", "all.zip"])
def test_reading_holds_one_document_at_a_time(tmp_path, shape):
    count = 400
    (tmp_path / "all.jsonl").write_text(f"{json.dumps({'id': 'd', 'text': TEXT})}\n" * count)
    (tmp_path / "folder").mkdir()
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for number in range(count):
            archive.writestr(f"{number}.txt", TEXT)
            (tmp_path / f"folder/{number}.txt").write_text(TEXT)
    assert len(list(ecoref.read(tmp_path / shape))) == count
    assert peak(tmp_path / shape) < count * len(TEXT) / 4


def test_workers_stay_only_a_little_ahead_of_a_slow_consumer():
    inputs = iter(range(1000))
    results = run_all(abs, inputs, jobs=2)
    assert next(results) == 0
    time.sleep(0.3)
    results.close()
    assert next(inputs) < 20


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_slow_pipe_is_answered_line_by_line(start, probe, jobs):
    process = start("ecoref", "annotate", "-", *probe.options, "--to", "jsonl", "--jobs", jobs)
    for name in "ab":
        print(json.dumps({"id": name, "text": "Fire."}), file=process.stdin, flush=True)
        assert select.select([process.stdout], [], [], 60)[0]
        assert json.loads(process.stdout.readline())["id"] == name
    process.communicate()
    assert process.returncode == 0


def test_a_pipe_longer_than_what_is_kept_of_it(cli):
    lines = [json.dumps({"id": str(n), "text": TEXT}, separators=(",", ":")) + "\n" for n in range(400)]
    assert cli("convert", "-", "-o", "-", "--to", "jsonl", input="".join(lines)).stdout == "".join(lines)


def test_workers_give_the_same_files_errors_and_notes(cli, probe, tmp_path):
    ecoref.convert(probe.corpus("a", "raise", "note", "b", "c"), tmp_path / "in")
    (tmp_path / "in/cut.xmi").write_bytes((tmp_path / "in/d0.xmi").read_bytes()[:900])
    results = {}
    for jobs in ("1", "2"):
        command = ["annotate", tmp_path / "in", *probe.options, "--jobs", jobs, "-o", tmp_path / jobs]
        messages = "\n".join(sorted(cli(*command, status=1).stderr.splitlines()))  # reading is ahead
        results[jobs] = messages, {path.name: path.read_bytes() for path in (tmp_path / jobs).iterdir()}
    assert results["1"] == results["2"]
    messages, files = results["2"]
    assert sorted(files) == ["TypeSystem.xml", "d0.xmi", "d2.xmi", "d3.xmi", "d4.xmi"]
    assert "cut.xmi: the XML is cut off" in messages
    assert "d1.xmi: the annotator 'probe' failed with FileNotFoundError: no such list" in messages
    assert "warning: a note on d2" in messages
    assert len(probe.loads) == len(set(probe.loads)) > 1


def test_a_bad_document_in_a_batch_is_named_and_traced_only_on_request(cli, probe):
    command = ["annotate", probe.corpus("a", "raise", "b", size=1), *probe.options, "--to", "jsonl"]
    result = cli(*command, status=1)
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["d0", "d2"]
    assert "in.jsonl: line 2: the annotator 'probe' failed" in result.stderr
    assert "Traceback" not in result.stderr
    assert 'raise FileNotFoundError("no such list")' in cli(*command, "--debug", status=1).stderr


def test_a_document_that_cannot_be_written_spoils_no_other(tmp_path):
    documents = [
        ecoref.Document(name, "Fire.", extra={"key": value}) for name, value in [("a", object()), ("b", 1)]
    ]
    [failure] = ecoref.convert(documents, tmp_path / "out.jsonl").failures
    assert str(failure).startswith("a: the writer 'jsonl' failed")
    assert [document.id for document in ecoref.read(tmp_path / "out.jsonl")] == ["b"]


def test_a_writer_with_only_write_gets_documents_from_workers(toy_model):
    seen = []

    class Plain:
        suffixes = ()

        def write(self, documents, output):
            seen.extend(len(document.events) for document in documents)

    registry = ecoref.Registry(plugin(writers={"plain": Plain}))
    ecoref.annotate(toy_corpus(3), model=toy_model, to_format="plain", registry=registry, jobs=2)
    assert seen == [3, 3, 3]


def test_a_long_run_shows_progress_on_a_terminal(start, probe, tmp_path):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    command = ["annotate", probe.corpus("a", "wait", "b"), *probe.options, "-o", tmp_path / "out.jsonl"]
    process = start("ecoref", *command, stderr=theirs)
    probe.reaches("d1")
    time.sleep(1.1)  # a short run has no bar
    probe.go()
    process.wait()
    shown = os.read(ours, 10_000).decode()
    os.close(ours), os.close(theirs)
    assert "2 documents [" in shown
