"""Fuzzes one parser with atheris: python tests/fuzz/run.py TARGET [CPU_SECONDS]

Any exception but an EcorefError is a failure, and so is a hang. The first input of each kind is saved.
"""

import logging
import os
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

import atheris

HANG = 5  # seconds of CPU for one input
ODD = [
    b"",
    b"0",
    b"-1",
    b"9" * 30,
    b"9" * 5000,
    b"null",
    b"[]",
    b"{}",
    b"1e999",
    b"\\ud800",
    b"\0",
    "😀²".encode(),
]


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


def mutate(data, most, seed):
    """Changed bytes seldom get past the syntax, so most changes swap whole words or lines."""
    chance = random.Random(seed)
    if chance.random() < 0.3 or len(data) < 2:
        return atheris.Mutate(data, most)
    pattern = chance.choice([rb"(\w+)", rb"(\w+)", rb'([^\s"|,]+)', rb'("[^"]*"|\d+)', rb"(.*\n)"])
    parts = re.split(pattern, data[1:])
    if len(parts) > 1:
        parts[chance.randrange(1, len(parts), 2)] = chance.choice(chance.choice([parts[1::2], ODD]))
    return (data[:1] + b"".join(parts))[:most]


def main(target, seconds=25):
    sys.path.insert(0, str(Path(__file__).parents[1]))
    logging.disable()
    plugins = ["ecoref_formats", "ecoref_inception"]
    with atheris.instrument_imports(include=["ecoref", *plugins]):
        from fuzz.targets import attempt, samples

        files, names = samples(target)
        assert attempt(target, files) is None
    folder, kinds, tried = Path(tempfile.mkdtemp(prefix="fuzz-")), set(), 0
    (folder / "corpus").mkdir()
    for number, name in enumerate(names):  # an input's first byte picks the file that it replaces
        (folder / "corpus" / str(number)).write_bytes(bytes([number]) + files[name])
    signal.signal(signal.SIGVTALRM, hang)
    end = time.process_time() + float(seconds)

    def try_one(data):
        nonlocal tried
        name, tried = names[data[0] % len(names) if data else 0], tried + 1
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
        try:
            attempt(target, files | {name: data[1:]})
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            ours = [frame for frame in frames if "/ecoref" in frame.filename][-1]
            if (kind := f"{type(error).__name__} at {ours.filename}:{ours.lineno}") not in kinds:
                kinds.add(kind)
                (saved := folder / f"{len(kinds)}-{name}").write_bytes(data[1:])
                print(f"{kind}: {str(error)[:150]!r}; input: {saved}", flush=True)
        if time.process_time() > end:
            print(f"{target}: {tried} inputs, {len(kinds)} kinds of failure", flush=True)
            os._exit(bool(kinds))

    most = 8192 + max(len(files[name]) for name in names)
    options = ["-seed=1", "-verbosity=0", "-len_control=0", f"-max_len={most}", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], str(folder / "corpus"), *options], try_one, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
