"""A TSV file as a document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import PurePath
from typing import Any

from ecoref import Document, EcorefError, File, LayerMap, listing, log, merge_typesystems
from ecoref import structures as fs
from ecoref_formats.xmi import typesystem_for
from ecoref_inception.declarations import Declaration, describe, needed_by
from ecoref_inception.tsv.annotations import annotate
from ecoref_inception.tsv.table import FORMAT, header, parse


class TsvReader:
    """WebAnno TSV 3."""

    def __init__(self) -> None:
        self._folder: tuple[PurePath, list[Declaration]] | None = None

    def accepts(self, file: File) -> bool:
        return bool(FORMAT.match(file.head))

    def read(self, file: File) -> Iterator[Document]:
        if not self._folder or self._folder[0] != file.path.parent:
            self._folder = file.path.parent, list(self._declared_beside(file))
        yield read_tsv(file, file.path.stem, file.options.layers, self._folder[1])

    def _declared_beside(self, file: File) -> Iterator[Declaration]:
        """A header has only what its document uses, so the files of a folder share theirs."""
        seen, known = set[str](), _typesystem()
        for name, other in sorted(file.finder.files_in(file.path.parent).items()):
            try:
                lines = other.lines() if name.endswith(".tsv") and self.accepts(other) else ()
                for line in takewhile(lambda line: not line.startswith("#Text="), lines):
                    if line not in seen and (found := header(line)):
                        seen.add(line)
                        describe([found.layer], known)
                        yield found.layer
            except EcorefError:  # which is reported if that file is read
                continue


def read_tsv(
    file: File, id: str, layers: LayerMap | None, declared: Sequence[Declaration], finished: bool = False
) -> Document:
    """`declared` has what is known of the project's layers. A TypeSystem.xml goes before that."""
    if not FORMAT.match(file.head):
        raise EcorefError("it does not begin with #FORMAT=WebAnno TSV 3")
    table = parse(file.lines())
    declarations = [*declared, *(each.layer for each in table.headers)]
    given = list(filter(None, [typesystem_for(file)]))
    description = describe(declarations, _typesystem(*given))
    if layers and not given:
        declarations += _unused(file, layers, _typesystem(description), is_blank=not declarations)
        description = describe(declarations, _typesystem())
    description = merge_typesystems(*given, description) if given else description
    blank = _blank(id, table.text, description)
    for each in table.headers:
        if not blank.cas.typesystem.is_instance_of(each.layer.name, fs.ANNOTATION):
            raise EcorefError(f"{each.layer.name} is no layer in the type system: it has no offsets")
    annotate(blank.cas, table)
    return Document.from_xmi(blank.to_xmi(), description, id, layers, finished)


def _unused(file: File, layers: LayerMap, known: Any, is_blank: bool) -> list[Declaration]:
    """What the map names and no header has. A map whose very mentions are missing is taken to be wrong."""
    names = {each.name for each in known.get_types()}
    if layers.mentions.layer not in names and not is_blank:
        return []
    guesses, missing = list(needed_by(layers, names)), []
    for each in guesses:
        if each.name not in names:
            missing.append(each.name)
        else:
            missing += [
                f for f in (*each.values, *each.slots) if not fs.feature_of(known.get_type(each.name), f)
            ]
    if missing and not is_blank:
        log.warning("%s: taken as empty, since only the layer map has them: %s", file, listing(missing))
    return guesses


def _blank(id: str, text: str, *types: bytes) -> Document:
    document = Document(id, text)
    return replace(document, origin=replace(document.origin, foreign_types=types))


def _typesystem(*types: bytes) -> Any:
    """Ours, with these."""
    return _blank("", "", *types).origin.take().typesystem
