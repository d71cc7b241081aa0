"""From mentions to brat's events, with whatever else came from a brat file."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ecoref import Argument, Document, EcorefError, Mention, Output, Partition, Span, log
from ecoref import structures as fs
from ecoref_formats import standoff
from ecoref_formats.brat import names
from ecoref_formats.brat.configuration import Configuration
from ecoref_formats.brat.reader import CONFIGURATION
from ecoref_formats.labels import is_respelt, joined_type
from ecoref_formats.losses import EVENTS, Losses
from ecoref_formats.offsets import hull

_WITHIN_A_LINE = re.compile("[^\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")


class BratWriter:
    """brat standoff: one .ann file, or a folder of them, with the texts and an annotation.conf."""

    suffixes = (".ann",)

    def write(self, documents: Iterable[Document], output: Output) -> None:
        if output.path is None:
            raise EcorefError("brat needs several files. Name a folder with -o")
        is_folder, configuration = output.suffix == "", Configuration()
        losses = Losses("brat", holds=("text", *EVENTS, *standoff.TYPES))
        for number, document in enumerate(losses.watch(documents)):
            if number and not is_folder:
                raise EcorefError(
                    "one .ann file holds one document. For several, name a folder and --to brat"
                )
            path = output.file_for(document.id, ".ann") if is_folder else output.path
            text = document.text.encode(errors="replace")
            if is_folder or not _is_there(path.with_suffix(".txt"), text):
                _save(output, path.with_suffix(".txt"), text)
            _save(output, path, str(_Lines(document, configuration, losses.counts)).encode(errors="replace"))
        path = (output.path if is_folder else output.path.parent) / CONFIGURATION
        if is_folder or not path.exists():
            _save(output, path, str(configuration).encode())
        else:
            log.info(
                "%s is not ours to replace, and may lack some of the types in %s", path, output.path.name
            )


def _is_there(path: Path, text: bytes) -> bool:
    """The text beside a single .ann file may well be the input."""
    if path.exists() and path.read_bytes() != text:
        raise EcorefError(f"{path} exists already, and is not this text in plain UTF-8. Choose another name")
    return path.exists()


def _save(output: Output, path: Path, content: bytes) -> None:
    with output.open(path) as stream:
        stream.write(content)


class _Lines:
    """One document's .ann file."""

    def __init__(self, document: Document, configuration: Configuration, lost: Counter[str]) -> None:
        self._text, self._configuration, self._lost = document.text, configuration, lost
        self._crlfs = [found.start() for found in re.finditer("\r\n", document.text)]
        self._kept = kept = standoff.Kept(document)
        self._lines = defaultdict[str, list[str]](list)  # by the first character of their ids
        # With a map of brat's own entities, the CAS has the mentions in that form already.
        mentions = {} if standoff.is_mapped(document.origin.layers) else standoff.numbered(document, lost)
        self._ids: dict[Any, str] = dict(mentions)
        self._at = defaultdict[Span, list[str]](list)  # what an argument on a span may be
        for entity in kept.of(standoff.ENTITY):
            label, span = self._name(entity.label or names.FILLER), fs.span_of(entity)
            configuration.entities.add(label)
            self._ids[entity.xmiID] = self._text_bound(label, entity.xmiID, span)
            self._at[span].append(self._ids[entity.xmiID])
        for mention in mentions:
            self._at[mention.span].append(self._ids[mention])
        self._chosen = defaultdict[tuple[Any, Span], list[str]](list)
        for each in kept.of(standoff.FILLER):
            if filler := self._ids.get(kept.key(each.Dependent)):
                self._chosen[kept.key(each.Governor), fs.span_of(each.Dependent)].append(filler)
        self._claims: dict[str, tuple[str | None, str | None]] = {}  # each filler's entity and value
        self._triggers: dict[object, str] = {}
        for mention in mentions:
            self._event(mention)
        self._links(mentions)
        self._attributes(mentions)
        self._notes()

    def __str__(self) -> str:
        return "".join(f"{line}\n" for kind in "TER*AN#" for line in self._lines[kind])

    def _add(self, kind: str, *fields: str) -> str:
        id = kind if kind == "*" else f"{kind}{len(self._lines[kind]) + 1}"
        self._lines[kind].append("\t".join((id, *fields)))
        return id

    def _name(self, name: str) -> str:
        self._lost["the spelling of other names"] += names.storable(name) != name
        return names.storable(name)

    def _text_bound(self, label: str, key: object, span: Span) -> str:
        """As in brat, a span is cut at each line break, since its text must fit on a line."""
        pieces = tuple(
            Span(*found.span())
            for begin, end in self._kept.pieces(key, span)
            for found in _WITHIN_A_LINE.finditer(self._text, begin, end)
        ) or (Span(span.begin, span.begin),)
        self._lost["line breaks at the edge of a span"] += hull(pieces) != span
        offsets = ";".join(f"{self._offset(begin)} {self._offset(end)}" for begin, end in pieces)
        return self._add("T", f"{label} {offsets}", " ".join(self._text[begin:end] for begin, end in pieces))

    def _offset(self, offset: int) -> int:
        """brat reads a text with universal newlines, and so counts CRLF as one character."""
        return offset - bisect_left(self._crlfs, offset)

    def _event(self, mention: Mention) -> None:
        label = names.storable(joined_type(mention) or names.UNTYPED)
        self._lost["the spelling of types"] += is_respelt(mention, label)
        key = label, self._kept.pieces(mention, mention.span)
        if key not in self._triggers:
            self._triggers[key] = self._text_bound(label, mention, mention.span)
        seen, roles = Counter[str](), []
        for argument in mention.arguments:
            seen[role := names.storable(argument.role or names.FILLER)] += 1
            roles.append(role if seen[role] == 1 or role[-1].isdigit() else f"{role}{seen[role]}")
        self._configuration.events[label].update(seen)
        pairs = zip(mention.arguments, names.plain_roles(roles), strict=True)
        self._lost["the spelling of roles"] += sum(argument.role != role for argument, role in pairs)
        fillers = [self._filler(mention, argument) for argument in mention.arguments]
        self._add(
            "E", " ".join(map(":".join, [(label, self._triggers[key]), *zip(roles, fillers, strict=True)]))
        )

    def _filler(self, mention: Mention, argument: Argument) -> str:
        span, wanted = Span(argument.begin, argument.end), (argument.entity, argument.value)
        chosen = self._chosen[mention, span]
        for id in [chosen.pop(0)] if chosen else self._at[span]:
            is_fit = id[0] == "T" or (id != self._ids[mention] and not argument.entity)
            if is_fit and self._claims.setdefault(id, wanted) == wanted:
                return id
        id = self._text_bound(names.FILLER, None, span)
        self._at[span].append(id)
        self._claims[id] = wanted
        return id

    def _links(self, mentions: Iterable[Mention]) -> None:
        joined, equivalences = Partition[str](), defaultdict[str, list[list[str]]](list)
        for each in self._kept.of(standoff.RELATION):
            one, other = (self._ids.get(self._kept.key(end)) for end in (each.Governor, each.Dependent))
            if not (one and other):
                continue
            label, roles = self._name(each.label or "Relation"), (each.roles or "").split()
            if names.is_coreference(label) and one[0] == other[0]:
                joined.join(one, other)
            if len(set(roles)) == len(roles) == 2:
                roles = list(map(self._name, roles))
                self._configuration.relations.add((label, roles[0], roles[1]))
                self._ids[each.xmiID] = self._add("R", f"{label} {roles[0]}:{one} {roles[1]}:{other}")
            elif (sets := equivalences[label]) and sets[-1][-1] == one:
                sets[-1].append(other)
            else:
                sets.append([one, other])
        groups = defaultdict[tuple[str, str | None], list[str]](list)
        for id, name in [
            *((self._ids[m], m.event) for m in mentions),
            *((id, e) for id, (e, _) in self._claims.items()),
        ]:
            if name is not None:
                groups[id[0], name].append(id)
        equivalences[names.COREFERENCE] += [
            ids for ids in groups.values() if len(set(map(joined.find, ids))) > 1
        ]
        for label, sets in equivalences.items():
            self._configuration.equivalences.add(label)
            for ids in sets:
                self._add("*", " ".join([label, *ids]))

    def _attributes(self, mentions: Iterable[Mention]) -> None:
        """A project's own attribute stays for as long as the mention agrees with it."""
        unsaid = {mention: mention.attributes for mention in mentions}
        rows = []
        for each in (*self._kept.of(standoff.ATTRIBUTE), *self._kept.of(standoff.SPELLING)):
            key, label = self._kept.key(each.target), each.label or "Attribute"
            meant = names.meaning(label, each.value) if key in unsaid else {}
            if key in self._ids and (not meant or meant.items() <= key.attributes.items()):
                rows.append((self._name(label), key, "_".join((each.value or "").split())))
                for name in meant:
                    unsaid[key].pop(name, None)
        rows += [
            (name.title(), m, value.title()) for m, left in unsaid.items() for name, value in left.items()
        ]
        for label, key, value in rows:
            self._configuration.attributes[label].update(filter(None, [value]))
            self._add("A", f"{label} {self._ids[key]} {value}".rstrip())

    def _notes(self) -> None:
        for id, (_, value) in self._claims.items():
            if value:
                self._add("#", f"{names.VALUE} {id}", _on_one_line(value))
        for kind, type_name in (("#", standoff.NOTE), ("N", standoff.NORMALIZATION)):
            for each in self._kept.of(type_name):
                if target := self._ids.get(self._kept.key(each.target)):
                    fields = self._name(each.label or "Note"), target, *fs.text_of(each, "reference").split()
                    self._add(kind, " ".join(fields), _on_one_line(each.value or ""))
                else:
                    self._lost["notes on attributes or other notes"] += 1


def _on_one_line(text: str) -> str:
    return " ".join(_WITHIN_A_LINE.findall(text))
