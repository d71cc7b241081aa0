"""Saying what a format could not hold: once in a run, with counts, and only what the documents had."""

import json
import logging
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from operator import attrgetter
from typing import Any, TypeVarTuple

from ecoref import ATTRIBUTES, Argument, Binding, Document, Layer, Mention, listing, log
from ecoref import structures as fs

Parts = TypeVarTuple("Parts")

# What any run of `annotate` makes again. Losing only these is worth a note, and no warning.
GRAMMAR = ("sentences", "tokens", "tags", "lemmas")
CONFIDENCES = "other probabilities"
PROBABILITIES = ("link probabilities", CONFIDENCES)
EVENTS = ("types", *ATTRIBUTES, "arguments", "entity ids", "argument values")
RECORD = ("text", "dates", "groups", "annotated parts")
FIELDS = "other fields"  # all that is in an `extra`
FOREIGN = "foreign annotations"  # of any UIMA type
IN_A_CAS = (*RECORD, *GRAMMAR, *PROBABILITIES, *EVENTS, FOREIGN)

_NO_ANNOTATION = re.compile(r"^ecoref\.|\.metadata\.|\.webanno\.api\.|DocumentAnnotation$")
_ELEMENT = re.compile(rb"<\w+:(\w+)")
_IN_THE_VIEW = frozenset(
    b"XMI NULL Sofa View FSArray StringArray DocumentMetaData DocumentRecord AnnotatedPart Sentence Token POS Lemma "
    b"EventMention EventMentionArgumentsLink Argument EventCoreference".split()
)


class Losses:
    """`holds` has the names of what the format keeps: those above, and UIMA types.

    A writer adds to `counts` whatever else it has to give up.
    """

    def __init__(self, format_name: str, holds: Collection[str]) -> None:
        self._format, self._holds = format_name, frozenset(holds)
        self.counts = Counter[str]()

    def watch(self, documents: Iterable[Document]) -> Iterator[Document]:
        """The documents. The report follows when the writer asks for one after the last."""
        return (document for (document,) in self.summed((each, self.of(each)) for each in documents))

    def of(self, document: Document) -> str:
        """What one document loses, in a form that a worker can send and a journal can keep."""
        found = _contents(document) | ({} if FIELDS in self._holds else _fields(document))
        found |= {} if FOREIGN in self._holds else _foreign(document, self._holds)
        return json.dumps({what: int(count) for what, count in found.items() if what not in self._holds})

    def summed(self, encoded: Iterable[tuple[*Parts, str]]) -> Iterator[tuple[*Parts]]:
        """Like `watch`, for tuples that end in the result of `of`. They come back without it."""
        for each in encoded:
            self.counts.update(json.loads(each[-1]))
            yield each[:-1]
        if lost := [what for what, count in self.counts.items() if count]:
            routine = {*GRAMMAR, *PROBABILITIES}
            lost.sort(key=routine.__contains__)
            counted = listing([f"{what} ({self.counts[what]:,})" for what in lost], 30)
            level = logging.INFO if routine.issuperset(lost) else logging.WARNING
            log.log(level, "%s cannot hold: %s", self._format, counted)


def _contents(document: Document) -> dict[str, int]:
    mentions = document.mentions
    arguments = [argument for mention in mentions for argument in mention.arguments]

    def having(field: str, items: Iterable[object]) -> int:
        return len(list(filter(attrgetter(field), items)))

    return {
        "text": bool(document.text),
        "types": sum(bool(mention.type or mention.subtype) for mention in mentions),
        **{name: having(name, mentions) for name in ATTRIBUTES},
        "arguments": len(arguments),
        "entity ids": having("entity", arguments),
        "argument values": having("value", arguments),
        "annotated parts": document.annotated is not None,
        "dates": bool(document.date),
        "groups": bool(document.group),
        "sentences": len(document.sentences),
        "tokens": len(document.tokens),
        "tags": having("tag", document.tokens),
        "lemmas": having("lemma", document.tokens),
        "link probabilities": having("link", mentions),
        CONFIDENCES: sum(len(mention.confidence) for mention in mentions),
    }


def _fields(document: Document) -> Counter[str]:
    items: list[Document | Mention | Argument] = [document, *document.mentions]
    items += [argument for mention in document.mentions for argument in mention.arguments]
    fields = (pair for item in items for pair in (item.extra or {}).items())
    return Counter(f"the field {key!r}" for key, value in fields if value is not None)


def _foreign(document: Document, holds: frozenset[str]) -> Counter[str]:
    """The annotations in the CAS, and the features of mentions and fillers, that the view leaves out."""
    origin = document.origin
    if origin.xmi is None or _IN_THE_VIEW.issuperset(_ELEMENT.findall(origin.xmi)):  # spares loading it
        return Counter()
    binding = origin.bind()
    layers, types = binding.layers, binding.cas.typesystem
    ends = {each.xmiID: each for each in (*binding.mentions, *(tie.filler for tie in binding.ties))}
    read = {*ends, *(tie.carrier.xmiID for tie in binding.ties)}
    spans = set(map(fs.span_of, ends.values()))
    skipped = {
        each.name
        for each in types.get_types()
        if each.name in (*holds, Layer.SENTENCES, Layer.TOKENS, Layer.LEMMAS)
        or types.is_instance_of(each, Layer.TAGS)
    }

    def is_link(each: Any) -> bool:
        return fs.span_of(each) in spans and any(
            each.type.name in (table.layer, f"{table.layer.removesuffix('Chain')}Link")
            and fs.passes(each, table.only)
            for table in (layers.coreference, layers.entities)
        )

    lost = Counter(
        f"{each.type.short_name} annotations"
        for each in binding.cas.select_all_annotations()
        if not (each.type.name in skipped or each.xmiID in read or _NO_ANNOTATION.search(each.type.name))
        and not is_link(each)
    )
    mapped = _mapped_features(binding)
    lost.update(
        f"{each.type.short_name}.{feature.name}"
        for each in ends.values()
        if each.type.name not in skipped
        for feature in fs.own_features(each.type)
        if feature.name not in mapped and _is_filled(getattr(each, feature.name))
    )
    origin.give_back(binding.cas)
    return Counter(dict(sorted(lost.items())))


def _mapped_features(binding: Binding) -> set[str]:
    layers = binding.layers
    table = layers.mentions
    names = {
        table.type,
        table.subtype,
        table.confidence,
        *table.only,
        layers.entities.feature,
        layers.entities.value,
    }
    names |= {source.feature for source in table.arguments} | {"next"}
    names |= {name for each in layers.attributes.values() for name in (each.feature, each.confidence)}
    return names | {f"{name}_" for name in names}  # cassis renames `type`


def _is_filled(value: Any) -> bool:
    return bool(getattr(value, "elements", value))
