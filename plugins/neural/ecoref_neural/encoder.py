"""The step that owns the network."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

from msgspec import Meta

from ecoref import Document, EcorefError, Example, Layer
from ecoref_neural.runtime import ENCODING, Encoding, Runtime


class Encoder:
    """Reads a document once for the neural triggers, attributes and pair scores.

    Training fine-tunes `model`, the name or folder of a Hugging Face encoder, but for its embeddings and
    the share of its layers that is `frozen`. It does so again without each of `folds` parts of the corpus,
    so that later steps learn from out-of-fold scores. With `across_documents`, an event's name means the
    same in all documents of a group, and pairs across them teach too.
    """

    requires = (Layer.SENTENCES, Layer.TOKENS)
    provides = ()
    aids = (ENCODING,)

    def __init__(
        self,
        seed: int,
        model: str,
        epochs: Annotated[int, Meta(ge=1)] = 3,
        rate: Annotated[float, Meta(gt=0)] = 2e-4,
        frozen: Annotated[float, Meta(ge=0, lt=1)] = 0.0,
        folds: Annotated[int, Meta(ge=2)] = 2,
        across_documents: bool = False,
    ) -> None:
        self._model, self._across_documents, self.folds = model, across_documents, folds
        self._schedule: dict[str, Any] = {"epochs": epochs, "rate": rate, "frozen": frozen, "seed": seed}

    def fit(self, examples: Sequence[Example]) -> None:
        try:
            from ecoref_neural.training.export import exported
            from ecoref_neural.training.tuning import fine_tuned
        except ImportError as error:
            raise EcorefError(
                f"training needs the extra `train`: pip install './plugins/neural[train]' ({error})"
            ) from error

        # The gold mentions on the tokens that the pipeline made.
        golds = [replace(each.document, mentions=each.gold.mentions) for each in examples]
        network = fine_tuned(self._model, golds, self._across_documents, **self._schedule)
        self._runtime = exported(network, golds)

    def process(self, document: Document) -> Document:
        return replace(document, aids={**document.aids, ENCODING: Encoding(self._runtime, document)})

    def get_state(self) -> dict[str, bytes]:
        return self._runtime.state

    def set_state(self, state: dict[str, bytes]) -> None:
        self._runtime = Runtime(state["graph"], state["tokenizer"].decode())
