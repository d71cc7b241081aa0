"""Load and save a CAS. Each of cassis's traps is closed here, once."""

import copy
import io
import re
import warnings
from typing import Any

from cassis import Cas
from cassis.typesystem import TypeNotFoundError, is_annotation
from cassis.xmi import CasXmiDeserializer, CasXmiSerializer
from lxml import etree

from ecoref.cas.shortcuts import all_structures, set_text
from ecoref.cas.types import load_typesystem
from ecoref.messages import EcorefError

_CONTROL = re.compile(
    rb"&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01]|6553[45])|[xX]0*(?i:[0-8bcef]|1[\da-f]|fff[ef]));"
)
_RAW_CONTROL = bytes([*range(1, 9), 11, 12, *range(14, 32)])
_SURROGATE = rb"&#(?:5[5-7]\d{3}|[xX][dD][89a-fA-F][\da-fA-F]{2});"
_SURROGATES = re.compile(b"%s(?:%s)*" % (_SURROGATE, _SURROGATE))  # a literal start is searched for quickly
_ROOT = "{http://www.omg.org/XMI}XMI"
_ID = "{http://www.omg.org/XMI}id"
_VIEW = "{http:///uima/cas.ecore}View"
_AT_ONCE = 500  # feature structures in one XML tree


def as_xml_1_0(xmi: bytes) -> tuple[bytes, int]:
    """XMI that lxml can read, and how many control characters became spaces for that.

    XML 1.1 may hold them. And some Java versions write an emoji as two references, which no XML allows.
    """
    if b"\0" in xmi[:4]:  # UTF-16
        text = xmi.decode("utf-16-be" if xmi.startswith(b"\0") else "utf-16", "replace")
        xmi = re.sub(r"encoding=.[\w-]+.", 'encoding="UTF-8"', text, count=1).encode()

    def joined(found: re.Match[bytes]) -> bytes:
        numbers = found[0].lower().replace(b"&#", b"").split(b";")[:-1]
        halves = "".join(chr(int(n[1:], 16) if n.startswith(b"x") else int(n)) for n in numbers)
        whole = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return whole.encode("ascii", "xmlcharrefreplace")

    xmi, references = _CONTROL.subn(b" ", _SURROGATES.sub(joined, xmi))
    raw = len(xmi) - len(xmi.translate(None, _RAW_CONTROL))
    return xmi.translate(bytes.maketrans(_RAW_CONTROL, b" " * len(_RAW_CONTROL))), references + raw


def load_xmi(xmi: bytes | None, typesystem: bytes) -> Cas:
    """Load strictly: a lenient load would delete what it does not know."""
    types = load_typesystem(typesystem)
    if xmi is None:
        return Cas(types)
    loader = _Loader()
    try:
        _, root = next(etree.iterparse(io.BytesIO(xmi), ("start",), huge_tree=True, resolve_entities=False))
        if root.tag != _ROOT:
            raise EcorefError("this is XML, but not UIMA XMI")
        if root.getroottree().docinfo.doctype:
            raise EcorefError("XMI has no DOCTYPE, and its entities are never read. Remove it")
        with warnings.catch_warnings(action="ignore"):  # about bad offsets, which are an error below
            cas = loader.deserialize(io.BytesIO(xmi), types, lenient=False, trusted=True)
    except etree.XMLSyntaxError as error:
        raise EcorefError(f"the XML is cut off or damaged: {error.msg}") from error
    except TypeNotFoundError as error:
        raise missing_types(error) from error
    except KeyError as error:
        raise EcorefError(f"the XMI refers to {error}, which it does not hold") from error
    except (AttributeError, RuntimeError, TypeError, ValueError) as error:
        raise EcorefError(f"the XMI does not fit its type system: {error}") from error
    loader.settle_offsets()
    return cas


def missing_types(error: TypeNotFoundError) -> EcorefError:
    return EcorefError(
        f"its type system is missing or incomplete: {error.message.rstrip('!')}. "
        "Put the TypeSystem.xml that came with it in the same folder, or name it with --typesystem"
    )


