"""A layer map: which UIMA types and features hold the events. Our own types are one such map."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

import msgspec

from ecoref.messages import EcorefError, located
from ecoref.view.layers import ATTRIBUTE_LAYERS, ATTRIBUTES, DKPRO, Layer
from ecoref.view.mention import Argument, Mention

ANY = "*"  # in a list of values: any other value too
ARGUMENT = "ecoref.type.Argument"
DKPRO_CHAINS = f"{DKPRO}.coref.type.Coreference"

Values = dict[str, list[str]]  # by feature


class _Table(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ArgumentSource(_Table, frozen=True):
    """A slot `feature` of the mentions, or a relation `layer`."""

    feature: str = ""
    layer: str = ""
    role: str = ""  # the relation's feature that holds the role, if it has several
    trigger: Literal["Governor", "Dependent"] = "Governor"  # where either end could be
    filler: str = ""  # the layer of new fillers, where any would do

    def __post_init__(self) -> None:
        if bool(self.feature) == bool(self.layer):
            raise ValueError("give either a slot `feature` or a relation `layer`")


class Mentions(_Table, frozen=True):
    layer: str
    type: str = ""
    subtype: str = ""
    confidence: str = ""
    arguments: list[ArgumentSource] = []
    only: Values = {}


class Attribute(_Table, frozen=True):
    feature: str
    values: dict[str, str] = {}  # from the user's to ours
    confidence: str = ""

    def ours(self, theirs: str) -> str | None:
        return (self.values.get(theirs, "") if self.values else theirs).strip().upper() or None


class Roles(_Table, frozen=True):
    time: list[str] = []
    place: list[str] = []


class Links(_Table, frozen=True):
    """A relation or a chain layer."""

    layer: str = ""
    only: Values = {}
    score: str = ""
    evidence: str = ""


class Entities(Links, frozen=True):
    """Links between fillers, or the fillers' own `feature`."""

    feature: str = ""
    value: str = ""


