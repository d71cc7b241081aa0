"""Layers as a TSV header, a project or a layer map declares them, and the type system that they make."""

import keyword
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ecoref import EcorefError, LayerMap
from ecoref import structures as fs

_NAMESPACE = "http://uima.apache.org/resourceSpecifier"
_TYPE_NAME = re.compile(r"[^\W\d_]\w*(\.[^\W\d_]\w*)+")
_RESERVED = re.compile(
    r"begin|end|sofa|xmiID|_.*"
)  # as are Python's keywords, since cassis makes a class of each type
_TOP = "uima.cas.TOP"


class Slot(NamedTuple):
    type: str
    target: str


@dataclass
class Declaration:
    """A chain layer has the name of its links. A relation's `base` is the layer that it joins."""

    name: str
    kind: Literal["span", "relation", "chain"] = "span"
    values: dict[str, str] = field(default_factory=dict)  # each feature's range
    slots: dict[str, Slot] = field(default_factory=dict)
    base: str = fs.ANNOTATION

    @property
    def chain(self) -> str:
        return f"{self.name.removesuffix('Link')}Chain"


def needed_by(layers: LayerMap, declared: set[str]) -> Iterator[Declaration]:
    """A guess at what a map names: TSV leaves out the layers and features that a document does not use."""
    mentions = layers.mentions

    def strings(*names: str) -> dict[str, str]:
        return dict.fromkeys(filter(None, names), fs.STRING)

    attributes = [name for each in layers.attributes.values() for name in (each.feature, each.confidence)]
    values = strings(mentions.type, mentions.subtype, mentions.confidence, *mentions.only, *attributes)
    slots = {
        each.feature: Slot(
            f"{mentions.layer}{each.feature[0].upper()}{each.feature[1:]}Link", each.filler or fs.ANNOTATION
        )
        for each in mentions.arguments
        if each.feature
    }
    is_chain = mentions.layer == f"{layers.coreference.layer}Link"
    yield Declaration(mentions.layer, "chain" if is_chain else "span", values, slots)
    for source in mentions.arguments:
        if source.layer:
            yield Declaration(source.layer, "relation", strings(source.role))
    for links, base in ((layers.coreference, mentions.layer), (layers.entities, fs.ANNOTATION)):
        link = f"{links.layer.removesuffix('Chain').removesuffix('Link')}Link"
        if links.layer and link not in declared and link != mentions.layer:
            yield Declaration(
                links.layer, "relation", strings(*links.only, links.score, links.evidence), base=base
            )


def describe(declarations: Iterable[Declaration], known: Any) -> bytes:
    """The types and features that the type system `known` lacks. The first declaration of each holds."""
    from lxml.builder import ElementMaker
    from lxml.etree import tostring

    supertypes: dict[str, str] = {}
    ranges: dict[str, dict[str, tuple[str, str]]] = {}
    for name, supertype, features in (each for declared in declarations for each in _types(declared)):
        if not _TYPE_NAME.fullmatch(name):
            raise EcorefError(f"'{name}' is not the name of a layer, such as webanno.custom.Event")
        present = known.get_type(name) if known.contains_type(name, match_exactly=True) else None
        for feature, held in features.items():
            if not feature.isidentifier() or keyword.iskeyword(feature) or _RESERVED.fullmatch(feature):
                raise EcorefError(f"'{feature}' cannot be the name of a feature of {name}. Rename it")
            if not (present and fs.feature_of(present, feature)):
                ranges.setdefault(name, {}).setdefault(feature, held)
        if not present or (name in ranges and present.supertype):
            supertypes.setdefault(name, present.supertype.name if present else supertype)
    make = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})

    def feature_description(name: str, held: str, element: str) -> Any:
        array = [make.elementType(element), make.multipleReferencesAllowed("false")] if element else []
        return make.featureDescription(make.name(name), make.rangeTypeName(held), *array)

    types = (
        make.typeDescription(
            make.name(name),
            make.supertypeName(supertype),
            make.features(*(feature_description(f, *held) for f, held in ranges.get(name, {}).items())),
        )
        for name, supertype in supertypes.items()
    )
    return bytes(tostring(make.typeSystemDescription(make.types(*types)), encoding="UTF-8"))


def _types(layer: Declaration) -> Iterator[tuple[str, str, dict[str, tuple[str, str]]]]:
    """Each type's name and supertype, and its features' ranges and element types."""
    features = {name: (held, "") for name, held in layer.values.items()}
    features |= {name: (fs.FS_ARRAY, slot.type) for name, slot in layer.slots.items()}
    if layer.kind == "relation":
        features |= dict.fromkeys(fs.ENDS, (layer.base, ""))
    if layer.kind == "chain":
        features |= dict.fromkeys(("referenceType", "referenceRelation"), (fs.STRING, ""))
        features["next"] = layer.name, ""
        yield layer.chain, "uima.cas.AnnotationBase", {"first": (layer.name, "")}
    yield layer.name, fs.ANNOTATION, features
    for slot in layer.slots.values():
        yield slot.type, _TOP, {"role": (fs.STRING, ""), "target": (slot.target, "")}
    for name in (layer.base, *(slot.target for slot in layer.slots.values())):
        yield name, fs.ANNOTATION, {}
