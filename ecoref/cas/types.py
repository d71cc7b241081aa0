"""Type systems. They are merged as XML, before cassis sees them: its own merge rejects features that
differ only in description, and a type cannot change once it has instances."""

import warnings
from functools import lru_cache
from typing import Any

import cassis
from lxml import etree

import ecoref_typesystem
from ecoref.cas.shortcuts import remembering
from ecoref.messages import EcorefError
from ecoref.view.layers import DKPRO

ANNOTATED_PART = "ecoref.type.AnnotatedPart"
RECORD = "ecoref.type.DocumentRecord"
METADATA = f"{DKPRO}.metadata.type.DocumentMetaData"
DOCUMENT_ANNOTATION = "uima.tcas.DocumentAnnotation"

NAMESPACE = "http://uima.apache.org/resourceSpecifier"
_STRING = "uima.cas.String"


@lru_cache(maxsize=32)
def merge(*descriptions: bytes) -> bytes:
    types: dict[str, Any] = {}
    for description in (*descriptions, *(path.read_bytes() for path in ecoref_typesystem.FILES)):
        for declared in _parse(description).iter("{*}typeDescription"):
            first = types.setdefault(_text(declared, "name"), declared)
            if first is not declared:
                _add_features(first, declared)
    root = etree.Element(f"{{{NAMESPACE}}}typeSystemDescription", nsmap={None: NAMESPACE})
    etree.SubElement(root, f"{{{NAMESPACE}}}types").extend(types[name] for name in sorted(types))
    etree.indent(root)
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + bytes(etree.tostring(root, encoding="UTF-8")) + b"\n"


@lru_cache(maxsize=32)
def load_typesystem(description: bytes) -> cassis.TypeSystem:
    root = _parse(description)
    # cassis cannot load a feature whose range is a subtype of String.
    strings = {
        _text(t, "name") for t in root.iter("{*}typeDescription") if _text(t, "supertypeName") == _STRING
    }
    for range_name in root.iter("{*}rangeTypeName"):
        if range_name.text in strings:
            range_name.text = _STRING
    try:
        with warnings.catch_warnings(action="ignore"):  # about features named `type`, which it handles
            return remembering(cassis.load_typesystem(etree.tostring(root, encoding="unicode")))
    except KeyError as error:
        raise EcorefError(f"the type system uses the type {error} but does not declare it") from error
    except (AttributeError, TypeError, ValueError) as error:
        raise EcorefError(f"the type system is not valid: {error}") from error


def _parse(description: bytes) -> Any:
    try:
        root = etree.fromstring(description, etree.XMLParser(remove_blank_text=True, resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise EcorefError(f"the type system is cut off or is not XML: {error.msg}") from error
    if etree.QName(root).localname != "typeSystemDescription":
        raise EcorefError("the type system file is not a UIMA typeSystemDescription")
    if next(root.iter(etree.Entity), None) is not None:
        raise EcorefError("the type system refers to XML entities, which are never read. Write them out")
    return root


def _add_features(first: Any, again: Any) -> None:
    """Give a type the features that a second declaration adds."""
    name = _text(first, "name")
    _must_agree(first, again, "supertypeName", name)
    known = {_text(feature, "name"): feature for feature in first.iter("{*}featureDescription")}
    for feature in list(again.iter("{*}featureDescription")):
        feature_name = _text(feature, "name")
        if feature_name in known:
            _must_agree(known[feature_name], feature, "rangeTypeName", f"{name}:{feature_name}")
            continue
        if first.find("{*}features") is None:
            etree.SubElement(first, f"{{{NAMESPACE}}}features")
        first.find("{*}features").append(feature)


def _must_agree(one: Any, other: Any, tag: str, name: str) -> None:
    if _text(one, tag) != _text(other, tag):
        raise EcorefError(
            f"two type systems disagree on {name}: its {tag} is {_text(one, tag)} in one "
            f"and {_text(other, tag)} in the other"
        )


def _text(element: Any, tag: str) -> str:
    return str(element.findtext(f"{{*}}{tag}", "")).strip()
