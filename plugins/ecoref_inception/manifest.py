"""The exportedproject.json of a project, as far as reading the project needs it."""

import re
from collections.abc import Iterator

import msgspec

from ecoref import EcorefError, File, located
from ecoref import structures as fs
from ecoref_inception.declarations import Declaration, Slot

NAME = re.compile(r"exportedproject.*\.json", re.IGNORECASE)
_PRIMITIVE = re.compile(r"uima\.cas\.(Boolean|Integer|Long|Float|Double)")  # or else held in a String


class _Tag(msgspec.Struct):
    tag_name: str | None = None


class _Tagset(msgspec.Struct):
    name: str | None = None
    tags: list[_Tag] | None = None
    create_tag: bool = True  # whether annotators may add tags


class _Feature(msgspec.Struct):
    name: str
    type: str | None = None  # of a slot feature, the layer that it points to
    link_type_name: str | None = None
    tag_set: _Tagset | None = None


class _Reference(msgspec.Struct):
    name: str


class _Layer(msgspec.Struct):
    name: str
    type: str | None = None
    attach_type: _Reference | None = None
    features: list[_Feature] | None = None

    def declaration(self) -> Declaration:
        if self.type == "chain":
            return Declaration(f"{self.name}Link", "chain")
        layer = Declaration(self.name, "relation" if self.type == "relation" else "span")
        if self.attach_type and layer.kind == "relation":
            layer.base = self.attach_type.name
        for feature in self.features or ():
            held = feature.type or ""
            if feature.link_type_name:
                layer.slots[feature.name] = Slot(feature.link_type_name, held or fs.ANNOTATION)
            elif feature.name not in fs.ENDS:
                layer.values[feature.name] = held if _PRIMITIVE.fullmatch(held) else fs.STRING
        return layer


class _State(msgspec.Struct):
    name: str
    user: str | None = None
    state: str | None = None


class Manifest(msgspec.Struct):
    source_documents: list[_State] | None = None
    annotation_documents: list[_State] | None = None
    layers: list[_Layer] | None = None
    tag_sets: list[_Tagset] | None = None

    @staticmethod
    def load(file: File) -> "Manifest":
        with located(file.path.name):
            try:
                return msgspec.json.decode(file.text(), type=Manifest)
            except (msgspec.DecodeError, RecursionError) as error:
                raise EcorefError(f"it is cut off or damaged: {error}") from error

    def states(self) -> dict[tuple[str, str | None], str | None]:
        """By document and annotator. A document's own state, which tells of its curation, is under None."""
        listed = [*(self.source_documents or ()), *(self.annotation_documents or ())]
        return {(each.name, each.user): each.state for each in listed}

    def declarations(self) -> Iterator[Declaration]:
        """The layers on the text, which a TSV file declares only if it uses them."""
        for layer in self.layers or ():
            if layer.type in ("span", "relation", "chain") and not layer.name.endswith(".Dependency"):
                yield layer.declaration()

    def tagsets(self, layers: set[str]) -> dict[str, list[str]]:
        """The tags of these layers' features, as a layer map lists them."""
        # New exports give a feature only its tagset's name.
        whole = {tagset.name: tagset for tagset in self.tag_sets or ()}
        found = {}
        for layer in self.layers or ():
            for feature in layer.features or ():
                if layer.name in layers and feature.tag_set:
                    tagset = whole.get(feature.tag_set.name, feature.tag_set)
                    tags = [tag.tag_name for tag in tagset.tags or () if tag.tag_name]
                    found[feature.name] = [*tags, "*"] if tagset.create_tag else tags
        return found
