"""What beats the paper: richer features, better attribute taggers, boosted trees and average-link clustering."""

from pathlib import Path
from typing import Any

import ecoref


@ecoref.hookimpl
def ecoref_annotators() -> dict[str, Any]:
    from ecoref_boost.attributes import ScopeTagger

    return {"scope-attribute": ScopeTagger}


@ecoref.hookimpl
def ecoref_feature_sets() -> dict[str, Any]:
    from ecoref_boost.features import (
        circumstances,
        context,
        factuality,
        habits,
        participants,
        phrases,
        topic,
        triggers,
    )

    return {
        "triggers": triggers.Triggers,
        "phrases": phrases.Phrases,
        "participants": participants.Participants,
        "circumstances": circumstances.Circumstances,
        "context": context.Context,
        "topic": topic.Topic,
        "factuality": factuality.Factuality,
        "habits": habits.Habits,
    }


@ecoref.hookimpl
def ecoref_scorers() -> dict[str, Any]:
    from ecoref_boost.adapter import SklearnScorer
    from ecoref_boost.scorer import TreeScorer

    return {"trees": TreeScorer, "sklearn": SklearnScorer}


@ecoref.hookimpl
def ecoref_clusterers() -> dict[str, Any]:
    from ecoref_boost.clusterer import AverageLink

    return {"average-link": AverageLink}


@ecoref.hookimpl
def ecoref_recipes() -> dict[str, Path]:
    return {"default": Path(__file__).with_name("default.toml")}
