"""The models for the four event attributes (section 3.5)."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal
from weakref import WeakKeyDictionary

from ecoref import ATTRIBUTE_LAYERS, Document, Example, MaxEnt, Mention, NothingToLearn, Row, Token
from ecoref_english import syntax
from ecoref_english.wordlists import fold, load_lists

Attribute = Literal["polarity", "modality", "genericity", "tense"]

_CUES = load_lists(Path(__file__).with_name("cues.toml"))
_EDGE = Token(0, 0, "<edge>", "<edge>")
# Out-of-fold training asks about each mention five times. A row goes when its mention does.
_ROWS = WeakKeyDictionary[Mention, dict[str, Row]]()


class AttributeTagger:
    """A MaxEnt model for one of the four attributes. Mentions that have a value keep it."""

    requires = syntax.TAGGED_MENTIONS

    def __init__(self, attribute: Attribute, c: float = 1.0) -> None:
        self.attribute, self.model = attribute, MaxEnt(c)
        self.provides = (ATTRIBUTE_LAYERS[attribute],)

    def features(self, mention: Mention) -> Row:
        known = _ROWS.setdefault(mention, {})
        if self.attribute not in known:
            known[self.attribute] = {**common_features(mention), **OWN_FEATURES[self.attribute](mention)}
        return known[self.attribute]

    def fit(self, examples: Sequence[Example]) -> None:
        values = {
            m: value
            for e in examples
            for m, twin in e.twins.items()
            if (value := getattr(twin, self.attribute))
        }
        if not values:
            raise NothingToLearn("the corpus has no values")
        self.model.fit([self.features(mention) for mention in values], list(values.values()))

    def process(self, document: Document) -> Document:
        return self.process_batch([document])[0]

    def process_batch(self, documents: Sequence[Document]) -> list[Document]:
        predictions = self.model.predict(
            [self.features(m) for document in documents for m in document.mentions]
        )
        return [d.with_attribute(self.attribute, islice(predictions, len(d.mentions))) for d in documents]

    def get_state(self) -> dict[str, Any]:
        return self.model.get_state()

    def set_state(self, state: dict[str, Any]) -> None:
        self.model.set_state(state)


def common_features(mention: Mention) -> Row:
    tokens, sentence, own = mention.document.tokens, syntax.sentence_positions(mention), mention.positions
    row = {
        "trigger": spelling(mention),
        "pos": syntax.head(mention).tag,
        "type": mention.type,
        "subtype": mention.subtype,
    }
    for name, position in (
        ("left2", own.start - 2),
        ("left1", own.start - 1),
        ("right1", own.stop),
        ("right2", own.stop + 1),
    ):
        token = tokens[position] if position in sentence else _EDGE
        row[name], row[f"{name}_pos"] = fold(token.text), token.tag
    return row


def spelling(mention: Mention) -> str:
    return " ".join(fold(mention.trigger).split())


def _ahead(mention: Mention) -> Sequence[Token]:
    """The tokens before the trigger's head, within its clause."""
    return mention.document.tokens[
        syntax.clause_positions(mention).start : syntax.head_position(mention) or 0
    ]


def _polarity(mention: Mention) -> Row:
    verb = syntax.embedding_verb(mention)
    words = [fold(token.text) for token in _ahead(mention)]
    return {
        "embedding_verb": verb.lemma if verb else None,
        "negative_word": any(word in _CUES["negative"] or word.endswith("n't") for word in words),
    }


def _modality(mention: Mention) -> Row:
    # A modal's spelling is not enough: "May" and "a will" are nouns.
    ahead = [token for token in _ahead(mention) if not syntax.is_noun(token)]
    return {"modal_word": any(token.tag == "MD" or fold(token.text) in _CUES["modal"] for token in ahead)}


def _genericity(mention: Mention) -> Row:
    arguments = mention.arguments
    return {
        "has_place": any(argument.is_place for argument in arguments),
        "has_time": any(argument.is_time for argument in arguments),
        "other_arguments": str(sum(not (argument.is_place or argument.is_time) for argument in arguments)),
    }


def _tense(mention: Mention) -> Row:
    document = mention.document
    clause = (document.tokens[position] for position in syntax.clause_positions(mention))
    verb = next((token for token in clause if syntax.is_verb(token) or token.tag == "MD"), None)
    return {
        "first_verb": fold(verb.text) if verb else None,
        "first_verb_pos": verb.tag if verb else None,
        "time_heads": sorted({syntax.argument_head(document, a) for a in mention.arguments if a.is_time}),
    }


OWN_FEATURES: dict[str, Callable[[Mention], Row]] = {
    "polarity": _polarity,
    "modality": _modality,
    "genericity": _genericity,
    "tense": _tense,
}
