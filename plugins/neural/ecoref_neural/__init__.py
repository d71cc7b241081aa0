"""A small encoder for triggers, attributes and pair scores. It runs on a CPU, without PyTorch."""

import os
from pathlib import Path
from typing import Any

import ecoref

# Otherwise ONNX Runtime keeps a device id and reports to its maker. It reads this once, when it starts.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

HERE = Path(__file__).parent
MODEL = HERE / "data" / "neural.ecoref"
RECIPE = HERE / "neural.toml"


@ecoref.hookimpl
def ecoref_annotators() -> dict[str, Any]:
    from ecoref_neural import attributes, encoder, triggers

    return {
        "encoder": encoder.Encoder,
        "neural-triggers": triggers.Triggers,
        "neural-attribute": attributes.AttributeTagger,
    }


@ecoref.hookimpl
def ecoref_feature_sets() -> dict[str, Any]:
    from ecoref_neural.pairs import PairScores

    return {"neural": PairScores}


@ecoref.hookimpl
def ecoref_recipes() -> dict[str, Path]:
    return {"neural": RECIPE}


@ecoref.hookimpl
def ecoref_models() -> dict[str, Path]:
    return {"neural": MODEL}
