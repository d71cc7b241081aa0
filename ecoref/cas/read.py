"""From a CAS to its view."""

from collections import Counter
from dataclasses import replace
from typing import Any

from cassis import Cas

from ecoref.cas import structures as fs
from ecoref.cas import types
from ecoref.cas.arguments import Tie
from ecoref.cas.binding import Binding
from ecoref.cas.layer_map import DKPRO_CHAINS, LayerMap
from ecoref.cas.origin import Origin
from ecoref.messages import EcorefError, log
from ecoref.view.document import Document
from ecoref.view.layers import DETAILS, DKPRO, EVENT_LAYERS, Layer
from ecoref.view.mention import Argument, Mention, Span, Token

_BUILT_IN_EVENTS = (f"{DKPRO}.semantics.type.Sem", DKPRO_CHAINS)  # how the names of such types begin
_DONE_WHEN_FINISHED = {Layer.MENTIONS, Layer.ARGUMENTS, Layer.COREFERENCE}


def read_cas(origin: Origin, fallback_id: str, finished: bool = False, blanked: int = 0) -> Document:
    """`blanked` counts the characters that became spaces on the way to `origin`."""
    cas = origin.take()
    text = cas.sofa_string
    if text is None:
        raise EcorefError("the initial view of the CAS has no text")
    record, metadata = _only(cas, types.RECORD), _only(cas, types.METADATA)
    recorded = frozenset(record.get("complete.elements") or ())
    binding = Binding(cas, _layers_in_use(cas, origin.layers, recorded))
    names = binding.layers.uima_names
    is_unmapped = (
        not binding.mentions and names[Layer.MENTIONS] == Layer.MENTIONS and Layer.MENTIONS not in recorded
    )
    origin = replace(origin, layers=binding.layers, unread=_unread_layers(cas) if is_unmapped else ())
    complete = {layer for layer, name in names.items() if name in recorded}
    complete |= recorded - EVENT_LAYERS - DETAILS.keys() - {*names.values(), types.ANNOTATED_PART}
    if finished and not origin.unread and (binding.mentions or origin.declares(names[Layer.MENTIONS])):
        complete |= _DONE_WHEN_FINISHED & names.keys()
        complete |= {Layer.ENTITIES} if binding.layers.entities.layer else set()
    document = Document(
        # Not documentId: INCEpTION keeps the annotator's name there.
        id=record.get("id") or (metadata.get("documentTitle") or "").removesuffix(".xmi") or fallback_id,
        text=text,
        mentions=_mentions(binding, resolved=Layer.COREFERENCE in complete),
        sentences=fs.spans(cas, Layer.SENTENCES),
        tokens=_tokens(cas, text),
        annotated=fs.spans(cas, types.ANNOTATED_PART) or (() if types.ANNOTATED_PART in recorded else None),
        complete=frozenset(complete),
        date=record.get("date"),
        group=record.get("group"),
        language=_only(cas, types.DOCUMENT_ANNOTATION).get("language"),
        origin=origin,
    )
    if blanked:
        log.warning("%s: %d control characters that XML 1.0 cannot hold became spaces", document.id, blanked)
    origin.give_back(cas)
    return document


def _layers_in_use(cas: Cas, given: LayerMap, recorded: frozenset[str]) -> LayerMap:
    """A file in our own layers needs no map, even beside one that does, and its links may be DKPro's chains."""
    theirs, ours = given.mentions.layer, fs.select(cas, Layer.MENTIONS)
    if theirs != Layer.MENTIONS and (ours or Layer.MENTIONS in recorded):
        if fs.has_type(cas, theirs) and (fs.select(cas, theirs) or theirs in recorded):
            return given
        given = given.for_own_layers()
    if given.coreference.layer != Layer.COREFERENCE or Layer.COREFERENCE in recorded:
        return given
    if given.mentions.layer != Layer.MENTIONS or fs.select(cas, Layer.COREFERENCE):
        return given
    # An entity chain may have a link on a trigger too, such as "it". Only event chains have most of theirs there.
    triggers, links = set(map(fs.span_of, ours)), fs.spans(cas, f"{DKPRO_CHAINS}Link")
    is_chained = DKPRO_CHAINS in recorded or 2 * sum(link in triggers for link in links) > len(links)
    return given.with_chains() if is_chained else given


