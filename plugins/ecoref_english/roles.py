"""Arguments with general roles, from a model of PropBank."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter

import numpy as np

from ecoref import Argument, Document, Layer, Mention, Places, load_data
from ecoref_english import DATA, DATA_VERSION, syntax, upstream
from ecoref_english.candidates import candidates
from ecoref_english.keyed import Features, KeyedMaxEnt
from ecoref_english.noun_phrases import noun_phrase
from ecoref_english.tree import Head, located_heads
from ecoref_english.words import words_of

MODEL = DATA / "roles.zip"
NONE = ""  # the role of a word that is no argument
ROLES = {
    "ARG0": "Agent",
    "ARG1": "Patient",
    **dict.fromkeys(("ARG2", "ARG3", "ARG4", "ARGM-GOL", "ARGM-COM"), "Participant"),
    "ARGM-TMP": "Time-Within",
    "ARGM-LOC": "Place",
}
_THRESHOLD = 0.45
_BEGIN = attrgetter("begin")


class GeneralRoles:
    """Finds arguments: Agent (who), Patient (to whom or what), Participant, Time-Within and Place.

    A trigger that an earlier tool marked as a DKPro predicate gets that tool's arguments instead.
    """

    version = DATA_VERSION
    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.ARGUMENTS,)

    def process(self, document: Document) -> Document:
        return self.process_batch([document])[0]

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        offers = Offers(documents)
        return list(
            map(_with_upstream_roles, offers.accepted(general_model(), offers.features, ROLES, _THRESHOLD))
        )


def _with_upstream_roles(document: Document) -> Document:
    if not (predicates := upstream.predicates(document)):
        return document
    by_word = {
        word: arguments for span, arguments in predicates.items() for word in document.positions(*span)
    }
    mentions = []
    for mention in document.mentions:
        words = (syntax.head_position(mention), *mention.positions)
        if (given := next((by_word[word] for word in words if word in by_word), None)) is not None:
            # PropBank's other roles, such as manner, are no arguments of an event. FrameNet's keep their names.
            kept = [a for a in given if a.role in ROLES or not upstream.is_propbank(a.role)]
            renamed = (replace(argument, role=ROLES.get(argument.role, argument.role)) for argument in kept)
            mention = mention.changed(arguments=tuple(sorted(renamed, key=_BEGIN)))
        mentions.append(mention)
    return replace(document, mentions=mentions)


@cache
def general_model() -> KeyedMaxEnt:
    model = KeyedMaxEnt()
    model.set_state(load_data(MODEL))
    return model


class Offers:
    """The candidate arguments of all the mentions of some documents.

    Each is one of `words`, with its mention's place in `heads`, and has a row of `features`.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents, self.heads = documents, located_heads(documents)
        self.row = words_of(documents)
        counts = [len(document.mentions) for document in documents]
        firsts = np.repeat(np.array(self.row.firsts, np.intp), counts)
        spans = [(word, mention.positions.start, mention.positions.stop) for mention, _, word in self.heads]
        self.triggers, self.starts, self.stops = np.array(spans, np.intp).reshape(-1, 3).T + firsts
        found = candidates(self.row, self.triggers)
        outside = (found.words < self.starts[found.triggers]) | (found.words >= self.stops[found.triggers])
        self.mentions, self.words, self.features = found.only(outside)

    def phrases(self, which: Places | slice = slice(None)) -> Iterator[tuple[Head, range]]:
        """The mention and the noun phrase of some of the candidates."""
        for place, (tree, word) in zip(
            self.mentions[which].tolist(), self.row.located(self.words[which]), strict=True
        ):
            yield self.heads[place], noun_phrase(tree, word, self.heads[place][0].positions)

    def accepted(
        self, model: KeyedMaxEnt, features: Features, names: Mapping[str, str], threshold: float
    ) -> list[Document]:
        """The documents with the likely candidates as arguments: the likeliest first, as long as their phrases do
        not overlap. `names` gives the role of each of the model's classes that is one."""
        roles, table = sorted(set(names.values())), model.probabilities(features)
        merged = np.array(
            [table[:, [names.get(c) == role for c in model.classes]].sum(axis=1) for role in roles]
        )
        best, probabilities = merged.argmax(axis=0), merged.max(axis=0)
        likely = np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities >= threshold)]
        chosen: dict[Mention, list[Argument]] = {mention: [] for mention, _, _ in self.heads}
        verdicts = zip(
            self.phrases(likely), best[likely].tolist(), probabilities[likely].tolist(), strict=True
        )
        for ((mention, tree, _), phrase), role, probability in verdicts:
            begin, end = tree.tokens[phrase[0]].begin, tree.tokens[phrase[-1]].end
            if not any(other.begin < end and begin < other.end for other in chosen[mention]):
                chosen[mention].append(Argument(roles[role], begin, end, probability=round(probability, 4)))
        return [
            replace(
                d, mentions=[m.changed(arguments=tuple(sorted(chosen[m], key=_BEGIN))) for m in d.mentions]
            )
            for d in self._documents
        ]
