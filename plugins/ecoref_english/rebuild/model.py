"""Train the pretrained model: the recipe `default`, on the corpora whose licences allow it."""

from pathlib import Path

import ecoref
from ecoref import Document, Layer, Pipeline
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


def train_model(
    documents: list[Document], output: Path, recipe: str | Path = "default", seed: int = 0
) -> None:
    pretrained = Pipeline.of("ace-types", "general-roles")
    ecoref.train(documents, output, recipe=recipe, seed=seed, pretrained=pretrained, overwrite=True)
