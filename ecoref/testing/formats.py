"""The contracts of readers and writers."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ecoref.io.output import write
from ecoref.io.reading import read, read_items
from ecoref.messages import EcorefError, located
from ecoref.testing.trial import Bench, Check, Trial, expect
from ecoref.view.document import Document

_JUNK = {
    "empty": b"",
    "binary": bytes(range(255, -1, -1)),
    "notes.md": b"# Notes\n",
    "a.json": b"{}",
    "a.xml": b"<a/>",
}


def _output(bench: Bench, writer: str) -> Path:
    """A new path that suits a writer: a folder if it writes those, and else a file."""
    suffixes = bench.registry.get("writer", writer).suffixes
    suffix = "" if "" in suffixes else next((each for each in suffixes if each.startswith(".")), "")
    return bench.new_folder() / "deep" / "inside" / f"out{suffix}"


def _write(bench: Bench, writer: str, documents: Iterable[Document], path: Path | None = None) -> Path:
    path = path or _output(bench, writer)
    write(documents, path, to_format=bench.spec(writer), registry=bench.registry)
    return path


def _written(bench: Bench, writer: str) -> Path:
    """Several documents in a format. Without a suffix, the writer chooses between a file and a folder."""
    if writer not in bench.written:
        bench.written[writer] = _write(bench, writer, bench.complete[:3], bench.new_folder() / "out")
    return bench.written[writer]


def _files(path: Path) -> list[Path]:
    return sorted(each for each in (path, *path.rglob("*")) if each.is_file())


def _expect_no_crash(error: object) -> None:
    """Refusing with an EcorefError is right. The core wraps any other exception in one."""
    if isinstance(error, EcorefError) and "' failed with " in str(error):
        raise error


def _outline(documents: Iterable[Document]) -> list[list[list[str]]]:
    """What every format keeps: the triggers of each event, whatever the spacing."""
    return sorted(
        sorted(["".join(mention.trigger.split()) for mention in event.mentions] for event in document.events)
        for document in documents
    )


def _samples(trial: Trial) -> list[Path]:
    """The files that the author gave, and what the writer of the same name writes."""
    bench, name = trial.bench, trial.entry.name
    own = [_written(bench, name)] if name in bench.registry.names("writer") else []
    return [*map(Path, bench.samples.get(name, ())), *own]


def leaves_other_files(trial: Trial) -> None:
    """It does not accept other formats' files or junk, unless it has `fallback_for`; and it never crashes on them."""
    bench, name = trial.bench, trial.entry.name
    reader, junk = trial.build().instance, bench.new_folder()
    expect(
        any(hasattr(reader, each) for each in ("read", "pieces", "read_folder")), "it has no method `read`"
    )
    for file, content in _JUNK.items():
        (junk / file).write_bytes(content)
    folders = {"junk": junk}
    for other in sorted({*bench.registry.names("reader")} & {*bench.registry.names("writer")} - {name}):
        with suppress(EcorefError):  # that writer's fault
            folders[other] = _written(bench, other).parent
    for kind, folder in folders.items():
        for item in read_items(folder, bench.registry, from_format=name):
            _expect_no_crash(item)
            is_none_found = str(item).startswith(f"{folder}: ")
            # A project or an archive holds other formats' files, and their readers may take those.
            is_nested = kind != "junk" and hasattr(bench.registry.get("reader", kind), "root_of")
            if not (is_none_found or is_nested or hasattr(reader, "fallback_for")):
                expect(
                    False, f"it took a file of {kind}: {item.label if isinstance(item, Document) else item}"
                )


def reads_its_samples(trial: Trial) -> None:
    """It reads its samples, and is picked for them without --from."""
    registry = trial.bench.registry
    for sample in _samples(trial):
        named = list(read(sample, registry=registry, from_format=trial.entry.name))
        expect(named and all(isinstance(each, Document) for each in named), f"{sample.name} gave {named}")
        picked = list(read(sample, registry=registry))
        is_same = [each.to_xmi() for each in picked] == [each.to_xmi() for each in named]
        expect(is_same, f"{sample.name} is read differently without --from")


def refuses_damage(trial: Trial) -> None:
    """Where a file is cut off, it raises or yields an EcorefError, and no other exception."""
    for sample in _samples(trial):
        for fraction in (0.1, 0.5, 0.9):
            copy = trial.bench.new_folder() / sample.name
            shutil.copytree(sample, copy) if sample.is_dir() else shutil.copyfile(sample, copy)
            for file in _files(copy):
                whole = file.read_bytes()
                file.write_bytes(whole[: int(len(whole) * fraction)])
                for item in read_items(copy, trial.bench.registry, from_format=trial.entry.name):
                    _expect_no_crash(item)
                file.write_bytes(whole)


def names_its_suffixes(trial: Trial) -> None:
    """`suffixes` is a collection, on the class, of lower-case suffixes such as ".xyz" that no other writer has."""
    suffixes, writers = trial.entry.value.suffixes, trial.bench.registry.all("writer")
    expect(isinstance(suffixes, Collection) and not isinstance(suffixes, str), f"it is {suffixes!r}")
    for suffix in suffixes:
        expect(suffix in ("", "-") or (suffix[0] == "." and suffix == suffix.lower()), f"it has {suffix!r}")
        rivals = [
            name for name, each in writers.items() if name != trial.entry.name and suffix in each.suffixes
        ]
        expect(not rivals, f"the writer '{''.join(rivals[:1])}' has {suffix!r} too")


def writes_documents(trial: Trial) -> None:
    """It writes something, and the reader of the same name, if there is one, finds the same events in that."""
    bench, name = trial.bench, trial.entry.name
    path = _written(bench, name)
    expect(any(file.stat().st_size for file in _files(path)), "it wrote nothing")
    if name in bench.registry.names("reader"):
        before, after = (
            _outline(bench.complete[:3]),
            _outline(read(path, registry=bench.registry, from_format=name)),
        )
        expect(before == after, f"{before} came back as {after}")


def writes_odd_documents(trial: Trial) -> None:
    """It writes odd documents or refuses them with an EcorefError, and no id leads it outside the output."""
    for document in (*trial.bench.awkward, Document("raw text", "Nothing is annotated.")):
        path = _output(trial.bench, trial.entry.name)
        try:
            with located(document.id):
                _write(trial.bench, trial.entry.name, [document], path)
        except EcorefError as error:
            _expect_no_crash(error)
        home = path if path.is_dir() else path.parent
        strays = [file.name for file in _files(path.parents[2]) if home not in file.parents]
        expect(not strays, f"{document.id} led to {strays}, outside the output")


def leaves_no_half_file(trial: Trial) -> None:
    """It writes through `output.open`, so that a run that fails leaves no file that looks complete."""

    def failing() -> Iterator[Document]:
        yield from trial.bench.complete[:2]
        raise EcorefError("the run failed")

    path = _output(trial.bench, trial.entry.name)
    with suppress(EcorefError):
        _write(trial.bench, trial.entry.name, failing(), path)
    expect(not path.is_file(), f"{path.name} is there")


CHECKS: dict[str, tuple[Check, ...]] = {
    "reader": (leaves_other_files, reads_its_samples, refuses_damage),
    "writer": (names_its_suffixes, writes_documents, writes_odd_documents, leaves_no_half_file),
}
