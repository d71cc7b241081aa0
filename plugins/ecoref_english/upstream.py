"""DKPro annotations that an earlier tool left in the CAS: named entities, entity chains and semantic roles."""

import re
from collections.abc import Iterator
from typing import Any

from ecoref import Argument, Document, Span, structures

_DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
_PROPBANK_ROLE = re.compile(r"([CR]-)?A(?:RG)?([0-9AM])(-\w+)?", re.IGNORECASE)


def named_entities(document: Document) -> dict[Span, str]:
    """The kind of each, in upper case: its `value`, or else the name of its type."""
    return {
        structures.span_of(name): (name.value or name.type.short_name).upper()
        for name in _select(document, "ner.type.NamedEntity")
    }


def entity_chains(document: Document) -> list[list[Span]]:
    if document.origin.layers.coreference.layer.startswith(f"{_DKPRO}.coref"):
        return []  # they are the events' chains, which no step may see
    return [list(_links(chain)) for chain in _select(document, "coref.type.CoreferenceChain")]


def _links(chain: Any) -> Iterator[Span]:
    link, seen = chain.first, set()
    while structures.is_set(link) and link.xmiID not in seen:
        seen.add(link.xmiID)
        yield structures.span_of(link)
        link = link.next


def predicates(document: Document) -> dict[Span, list[Argument]]:
    """The arguments of each. PropBank's roles are spelt as ARG0 and ARGM-TMP, whatever the tool wrote."""
    return {
        structures.span_of(predicate): [
            Argument(_spelt(link.role), *structures.span_of(link.target))
            for link in predicate.get("arguments.elements") or ()
            if link.role and structures.is_set(link.target)
        ]
        for predicate in _select(document, "semantics.type.SemPred")
    }


def is_propbank(role: str) -> bool:
    return role == "V" or bool(_PROPBANK_ROLE.fullmatch(role))


def _spelt(role: str) -> str:
    if not (found := _PROPBANK_ROLE.fullmatch(role)):
        return role
    continued, number, function = (part.upper() for part in found.groups(""))
    return f"{continued}ARG{number}{function if number == 'M' else ''}"


def _select(document: Document, short_name: str) -> list[Any]:
    name = f"{_DKPRO}.{short_name}"
    if document.origin.xmi is None:
        return []
    cas = document.origin.peek()
    return structures.select(cas, name) if structures.has_type(cas, name) else []