def _unread_layers(cas: Cas) -> tuple[str, ...]:
    """The layers with annotations that could be events, if a map said so."""
    found = {structure.type.name for structure in cas.select_all_annotations()}
    return tuple(sorted(name for name in found if fs.is_custom(name) or name.startswith(_BUILT_IN_EVENTS)))


def _only(cas: Cas, type_name: str) -> Any:
    """The one instance of a type, or something that has no features."""
    return next(iter(fs.select(cas, type_name)), {})


def _tokens(cas: Cas, text: str) -> tuple[Token, ...]:
    # Some tools index tags and lemmas but do not set them on the token.
    tags = {(pos.begin, pos.end): pos for pos in fs.select(cas, Layer.TAGS)}
    lemmas = {(lemma.begin, lemma.end): lemma for lemma in fs.select(cas, Layer.LEMMAS)}
    return tuple(
        Token(
            token.begin,
            token.end,
            text[token.begin : token.end],
            getattr(token.pos or tags.get((token.begin, token.end)), "PosValue", None) or "",
            getattr(token.lemma or lemmas.get((token.begin, token.end)), "value", None) or "",
        )
        for token in fs.select(cas, Layer.TOKENS)
        if text[token.begin : token.end].strip()  # spaCy makes tokens of line breaks
    )


def _mentions(binding: Binding, resolved: bool) -> list[Mention]:
    table, attributes = binding.layers.mentions, binding.layers.attributes
    groups, reasons = binding.coreference.groups(binding.mentions), binding.coreference.reasons()
    resolved = resolved or any(size > 1 for size in Counter(groups.values()).values())
    confidences = {"type": table.confidence} | {name: each.confidence for name, each in attributes.items()}
    arguments: dict[int, list[Argument]] = {}
    for tie, argument in zip(binding.ties, read_arguments(binding), strict=True):
        arguments.setdefault(tie.mention.xmiID, []).append(argument)
    names: dict[int, str] = {}

    def event_of(annotation: Any) -> str:
        return names.setdefault(groups.get(annotation.xmiID, annotation.xmiID), f"v{len(names) + 1}")

    return [
        Mention(
            annotation.begin,
            annotation.end,
            type=fs.text_of(annotation, table.type) or None,
            subtype=fs.text_of(annotation, table.subtype) or None,
            **read_attributes(binding.layers, annotation),
            arguments=tuple(arguments.get(annotation.xmiID, ())),
            event=event_of(annotation) if resolved else None,
            link=reasons.get(annotation.xmiID),
            confidence={
                name: p for name, feature in confidences.items() if (p := fs.get(annotation, feature))
            },
            xmi_id=annotation.xmiID,
        )
        for annotation in binding.mentions
    ]


def read_attributes(layers: LayerMap, annotation: Any) -> dict[str, Any]:
    found = {}
    for name, attribute in layers.attributes.items():
        theirs, sharing = fs.text_of(annotation, attribute.feature), layers.attributes_in(attribute.feature)
        if theirs not in ("", "false") and all(
            each.values and theirs not in each.values for each in sharing.values()
        ):
            raise EcorefError(
                f"the mention at {annotation.begin}-{annotation.end} has {attribute.feature} '{theirs}', which the "
                f'layer map does not list. Add it to the values of {name}; "" stands for no value'
            )
        found[name] = attribute.ours(theirs)
    return found


def read_arguments(binding: Binding) -> list[Argument]:
    """An argument for each of the binding's ties."""
    table, fillers = binding.layers.entities, {tie.filler.xmiID: tie.filler for tie in binding.ties}
    names: dict[int, str] = {}
    linked: dict[Span, str] = {
        fs.span_of(fillers[key]): names.setdefault(group, f"e{len(names) + 1}")
        for key, group in binding.entities.groups(sorted(fillers.values(), key=fs.position)).items()
    }

    def argument(tie: Tie) -> Argument:
        span = fs.span_of(tie.filler)
        entity = fs.text_of(tie.filler, table.feature) or linked.get(span)
        return Argument(tie.role, *span, entity, fs.text_of(tie.filler, table.value) or None)

    return [argument(tie) for tie in binding.ties]
