"""Running all folds of all repeats, in parallel."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from ecoref.messages import EcorefError, located, log, progress
from ecoref.pipeline.example import assign_folds
from ecoref.pipeline.model_file import Packed
from ecoref.pipeline.pipeline import Pipeline, Step
from ecoref.pipeline.workers import run_all
from ecoref.registry.registry import Registry
from ecoref.study.design import Design
from ecoref.study.fold import Fold, FoldResult
from ecoref.study.results import Placed
from ecoref.view.document import Document
from ecoref.view.layers import DETAILS, EVENT_LAYERS


def split(corpus: Sequence[Document], folds: int, repeats: int, seed: int) -> list[tuple[int, list[int]]]:
    """The repeat and the test documents' places, for each fold."""
    splits = []
    for repeat in range(repeats):
        assigned = assign_folds(corpus, folds, seed + repeat)
        splits += [
            (repeat, [i for i, own in enumerate(assigned) if own == fold]) for fold in sorted(set(assigned))
        ]
    if len(splits) == repeats:
        raise EcorefError("cross-validation needs at least two documents, of different groups")
    if len(splits) < folds * repeats:
        log.warning("the corpus has groups enough for only %d folds", len(splits) // repeats)
    return splits


def run_folds(
    design: Design,
    corpus: Sequence[Document],
    splits: list[tuple[int, list[int]]],
    registry: Registry,
    pretrained: Packed | None,
    jobs: int | None,
    scheduler: str | None,
) -> Iterator[Placed]:
    study = _Study(registry, design, _preprocessed(design, corpus, registry), pretrained)
    with closing(run_all(study, splits, jobs or -1, scheduler)) as results:
        for (repeat, places), result in zip(splits, progress(results, "folds", len(splits)), strict=True):
            yield repeat, places, result


@dataclass(frozen=True)
class _Study:
    """What all folds share. Called on a split, it runs that fold."""

    registry: Registry
    design: Design
    corpus: list[Document]
    pretrained: Packed | None

    def __call__(self, split: tuple[int, list[int]]) -> FoldResult:
        repeat, places = split
        held_out = set(places)
        train = [document for place, document in enumerate(self.corpus) if place not in held_out]
        test = [self.corpus[place] for place in places]
        return Fold(self.design, train, test, self.registry, self._spares, repeat == 0).run()

    def _spares(self) -> Sequence[Step]:
        return self.pretrained.pipeline.steps if self.pretrained else ()


def _preprocessed(design: Design, corpus: Sequence[Document], registry: Registry) -> list[Document]:
    """The first steps learn nothing and are the same in every fold, so they run once."""

    def is_shared(steps: Any) -> bool:
        first = steps[0]
        is_basic = not (
            first.learns or {*EVENT_LAYERS, *DETAILS} & {*first.instance.provides, *first.instance.requires}
        )
        return is_basic and all((step.name, step.options) == (first.name, first.options) for step in steps)

    columns = zip(*(recipe.build(registry) for recipe in design.recipes), strict=False)
    pipeline = Pipeline(
        [Step(steps[0]) for steps in takewhile(is_shared, columns)], design.recipes[0].language
    )
    documents = []
    for document in corpus:
        with located(document.label):
            documents.append(pipeline(document))
    return documents
