"""English: from raw text to tagged tokens, WordNet, and the pretrained model. All of it works offline."""

from pathlib import Path
from typing import Any

import ecoref

DATA = Path(__file__).parent / "data"
# Trained models lean on what the tagger, parser, role model, lexicon and WordNet table in DATA say. So whatever
# reads those has this as its `version`, and it goes up whenever one of them changes.
DATA_VERSION = 1


@ecoref.hookimpl
def ecoref_annotators() -> dict[str, Any]:
    from ecoref_english import (
        corpus_labels,
        entities,
        event_types,
        lemmatizer,
        roles,
        segmenter,
        tagger,
        times,
        triggers,
    )

    return {
        "segmenter": segmenter.Segmenter,
        "tagger": tagger.Tagger,
        "lemmatizer": lemmatizer.Lemmatizer,
        "triggers": triggers.TriggerTagger,
        "types": corpus_labels.TypeTagger,
        "ace-types": event_types.AceTypes,
        "arguments": corpus_labels.ArgumentTagger,
        "general-roles": roles.GeneralRoles,
        "entities": entities.Entities,
        "times": times.TimeValues,
    }


@ecoref.hookimpl
def ecoref_models() -> dict[str, Path]:
    return {"default": DATA / "default.ecoref"}
