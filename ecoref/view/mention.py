"""The parts of a document, in the paper's words (sections 1 and 2.1)."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from ecoref.messages import EcorefError
from ecoref.view.layers import ATTRIBUTES

if TYPE_CHECKING:
    from ecoref.view.document import Document

T = TypeVar("T")

# ACE's names, the plain ones, and PropBank's.
TIME_ROLES = frozenset({"time-within", "time", "argm-tmp"})
PLACE_ROLES = frozenset({"place", "argm-loc"})


class Span(NamedTuple):
    """Offsets in code points, with the end excluded."""

    begin: int
    end: int


class Token(NamedTuple):
    """A word or punctuation mark. Its Penn tag and lemma are "" until they are known."""

    begin: int
    end: int
    text: str
    tag: str = ""
    lemma: str = ""


class Link(NamedTuple):
    """Why a mention was put in its event."""

    antecedent: Span
    probability: float
    evidence: tuple[str, ...] = ()


@dataclass(frozen=True)
class Argument:
    """An entity, time or value that has a role in an event mention."""

    role: str
    begin: int
    end: int
    entity: str | None = None
    value: str | None = None
    extra: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)
    probability: float | None = field(default=None, compare=False, repr=False)  # of a predicted one
    # Set by the document that takes the argument in, for a role that its layer map calls a time or a place.
    kind: Literal["time", "place"] | None = field(default=None, compare=False, repr=False)

    def changed(self, **fields: Any) -> Argument:
        """As `dataclasses.replace`, but several times faster."""
        return _changed(self, self.__dict__.keys(), fields)

    @property
    def is_time(self) -> bool:
        return self.kind == "time" or self.role.lower() in TIME_ROLES

    @property
    def is_place(self) -> bool:
        return self.kind == "place" or self.role.lower() in PLACE_ROLES


@dataclass(frozen=True, eq=False, init=False)
class Mention:
    """An event mention. Its offsets are those of its trigger.

    Mentions of one document with the same `event` corefer. `confidence` holds the probability of each
    predicted attribute, and of a predicted "type" and "trigger". `extra` holds whatever else a reader found, for the
    writer of the same format.
    """

    begin: int
    end: int
    type: str | None = None
    subtype: str | None = None
    polarity: str | None = None
    modality: str | None = None
    genericity: str | None = None
    tense: str | None = None
    arguments: tuple[Argument, ...] = ()
    event: str | None = None
    link: Link | None = None
    confidence: Mapping[str, float] = field(default_factory=dict, repr=False)
    extra: Mapping[str, Any] | None = field(default=None, repr=False)
    xmi_id: int | None = field(default=None, repr=False)

    # Set by the document that takes the mention in; `index` is its place in `document.mentions`.
    document: Document = field(init=False, repr=False)
    index: int = field(init=False, repr=False)

    # Written out because the generated one, which sets frozen fields one by one, is a third of scoring time.
    def __init__(
        self,
        begin: int,
        end: int,
        type: str | None = None,
        subtype: str | None = None,
        polarity: str | None = None,
        modality: str | None = None,
        genericity: str | None = None,
        tense: str | None = None,
        arguments: tuple[Argument, ...] = (),
        event: str | None = None,
        link: Link | None = None,
        confidence: Mapping[str, float] | None = None,
        extra: Mapping[str, Any] | None = None,
        xmi_id: int | None = None,
    ) -> None:
        own = self.__dict__
        own["begin"], own["end"], own["event"] = begin, end, event
        own["type"], own["subtype"], own["arguments"] = type, subtype, arguments
        own["polarity"], own["modality"] = polarity, modality
        own["genericity"], own["tense"] = genericity, tense
        own["link"], own["confidence"] = link, confidence or {}
        own["extra"], own["xmi_id"] = extra, xmi_id
        if not (polarity is modality is genericity is tense is None):
            self._spell_attributes()

    def _spell_attributes(self) -> None:
        for attribute, known in ATTRIBUTES.items():
            value = getattr(self, attribute)
            if value is not None and value not in known:
                spelt = value.strip().upper() or None
                if spelt and spelt not in known:
                    raise EcorefError(
                        f"the mention at {self.begin}-{self.end} has {attribute} '{value}'; "
                        f"expected one of {', '.join(known)}"
                    )
                object.__setattr__(self, attribute, spelt)

    def changed(self, **fields: Any) -> Mention:
        """As `dataclasses.replace`, but several times faster: every step copies every mention.

        The copy stays with the document, and keeps what was worked out from it, until another takes it in.
        """
        if "begin" in fields or "end" in fields:
            return dataclasses.replace(self, **fields)
        other = _changed(self, _FIELDS, fields)
        other.__dict__["index"] = None
        for attribute in fields:
            if attribute in ATTRIBUTES and fields[attribute] not in ATTRIBUTES[attribute]:
                other._spell_attributes()
        return other

    @property
    def span(self) -> Span:
        return Span(self.begin, self.end)

    @property
    def given_subtype(self) -> str | None:
        """The subtype, unless it was predicted. Only a given one may keep mentions apart."""
        return None if "type" in self.confidence else self.subtype

    @property
    def attributes(self) -> dict[str, str]:
        """Those of the four attributes that have a value."""
        return {name: value for name in ATTRIBUTES if (value := getattr(self, name))}

    @cached_property
    def trigger(self) -> str:
        return self.document.text[self.begin : self.end]

    @cached_property
    def sentence(self) -> int:
        """The number of the trigger's sentence, from 0."""
        return self.document.sentence_at(self.begin)

    @cached_property
    def positions(self) -> range:
        """Where the trigger is in `document.tokens`."""
        return self.document.positions(self.begin, self.end)

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return self.document.tokens[self.positions.start : self.positions.stop]

    def in_context(self, width: int = 60) -> str:
        """One line: the trigger in the paper's {braces}, with up to `width` characters of its sentence each side."""
        text, sentences = self.document.text, self.document.sentences
        first, last = sentences[self.sentence] if sentences else (0, len(text))
        left, right = (
            text[max(first, self.begin - width) : self.begin],
            text[self.end : min(last, self.end + width)],
        )
        if self.begin - width > first:
            left = "... " + left.partition(" ")[2]
        if self.end + width < last:
            right = right.rpartition(" ")[0] + " ..."
        return " ".join(f"{left}{{{self.trigger}}}{right}".split())


def _changed(frozen: T, known: Set[str], fields: dict[str, Any]) -> T:
    if not fields.keys() <= known:
        raise TypeError(f"{type(frozen).__name__} has no field {min(fields.keys() - known)}")
    other = object.__new__(type(frozen))
    object.__setattr__(other, "__dict__", {**frozen.__dict__, **fields})  # half the size of what | makes
    return other


_FIELDS = frozenset(each.name for each in dataclasses.fields(Mention) if each.init)


@dataclass(frozen=True, eq=False)
class Event:
    """Mentions of one event, in text order. While it is being clustered, those found so far."""

    mentions: tuple[Mention, ...]

    @property
    def last(self) -> Mention:
        return self.mentions[-1]

    @property
    def arguments(self) -> tuple[Argument, ...]:
        return tuple(dict.fromkeys(argument for mention in self.mentions for argument in mention.arguments))

    def values(self, name: str) -> set[str]:
        """The values that the mentions have for an attribute, `type` or `subtype`."""
        return {value for mention in self.mentions if (value := getattr(mention, name))}
