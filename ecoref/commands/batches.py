"""A stream of documents through a job in batches, less those that an earlier run has done."""

import hashlib
import pickle
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from ecoref.commands.annotation import Annotation, Done, Work
from ecoref.io.journal import KEY_BYTES, Journal
from ecoref.io.reading import Unparsed
from ecoref.messages import EcorefError
from ecoref.pipeline.workers import run_all

# Enough for batching to pay, and so little that the workers end together and a kill loses a moment's work.
_BATCH_CHARACTERS = 50_000
_BATCH_DOCUMENTS = 200

Item = Work | EcorefError


def in_batches(
    job: Annotation, items: Iterable[Item | None], journal: Journal | None, jobs: int, scheduler: str | None
) -> Generator[Done | EcorefError]:
    """Each item's result, in order. A None among them says that the next is slow to come."""
    waiting = deque[list[tuple[bytes, bool] | EcorefError]]()  # each item's key, and whether it is done

    def to_do() -> Iterator[list[Work] | None]:
        for batch in _batches(items):
            if batch is None:
                yield None
                continue
            waiting.append([])
            work = []
            for item in batch:
                if isinstance(item, EcorefError):
                    waiting[-1].append(item)
                    continue
                key = _key_of(item) if journal else b""
                is_done = journal is not None and key in journal
                waiting[-1].append((key, is_done))
                work += [] if is_done else [item]
            yield work

    with closing(run_all(job, to_do(), jobs, scheduler)) as answers:
        for results in map(iter, answers):
            for entry in waiting.popleft():
                if isinstance(entry, EcorefError):
                    yield entry
                    continue
                key, is_done = entry
                result = Done(*journal[key]) if journal and is_done else next(results)
                if journal and not is_done and isinstance(result, Done):
                    journal.add(key, result)
                yield result


def _batches(items: Iterable[Item | None]) -> Iterator[list[Item] | None]:
    batch, size = list[Item](), 0
    for item in items:
        if item is not None:
            batch.append(item)
            size += (
                0
                if isinstance(item, EcorefError)
                else len(item.data if isinstance(item, Unparsed) else item.text)
            )
        if batch and (item is None or size >= _BATCH_CHARACTERS or len(batch) == _BATCH_DOCUMENTS):
            yield batch
            batch, size = [], 0
        if item is None:
            yield None
    if batch:
        yield batch


def _key_of(work: Work) -> bytes:
    """The same for the same content, wherever it is in the input. A set's order differs between runs."""
    if isinstance(work, Unparsed):
        return key_of(work.data, work.parser)
    return key_of(replace(work, complete=frozenset(), source=None), sorted(work.complete))


def key_of(*things: object) -> bytes:
    return hashlib.sha256(pickle.dumps(things)).digest()[:KEY_BYTES]
