"""Names for what a document can hold. `requires` and `provides` are written in these."""

from collections.abc import Iterable
from enum import StrEnum

from ecoref.messages import EcorefError, names_in

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"


class Layer(StrEnum):
    """The UIMA types and features that the view reads. Any other type name is a layer too."""

    SENTENCES = f"{DKPRO}.segmentation.type.Sentence"
    TOKENS = f"{DKPRO}.segmentation.type.Token"
    TAGS = f"{DKPRO}.lexmorph.type.pos.POS"
    LEMMAS = f"{DKPRO}.segmentation.type.Lemma"
    MENTIONS = "ecoref.type.EventMention"
    TYPES = "ecoref.type.EventMention:eventType"  # with the subtype
    ARGUMENTS = "ecoref.type.EventMention:arguments"
    ENTITIES = "ecoref.type.Argument:entity"
    VALUES = "ecoref.type.Argument:value"
    POLARITY = "ecoref.type.EventMention:polarity"
    MODALITY = "ecoref.type.EventMention:modality"
    GENERICITY = "ecoref.type.EventMention:genericity"
    TENSE = "ecoref.type.EventMention:tense"
    COREFERENCE = "ecoref.type.EventCoreference"


ATTRIBUTES = {
    "polarity": ("POSITIVE", "NEGATIVE"),
    "modality": ("ASSERTED", "OTHER"),
    "genericity": ("SPECIFIC", "GENERIC"),
    "tense": ("PAST", "PRESENT", "FUTURE", "UNSPECIFIED"),
}
ATTRIBUTE_LAYERS = {attribute: Layer[attribute.upper()] for attribute in ATTRIBUTES}

# The words of `--given` and `--redo`.
GROUPS: dict[str, frozenset[str]] = {
    "mentions": frozenset({Layer.MENTIONS}),
    "arguments": frozenset({Layer.ARGUMENTS}),
    "attributes": frozenset(ATTRIBUTE_LAYERS.values()),
    "coreference": frozenset({Layer.COREFERENCE}),
}
EVENT_LAYERS = frozenset[str]().union(*GROUPS.values())

# These come and go with their group, but a step may add them where the group lacks them.
DETAILS: dict[str, str] = {
    Layer.TYPES: Layer.MENTIONS,
    Layer.ENTITIES: Layer.ARGUMENTS,
    Layer.VALUES: Layer.ARGUMENTS,
}

_LABELS: dict[str, str] = {layer: layer.name.lower() for layer in Layer}


def parse_layers(groups: str | Iterable[str]) -> frozenset[str]:
    """The layers behind "mentions,attributes" or a list of such words."""
    names = [name.lower() for name in names_in(groups)]
    for name in names:
        if name not in GROUPS:
            raise EcorefError(f"there is no layer '{name}'. The layers are: {', '.join(GROUPS)}")
    return frozenset[str]().union(*(GROUPS[name] for name in names))


def group_names(layers: frozenset[str]) -> list[str]:
    """The reverse of `parse_layers`."""
    return [name for name, members in GROUPS.items() if members <= layers]


def describe(layers: Iterable[str]) -> str:
    """Layers as a person would name them, in pipeline order."""
    wanted = set(layers)
    ours = [label for layer, label in _LABELS.items() if layer in wanted]
    return ", ".join(ours + sorted(wanted - _LABELS.keys()))
