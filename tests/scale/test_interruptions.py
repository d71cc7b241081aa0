"""Ctrl-C, kills and full disks leave nothing that looks complete, and --resume goes on."""

import os
import resource
import signal

import pytest

import ecoref


def visible(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def contents(path):
    return {each.name: each.read_bytes() for each in path.iterdir()} if path.is_dir() else path.read_bytes()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "results").mkdir()
    return tmp_path / "results"


@pytest.mark.parametrize(
    ("ending", "name"), [(signal.SIGINT, "out.jsonl"), (signal.SIGTERM, "out"), (signal.SIGKILL, "out")]
)
def test_an_ended_run_is_resumed(cli, start, probe, folder, tmp_path, ending, name):
    command = ["annotate", probe.corpus("a", "raise", "b", "wait", "c"), *probe.options, "-o"]
    process = start("ecoref", *command, folder / name)
    probe.reaches("d3")
    os.killpg(process.pid, ending)
    messages = process.communicate()[1]
    assert process.returncode != 0
    assert "Traceback" not in messages
    assert ("--resume" in messages) == (ending != signal.SIGKILL)
    assert visible(folder) == []

    probe.forget(), probe.go()
    result = cli(*command, folder / name, "--resume", status=1)
    assert "2 documents are done already" in result.stderr
    assert "line 2: the annotator 'probe' failed" in result.stderr
    assert set(probe.calls) == {"d1", "d3", "d4"}
    cli(*command, tmp_path / name, status=1)
    assert contents(folder / name) == contents(tmp_path / name)
    assert list(folder.iterdir()) == [folder / name]


@pytest.fixture
def interrupted(probe, folder):
    """Annotates texts until Ctrl-C comes after the last, and returns a function that resumes."""
    options = {"model": probe.folder / "model", "registry": ecoref.Registry(probe.folder / "probe.py")}

    def documents(texts):
        return [ecoref.Document(text, text.ljust(50_000)) for text in texts]

    def run(texts, output=folder / "out.jsonl", **more):
        def source():
            yield from documents(texts)
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            ecoref.annotate(source(), output, **options, **more)
        probe.forget()
        return lambda texts, **other: ecoref.annotate(
            documents(texts), output, resume=True, **options | more | other
        )

    return run


def test_resuming_goes_by_content_so_the_input_may_change(interrupted, probe, folder):
    interrupted("abc")("xcayb")
    assert probe.calls == ["x", "y"]
    assert [document.id for document in ecoref.read(folder / "out.jsonl")] == list("xcayb")


@pytest.mark.parametrize("damage", [lambda data: data[:-5], lambda data: data[:-5] + bytes(40)])
def test_a_half_written_record_is_done_again(interrupted, probe, folder, damage):
    resume = interrupted("abc")
    [journal] = folder.iterdir()
    journal.write_bytes(damage(journal.read_bytes()))
    assert resume("abc").written == 3
    assert probe.calls == ["c"]


def test_other_settings_are_refused_and_the_work_is_kept(interrupted, probe):
    resume = interrupted("ab")
    with pytest.raises(ecoref.EcorefError, match="the interrupted run had another model"):
        resume("ab", redo="mentions")
    resume("ab")
    assert probe.calls == []


def test_resuming_with_no_input_keeps_the_work(interrupted, probe):
    resume = interrupted("ab")
    assert resume("").written == 0
    resume("ab")
    assert probe.calls == []


def test_a_run_that_writes_nothing_leaves_nothing(cli, probe, folder):
    cli("annotate", probe.corpus("raise"), *probe.options, "-o", folder / "new/out.jsonl", status=1)
    assert contents(folder) == {}


def test_an_old_folder_is_untouched_until_the_end(interrupted, folder):
    (folder / "a.xmi").write_text("precious")
    resume = interrupted("ab", folder, overwrite=True)
    assert (visible(folder), (folder / "a.xmi").read_text()) == (["a.xmi"], "precious")
    resume("ab")
    assert sorted(contents(folder)) == ["TypeSystem.xml", "a.xmi", "b.xmi"]


def test_unfinished_work_does_not_make_an_empty_folder_taken(interrupted, folder):
    assert interrupted("ab", folder)("ab").written == 2


@pytest.mark.parametrize("output", [[], ["-o", "out.html"]])
def test_what_cannot_be_resumed_says_so(cli, probe, output, monkeypatch, folder):
    monkeypatch.chdir(folder)
    result = cli("annotate", probe.corpus("a"), *probe.options, *output, "--resume", status=1)
    assert "--resume needs" in result.stderr


def test_a_full_disk_spares_the_old_output(cli, start, probe, folder):
    (output := folder / "out.jsonl").write_text("precious")
    command = ["annotate", probe.corpus(*"abcdef"), *probe.options, "-o", output, "--overwrite"]
    process = start(
        "ecoref", *command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (120_000,) * 2)
    )
    messages = process.communicate()[1]
    assert process.returncode == 1
    assert f"error: {output}: it cannot be written" in messages
    assert (visible(folder), output.read_text()) == (["out.jsonl"], "precious")
    probe.forget()
    cli(*command, "--resume")
    assert "d0" not in probe.calls
    assert len(list(ecoref.read(output))) == 6


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_workers_end_with_their_parent(start, probe, folder, ending):
    process = start(
        "ecoref", "annotate", probe.corpus("wait", "wait"), *probe.options, "--jobs", 2, "-o", folder
    )
    probe.reaches("d0"), probe.reaches("d1")
    (os.killpg if ending == signal.SIGINT else os.kill)(process.pid, ending)
    assert "Traceback" not in process.communicate(timeout=60)[1]  # it returns when no one holds the pipes
    assert visible(folder) == []


def test_a_crashed_worker_ends_the_run_with_a_message(cli, probe, folder):
    result = cli("annotate", probe.corpus("a", "crash"), *probe.options, "--jobs", 2, "-o", folder, status=1)
    assert "error: a worker was killed or crashed" in result.stderr
    assert visible(folder) == []
