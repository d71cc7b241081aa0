"""The CAS that a document was read from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from ecoref.cas.binding import Binding
from ecoref.cas.layer_map import OWN_LAYERS, LayerMap

if TYPE_CHECKING:
    from cassis import Cas


def merge_typesystems(*descriptions: bytes) -> bytes:
    """One type system description with the types of all these, and ours."""
    from ecoref.cas.types import merge

    return merge(*descriptions)


@dataclass(frozen=True)
class Origin:
    """A CAS kept as XMI, so that every view of it can have its own copy. Without XMI, an empty CAS."""

    xmi: bytes | None = None
    foreign_types: tuple[bytes, ...] = ()  # type system descriptions other than ours
    name: str | None = None  # the stem of its file
    layers: LayerMap = field(default_factory=lambda: OWN_LAYERS)  # where in the CAS the events are
    unread: tuple[str, ...] = ()  # if it has no layer that we know, those that it has
    _spare: list[Cas] = field(default_factory=list, init=False, compare=False)

    @staticmethod
    def of(cas: Cas, layers: LayerMap = OWN_LAYERS) -> Origin:
        from ecoref.cas.xmi import save_xmi

        return Origin(save_xmi(cas), (cas.typesystem.to_xml().encode(),), layers=layers)

    @property
    def typesystem(self) -> bytes:
        """The description of all the CAS's types, ours included."""
        return merge_typesystems(*self.foreign_types)

    def renamed(self, name: str | None) -> Origin:
        other = replace(self, name=name)
        while self._spare:
            other.give_back(self._spare.pop())
        return other

    def declares(self, type_name: str) -> bool:
        """Whether the CAS came with that type, and does not only have it from us."""
        return any(f">{type_name}<".encode() in description for description in self.foreign_types)

    def bind(self) -> Binding:
        """A copy that the caller may change, with the annotations that hold the events."""
        return Binding(self.take(), self.layers)

    def with_additions(self, cas: Cas) -> bytes:
        """This XMI, with the annotations that were added to a copy of it. No other change is saved."""
        from ecoref.cas.xmi import save_additions

        assert self.xmi is not None
        return save_additions(self.xmi, cas)

    def take(self) -> Cas:
        """A copy that the caller may change."""
        return self._spare.pop() if self._spare else self.peek()

    def peek(self) -> Cas:
        """A copy that the caller must not change."""
        from ecoref.cas.xmi import load_xmi

        return self._spare[-1] if self._spare else load_xmi(self.xmi, self.typesystem)

    def give_back(self, cas: Cas) -> None:
        """Keep an unchanged copy for the next `take`: one parse then serves reading and writing."""
        self._spare.append(cas)

    def release(self) -> None:
        self._spare.clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return Origin, (
            self.xmi,
            self.foreign_types,
            self.name,
            self.layers,
            self.unread,
        )  # a CAS does not pickle
