"""A real Dask scheduler and two workers, on loopback."""

import json
import os
import signal
import socket
import subprocess

import pytest

import ecoref

distributed = pytest.importorskip("distributed")

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(start, wait_until, tmp_path, monkeypatch):
    """The scheduler's address, and a function that adds a worker. All run in a folder of their own."""
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")
    (home := tmp_path / "cluster").mkdir()
    card = home / "scheduler.json"
    start("dask", "scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", card, cwd=home, **QUIET)

    def join():
        options = ["--scheduler-file", card, "--nthreads", 1, "--no-nanny", "--local-directory", home]
        start("dask", "worker", *LOOPBACK, *options, cwd=home, **QUIET)

    join(), join()
    wait_until(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    with distributed.Client(address) as client:
        client.wait_for_workers(2, timeout=120)
    return address, join


def test_a_cluster_that_loses_workers(cli, start, wait_until, cluster, probe, toy_file, tmp_path):
    address, join = cluster

    study = ["experiment", toy_file, "--recipe", "paper", "--given", "mentions,arguments", "--no-ablation"]
    study += ["--folds", 2, "--repeats", 1, "-o"]
    cli(*study, tmp_path / "here", "--jobs", 1)
    cli(*study, tmp_path / "there", "--scheduler", address)
    assert (tmp_path / "there/results.json").read_text() == (tmp_path / "here/results.json").read_text()

    # The model and the plugin are named by relative paths, which mean nothing where the workers are.
    corpus = probe.corpus(*"abcdef", "wait", *"ghijklmnopqrs")
    command = ["annotate", corpus, "--plugin", "probe.py", "--model", "model", "--scheduler", address, "-o"]
    run = start("ecoref", *command, tmp_path / "out.jsonl", cwd=probe.folder)
    os.kill(probe.reaches("d6"), signal.SIGKILL)
    probe.go()
    messages = run.communicate(timeout=120)[1]
    assert run.returncode == 0, messages
    assert [document.id for document in ecoref.read(tmp_path / "out.jsonl")] == [f"d{n}" for n in range(20)]
    assert probe.calls.count("d6") == 2
    assert len(probe.loads) == len(set(probe.loads)) == 2

    probe.corpus("crash")
    run = start("ecoref", *command, tmp_path / "never.jsonl", cwd=probe.folder)
    wait_until(lambda: probe.calls.count("d0") == 2)  # that was the last worker
    join()
    messages = run.communicate(timeout=120)[1]
    assert (run.returncode, (tmp_path / "never.jsonl").exists()) == (1, False)
    assert "one worker after another died on the same work" in messages


def test_an_address_where_no_scheduler_is(cli, probe, monkeypatch):
    monkeypatch.setattr("ecoref.pipeline.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{held.getsockname()[1]}"
        result = cli("annotate", probe.corpus("a"), *probe.options, "--scheduler", address, status=1)
    assert f"{address}: no Dask scheduler answers there" in result.stderr
