"""Work that cassis repeats for every annotation, done once. It still reads and writes all the XML itself.

This leans on its private parts, so its version is bounded, and tests compare the results with its own.
"""

from collections.abc import Callable, Iterable
from functools import cache
from keyword import iskeyword
from typing import Any

from cassis import Cas, TypeSystem
from cassis.typesystem import Type

from ecoref.messages import EcorefError

_SEEDS_AT_ONCE = 2000


def remembering(types: TypeSystem) -> TypeSystem:
    """cassis climbs the type hierarchy several times for each feature of each annotation."""
    types.is_instance_of = cache(types.is_instance_of)
    for question in ("is_primitive", "is_primitive_array", "is_primitive_list"):
        setattr(types, question, _Answers(getattr(types, question)).__getitem__)
    for each in types.get_types(built_in=True):
        each.__class__ = _Type
    return types


class _Answers(dict[Any, bool]):
    """Three times as fast as `functools.cache`."""

    def __init__(self, ask: Callable[[Any], bool]) -> None:
        self._ask = ask

    def __missing__(self, question: Any) -> bool:
        return self.setdefault(question, self._ask(question))


class _Type(Type):  # type: ignore[misc]
    """Quick to look up among the answers, and with instances whose features are quick to reach."""

    __slots__ = ()
    __hash__ = object.__hash__

    def __call__(self, **features: Any) -> Any:
        if self._constructor is None:
            _check_feature_names(self)
            instances = type(super().__call__())
            instances.__getitem__, instances.__setitem__ = _get, _set
        return self._constructor(**features)


def _check_feature_names(kind: Type) -> None:
    """cassis makes a class of a type for its first instance, with a parameter for each feature."""
    if unfit := [f.name for f in kind.all_features if iskeyword(f.name) or not f.name.isidentifier()]:
        raise EcorefError(
            f"the feature '{unfit[0]}' of {kind.name} cannot be loaded, because Python reserves or forbids "
            "that name. Rename it in the type system and in the documents"
        )


def _get(structure: Any, path: str) -> Any:
    try:
        return getattr(structure, path)
    except (AttributeError, TypeError):
        return structure.get(path)


def _set(structure: Any, path: str, value: Any) -> None:
    try:
        setattr(structure, path, value)
    except AttributeError:
        structure.set(path, value)


def set_text(sofa: Any, text: str | None) -> None:
    """cassis maps every offset to UTF-16 and back, in two large tables. Most texts need neither."""
    if text and max(text) > "\uffff":
        sofa.sofaString = text
    else:
        sofa._sofaString = text


def add_spans(cas: Cas, type_name: str, spans: Iterable[tuple[int, int]]) -> list[Any]:
    """New annotations, as from `cas.add`, but sorted into the index all at once."""
    make, sofa, new_id = cas.typesystem.get_type(type_name), cas.get_sofa(), cas._get_next_xmi_id
    added = [make(xmiID=new_id(), sofa=sofa, begin=begin, end=end) for begin, end in spans]
    cas._current_view.type_index[type_name].update(added)
    return added


def all_structures(cas: Cas) -> list[Any]:
    """All that is saved, in the order of its ids: what is indexed, and what that leads to."""
    indices = [index for view in cas.views for index in view.type_index.values() if index]
    found = {structure.xmiID: structure for index in indices for structure in index}
    indexed = {id(None), *(id(structure) for index in indices for structure in index)}
    if len(found) < len(indexed) - 1:
        raise ValueError("two feature structures have the same id")
    seeds = [
        holder
        for index in indices
        for feature in index[0].type.all_features
        if feature.name != "sofa" and not cas.typesystem.is_primitive(feature.rangeType)
        for holder in index
        if id(getattr(holder, feature.name)) not in indexed
    ]
    # cassis takes its work from the front of a list, so hand it short ones.
    for start in range(0, len(seeds), _SEEDS_AT_ONCE):
        found.update(
            (each.xmiID, each) for each in cas._find_all_fs(seeds=seeds[start : start + _SEEDS_AT_ONCE])
        )
    return [found[key] for key in sorted(found) if key]  # 0 is XMI's null
