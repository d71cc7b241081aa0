"""What a brat or TBF file holds beside events. It is kept in the CAS, in the types of standoff.xml."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from ecoref import Document, EcorefError, LayerMap, Mention, Span
from ecoref import structures as fs
from ecoref_formats.offsets import Pieces, hull

# In the order in which they may refer to each other.
TYPES = ENTITY, RELATION, FILLER, DISCONTINUITY, ATTRIBUTE, SPELLING, NOTE, NORMALIZATION = tuple(
    f"standoff.{name}"
    for name in (
        "Entity",
        "Relation",
        "Filler",
        "Discontinuity",
        "Attribute",
        "Spelling",
        "Note",
        "Normalization",
    )
)


class Other(NamedTuple):
    """An annotation that has no place in the view. `links` has the id that each feature points to."""

    type: str
    id: str
    values: Mapping[str, Any]
    links: Mapping[str, str]


def relation(id: str, label: str, one: str, other: str, roles: str | None = "Arg1 Arg2") -> Other:
    return Other(RELATION, id, {"label": label, "roles": roles}, {"Governor": one, "Dependent": other})


def gaps(target: str, pieces: Pieces, text: str) -> list[Other]:
    """A record of the pieces, if they leave out any word."""
    begin, end = hull(pieces)
    if "".join(text[begin:end].split()) == "".join("".join(text[b:e] for b, e in sorted(pieces)).split()):
        return []
    return [Other(DISCONTINUITY, "", {"value": ";".join(f"{b} {e}" for b, e in pieces)}, {"target": target})]


def parse_pieces(offsets: str) -> Pieces:
    """From "0 4;9 12" or "0,4;9,12"."""
    return tuple(Span(int(b), int(e)) for b, e in re.findall(r"(\d{1,12})[ ,]+(\d{1,12})", offsets))


def is_mapped(layers: LayerMap | None) -> bool:
    """Whether a layer map takes entities for the mentions, as it must for a corpus with no event lines."""
    return layers is not None and layers.mentions.layer == ENTITY


def with_others(
    document: Document, mentions: Mapping[str, Mention], others: Sequence[Other], layers: LayerMap | None
) -> Document:
    """The document, whose mentions have these ids, with the other annotations in its CAS."""
    if not others and not is_mapped(layers):
        return document
    whole = replace(document, origin=replace(document.origin, foreign_types=(_description(),)))
    annotations = fs.select(whole.cas, whole.origin.layers.mentions.layer)
    by_id = {id: annotations[mention.index] for id, mention in mentions.items()}
    for other in sorted(others, key=lambda other: TYPES.index(other.type)):
        if unknown := [id for id in other.links.values() if id not in by_id]:
            raise EcorefError(f"{other.id or 'an annotation'} cannot refer to {unknown[0]}")
        links = {feature: by_id[id] for feature, id in other.links.items()}
        place = fs.span_of([*links.values()][-1])._asdict() if links else {}
        by_id[other.id] = fs.add(whole.cas, other.type, **place, **other.values, **links)
    layers = layers if mentions or is_mapped(layers) else None
    return replace(
        Document.from_xmi(whole.to_xmi(), _description(), document.id, layers), source=document.source
    )


def numbered(document: Document, lost: Counter[str]) -> dict[Mention, str]:
    """An id for each mention that can be written."""
    mentions = [mention for mention in document.mentions if mention.trigger.strip()]
    lost["mentions with no word"] += len(document.mentions) - len(mentions)
    return {mention: f"E{number}" for number, mention in enumerate(mentions, 1)}


class Kept:
    """The other annotations of a document that is being written."""

    def __init__(self, document: Document) -> None:
        self._cas = document.cas if document.origin.declares(ENTITY) else None
        self._layer, self._text = document.origin.layers.mentions.layer, document.text
        self._by_id = {mention.xmi_id: mention for mention in document.mentions}
        self._by_span = {mention.span: mention for mention in document.mentions}
        self._pieces = {self.key(each.target): each.value or "" for each in self.of(DISCONTINUITY)}

    def of(self, type_name: str) -> list[Any]:
        """Those of one type, but for any whose target has been removed."""
        if self._cas is None:
            return []
        links = [
            name
            for name in (*fs.ENDS, "target")
            if self._cas.typesystem.get_type(type_name).get_feature(name)
        ]
        found = sorted(fs.select(self._cas, type_name), key=lambda each: each.xmiID)
        return [each for each in found if all(fs.is_set(getattr(each, name)) for name in links)]

    def key(self, annotation: Any) -> Any:
        """The mention that an annotation stands for, or else its number."""
        if annotation.type.name != self._layer or self._layer == ENTITY:
            return annotation.xmiID
        return self._by_id.get(annotation.xmiID) or self._by_span.get(fs.span_of(annotation))

    def pieces(self, key: Any, span: Span) -> Pieces:
        pieces = parse_pieces(self._pieces.get(key, ""))
        return pieces if pieces and hull(pieces) == span else (span,)


@cache
def _description() -> bytes:
    return files(__package__).joinpath("standoff.xml").read_bytes()
