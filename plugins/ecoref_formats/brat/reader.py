"""From brat's events to mentions. All else in the file goes into the CAS as it is."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ecoref import Argument, Document, EcorefError, File, LayerMap, Mention, Partition, Span, located
from ecoref_formats import standoff
from ecoref_formats.brat import names
from ecoref_formats.brat.lines import Line, parse
from ecoref_formats.labels import split_type
from ecoref_formats.offsets import Pieces, aligned, hull
from ecoref_formats.standoff import Other

CONFIGURATION = "annotation.conf"
_TEXT_BOUND = re.compile(r"^T\d+\t\S+ \d+ \d+[\t;]", re.M)
_NOT_WHOLE = (".txt", ".a1", ".a2")  # the text itself, and the two halves of a BioNLP annotation


class BratReader:
    """brat standoff: an .ann file, with its text in the .txt file beside it."""

    mixes = True  # to brat, a text with no .ann file is a document too

    def accepts(self, file: File) -> bool:
        suffix = file.path.suffix.lower()
        if suffix == ".ann":
            return True
        return suffix not in _NOT_WHOLE and bool(_TEXT_BOUND.search(file.head) and _text_of(file))

    def read(self, file: File) -> Iterator[Document]:
        if not (source := _text_of(file)) or source.path == file.path:
            raise EcorefError(f"name the .ann file, with its text, {file.path.stem}.txt, in the same folder")
        with located(source.path.name):
            text = source.text(is_document=True)
        configuration = file.nearby(CONFIGURATION, len(file.folders))
        declared = re.findall(r"^(\w+)\s+Arg:[^,\n]*$", configuration.text(), re.M) if configuration else []
        annotations = _Annotations(parse(file.lines()), text, declared)
        yield annotations.document("/".join(file.names), file.options.layers)


def _text_of(file: File) -> File | None:
    return file.nearby(f"{file.path.stem}.txt")


class _Annotations:
    """`flags` are the attributes without values that the project declares."""

    def __init__(self, lines: list[Line], text: str, flags: list[str]) -> None:
        self._text, self._lines = text, defaultdict[str, list[Line]](list)
        for line in lines:
            self._lines[line.kind].append(line)
        self._events = {line.id: line for line in self._lines["E"]}
        self._pieces = dict(self._place(self._lines["T"]))
        for line in self._events.values():
            if line.targets[0][0] != "T" or any(target[0] not in "TE" for target in line.targets):
                raise EcorefError(f"line {line.number}: a trigger must be a T, and an argument a T or an E")
        self._pieces |= {id: self._pieces[line.targets[0]] for id, line in self._events.items()}
        # A link or attribute on a trigger is taken to be on its first event.
        self._owner = {line.targets[0]: line.id for line in reversed(self._lines["E"])}
        self._fillers = {target for line in self._events.values() for target in self._targets(line)[1:]}
        self._plain = {line.id for line in self._lines["T"] if line.label == names.FILLER} & self._fillers
        self._others: list[Other] = []
        self._groups, self._linked = Partition[str](), set[str]()
        self._read_links()
        self._attributes = self._read_attributes(flags)
        self._values = self._read_notes()

    def _place(self, lines: list[Line]) -> Iterator[tuple[str, Pieces]]:
        quoted = [(standoff.parse_pieces(line.value), line.text) for line in lines]
        for line, (pieces, fits) in zip(lines, aligned(self._text, quoted, line_break=1), strict=True):
            if pieces is None or not fits:
                raise EcorefError(
                    f"line {line.number}: the text does not have {line.text!r} at {line.value}. "
                    "Is the .txt file the one that was annotated?"
                )
            yield line.id, pieces

    def _targets(self, line: Line) -> list[str]:
        return [self._owner.get(target, target) for target in line.targets]

    def _read_links(self) -> None:
        for line in (*self._lines["R"], *self._lines["*"]):
            for pair in pairwise(self._targets(line)):
                in_events = sum(end in self._events for end in pair)
                if names.is_coreference(line.label) and in_events != 1:
                    self._groups.join(*pair)
                    self._linked.update(pair)
                    if in_events or self._plain.issuperset(pair):
                        continue
                roles = " ".join(line.roles) if line.kind == "R" else None
                self._others.append(standoff.relation(line.id, line.label, *pair, roles))

    def _read_attributes(self, flags: list[str]) -> dict[str, dict[str, Any]]:
        used = " ".join([*flags, *(line.label for line in self._lines["A"] if not line.value)])
        absent = {
            ours: value
            for flag, (ours, _, value) in names.FLAGS.items()
            if re.search(rf"(?i)\b{flag}\b", used)
        }
        found: dict[str, dict[str, Any]] = {id: dict(absent) for id in self._events}
        for line in self._lines["A"]:
            (target,) = self._targets(line)
            meant = names.meaning(line.label, line.value) if target in found else {}
            found.get(target, {}).update(meant)
            if line.label.lower() not in meant:
                kind = standoff.SPELLING if meant else standoff.ATTRIBUTE
                values = {"label": line.label, "value": line.value or None}
                self._others.append(Other(kind, line.id, values, {"target": target}))
        return found

    def _read_notes(self) -> dict[str, str]:
        """Returns the fillers' values."""
        found = {}
        for line in (*self._lines["#"], *self._lines["N"]):
            (target,), values = self._targets(line), {"label": line.label, "value": line.text}
            if line.kind == "N":
                values["reference"] = line.value
                self._others.append(Other(standoff.NORMALIZATION, line.id, values, {"target": target}))
            elif line.label == names.VALUE and target in self._fillers:
                found[target] = line.text
            else:
                self._others.append(Other(standoff.NOTE, line.id, values, {"target": target}))
        return found

    def document(self, id: str, layers: LayerMap | None) -> Document:
        is_resolved = not self._linked.isdisjoint(self._events)
        mentions = {id: self._mention(line, is_resolved) for id, line in self._events.items()}
        spans = {id: pieces for id, pieces in self._pieces.items() if id not in self._owner}
        others = self._others + [gap for id in spans for gap in standoff.gaps(id, spans[id], self._text)]
        spare = self._plain - {target for other in others for target in other.links.values()}
        others += [
            Other(standoff.ENTITY, line.id, {"label": line.label, **self._span(line.id)._asdict()}, {})
            for line in self._lines["T"]
            if line.id in spans and line.id not in spare
        ]
        stacks = Counter(self._span(id) for id in spans if id not in spare)
        others += [
            Other(standoff.FILLER, "", {}, {"Governor": id, "Dependent": target})
            for id, line in self._events.items()
            for target in self._targets(line)[1:]
            if target not in spare and stacks[self._span(target)] > 1
        ]
        return standoff.with_others(Document(id, self._text, [*mentions.values()]), mentions, others, layers)

    def _span(self, id: str) -> Span:
        return hull(self._pieces[id])

    def _mention(self, line: Line, is_resolved: bool) -> Mention:
        if not self._text[slice(*self._span(line.id))]:
            raise EcorefError(f"line {line.number}: the event's trigger is empty")
        arguments = tuple(
            Argument(
                role,
                *self._span(target),
                self._groups.find(target) if target in self._linked and target[0] == "T" else None,
                self._values.get(target) or None,
            )
            for role, target in zip(names.plain_roles(line.roles[1:]), self._targets(line)[1:], strict=True)
        )
        type, subtype = (None, None) if line.label == names.UNTYPED else split_type(line.label)
        event = self._groups.find(line.id) if is_resolved else None
        attributes = self._attributes[line.id]
        return Mention(*self._span(line.id), type, subtype, **attributes, arguments=arguments, event=event)
