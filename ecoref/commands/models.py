"""Load, train and evaluate models."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Unpack

from ecoref.io.output import Output
from ecoref.io.reading import Inputs, Reading, as_list, read
from ecoref.messages import EcorefError, NothingToLearn, listing, located, log, progress
from ecoref.pipeline.model_file import Packed, save_model
from ecoref.pipeline.pipeline import Pipeline
from ecoref.pipeline.recipe import Recipe
from ecoref.pipeline.selection import only_steps
from ecoref.pipeline.training import gold_documents, settle_given, spare_steps, train_pipeline
from ecoref.registry.registry import Registry
from ecoref.scoring.matching import Matching
from ecoref.scoring.scores import Scores, baseline_events, measure, signature, total
from ecoref.view.document import Document
from ecoref.view.layers import EVENT_LAYERS, describe, group_names, parse_layers

DEFAULT = "default"  # the name of the recipe and of the model that serve when none is named

Model = str | Path | Pipeline
Layers = str | Iterable[str]


def load(
    model: Model = DEFAULT, *, steps: str | Iterable[str] = (), registry: Registry | None = None
) -> Pipeline:
    """The pipeline of a model file or of a registered model. Without arguments, the pretrained one.

    `steps` picks some of its steps, by their names or by the layers that they add.
    """
    return only_steps(packed(model, registry or Registry()).pipeline, steps)


def packed(model: Model, registry: Registry) -> Packed:
    return Packed(model if isinstance(model, Pipeline) else registry.locate("model", model), registry)


def train(
    corpus: Inputs,
    output: str | Path | None = None,
    *,
    recipe: str | Path = DEFAULT,
    given: Layers = (),
    add_features: Sequence[str] = (),
    seed: int = 0,
    pretrained: Model | None = DEFAULT,
    overwrite: bool = False,
    registry: Registry | None = None,
    **reading: Unpack[Reading],
) -> Pipeline:
    """Learn every layer but the `given` ones, and save the model if there is an `output`.

    A step that the corpus cannot teach is taken from `pretrained`.
    """
    registry = registry or Registry()
    plan, layers = Recipe.load(recipe, registry, add_features), parse_layers(given)
    with Output(output, overwrite) as out:
        inputs = list(as_list(corpus))
        documents = read_gold(inputs, registry, **reading)
        if tests := sum(document.split == "test" for document in documents):
            log.warning(
                "%d of the documents are of a standard test split; --split train leaves them out", tests
            )
        try:
            pipeline = train_pipeline(
                plan, documents, layers, seed, registry, spare_steps(pretrained, registry)
            )
        except NothingToLearn as error:
            raise EcorefError(f"{name_of(inputs)}: {error}") from error
        if output is not None:
            with out.open() as stream:
                save_model(pipeline, stream)
    return pipeline


def evaluate(
    corpus: Inputs,
    *,
    model: Model = DEFAULT,
    given: Layers = (),
    match_types: bool = False,
    singletons: bool = True,
    registry: Registry | None = None,
    **reading: Unpack[Reading],
) -> Scores:
    """Strip every layer but the `given` ones, predict them, and score the result and the baselines."""
    registry = registry or Registry()
    pipeline = load(model, registry=registry)
    layers = settle_given(parse_layers(given), pipeline.provides)
    if withheld := pipeline.given - layers:
        log.warning("the model was trained to be given %s, and runs without", describe(withheld))
    documents = read_gold(corpus, registry, **reading)
    taught_by = pipeline.taught_by
    seen = sum(document.digest in taught_by for document in documents)
    (log.warning if seen else log.info)(
        "the model learnt from %d of these %d documents", seen, len(documents)
    )
    metrics, baselines = registry.all("metric"), registry.all("baseline")
    measures = []
    for gold in progress(documents, "documents"):
        with located(gold.label):
            response = pipeline(gold.without(EVENT_LAYERS - layers))
            matching = Matching(gold, response, match_types, singletons)
            groupings = [response.events, *(baseline_events(each, response) for each in baselines.values())]
            measures.append([measure(metrics, matching.key, matching.chains(events)) for events in groupings])
    own, *others = (total(column) for column in zip(*measures, strict=True))
    settings = {
        "model": pipeline.provenance.get("recipe") if isinstance(model, Pipeline) else Path(model).name,
        "given": ",".join(group_names(layers)) or "none",
        "split": reading.get("split") or "all",
        "seen": seen,
    }
    named = dict(zip(baselines, others, strict=True))
    return Scores(own, signature(len(documents), match_types, singletons, **settings), named)


def read_gold(corpus: Inputs, registry: Registry, **reading: Unpack[Reading]) -> list[Document]:
    inputs = list(as_list(corpus))
    documents = [
        document.light() for document in progress(read(inputs, registry=registry, **reading), "documents")
    ]
    with located(name_of(inputs)):
        return gold_documents(documents)


def name_of(inputs: Inputs) -> str:
    return listing([each.label if isinstance(each, Document) else str(each) for each in as_list(inputs)], 3)
