"""A project that INCEpTION or WebAnno exported: one version of each document, by whoever has the last word."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from urllib.parse import unquote

from ecoref import Document, EcorefError, File, Folder, Layer, LayerMap, listing, located, log
from ecoref_formats.xmi import XmiReader, named, typesystem_for
from ecoref_inception import manifest
from ecoref_inception.exports import XMI_FORMAT, CasJsonReader, other_format
from ecoref_inception.tsv import TsvReader, read_tsv

CURATOR = "CURATION_USER"
INITIAL = "INITIAL_CAS"  # the document as it was uploaded
EVERY_VERSION = "*"

_NOT_PEOPLE = (INITIAL, "CORRECTION_USER")
_ONLY_IN_A_PROJECT = re.compile(rf"({INITIAL}|{CURATOR})\d*\.\w+|webanno\d+export\.zip")
_HOW_TO_EXPORT = f'Export the project again, with "{XMI_FORMAT}" as the secondary format'


class ProjectReader:
    """A project ZIP of INCEpTION or WebAnno, packed or unpacked."""

    def root_of(self, file: File) -> PurePath | None:
        if manifest.NAME.fullmatch(file.path.name):
            return file.path.parent
        # People also pass on just the folder of annotations.
        is_in_place = file.path.parent.parent.name in ("annotation", "curation")
        return file.path.parents[2] if is_in_place and _ONLY_IN_A_PROJECT.fullmatch(file.path.name) else None

    def read_folder(self, folder: Folder) -> Iterator[Document | EcorefError]:
        return _Project(folder).documents()

    def accepts(self, file: File) -> bool:
        return bool(manifest.NAME.fullmatch(file.path.name))

    def read(self, file: File) -> Iterator[Document]:
        raise EcorefError(
            "a project is read as a whole. Name its ZIP, or the folder that has its exportedproject.json"
        )


class _Project:
    def __init__(self, folder: Folder) -> None:
        self._folder, options = folder, folder.files[0].options
        self._wanted = options.annotators
        self._files: dict[str, dict[str, list[File]]] = {}  # by top folder and document
        self._manifest = manifest.Manifest()
        for file in folder.files:
            top, *rest = file.path.relative_to(folder.path).parts
            if rest and file.path.suffix.lower() != ".xml":
                self._files.setdefault(top, {}).setdefault(rest[0], []).append(file)
            elif manifest.NAME.fullmatch(top):
                self._manifest = manifest.Manifest.load(file)
        self._states = self._manifest.states()
        self._users = {user for _, user in self._states if user} | {CURATOR, *_NOT_PEOPLE}
        self._layers = options.layers and self._with_tagsets(options.layers)
        self._notes: dict[str, list[str]] = {}

    def _with_tagsets(self, layers: LayerMap) -> LayerMap:
        holders = {layers.mentions.layer, *(source.layer for source in layers.mentions.arguments)}
        return layers.with_tagsets(self._manifest.tagsets(holders))

    def _in(self, top: str, name: str) -> list[File]:
        return self._files.get(top, {}).get(name, [])

    def documents(self) -> Iterator[Document | EcorefError]:
        files = self._files
        is_exported = "annotation" in files or "curation" in files
        saved = [
            f
            for top in ("annotation_ser", "curation_ser")
            for each in files.get(top, {}).values()
            for f in each
        ]
        if not is_exported and any(file.path.stem not in _NOT_PEOPLE for file in saved):
            raise EcorefError(
                f"it is a backup whose annotations are all in .ser files, which only Java reads. {_HOW_TO_EXPORT}"
            )
        names = sorted({name for top in ("curation", "annotation", "source") for name in files.get(top, {})})
        versions = {name: self._versions(name) for name in names}
        self._check_wanted({user for each in versions.values() if isinstance(each, dict) for user in each})
        is_found = False
        for name, found in versions.items():
            for item in [found] if isinstance(found, EcorefError) else self._read(name, found, is_exported):
                is_found = True
                yield item
        for note, documents in self._notes.items():
            log.warning("%s: %s (%d): %s", self._folder, note, len(documents), listing(documents, 5))
        if not is_found and is_exported:
            raise EcorefError("nobody has annotated any of its documents yet")
        if not is_found:
            raise EcorefError(f"it holds no annotator's work as XMI, CAS JSON or TSV. {_HOW_TO_EXPORT}")

    def _check_wanted(self, users: set[str]) -> None:
        if unknown := set(self._wanted) - users - self._users - {EVERY_VERSION}:
            known = ", ".join(sorted(users - {CURATOR, *_NOT_PEOPLE})) or "none"
            raise EcorefError(f"it has no annotator '{min(unknown)}'. Its annotators: {known}")

    def _versions(self, name: str) -> dict[str, File] | EcorefError:
        """A document's files by user."""
        found: dict[str, File] = {}
        for top in ("curation", "annotation"):
            for outer in self._in(top, name):
                inner = list(outer.unpacked())
                if errors := [each for each in inner if isinstance(each, EcorefError)]:
                    return errors[0]
                files = [each for each in inner if isinstance(each, File)]
                if file := next(filter(_is_readable, files), None):
                    found.setdefault(CURATOR if top == "curation" else self._user(outer, file), file)
                elif not self._user(outer, outer).startswith(_NOT_PEOPLE):
                    kind = next(filter(None, map(other_format, files)), "not XMI, CAS JSON or TSV")
                    return EcorefError(f"{outer}: it is {kind}, so it cannot be read. {_HOW_TO_EXPORT}")
        return found

    def _user(self, outer: File, inner: File) -> str:
        """Older exports put digits after the user's name, or name only the XMI after the user."""
        for stem in (outer.path.stem, inner.path.stem, unquote(inner.path.stem)):
            known = [user for user in self._users if re.fullmatch(rf"{re.escape(user)}(\d{{6,}})?", stem)]
            if known:
                return max(known, key=len)
        return inner.path.stem

    def _read(
        self, name: str, versions: dict[str, File], is_exported: bool
    ) -> Iterator[Document | EcorefError]:
        try:
            with located(f"{self._folder}: {name}"):
                users = self._choose(name, [user for user in versions if user not in _NOT_PEOPLE])
            for user in users:
                if not self._is_finished(name, user):
                    label = f"{name} ({user})" if len(users) > 1 else name
                    self._note("documents that are read, but not marked as finished", label)
                yield self._document(name, user, versions[user])
            if not users:
                yield from self._unstarted(name, versions.get(INITIAL), is_exported)
        except EcorefError as error:
            yield error

    def _choose(self, name: str, users: list[str]) -> list[str]:
        if EVERY_VERSION in self._wanted:
            return users
        if CURATOR in users:
            return [CURATOR]
        if preferred := [user for user in self._wanted if user in users]:
            return preferred[:1]
        active = [user for user in users if self._states.get((name, user)) != "IGNORE"] or users
        if len(active) > 1:
            raise EcorefError(
                f"it has several annotators and no curation. Choose with --annotator: {', '.join(sorted(active))}"
            )
        return active

    def _unstarted(self, name: str, initial: File | None, is_exported: bool) -> Iterator[Document]:
        """Nobody's work, so it must not pass for annotated, unless the project is yet to be imported."""
        file = initial or next(filter(_is_readable, self._in("source", name)), None)
        if file is None:
            self._note("documents left out, because nobody has annotated them", name)
            return
        document = self._document(name, None, file)
        is_new = not is_exported and "annotation_ser" not in self._files
        if is_new or INITIAL in self._wanted or not document.has(Layer.MENTIONS):
            yield document
        else:
            self._note(f"unchecked pre-annotations left out; --annotator {INITIAL} reads them", name)

    def _note(self, note: str, document: str) -> None:
        self._notes.setdefault(note, []).append(document)

    def _is_finished(self, name: str, user: str) -> bool:
        if user == CURATOR:
            return self._states.get((name, None)) == "CURATION_FINISHED"
        return self._states.get((name, user)) == "FINISHED"

    def _document(self, name: str, user: str | None, file: File) -> Document:
        stem, finished = name.removesuffix(".xmi"), user is not None and self._is_finished(name, user)
        with located(file):
            if CasJsonReader().accepts(file):
                document = Document.from_cas_json(file.text(), None, stem, self._layers, finished)
            elif TsvReader().accepts(file):
                document = read_tsv(file, stem, self._layers, [*self._manifest.declarations()], finished)
            else:
                document = Document.from_xmi(file.read(), typesystem_for(file), stem, self._layers, finished)
        # Only our own uploads know a better name than the project does.
        is_ours = user is None and document.origin.xmi and b"DocumentRecord " in document.origin.xmi
        return replace(
            named(document, stem), id=document.id if is_ours else stem, annotator=user, source=str(file)
        )


def _is_readable(file: File) -> bool:
    return any(reader().accepts(file) for reader in (XmiReader, CasJsonReader, TsvReader))
