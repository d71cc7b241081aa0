"""Annotate, convert and score files."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, Unpack

from ecoref.cas.layer_map import LayerMap
from ecoref.commands.annotation import Annotation, Done, each_or_error
from ecoref.commands.batches import in_batches, key_of
from ecoref.commands.models import DEFAULT, Layers, Model, packed
from ecoref.io.journal import Journal
from ecoref.io.output import Output, encode, encodes, write_encoded, writer_for
from ecoref.io.pipes import is_pipe, with_pauses
from ecoref.io.reading import Inputs, Reading, as_list, read, read_items, unread_note
from ecoref.messages import EcorefError, located, log, names_in, progress
from ecoref.pipeline.pipeline import Pipeline
from ecoref.registry.component import Spec
from ecoref.registry.registry import Registry
from ecoref.scoring.scores import Scores, score_documents

T = TypeVar("T")


@dataclass
class Report:
    """How a run over many documents went. A bad document is listed here, and the rest are written."""

    written: int = 0
    failures: list[EcorefError] = field(default_factory=list)

    def sift(self, items: Iterable[T | EcorefError], output: Output) -> Iterator[T]:
        is_watched = output.path is None and sys.stdout.isatty()  # the results are the progress
        for item in items if is_watched else progress(items, "documents"):
            if isinstance(item, EcorefError):
                log.error("%s", item, exc_info=item)
                self.failures.append(EcorefError(*item.args))  # its traceback would keep the document alive
            else:
                self.written += 1
                yield item


def annotate(
    inputs: Inputs,
    output: str | Path | None = None,
    *,
    model: Model = DEFAULT,
    steps: str | Iterable[str] = (),
    redo: Layers = (),
    extend_links: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    resume: bool = False,
    to_format: Spec | None = None,
    overwrite: bool = False,
    registry: Registry | None = None,
    **reading: Unpack[Reading],
) -> Report:
    """Add what each document lacks, and write it. Without `output`, print the events.

    `steps` names some of the model's steps, to run those alone. `scheduler` is a Dask cluster's address.
    With `resume`, documents that an interrupted run finished are not annotated again.
    """
    if registry is None and isinstance(model, Pipeline) and model.steps:
        registry = model.steps[0].annotator.registry
    registry = registry or Registry()
    if layers := reading.get("layers"):
        reading["layers"] = LayerMap.load(layers)
    redo = redo if isinstance(redo, str) else ",".join(redo)
    report, changes = Report(), Counter[str]()
    with ExitStack() as last, Output(output, overwrite) as out:
        writer = writer_for(out, to_format, registry)
        spec = {"name": writer.name, **writer.options}
        job = Annotation(packed(model, registry), names_in(steps), redo, extend_links, spec, registry)
        if jobs == 1 and not scheduler:
            _ = job.pipeline  # a fault in it shows before any input is read; workers load their own
        journal = None
        if encodes(writer) and not out.is_stream and not isinstance(model, Pipeline):
            given = sorted((name, value) for name, value in reading.items() if value)
            journal = Journal(out, key_of(job.settings, repr(given)), resume)
            last.push(lambda _kind, failure, _trace: journal.close(failure, is_written=report.written > 0))
        elif resume:
            raise EcorefError("--resume needs a model file, and output to a JSON Lines file or to XMI")
        sources = as_list(inputs)
        items = read_items(sources, registry, out.path, parse_later=True, **reading)
        results = in_batches(
            job, with_pauses(items) if _has_pipe(sources) else items, journal, jobs, scheduler
        )
        with closing(results):
            write_encoded(writer, _encoded(report.sift(results, out), changes), out)
    for change, documents in changes.items():
        log.info("%d document%s: %s", documents, "s" * (documents != 1), change)
    return report


def _has_pipe(sources: Iterable[object]) -> bool:
    named = sources if isinstance(sources, Sequence) else ()  # anything else can be gone through only once
    return any(is_pipe(source) for source in named if isinstance(source, str | Path))


def _encoded(results: Iterable[Done], changes: Counter[str]) -> Iterator[Any]:
    warned = {""}
    for done in results:
        if done.warning not in warned:
            warned.add(done.warning)
            log.warning("%s", done.warning)
        changes.update(filter(None, [done.change]))
        yield done.encoded


def convert(
    inputs: Inputs,
    output: str | Path,
    *,
    to_format: Spec | None = None,
    overwrite: bool = False,
    registry: Registry | None = None,
    **reading: Unpack[Reading],
) -> Report:
    """Write documents in another format, adding nothing."""
    registry, report = registry or Registry(), Report()
    with Output(output, overwrite) as out:
        writer = writer_for(out, to_format, registry)

        def encoded(document: Any) -> Any:
            with located(document.label):
                return encode(writer, document)

        documents = read_items(inputs, registry, out.path, **reading)
        write_encoded(writer, report.sift(each_or_error(encoded, documents), out), out)
    log.info("%d document%s converted", report.written, "s" * (report.written != 1))
    return report


def score(
    key: Inputs,
    response: Inputs,
    *,
    match_types: bool = False,
    singletons: bool = True,
    registry: Registry | None = None,
    **reading: Unpack[Reading],
) -> Scores:
    """Every metric, with counts summed over documents. `split` picks the key's documents."""
    registry = registry or Registry()
    if layers := reading.get("layers"):
        reading["layers"] = LayerMap.load(layers)  # once, since it may be a pipe
    keys = [document.light() for document in read(key, registry=registry, **reading)]
    reading["split"] = None
    responses = [document.light() for document in read(response, registry=registry, **reading)]
    if responses and all(document.origin.unread for document in responses):
        raise EcorefError(f"{responses[0].label}: {unread_note(responses[0])}")
    return score_documents(
        keys, responses, registry.all("metric"), match_types=match_types, singletons=singletons
    )
