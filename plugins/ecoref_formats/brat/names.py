"""Which of a brat project's names mean something to ecoref."""

import re
from collections.abc import Sequence

from ecoref import ATTRIBUTES
from ecoref_formats.labels import REALIS

UNTYPED = "Event"
FILLER = "Argument"  # the type of a filler that has none, and the role too
VALUE = "Value"  # the kind of note that holds a filler's normalised value
COREFERENCE = "Coreference"

# Attributes with no value: what each sets, to what, and what its absence means in a project that has it.
FLAGS = {
    "negat(ion|ed)": ("polarity", "NEGATIVE", "POSITIVE"),
    "speculat(ion|ed)": ("modality", "OTHER", "ASSERTED"),
}
_SAME = re.compile(
    r"(event|entity)?[-_]?(co-?ref(erence|erent|ers)?|equiv|ident(ity|ical)|same([-_]?as)?)", re.I
)


def is_coreference(label: str | None) -> bool:
    return bool(_SAME.fullmatch(label or ""))


def meaning(name: str, value: str | None) -> dict[str, str]:
    """What one of brat's attributes says in ours, if anything."""
    name = name.lower()
    if not value:
        return {ours: present for flag, (ours, present, _) in FLAGS.items() if re.fullmatch(flag, name)}
    if name == "realis":
        return REALIS.get(value.title(), {})
    return {name: value.upper()} if value.upper() in ATTRIBUTES.get(name, ()) else {}


def storable(name: str) -> str:
    """brat's configuration allows only these characters in a name."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name).lstrip("-") or "_"


def plain_roles(roles: Sequence[str]) -> list[str]:
    """Theme2 is a second Theme, if there is a first. Arg1 is a role of its own."""
    present = set(roles)
    plain = [stem if (stem := role.rstrip("0123456789")) in present else role for role in roles]
    return ["" if role == FILLER else role for role in plain]
