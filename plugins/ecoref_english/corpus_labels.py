"""Types and arguments with a corpus's own labels. The pretrained analyses serve them as features."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ecoref import Document, Example, Layer, MaxEnt, Mention, NothingToLearn, Row
from ecoref_english import DATA_VERSION, roles, syntax
from ecoref_english.event_types import kind_of, with_types
from ecoref_english.keyed import Features, KeyedMaxEnt, Sparse
from ecoref_english.keys import Labels, joined, keys
from ecoref_english.tree import located_head, trees_of

_TRUST = 4.0  # under an L2 prior, larger values are leant on first


class TypeTagger:
    """Learns a corpus's event types and subtypes."""

    version = DATA_VERSION
    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.TYPES,)

    def __init__(self, c: float = 1.0) -> None:
        self.model = MaxEnt(c)

    def fit(self, examples: Sequence[Example]) -> None:
        twins = {
            m: twin for example in examples for m, twin in example.twins.items() if twin.type or twin.subtype
        }
        if not twins:
            raise NothingToLearn("the corpus has none")
        trees_of([example.document for example in examples])
        self.model.fit(
            [_type_features(m) for m in twins], [f"{t.type or ''}\t{t.subtype or ''}" for t in twins.values()]
        )

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        trees_of(documents)
        return list(map(self.process, documents))

    def process(self, document: Document) -> Document:
        labels = self.model.predict([_type_features(mention) for mention in document.mentions])
        return with_types(
            document, [(label.partition("\t")[::2], probability) for label, probability in labels]
        )

    def get_state(self) -> dict[str, Any]:
        return self.model.get_state()

    def set_state(self, state: dict[str, Any]) -> None:
        self.model.set_state(state)


def _type_features(mention: Mention) -> Row:
    tree, word = located_head(mention)
    return {
        "lemma": tree.lemmas[word],
        "trigger": [tree.lemmas[position] for position in mention.positions],
        "ace": " ".join(filter(None, kind_of(tree, word))),
        "dependents": [tree.lemmas[child] for child in tree.phrase(word, depth=2)],
        "pairs": [f"{tree.lemmas[word]} {tree.lemmas[child]}" for child in tree.children[word]],
        "sentence": sorted({tree.content[other] for other in tree.sentence_of[word]} - {""}),
    }


class ArgumentTagger:
    """Learns a corpus's roles. A phrase is an argument if its probability reaches `threshold`."""

    version = DATA_VERSION
    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.ARGUMENTS,)

    def __init__(self, threshold: float = 0.25, c: float = 0.2) -> None:
        self.threshold, self.model = threshold, KeyedMaxEnt(c)

    def fit(self, examples: Sequence[Example]) -> None:
        examples = [example for example in examples if example.gold.has(Layer.ARGUMENTS)]
        gold = {
            m: _roles_by_head(m.document, twin) for example in examples for m, twin in example.twins.items()
        }
        offers = roles.Offers([example.document for example in examples])
        labels = [
            gold[mention].get(syntax.phrase_head(mention.document, phrase), roles.NONE)
            if mention in gold
            else None
            for (mention, _, _), phrase in offers.phrases()
        ]
        if not any(labels):
            raise NothingToLearn("the corpus has none with a role")
        self.model.fit(_argument_features(offers), labels)

    def process(self, document: Document) -> Document:
        return self.process_batch([document])[0]

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        offers, names = (
            roles.Offers(documents),
            {role: role for role in self.model.classes if role != roles.NONE},
        )
        return offers.accepted(self.model, _argument_features(offers), names, self.threshold)

    def get_state(self) -> dict[str, Any]:
        return self.model.get_state()

    def set_state(self, state: dict[str, Any]) -> None:
        self.model.set_state(state)


def _roles_by_head(document: Document, gold: Mention) -> dict[int, str]:
    spans = [(argument.role, document.positions(argument.begin, argument.end)) for argument in gold.arguments]
    return {syntax.phrase_head(document, span): role for role, span in spans if span}


def _argument_features(offers: roles.Offers) -> Features:
    """The candidates' own, and what the model of PropBank makes of each: here, and for the other triggers."""
    row, words, mentions, general = offers.row, offers.words, offers.mentions, roles.general_model()
    guesses, triggers = general.probabilities(offers.features), offers.triggers[mentions]
    best, agent = guesses[:, 1:].argmax(axis=1) + 1, general.classes.index("ARG0")  # the first class is NONE
    role, form, marker = keys(general.classes)[best], row.classes[triggers], row.markers[words]
    as_agent, of_mention = np.zeros(row.size), np.zeros((len(offers.heads), len(general.classes)))
    np.maximum.at(as_agent, words, guesses[:, agent])
    np.maximum.at(of_mention, mentions, guesses)
    is_likeliest = guesses[np.arange(len(best)), best] == of_mention[mentions, best]
    in_triggers = np.zeros(row.size, bool)
    for start, stop in zip(offers.starts, offers.stops, strict=True):
        in_triggers[start:stop] = True
    tags = [{tree.tags[p][:3] for p in phrase} for (_, tree, _), phrase in offers.phrases()]
    has_name, has_number = (np.array([tag in own for own in tags], bool) for tag in ("NNP", "CD"))
    kinds = Labels.of([m.subtype or m.type or "" for m, _, _ in offers.heads])[mentions]
    is_typed = ~kinds.among("")
    return {
        **offers.features,
        **{
            f"general {name}": Sparse.of((guess > 0.002) * _TRUST * guess**0.5)
            for name, guess in zip(general.classes, guesses.T, strict=True)
        },
        "is the likeliest": Sparse.of(np.full(len(words), _TRUST / 3), joined(role, form, is_likeliest)),
        "agent elsewhere": Sparse.of(2 * as_agent[words] * (1 - of_mention[mentions, agent]), form.keys),
        "is a trigger": Sparse.of(2.0 * in_triggers[words]),
        "phrase": joined(row.tags.map(lambda tag: tag[:3])[words], has_name, has_number),
        "lemma": row.lemmas[words].keys,
        "trigger": row.lemmas[triggers].keys,
        "side": joined(marker, form, words > triggers),
        "type+general": Sparse.of(is_typed, joined(kinds, role, marker)),
        "type+lemma": Sparse.of(is_typed, joined(kinds, row.lemmas[words])),
        "type+kind": Sparse.of(is_typed, joined(kinds, offers.features["kind"])),
    }
