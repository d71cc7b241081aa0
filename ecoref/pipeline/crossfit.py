"""Out-of-fold predictions, so that what learns later sees the mistakes that it will meet in use."""

from collections.abc import Sequence

from ecoref.messages import NothingToLearn, quiet
from ecoref.pipeline.example import Example, assign_folds
from ecoref.registry.component import Component

INNER_FOLDS = 4


def cross_fit(whole: Component, examples: Sequence[Example]) -> list[Component]:
    """For each example, a copy of `whole` that did not learn from it.

    Where the other folds have nothing to teach, as in a corpus of one document, `whole` has to serve.
    """
    count = getattr(whole.instance, "folds", INNER_FOLDS)
    folds = assign_folds([example.gold for example in examples], count, whole.seed)
    copies = {}
    for fold in sorted(set(folds)):
        others = [example for example, own in zip(examples, folds, strict=True) if own != fold]
        try:
            with quiet():
                copies[fold] = whole.fitted(others) if others else whole
        except NothingToLearn:
            copies[fold] = whole
    return [copies[fold] for fold in folds]
