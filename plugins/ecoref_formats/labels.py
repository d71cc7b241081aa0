"""How other formats spell an event's type and its realis."""

import re
from typing import Any

from ecoref import Mention

REALIS: dict[str, dict[str, Any]] = {
    "Actual": {"modality": "ASSERTED", "genericity": "SPECIFIC"},
    "Other": {"modality": "OTHER", "genericity": "SPECIFIC"},
    "Generic": {"genericity": "GENERIC"},
}
_TWO_PARTS = re.compile(r"([^_.]+)[_.](.+)")


def realis_of(mention: Mention) -> str | None:
    """As in Rich ERE, an event that is denied or still to come is not actual. No guess overrules a given modality."""
    known = mention.attributes
    if mention.modality and "modality" not in mention.confidence:
        known = {name: value for name, value in known.items() if name not in mention.confidence}
    if known.get("genericity") == "GENERIC":
        return "Generic"
    if not {"OTHER", "NEGATIVE", "FUTURE"}.isdisjoint(known.values()):
        return "Other"
    return "Actual" if mention.modality else None


def split_type(label: str) -> tuple[str, str | None]:
    """Conflict_Attack and conflict.attack are a type and a subtype. Gene_expression is one name."""
    parts = _TWO_PARTS.fullmatch(label)
    return (parts[1], parts[2]) if parts and parts[1][0].isupper() == parts[2][0].isupper() else (label, None)


def joined_type(mention: Mention) -> str:
    return "_".join(filter(None, (mention.type, mention.subtype)))


def is_respelt(mention: Mention, label: str) -> bool:
    """Whether `label` would be read as another type than the mention has."""
    return bool(joined_type(mention)) and split_type(label) != (mention.type, mention.subtype)
