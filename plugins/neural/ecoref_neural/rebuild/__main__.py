"""python -m ecoref_neural.rebuild CORPORA WORK"""

import logging
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

import ecoref
from ecoref import Document, Layer, Mention, Pipeline
from ecoref_english.rebuild.model import permitted_documents, save, trained
from ecoref_neural import MODEL
from ecoref_neural.outputs import TAGS
from ecoref_neural.rebuild.distil import distilled, model_labels
from ecoref_neural.rebuild.texts import unannotated
from ecoref_neural.training.export import exported
from ecoref_neural.training.network import Network
from ecoref_neural.training.tuning import fine_tuned
from ecoref_neural.triggers import mentions_in

TEACHER, STUDENT = "FacebookAI/roberta-base", "sentence-transformers/all-MiniLM-L12-v2"
RECIPE = Path(__file__).with_name("shipped.toml")


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("work", type=click.Path(file_okay=False, path_type=Path))
@click.option("--hold-out-dev", is_flag=True, help="Leave the dev topics out, to measure on them.")
@click.option(
    "--seed", type=click.IntRange(0), default=0, help="The seed of the last stage, which trains the recipe."
)
@click.option(
    "-o",
    "--output",
    type=click.Path(resolve_path=True, path_type=Path),
    default=MODEL,
    help="Where the model goes.",
)
def main(corpora: Path, work: Path, hold_out_dev: bool, seed: int, output: Path) -> None:
    """Rebuild the model `neural` from the corpora in CORPORA. Stages that WORK holds are not done again."""
    logging.basicConfig(format="%(message)s")
    ecoref.log.setLevel(logging.INFO)
    work.mkdir(parents=True, exist_ok=True)
    with chdir(work):
        if not Path("student").exists():
            # Without the dev topics, so that one student serves both kinds of build.
            _teach_student(corpora, _named_apart(permitted_documents(corpora, hold_out_dev=True)))
        golds = _named_apart(permitted_documents(corpora, hold_out_dev))
        save(_with_student(trained(golds, RECIPE, seed), golds), output)


def _with_student(pipeline: Pipeline, golds: Sequence[Document]) -> Pipeline:
    """It is not fine-tuned further: that made its pair scores worse."""
    encoder = next(step.annotator for step in pipeline.steps if step.annotator.name == "encoder")
    student = encoder.fresh(model=STUDENT)
    student.instance.set_state(exported(Network("student").eval(), golds).state)
    steps = [
        replace(step, annotator=student) if step.annotator is encoder else step for step in pipeline.steps
    ]
    return replace(pipeline, steps=steps)


def _teach_student(corpora: Path, golds: Sequence[Document]) -> None:
    if not Path("teacher").exists():
        fine_tuned(TEACHER, golds, True, epochs=3, rate=6e-5, frozen=0.25, seed=0).save(Path("teacher"))
    texts = unannotated(corpora, golds)
    labels = model_labels(Network("teacher").eval(), texts)
    labelled = (
        replace(
            text,
            mentions=mentions_in(text, rows[:, TAGS].astype(np.float32)),
            complete=frozenset({Layer.MENTIONS}),
        )
        for text, rows in zip(texts, labels, strict=True)
    )
    # For the base model's trigger tagger, which needs the same tokens.
    ecoref.write(
        labelled, "model-labelled.jsonl", to_format={"name": "jsonl", "stage": "yes"}, overwrite=True
    )
    distilled(STUDENT, texts, labels, epochs=2, rate=2e-4).save(Path("student"))


def _named_apart(documents: Sequence[Document]) -> list[Document]:
    """The readers number v1, v2 and so on the events that only one document has."""

    def named(mention: Mention, number: int) -> Mention:
        is_local = (mention.event or "").startswith("v")
        return replace(mention, event=f"{mention.event} of {number}") if is_local else mention

    return [replace(d, mentions=[named(m, number) for m in d.mentions]) for number, d in enumerate(documents)]


if __name__ == "__main__":
    main()
