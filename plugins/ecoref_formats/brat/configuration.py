"""The annotation.conf that declares all that was written, so that brat shows it and lets people edit it."""

from collections import defaultdict

from ecoref import ATTRIBUTES
from ecoref_formats.brat import names

_EQUIVALENCE = "<REL-TYPE>:symmetric-transitive"


class Configuration:
    def __init__(self) -> None:
        self.entities = {names.FILLER}
        self.events = defaultdict[str, set[str]](set)  # the roles of each type
        self.equivalences = {names.COREFERENCE}
        self.relations = set[tuple[str, str, str]]()  # each with its two roles
        self.attributes = defaultdict[str, set[str]](set)  # the values; a flag has none
        for name, values in ATTRIBUTES.items():
            self.attributes[name.title()].update(map(str.title, values))

    def __str__(self) -> str:
        lines = ["[entities]", *sorted(self.entities), "", "[relations]"]
        lines.append("<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>")
        lines += [f"{name}\tArg1:<ANY>, Arg2:<ANY>, {_EQUIVALENCE}" for name in sorted(self.equivalences)]
        directed = self.relations - {(name, "Arg1", "Arg2") for name in self.equivalences}
        lines += [f"{name}\t{one}:<ANY>, {other}:<ANY>" for name, one, other in sorted(directed)]
        lines += ["", "[events]"]
        for name, used in sorted(self.events.items()):
            # brat numbers a repeated role, so it refuses to repeat one that ends in a digit.
            slots = [f"{role}{'?' if role[-1].isdigit() else '*'}:<ANY>" for role in sorted(used)]
            lines.append(f"{name}\t{', '.join(slots)}".rstrip())
        lines += ["", "[attributes]"]
        for name, values in sorted(self.attributes.items()):
            lines.append(f"{name}\tArg:<ANY>" + (f", Value:{'|'.join(sorted(values))}" if values else ""))
        return "\n".join([*lines, ""])
