"""Types and arguments with a corpus's own labels. The pretrained analyses serve them as features."""

from collections.abc import Sequence
from typing import Any

from ecoref import Document, Example, Layer, MaxEnt, Mention, NothingToLearn, Row
from ecoref_english import roles, syntax
from ecoref_english.candidates import noun_phrase
from ecoref_english.event_types import kind_of, with_types
from ecoref_english.tree import located_head, tree_of

_TRUST = 4.0  # under an L2 prior, larger values are leant on first


class TypeTagger:
    """Learns a corpus's event types and subtypes."""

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
        self.model.fit(
            [_type_features(m) for m in twins], [f"{t.type or ''}\t{t.subtype or ''}" for t in twins.values()]
        )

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

    requires = syntax.TAGGED_MENTIONS
    provides = (Layer.ARGUMENTS,)

    def __init__(self, threshold: float = 0.25, c: float = 0.2) -> None:
        self.threshold, self.model = threshold, MaxEnt(c)

    def fit(self, examples: Sequence[Example]) -> None:
        rows: list[Row] = []
        labels = []
        for example in (example for example in examples if example.gold.has(Layer.ARGUMENTS)):
            document, offers = example.document, _offers(example.document)
            for mention, twin in example.twins.items():
                spans = {
                    argument: document.positions(argument.begin, argument.end) for argument in twin.arguments
                }
                gold = {
                    syntax.phrase_head(document, span): argument.role
                    for argument, span in spans.items()
                    if span
                }
                rows += offers[mention.index].values()
                phrases = (
                    noun_phrase(tree_of(document), word, mention.positions) for word in offers[mention.index]
                )
                labels += [gold.get(syntax.phrase_head(document, phrase), roles.NONE) for phrase in phrases]
        if not any(labels):
            raise NothingToLearn("the corpus has none with a role")
        self.model.fit(rows, labels)

    def process(self, document: Document) -> Document:
        offers, names = _offers(document), {role: role for role in self.model.classes if role != roles.NONE}
        found = roles.best_roles(self.model, roles.rows_of(offers), names)
        return roles.with_arguments(document, offers, found, self.threshold)

    def get_state(self) -> dict[str, Any]:
        return self.model.get_state()

    def set_state(self, state: dict[str, Any]) -> None:
        self.model.set_state(state)


def _offers(document: Document) -> roles.Offers:
    """The candidates, with what the model of PropBank makes of each: here, and for the other triggers."""
    offers: list[dict[int, dict[str, Any]]] = roles.offers_in(document)
    general, tree = roles.general_model(), tree_of(document)
    guesses = [general.probabilities(list(offer.values())) for offer in offers]
    as_agent, agent = dict[int, float](), general.classes.index("ARG0")
    for offer, table in zip(offers, guesses, strict=True):
        as_agent |= {
            word: max(p, as_agent.get(word, 0.0))
            for word, p in zip(offer, table[:, agent].tolist(), strict=True)
        }
    in_triggers = {position for mention in document.mentions for position in mention.positions}
    for mention, offer, table in zip(document.mentions, offers, guesses, strict=True):
        trigger, kind = located_head(mention)[1], mention.subtype or mention.type
        form = tree.tags[trigger][:2]
        for (word, row), guess in zip(offer.items(), table, strict=True):
            best = int(guess[1:].argmax()) + 1  # the first class is NONE
            role, phrase = general.classes[best], noun_phrase(tree, word, mention.positions)
            row |= {
                f"general {name}": _TRUST * p**0.5
                for name, p in zip(general.classes, guess.tolist(), strict=True)
                if p > 0.002
            }
            row |= {
                f"{role} {form} is the likeliest: {guess[best] == table[:, best].max()}": _TRUST / 3,
                f"agent elsewhere {form}": 2 * as_agent[word] * (1 - table[:, agent].max()),
                "is a trigger": 2.0 * (word in in_triggers),
                "phrase": f"{tree.tags[word][:3]} {sorted({tree.tags[p][:3] for p in phrase} & {'NNP', 'CD'})}",
                "lemma": tree.lemmas[word],
                "trigger": tree.lemmas[trigger],
                "side": f"{tree.markers[word]} {form} {word > trigger}",
            }
            if kind:
                row["type+general"] = f"{kind} {role} {tree.markers[word]}"
                row["type+lemma"] = f"{kind} {tree.lemmas[word]}"
                row["type+kind"] = f"{kind} {row['kind']}"
    return offers
