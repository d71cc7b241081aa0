"""Train the pretrained model: the recipe `default`, on the corpora whose licences allow it."""

from dataclasses import replace
from pathlib import Path

import ecoref
from ecoref import Document, Example, Layer, Pipeline
from ecoref_english.rebuild.splices import splices


def permitted_documents(corpora: Path, hold_out_dev: bool) -> list[Document]:
    split = "train" if hold_out_dev else "train,dev"  # never ECB+'s test topics; ECB-CEO has none of them
    ecb = list(ecoref.read(corpora / "ecb+", split=split))
    news = [*ecb, *splices(ecb), *ecoref.read(corpora / "ecb-ceo.tar.xz", split=split)]
    return [
        # Their polarity belongs to a whole chain, and leaves many a negated mention positive.
        *(document.without([Layer.POLARITY]) for document in news),
        # Its roles have PropBank's numbers, and PropBank has twenty-five times as many.
        *(document.without([Layer.ARGUMENTS]) for document in ecoref.read(corpora / "meantime")),
    ]


def trained(documents: list[Document], recipe: str | Path = "default", seed: int = 0) -> Pipeline:
    return ecoref.train(
        documents, recipe=recipe, seed=seed, pretrained=Pipeline.of("ace-types", "general-roles")
    )


def with_more_triggers(pipeline: Pipeline, documents: list[Document]) -> Pipeline:
    """The pipeline, with its trigger tagger taught again. Model-labelled text has nothing for the other steps."""
    steps = list(pipeline.steps)
    place = next(place for place, step in enumerate(steps) if Layer.MENTIONS in step.provides)
    earlier = replace(pipeline, steps=steps[:place])
    examples = [Example(earlier(gold.without([Layer.MENTIONS])), gold.annotated_part()) for gold in documents]
    steps[place] = replace(steps[place], annotator=steps[place].annotator.fitted(examples))
    return replace(pipeline, steps=steps)


def save(pipeline: Pipeline, path: Path) -> None:
    with ecoref.Output(path, overwrite=True) as output, output.open() as stream:
        ecoref.save_model(pipeline, stream)
