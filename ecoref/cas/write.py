"""From a view to its CAS. Only what differs from the origin is touched."""

from collections.abc import Iterable
from typing import Any

from cassis import Cas

from ecoref.cas import types
from ecoref.cas.shortcuts import add_spans, set_text
from ecoref.cas.structures import add, new, put, select, xml_safe
from ecoref.cas.write_events import write_events
from ecoref.messages import log
from ecoref.view.document import Document
from ecoref.view.layers import DETAILS, EVENT_LAYERS, Layer
from ecoref.view.tags import PENN

Offsets = tuple[int, int]


def write_cas(document: Document) -> Cas:
    binding = document.origin.bind()
    cas = binding.cas
    if cas.sofa_string is None:
        set_text(cas.get_sofa(), xml_safe(document.text))
        cas.sofa_mime = "text/plain"
        if cas.sofa_string != document.text:
            log.warning("%s: control characters that XML 1.0 cannot hold became spaces", document.label)
    _write_record(cas, document)
    _write_spans(cas, Layer.SENTENCES, document.sentences)
    _write_spans(cas, types.ANNOTATED_PART, document.annotated or ())
    _write_tokens(cas, document)
    write_events(binding, document)
    return cas


def _write_record(cas: Cas, document: Document) -> None:
    name = document.id
    if document.origin.xmi is None:  # a user's CAS has its own metadata, or does without
        language = document.language or "x-unspecified"
        add(
            cas,
            types.METADATA,
            end=len(document.text),
            language=language,
            documentTitle=name,
            documentId=name,
        )
    complete = (document.complete - EVENT_LAYERS) | {layer for layer in EVENT_LAYERS if document.has(layer)}
    # Under the map's names: read without that map, the document is not done.
    names = document.origin.layers.uima_names
    complete = (complete - EVENT_LAYERS - DETAILS.keys()) | {
        names[layer] for layer in complete & names.keys()
    }
    if document.annotated == ():
        complete |= {types.ANNOTATED_PART}
    record = next(iter(select(cas, types.RECORD)), None) or add(cas, types.RECORD)
    for feature in ("id", "date", "group"):
        put(record, feature, getattr(document, feature))
    record.complete = new(cas, "uima.cas.StringArray", elements=sorted(map(str, complete)))


def _write_spans(cas: Cas, type_name: str, wanted: Iterable[Offsets]) -> dict[Offsets, Any]:
    """The annotation at each span, old or new."""
    present = {(each.begin, each.end): each for each in select(cas, type_name)}
    missing = [span for span in dict.fromkeys(wanted) if span not in present]
    present.update(zip(missing, add_spans(cas, type_name, missing), strict=True))
    return present


def _write_tokens(cas: Cas, document: Document) -> None:
    annotations = _write_spans(cas, Layer.TOKENS, [token[:2] for token in document.tokens])
    for layer, field, pointer, feature in (
        (Layer.TAGS, "tag", "pos", "PosValue"),
        (Layer.LEMMAS, "lemma", "lemma", "value"),
    ):
        values = {token[:2]: value for token in document.tokens if (value := getattr(token, field))}
        if bare := [span for span in values if getattr(annotations[span], pointer) is None]:
            found = _write_spans(cas, layer, bare)
            for span in bare:
                setattr(annotations[span], pointer, found[span])
        safe = {value: xml_safe(value) for value in set(values.values())}
        for span, value in values.items():
            holder = getattr(annotations[span], pointer)
            # A tag of another tagset is mapped for our steps alone. The CAS keeps it for other tools.
            if layer != Layer.TAGS or not holder.PosValue or holder.PosValue in PENN:
                setattr(holder, feature, safe[value])