class LayerMap(_Table, frozen=True):
    """Where a project keeps mentions, arguments, attributes and coreference, and under which values."""

    mentions: Mentions
    attributes: dict[str, Attribute] = {}
    roles: Roles = Roles()
    coreference: Links = msgspec.field(default_factory=Links)
    entities: Entities = msgspec.field(default_factory=Entities)
    tagsets: Values = {}

    def __post_init__(self) -> None:
        for name, attribute in self.attributes.items():
            if name not in ATTRIBUTES:
                raise ValueError(
                    f"there is no attribute '{name}'. The attributes are: {', '.join(ATTRIBUTES)}"
                )
            for theirs, ours in attribute.values.items():
                if attribute.ours(theirs) not in (None, *ATTRIBUTES[name]):
                    raise ValueError(
                        f"{name} has no value '{ours}'. Its values: {', '.join(ATTRIBUTES[name])}"
                    )

    @staticmethod
    def load(source: "str | Path | LayerMap") -> "LayerMap":
        """The map in a TOML file."""
        from ecoref.io.files import Finder

        if isinstance(source, LayerMap):
            return source
        with located(source):
            return LayerMap.parse(Finder().file(Path(source)).text())

    @staticmethod
    def parse(toml: str = "") -> "LayerMap":
        """Without a [mentions] table, the mentions are ours, and so is whatever else is left out."""
        try:
            tables = tomllib.loads(toml.replace("\r\n", "\n").replace("\r", "\n"))
            return msgspec.convert(_spelt_out(tables if "mentions" in tables else _OWN | tables), LayerMap)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise EcorefError(f"it is not a valid layer map: {error}") from error

    def with_chains(self) -> "LayerMap":
        """This map, with coreference in DKPro's chains."""
        return msgspec.structs.replace(self, coreference=Links(DKPRO_CHAINS))

    def for_own_layers(self) -> "LayerMap":
        """Our own map, with this one's roles."""
        return msgspec.structs.replace(OWN_LAYERS, roles=self.roles)

    def with_tagsets(self, tagsets: Values) -> "LayerMap":
        """This map, with those of `tagsets` that it does not have."""
        return msgspec.structs.replace(self, tagsets=tagsets | self.tagsets)

    @property
    def uima_names(self) -> dict[str, str]:
        """The type, or Type:feature, that holds each layer that the map has."""
        mentions, entities = self.mentions, self.entities

        def of_mentions(feature: str) -> str:
            return feature and f"{mentions.layer}:{feature}"

        def of_fillers(feature: str) -> str:
            return feature and f"{ARGUMENT}:{feature}"

        names: dict[str, str] = {
            Layer.MENTIONS: mentions.layer,
            Layer.TYPES: of_mentions(mentions.type or mentions.subtype),
            Layer.ARGUMENTS: " ".join(each.layer or of_mentions(each.feature) for each in mentions.arguments),
            Layer.ENTITIES: entities.layer or of_fillers(entities.feature),
            Layer.VALUES: of_fillers(entities.value),
            Layer.COREFERENCE: self.coreference.layer,
            **{ATTRIBUTE_LAYERS[name]: of_mentions(each.feature) for name, each in self.attributes.items()},
        }
        return {layer: name for layer, name in names.items() if name}

    def allows(self, feature: str, value: str) -> bool:
        return is_among(value, self.tagsets.get(feature, [ANY]))

    def kind_of(self, role: str) -> Literal["time", "place"] | None:
        if role.casefold() in map(str.casefold, self.roles.time):
            return "time"
        return "place" if role.casefold() in map(str.casefold, self.roles.place) else None

    def role_for(self, argument: Argument) -> str:
        """The user's name for an argument's role."""
        theirs = self.roles.time if argument.is_time else self.roles.place if argument.is_place else []
        return theirs[0] if theirs and not self.kind_of(argument.role) else argument.role

    def attributes_in(self, feature: str) -> dict[str, Attribute]:
        """One feature may hold several attributes, as a realis feature does."""
        return {
            name: attribute for name, attribute in self.attributes.items() if attribute.feature == feature
        }

    def value_for(self, feature: str, mention: Mention) -> str:
        """The user's value that best says what a mention's attributes do, or ""."""
        held, wanted = self.attributes_in(feature), mention.attributes
        candidates = [
            theirs for name, each in held.items() for theirs in each.values or [wanted.get(name, "")]
        ]

        def fit(theirs: str) -> int:
            meant = [(each.ours(theirs), wanted.get(name)) for name, each in held.items()]
            return sum(3 if ours == own else -1 for ours, own in meant if ours)

        best = max(candidates, key=fit)
        return best if fit(best) > 0 else ""


def is_among(value: str, values: Iterable[str]) -> bool:
    return not {value, ANY}.isdisjoint(values)


def _spelt_out(tables: dict[str, Any]) -> dict[str, Any]:
    """A bare name may stand for a table. A layer's name has dots, and a feature's has none."""
    mentions, attributes = tables["mentions"], tables.get("attributes", {})
    if not (isinstance(mentions, dict) and isinstance(attributes, dict)):
        return tables
    listed = mentions.get("arguments", [])
    sources = [
        {"layer" if "." in each else "feature": each} if isinstance(each, str) else each
        for each in (listed if isinstance(listed, list) else [listed])
    ]
    spelt = {name: {"feature": each} if isinstance(each, str) else each for name, each in attributes.items()}
    return tables | {"mentions": mentions | {"arguments": sources}, "attributes": spelt}


_OWN: dict[str, Any] = {
    "mentions": {
        "layer": Layer.MENTIONS.value,
        "type": "eventType",
        "subtype": "subtype",
        "confidence": "typeConfidence",
        "arguments": "arguments",
    },
    "attributes": {name: {"feature": name, "confidence": f"{name}Confidence"} for name in ATTRIBUTES},
    "coreference": {
        "layer": Layer.COREFERENCE.value,
        "only": {"label": ["coreference", ANY]},
        "score": "score",
        "evidence": "evidence",
    },
    "entities": {"feature": "entity", "value": "value"},
}
OWN_LAYERS = LayerMap.parse()
