"""A document: what annotators take and return."""

from __future__ import annotations

import hashlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ecoref.cas.layer_map import OWN_LAYERS, LayerMap
from ecoref.cas.origin import Origin
from ecoref.messages import EcorefError
from ecoref.view.layers import ATTRIBUTE_LAYERS, DETAILS, EVENT_LAYERS, Layer
from ecoref.view.mention import Event, Mention, Span, Token
from ecoref.view.notebook import offered
from ecoref.view.tags import PENN

if TYPE_CHECKING:
    from cassis import Cas

T = TypeVar("T")

_BEGIN, _END = itemgetter(0), itemgetter(1)
_TAG, _LEMMA = attrgetter("tag"), attrgetter("lemma")


@dataclass(frozen=True, eq=False)
class Document:
    """A frozen, sorted view of a CAS. Change one with `dataclasses.replace`.

    The CAS itself is built only when `cas` is read: it is the `origin`, with all its foreign
    annotations, brought in line with the view. So a layer that the view lacks is not in its CAS either.
    """

    id: str
    text: str = field(repr=False)
    mentions: Sequence[Mention] = field(default=(), repr=False)
    sentences: tuple[Span, ...] = field(default=(), repr=False)
    tokens: tuple[Token, ...] = field(default=(), repr=False)
    annotated: tuple[Span, ...] | None = field(default=None, repr=False)  # None: all of the text
    complete: frozenset[str] = field(default=frozenset(), repr=False)  # layers that are done, if empty
    date: str | None = None
    group: str | None = None
    language: str | None = None
    split: str | None = None  # its part in its corpus's standard split
    annotator: str | None = None  # whose version it is, in a project
    source: str | None = field(default=None, repr=False)  # where it was read, for messages
    extra: Mapping[str, Any] | None = field(default=None, repr=False)
    origin: Origin = field(default_factory=Origin, repr=False)
    # What a step leaves for later steps of the same run, by a name that it lists in `aids`. It is never saved.
    aids: Mapping[str, Any] = field(default_factory=dict, repr=False)
    _analyses: dict[Any, tuple[object, Any]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        mentions = tuple(
            self._taken_in(sorted(self.mentions, key=lambda m: (m.begin, m.end, m.subtype or "")))
        )
        object.__setattr__(self, "mentions", mentions)
        size = len(self.text)
        for begin, end in (*self.sentences, *(self.annotated or ())):
            if not 0 <= begin <= end <= size:
                self._refuse("sentence or annotated part", begin, end)

    def _taken_in(self, mentions: Sequence[Mention]) -> Iterator[Mention]:
        size, layers = len(self.text), self.origin.layers
        names_kinds = layers.roles.time or layers.roles.place
        for index, mention in enumerate(mentions):
            if not 0 <= mention.begin <= mention.end <= size:
                self._refuse("mention", mention.begin, mention.end)
            for argument in mention.arguments:
                if not 0 <= argument.begin <= argument.end <= size:
                    self._refuse("argument", argument.begin, argument.end)
            if not self._has_the_words_of(mention.__dict__.get("document", self)):
                mention = replace(mention)  # what it worked out from the other text no longer holds
            elif mention.__dict__.get("index") is not None:
                mention = mention.changed()  # the other document keeps its own
            own = mention.__dict__
            own["document"], own["index"] = self, index
            if names_kinds:
                own["arguments"] = tuple(
                    replace(a, kind=layers.kind_of(a.role) or a.kind) for a in mention.arguments
                )
            yield mention

    def _has_the_words_of(self, other: Document) -> bool:
        return self.tokens is other.tokens and self.sentences is other.sentences and self.text is other.text

    def _refuse(self, what: str, begin: int, end: int) -> NoReturn:
        if begin > end:
            raise EcorefError(f"the {what} at {begin}-{end} ends before it begins")
        raise EcorefError(
            f"the {what} at {begin}-{end} lies outside the text, which has {len(self.text)} characters"
        )

    def __getstate__(self) -> dict[str, Any]:
        # A CAS does not pickle.
        state = {name: value for name, value in vars(self).items() if name != "cas"}
        return state | {"aids": {}}

    @staticmethod
    def from_cas(cas: Cas, id: str = "document", layers: LayerMap | None = None) -> Document:
        """A view of a copy of `cas`. `id` serves if the CAS has no name of its own."""
        from ecoref.cas.read import read_cas

        return read_cas(Origin.of(cas, layers or OWN_LAYERS), id)

    @staticmethod
    def from_xmi(
        xmi: bytes,
        typesystem: bytes | None = None,
        id: str = "document",
        layers: LayerMap | None = None,
        finished: bool = False,
    ) -> Document:
        """A view of an XMI file, loaded strictly against its type system and ours.

        In a `finished` document, an empty layer is done.
        """
        from ecoref.cas.read import read_cas
        from ecoref.cas.xmi import as_xml_1_0

        xmi, replaced = as_xml_1_0(xmi)
        origin = Origin(xmi, (typesystem,) if typesystem else (), id, layers or OWN_LAYERS)
        return read_cas(origin, id, finished, replaced)

    @staticmethod
    def from_cas_json(
        text: str,
        typesystem: bytes | None = None,
        id: str = "document",
        layers: LayerMap | None = None,
        finished: bool = False,
    ) -> Document:
        """Like `from_xmi`, for UIMA's CAS JSON, which mostly brings its own types."""
        from ecoref.cas.json import json_to_xmi
        from ecoref.cas.read import read_cas

        xmi, descriptions, replaced = json_to_xmi(text, typesystem)
        return read_cas(Origin(xmi, descriptions, id, layers or OWN_LAYERS), id, finished, replaced)

    @cached_property
    def cas(self) -> Cas:
        from ecoref.cas.write import write_cas

        return write_cas(self)

    def to_xmi(self) -> bytes:
        """The CAS as XMI. Its type system is `origin.typesystem`."""
        from ecoref.cas.xmi import save_xmi

        return save_xmi(self.cas)

    def with_chains(self) -> Document:
        """This document, whose CAS has its coreference as DKPro chains in place of any other links."""
        unlinked = self.without([Layer.COREFERENCE]).to_xmi()
        return replace(
            self, origin=replace(self.origin, xmi=unlinked, layers=self.origin.layers.with_chains())
        )

    def reread(self) -> Document:
        """A view of `cas` after it was edited with plain cassis. This view stays as it was."""
        edited = Document.from_cas(vars(self).pop("cas"), self.id, self.origin.layers)
        kept = {name: getattr(self, name) for name in ("split", "annotator", "source", "extra", "aids")}
        return replace(edited, origin=edited.origin.renamed(self.origin.name), **kept)

    def light(self) -> Document:
        """This document, less the parsed CAS that it keeps at hand: for holding a whole corpus in memory."""
        self.origin.release()
        return self

    @property
    def label(self) -> str:
        """How a message names the document."""
        return self.source or self.id

    @cached_property
    def events(self) -> tuple[Event, ...]:
        """The events, by first mention. A mention that has no `event` stands alone."""
        members: dict[object, list[Mention]] = {}
        for mention in self.mentions:
            members.setdefault(mention if mention.event is None else mention.event, []).append(mention)
        return tuple(Event(tuple(mentions)) for mentions in members.values())

    def records(self) -> list[dict[str, object]]:
        """A flat record for each mention, as `pandas.DataFrame` takes them."""
        return list(offered("records")(self))

    def _repr_html_(self) -> str:
        return str(offered("embedded")(self))

    @cached_property
    def digest(self) -> str:
        """Tells a text again in any format, whatever its spacing."""
        return hashlib.sha256("".join(self.text.split()).encode()).hexdigest()[:16]

    def analysis(self, analyse: Callable[[Document], T]) -> T:
        """`analyse` of the text, sentences and tokens alone, computed once for all steps and feature sets."""
        words = self.text, self.sentences, self.tokens
        known: tuple[object, T] | None = self._analyses.get(analyse)
        if known is None or known[0] != words:
            bare = Document(
                self.id, self.text, sentences=self.sentences, tokens=self.tokens, _analyses=self._analyses
            )
            known = self._analyses[analyse] = words, analyse(bare)
        return known[1]

    @contextmanager
    def forgetting(self) -> Iterator[None]:
        """Drop afterwards the analyses that are made meanwhile. They take many times the memory of the results."""
        before = set(self._analyses)
        try:
            yield
        finally:
            for analyse in set(self._analyses) - before:
                self._analyses.pop(analyse, None)

    def positions(self, begin: int, end: int) -> range:
        """The places in `tokens` of those that overlap the offsets."""
        return range(bisect_right(self.tokens, begin, key=_END), bisect_left(self.tokens, end, key=_BEGIN))

    def sentence_at(self, offset: int) -> int:
        return max(bisect_right(self.sentences, offset, key=_BEGIN) - 1, 0)

    def has(self, layer: str) -> bool:
        """Whether nothing is left to add to a layer."""
        match layer:
            case Layer.SENTENCES:
                return bool(self.sentences) or not self.text.strip()
            case Layer.TOKENS:
                return bool(self.tokens) or not self.text.strip()
            case Layer.TAGS:
                return self.has(Layer.TOKENS) and PENN.issuperset(map(_TAG, self.tokens))
            case Layer.LEMMAS:
                return self.has(Layer.TOKENS) and all(map(_LEMMA, self.tokens))
            case Layer.MENTIONS:
                return bool(self.mentions) or layer in self.complete
            case Layer.TYPES:
                return self.has(Layer.MENTIONS) and all(m.type or m.subtype for m in self.mentions)
            case Layer.ENTITIES:
                return layer in self.complete or any(a.entity for m in self.mentions for a in m.arguments)
            case Layer.VALUES:
                return layer in self.complete or any(a.value for m in self.mentions for a in m.arguments)
            case Layer.ARGUMENTS:
                return layer in self.complete or any(mention.arguments for mention in self.mentions)
            case _ if layer in EVENT_LAYERS:
                name = "event" if layer == Layer.COREFERENCE else layer.partition(":")[2]
                return self.has(Layer.MENTIONS) and None not in map(attrgetter(name), self.mentions)
        return layer in self.complete or self._has_foreign(*layer.split(":"))

    def _has_foreign(self, type_name: str, feature: str | None = None) -> bool:
        found = self.cas.select(type_name) if self.cas.typesystem.contains_type(type_name) else []
        return any(feature is None or structure.get(feature) is not None for structure in found)

    def without(self, layers: Collection[str]) -> Document:
        """The document with these event layers taken out. The others go with the mentions."""
        if Layer.MENTIONS in layers:
            return replace(self, mentions=(), complete=self.complete - EVENT_LAYERS - DETAILS.keys())
        hidden = [name for name, layer in ATTRIBUTE_LAYERS.items() if layer in layers]
        blanks: dict[str, Any] = dict.fromkeys(hidden)
        if Layer.ARGUMENTS in layers:
            blanks["arguments"] = ()
        if Layer.TYPES in layers:
            hidden.append("type")
            blanks.update(type=None, subtype=None)
        if Layer.COREFERENCE in layers:
            blanks.update(event=None, link=None)
        mentions = [
            m.changed(confidence={k: p for k, p in m.confidence.items() if k not in hidden}, **blanks)
            for m in self.mentions
        ]
        details = [detail for detail, owner in DETAILS.items() if owner in layers]
        return replace(self, mentions=mentions, complete=self.complete.difference(layers, details))

    def with_attribute(self, attribute: str, predictions: Iterable[tuple[str, float]]) -> Document:
        """The document with a (value, probability) for each mention. Given values stay."""
        return self.with_predictions(attribute, (({attribute: value}, p) for value, p in predictions))

    def with_predictions(self, name: str, predictions: Iterable[tuple[Mapping[str, Any], float]]) -> Document:
        """The document with values for some fields of each mention, and their probability as the `confidence`
        called `name`. A mention that has any of those fields stays as it is."""
        mentions = [
            mention
            if any(map(vars(mention).get, values))
            else mention.changed(confidence={**mention.confidence, name: round(probability, 4)}, **values)
            for mention, (values, probability) in zip(self.mentions, predictions, strict=True)
        ]
        return replace(self, mentions=mentions)

    def is_annotated(self, offset: int) -> bool:
        """Whether an offset lies in the annotated part."""
        return self.annotated is None or any(begin <= offset < end for begin, end in self.annotated)

    def annotated_part(self) -> Document:
        """The document with only the mentions that begin in its annotated part."""
        inside = [mention for mention in self.mentions if self.is_annotated(mention.begin)]
        if len(inside) == len(self.mentions):
            return self
        return replace(self, mentions=inside, complete=self.complete | {Layer.MENTIONS})
