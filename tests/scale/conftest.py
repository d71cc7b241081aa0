"""Real processes, and a model whose one step tells of its work, waits or fails when a text says so."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

import ecoref

PLUGIN = '''
import os, time
from dataclasses import replace
from pathlib import Path

import ecoref


class Probe:
    """Marks the first character as a mention."""

    requires, provides = (), (ecoref.Layer.MENTIONS,)

    def __init__(self, folder: str = ""):
        self.folder = Path(folder)
        self.note("loads", "")

    def note(self, name, what):
        with (self.folder / name).open("a") as file:
            file.write(f"{os.getpid()} {what}\\n")

    def process(self, document):
        self.note("calls", document.id)
        while document.text.startswith("wait") and not (self.folder / "go").exists():
            time.sleep(0.02)
        if document.text.startswith("raise"):
            raise FileNotFoundError("no such list")
        if document.text.startswith("crash"):
            os._exit(9)
        if document.text.startswith("note"):
            ecoref.log.warning("a note on %s", document.id)
        return replace(document, mentions=[ecoref.Mention(0, 1)])


@ecoref.hookimpl
def ecoref_annotators():
    return {"probe": Probe}
'''
BATCH = 50_000  # a text of this length is a batch of its own


class Probe:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        (plugin := folder / "probe.py").write_text(PLUGIN)
        pipeline = ecoref.Pipeline.of(
            {"name": "probe", "folder": str(folder)}, registry=ecoref.Registry(plugin)
        )
        with (folder / "model").open("wb") as stream:
            ecoref.save_model(pipeline, stream)
        (folder / "loads").unlink()
        self.options = ["--plugin", plugin, "--model", folder / "model"]

    def corpus(self, *texts, size=BATCH):
        """A JSON Lines file of documents d0, d1, ..."""
        lines = [json.dumps({"id": f"d{n}", "text": text.ljust(size)}) + "\n" for n, text in enumerate(texts)]
        (path := self.folder / "in.jsonl").write_text("".join(lines))
        return path

    def _noted(self, name):
        path = self.folder / name
        return [line.split(" ") for line in path.read_text().splitlines()] if path.exists() else []

    @property
    def loads(self):
        """The process of each loading of the model."""
        return [int(process) for process, _ in self._noted("loads")]

    @property
    def calls(self):
        return [name for _, name in self._noted("calls")]

    def reaches(self, name):
        """Waits until that document is begun, and returns the process that has it."""
        until(lambda: name in self.calls)
        return next(int(process) for process, found in self._noted("calls") if found == name)

    def go(self):
        (self.folder / "go").touch()

    def forget(self):
        (self.folder / "calls").unlink()


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


@pytest.fixture
def probe(tmp_path):
    return Probe(tmp_path / "probe")


@pytest.fixture
def wait_until():
    return until


@pytest.fixture
def start():
    """Starts a Python module as a process of its own, which ends with the test, as do its children."""
    started = []
    # A shell's background job ignores Ctrl-C. Children inherit that, but not a handler.
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)

    def run(module, *arguments, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        defaults = {**pipes, "text": True, "start_new_session": True, "env": environment}
        started.append(
            subprocess.Popen([sys.executable, "-m", module, *map(str, arguments)], **defaults | options)
        )
        return started[-1]

    yield run
    signal.signal(signal.SIGINT, usual)
    for process in started:
        with process, suppress(psutil.NoSuchProcess):
            if process.poll() is None:
                for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                    each.kill()
