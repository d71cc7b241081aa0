"""A layer map guessed from the names and shapes of a project's layers."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from ecoref import ATTRIBUTES, Layer, Span
from ecoref import structures as fs
from ecoref_inception.shapes import Shape

_LINKING = "(?i)coref|same|ident|anaph"
# How people name each attribute, and the words in the name or value that mean each of ours.
_ATTRIBUTE_NAMES = {
    "polarity": "polar|negat",
    "modality": "modal|realis|factual|specul|hedg",
    "genericity": "generic|realis",
    "tense": "tense",
}
_MEANINGS = {
    "polarity": {"NEGATIVE": "neg", "POSITIVE": "pos|affirm"},
    "modality": {
        "OTHER": "other|specul|hypoth|hedg|possib|probab|irreal|non.?fact|uncertain",
        "ASSERTED": "assert|actual|fact|certain",
    },
    "genericity": {"GENERIC": "generic(?!ity)", "SPECIFIC": "specific|actual"},
    "tense": {"PAST": "past", "PRESENT": "present", "FUTURE": "future", "UNSPECIFIED": "unspec|none"},
}
_ROLES = {
    "time": r"(?i)(^|[^a-z])(time|date|tmp|temporal|when)",
    "place": r"(?i)(^|[^a-z])(place|loc(ation)?$|where)",
}


@dataclass
class Usage:
    """How a project uses its layers. All of it is by the name of the annotations' type."""

    shapes: dict[str, Shape] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)
    # By type and feature. The values of a slot feature are its roles.
    values: defaultdict[tuple[str, str], Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    spans: defaultdict[str, set[tuple[int, Span]]] = field(default_factory=lambda: defaultdict(set))

    def proposal(self) -> dict[str, dict[str, Any]]:
        """The tables of a layer map."""
        candidates = [shape for shape in self.shapes.values() if shape.kind != "relation"]
        mentions = max(candidates, key=self._likeness_to_events, default=None)
        if mentions is None or self.counts[Layer.MENTIONS]:
            return {}
        layer, attributes = mentions.type.name, self._attributes(mentions)
        taken = {each["feature"] for each in attributes.values()} | {"referenceRelation", "identifier"}
        labels = [name for name in self._strings(mentions) if name not in taken]
        subtype = _best(labels, "(?i)sub")
        labels = [name for name in labels if name != subtype]
        kind = (
            _best(labels, "(?i)categ|class|event")
            or _best(labels, "(?i)type|label|value")
            or "".join(labels[:1])
        )
        coreference = self._links(mentions) if mentions.kind == "span" else {"layer": mentions.name}
        slots = [name for name in mentions.slots if not re.search("(?i)discont|part.?of|span|coref", name)]
        ties = self._argument_relations(mentions, coreference) if not slots else []
        fillers = [self.shapes[name] for slot in slots if (name := mentions.targets[slot]) in self.shapes]
        entities = next(
            filter(None, (self._links(each, but=coreference) for each in fillers if each is not mentions)), {}
        )
        roles = {name: sorted(self.values[layer, name]) for name in slots}
        roles |= {
            each["role"]: sorted(self.values[each["layer"], each["role"]]) for each in ties if "role" in each
        }
        seen = sorted({role for each in roles.values() for role in each})
        tables: dict[str, dict[str, Any]] = {
            "mentions": {"layer": layer, "type": kind, "subtype": subtype, "arguments": [*slots, *ties]},
            "attributes": attributes,
            "roles": {
                name: [role for role in seen if re.search(like, role)] for name, like in _ROLES.items()
            },
            "coreference": coreference,
            "entities": entities,
            # These tell in which of several slot features a role belongs.
            "tagsets": {name: [*filter(None, roles[name]), "*"] for name in slots[1:] if roles[name]},
        }
        filled = {
            title: {key: value for key, value in table.items() if value} for title, table in tables.items()
        }
        return {title: table for title, table in filled.items() if table}

    def _likeness_to_events(self, shape: Shape) -> tuple[bool, bool, bool, bool, int]:
        name, short = shape.type.name, shape.name.rpartition(".")[2]
        is_filler = any(name in each.targets.values() and each is not shape for each in self.shapes.values())
        is_named = bool(re.search("(?i)event|trigger|pred|nugget|frame", short)) and not is_filler
        return (
            self.counts[name] > 0,
            is_named,
            bool(shape.slots),
            "NamedEntity" not in name,
            self.counts[name],
        )

    def _strings(self, shape: Shape) -> list[str]:
        """The String features, from the most used."""
        names = [each.name for each in shape.values if each.rangeType.name == fs.STRING]
        return sorted(names, key=lambda name: -self.values[shape.type.name, name].total())

    def _attributes(self, shape: Shape) -> dict[str, dict[str, Any]]:
        found: dict[str, dict[str, Any]] = {}
        features = sorted(shape.values, key=lambda each: -self.values[shape.type.name, each.name].total())
        for attribute, pattern in _ATTRIBUTE_NAMES.items():
            # A word earlier in the pattern tells more: OtherModalityFactuality before PolarityFactuality.
            named = [f for word in pattern.split("|") for f in features if re.search(f"(?i){word}", f.name)]
            for feature in named:
                is_taken = any(each["feature"] == feature.name for each in found.values())
                seen = self.values[shape.type.name, feature.name].keys()
                # TSV does not tell a Boolean from a String.
                is_flag = feature.rangeType.name == fs.BOOLEAN or (seen and seen <= {"true", "false"})
                if is_flag and not is_taken:
                    true = _meaning(attribute, feature.name) or ATTRIBUTES[attribute][attribute != "polarity"]
                    false = next(value for value in ATTRIBUTES[attribute] if value != true)
                    values = {"true": true, "false": false}
                elif feature.rangeType.name == fs.STRING:
                    values = {each: _meaning(attribute, each) for each in sorted(seen)}
                else:
                    continue
                if any(values.values()):
                    found[attribute] = {"feature": feature.name, "values": values}
                    break
        return found

    def _links(self, base: Shape, but: dict[str, Any] | None = None) -> dict[str, Any]:
        """The table for the layer that looks most like coreference between annotations of `base`."""
        tables: list[tuple[int, dict[str, Any]]] = []
        for name, shape in self.shapes.items():
            if shape.name == (but or {}).get("layer"):
                continue
            if shape.kind == "chain":
                shared = len(self.spans[name] & self.spans[base.type.name])
                if shared or (fs.is_custom(name) and not self.counts[name] and not but):
                    tables.append((shared, {"layer": shape.name}))
            elif shape.kind == "relation" and shape.ends in (base.name, fs.ANNOTATION):
                labels = {
                    f: [v for v in self.values[name, f] if re.search(_LINKING, v)]
                    for f in self._strings(shape)
                }
                if only := {feature: sorted(values) for feature, values in labels.items() if values}:
                    tables.append((self.counts[name], {"layer": name, "only": only}))
                elif re.search(_LINKING, name) or not labels:
                    tables.append((self.counts[name], {"layer": name}))
        ranked = sorted(
            tables, key=lambda each: (bool(each[0]), bool(re.search(_LINKING, str(each[1]))), each[0])
        )
        return ranked[-1][1] if ranked else {}

    def _argument_relations(self, mentions: Shape, coreference: dict[str, Any]) -> list[dict[str, str]]:
        found = []
        for name, shape in self.shapes.items():
            is_free = name != coreference.get("layer") or "only" in coreference
            is_between_events = re.search("(?i)temp|tlink|caus|subevent", name.rpartition(".")[2])
            if shape.ends in (mentions.name, fs.ANNOTATION) and is_free and not is_between_events:
                roles = self._strings(shape)[:1]
                labels = {value for role in roles for value in self.values[name, role]}
                if roles and (
                    name != coreference.get("layer") or any(not re.search(_LINKING, v) for v in labels)
                ):
                    found.append({"layer": name, "role": roles[0]})
        return found


def _best(names: list[str], pattern: str) -> str:
    return next((name for name in names if re.search(pattern, name)), "")


def _meaning(attribute: str, theirs: str) -> str:
    return next(
        (ours for ours, words in _MEANINGS[attribute].items() if re.search(f"(?i){words}", theirs)), ""
    )