def binary_view(name: str | None) -> EcorefError:
    return EcorefError(
        f"the view '{name}' holds binary or remote data (sofaArray or sofaURI), "
        "which would be lost on saving. Remove that view first"
    )


class _Loader(CasXmiDeserializer):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self._as_written: list[tuple[Any, int, int]] = []

    def _parse_sofa(self, typesystem: Any, elem: Any) -> Any:
        if elem.get("sofaArray") or elem.get("sofaURI"):
            raise binary_view(elem.get("sofaID"))
        text = elem.attrib.pop("sofaString", None)
        sofa = super()._parse_sofa(typesystem, elem)
        set_text(sofa, text)
        return sofa

    def _parse_feature_structure(self, typesystem: Any, elem: Any, children: dict[str, list[Any]]) -> Any:
        if children:
            children = {name: [value or "" for value in values] for name, values in children.items()}
        structure = super()._parse_feature_structure(typesystem, elem, children)
        if is_annotation(structure):
            self._as_written.append((structure, structure.begin, structure.end))
        return structure

    def settle_offsets(self) -> None:
        """Convert each annotation from UTF-16 exactly once; cassis does so once for each index entry."""
        for annotation, begin, end in self._as_written:
            sofa = annotation.sofa
            offsets = sofa._offset_converter._external_to_python or range(len(sofa.sofaString or "") + 1)
            if begin not in offsets or end not in offsets:
                raise EcorefError(
                    f"the {annotation.type.short_name} at {begin}-{end} lies outside the text, which has "
                    f"{max(offsets)} UTF-16 units, or splits a character"
                )
            annotation.begin, annotation.end = offsets[begin], offsets[end]


def save_xmi(cas: Cas) -> bytes:
    """What `cas.to_xmi` gives, in linear time. cassis writes it in parts: an XML tree is ten times its text."""
    serializer = CasXmiSerializer()

    def part(structures: list[Any], with_views: bool = False) -> list[bytes]:
        """The lines of the declaration, the root's start tag and the null; and then all the rest."""
        some, sink = copy.copy(cas), io.BytesIO()
        some._find_all_fs = lambda: structures
        if not with_views:
            some._sofas = some._views = {}
        serializer.serialize(sink, some, pretty_print=True)
        return sink.getvalue().split(b"\n", 3)

    try:
        structures = all_structures(cas)
        if len(structures) <= _AT_ONCE:
            return b"\n".join(part(structures, with_views=True))
        # One structure of each type gives the root all its namespaces, and the serialiser keeps their prefixes.
        *head, _ = part(list({each.type.name: each for each in reversed(structures)}.values()))
        batches = (structures[start : start + _AT_ONCE] for start in range(0, len(structures), _AT_ONCE))
        body = [part(batch)[-1].removesuffix(b"</xmi:XMI>\n") for batch in batches]
        return b"".join([b"\n".join(head), b"\n", *body, part([], with_views=True)[-1]])
    except ValueError as error:
        raise EcorefError(f"the CAS cannot be saved as XML 1.0: {error}") from error


def save_additions(xmi: bytes, cas: Cas) -> bytes:
    """Like `save_xmi` but much faster, for a CAS that was loaded from `xmi` and only added to since."""
    root = etree.fromstring(xmi, etree.XMLParser(huge_tree=True, resolve_entities=False))
    known = {int(each.get(_ID, 0)) for each in root.iterchildren("*")}
    added = [structure for structure in cas.select_all_fs() if structure.xmiID not in known]
    sofa = str(cas.get_sofa().xmiID)
    view = next((each for each in root.iterchildren(_VIEW) if each.get("sofa") == sofa), None)
    if view is None:
        view = etree.SubElement(root, _VIEW, sofa=sofa)
    view.set("members", " ".join([*view.get("members", "").split(), *(str(each.xmiID) for each in added)]))
    serializer = CasXmiSerializer()
    for structure in list(cas._find_all_fs(seeds=added)) if added else ():
        if structure.xmiID not in known:
            serializer._serialize_feature_structure(cas, root, structure)
    root.extend(root.findall(_VIEW))  # views come last
    return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8"))
