"""A project ZIP, ready for INCEpTION to import."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from typing import Literal

from ecoref import Document, EcorefError, Layer, LayerMap, Output, located, log, merge_typesystems
from ecoref_formats.losses import IN_A_CAS, Losses
from ecoref_formats.xmi import TYPESYSTEM
from ecoref_inception.layer_json import Json, ProjectLayers, layer
from ecoref_inception.rules import conformed, document_name, is_blank

_TOOL = "de.tudarmstadt.ukp.inception.recommendation.imls.external.ExternalClassificationTool"
_TOKENS = layer(Layer.TOKENS, "span") | {
    "enabled": False,
    "readonly": True,
    "cross_sentence": False,
    "anchoring_mode": "CHARACTERS",
    "overlap_mode": "NO_OVERLAP",
    "validation_mode": "NEVER",
}


class ProjectWriter:
    """An INCEpTION project with layers, tagsets and documents. `recommender` is the URL of `ecoref serve`."""

    suffixes = (".zip",)

    def __init__(self, title: str = "", recommender: str = "", chains: Literal["no", "yes"] = "no") -> None:
        if recommender and not recommender.startswith(("http://", "https://")):
            raise EcorefError("the option 'recommender' is the server's URL, such as http://127.0.0.1:8765")
        self._title, self._recommender, self._chains = title, recommender, chains == "yes"

    def write(self, documents: Iterable[Document], output: Output) -> None:
        layers, names, taken = ProjectLayers(), list[str](), set[str]()
        typesystems: dict[bytes, None] = {}
        with output.open() as stream, zipfile.ZipFile(stream, "w") as archive:

            def add(name: str, content: bytes) -> None:
                archive.writestr(
                    zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED
                )  # ZipInfo: no clock time

            for document in Losses("INCEpTION", IN_A_CAS).watch(documents):
                if is_blank(document.text):
                    log.warning("%s: left out, because INCEpTION refuses an empty document", document.label)
                    continue
                with located(document.label):
                    ready = conformed(document).with_chains() if self._chains else conformed(document)
                    names.append(document_name(ready.origin.name or ready.id, taken))
                    add(f"source/{names[-1]}", ready.to_xmi())
                    layers.add(ready)
                typesystems[ready.origin.typesystem] = None
            # INCEpTION does not read it, but other programs need it for the files in source/.
            add(TYPESYSTEM, merge_typesystems(*typesystems))
            title = self._title or (output.path.stem if output.path else "ecoref")
            add("exportedproject.json", json.dumps(self._manifest(title, names, layers), indent=2).encode())

    def _manifest(self, title: str, names: list[str], layers: ProjectLayers) -> Json:
        return {
            "name": title,
            "description": "Event mentions, their arguments and their coreference.",
            "mode": "ANNOTATION",
            "version": 1,
            "script_direction": "LTR",
            "source_documents": [{"name": name, "format": "xmi", "state": "NEW"} for name in names],
            "annotation_documents": [],
            "project_permissions": [],
            "tag_sets": layers.tagsets(),
            "layers": [_TOKENS, *layers.layers()],
            "recommenders": list(self._recommenders(layers)) if self._recommender else [],
        }

    def _recommenders(self, layers: ProjectLayers) -> Iterator[Json]:
        """One for each feature that `ecoref serve` has suggestions for."""
        traits = {
            "remoteUrl": self._recommender,
            "verifyCertificates": True,
            # Otherwise INCEpTION asks once for each login, and not after each edit.
            "trainingCapability": "training-supported",
        }
        served = {target for each in layers.maps for target in _targets(each)}
        for described in layers.layers():
            for feature in described["features"]:
                if (described["name"], feature["name"]) in served and described["type"] != "chain":
                    yield {
                        "name": f"ecoref: {described['uiName']}, {feature['uiName'].lower()}",
                        "layerName": described["name"],
                        "feature": feature["name"],
                        "tool": _TOOL,
                        "traits": json.dumps(traits),
                        "enabled": True,
                        "alwaysSelected": True,
                        "skipEvaluation": True,
                        "threshold": 0.0,
                        "maxRecommendations": 3,
                        "statesIgnoredForTraining": [],
                    }


def _targets(layers: LayerMap) -> Iterator[tuple[str, str]]:
    mentions = layers.mentions
    for feature in (mentions.type, mentions.subtype, *(each.feature for each in layers.attributes.values())):
        yield mentions.layer, feature
    for source in mentions.arguments:
        yield source.layer or mentions.layer, source.feature or source.role
    for feature in layers.coreference.only:
        yield layers.coreference.layer, feature
    yield "ecoref.type.Argument", "value"
