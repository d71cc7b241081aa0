"""The shape of each kind of component. No base class is needed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from ecoref.view.document import Document
from ecoref.view.mention import Event, Mention

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ecoref.io.file import File
    from ecoref.io.output import Output
    from ecoref.messages import EcorefError
    from ecoref.pipeline.example import Example
    from ecoref.scoring.counts import Counts

    Places = NDArray[np.intp]  # in a sequence
else:
    Places = Any  # importing ecoref does not wait for NumPy

# Strings are categories, Booleans indicators, numbers magnitudes. A list of strings is several categories
# at once, and None is the same as leaving the feature out.
Row = Mapping[str, str | bool | float | Sequence[str] | None]
Question = tuple[Event, Mention]
Score = Callable[[Sequence[Question]], Sequence[float]]
Chains = tuple[frozenset[Hashable], ...]


FeatureSet = Callable[[Event, Mention], Row]
# For the places of the earlier and the later mentions of many pairs, an array for each feature: of numbers,
# of Booleans, or of strings with None where the feature is left out.
ColumnFeatures = Callable[[Places, Places], Mapping[str, "NDArray[Any]"]]
Clusterer = Callable[[Sequence[Mention], Score, float], Sequence[Event]]
Metric = Callable[[Chains, Chains], "Counts"]
Baseline = Callable[[Mention], Hashable]  # mentions with the same result corefer


class Reader(Protocol):
    """In place of `read`, it may have one of these:

    - `pieces(file)`, so that workers can parse. For each document it yields an error, or else its place in
      the file, its text or bytes, and a picklable function from those to the `Document`.
    - `root_of(file)` and `read_folder(folder)`, for a format that is a whole folder. The first gives that
      folder's path for the file that marks it.

    One with `fallback_for`, a collection of suffixes, is asked only about files that no other reader took:
    one that the user named, and a folder's with those suffixes. If other readers found something in that
    folder, they and it must all have `mixes = True`: what lies beside a corpus is its notes and sources.

    `finish()`, if it has that, reports on all the files that it read.
    """

    def accepts(self, file: File) -> bool:
        """Whether the file is in this format, by its content."""

    def read(self, file: File) -> Iterator[Document | EcorefError]:
        """The file's documents. An error that is yielded, not raised, spoils one document only."""


class Writer(Protocol):
    """With `encode(document)`, which gives bytes or a tuple of strings and bytes, and
    `write_encoded(encoded, output)`, workers share the first step and a run can be resumed.

    It may have the static methods `embedded(document)`, for HTML that a notebook shows, and
    `records(document)`, for `Document.records`.
    """

    suffixes: Collection[str]  # the outputs it is picked for: ".xmi", "" for a folder, "-" for the terminal

    def write(self, documents: Iterable[Document], output: Output) -> None: ...


class Annotator(Protocol):
    """May also have `process_batch(documents)`, which then serves for several documents. It returns them in
    order, each as `process` would. One that leaves `Document.aids` lists their names in `aids`."""

    requires: Collection[str]
    provides: Collection[str]

    def process(self, document: Document) -> Document | None:
        """Return the document with what it lacked, or edit `document.cas` and return nothing."""


class PreparedFeatureSet(Protocol):
    """A feature set that looks at each document once, before it is asked about any pair."""

    def prepare(self, document: Document) -> FeatureSet: ...


class ColumnFeatureSet(Protocol):
    """A feature set that answers many questions at once. It compares a mention with an event's last mention."""

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        """Places count through the mentions of one document after another. A pair lies within one document."""


class PairClusterer(Protocol):
    """A clusterer that knows all its questions in advance, so that many documents are scored together."""

    def candidates(self, mentions: Sequence[Mention]) -> tuple[Places, Places]:
        """The earlier and the later mention of each pair to be scored."""

    def merge(
        self,
        mentions: Sequence[Mention],
        candidates: tuple[Places, Places],
        probabilities: NDArray[np.float64],
        threshold: float,
    ) -> Sequence[Event]: ...


class Stateful(Protocol):
    """A component that has something to save: JSON values, NumPy arrays and bytes, nested freely."""

    def get_state(self) -> Any: ...

    def set_state(self, state: Any) -> None: ...


class Learner(Stateful, Protocol):
    """An annotator or feature set that learns. Only `fit` ever sees gold annotations.

    One that is slow to learn may ask for fewer `folds` than four for its out-of-fold predictions.
    """

    def fit(self, examples: Sequence[Example]) -> None: ...


class Scorer(Stateful, Protocol):
    """May also have `explain(rows)`, with each feature's push towards a link in each row, and
    `weights()`, with each feature's weight in the model: both as {feature: number}."""

    def fit(self, rows: Sequence[Row], labels: Sequence[bool]) -> None: ...

    def score(self, rows: Sequence[Row]) -> Sequence[float]: ...
