"""Heads and clauses, approximated from tags: the paper names no parser."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, repeat

from ecoref import Argument, Document, Layer, Mention, Token
from ecoref_english import DATA
from ecoref_english.wordlists import fold, load_lists

_LISTS = load_lists(DATA / "syntax.toml")
_ENDS_A_CLAUSE = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "WDT", "WP", "WP$", "WRB"})
_ENDS_A_NOUN_PHRASE = _ENDS_A_CLAUSE - {"``", "''"} | {
    "IN",
    "TO",
    "MD",
    "VB",
    "VBD",
    "VBP",
    "VBZ",
    "VBG",
    "VBN",
}
# What a step requires if it reads mentions in their sentences.
TAGGED_MENTIONS = (Layer.SENTENCES, Layer.TOKENS, Layer.TAGS, Layer.LEMMAS, Layer.MENTIONS)
REACH = 60  # tokens: no search goes further, so that a text with no full stop stays linear


def with_field(tokens: Sequence[Token], field: str, values: Iterable[str]) -> tuple[Token, ...]:
    """The tokens, each with a new value of one field. Calling `Token` for each takes twice as long."""
    columns = dict(zip(Token._fields, zip(*tokens, strict=True), strict=False)) | {field: values}
    return tuple(map(tuple.__new__, repeat(Token), zip(*columns.values(), strict=True)))


def is_verb(token: Token) -> bool:
    return token.tag.startswith("VB")


def is_noun(token: Token) -> bool:
    return token.tag.startswith("NN")


def is_auxiliary(token: Token) -> bool:
    return token.tag == "MD" or (is_verb(token) and token.lemma in _LISTS["auxiliaries"])


def head_position(mention: Mention) -> int | None:
    """Where the trigger's head is among the document's tokens: its first full verb, else its last noun."""
    positions = mention.positions
    if len(positions) < 2:
        return positions[0] if positions else None
    tokens = mention.document.tokens
    verbs = [p for p in positions if is_verb(tokens[p]) and not is_auxiliary(tokens[p])]
    noun = phrase_head(mention.document, positions)
    is_noun_phrase = is_noun(tokens[noun]) and (not verbs or tokens[positions[0]].tag in ("DT", "PRP$", "JJ"))
    return noun if is_noun_phrase or not verbs else verbs[0]


def head(mention: Mention) -> Token:
    """The trigger's head. Where the input's tokens leave the trigger out, its text stands in, untagged."""
    position = head_position(mention)
    if position is None:
        return Token(mention.begin, mention.end, mention.trigger, "", fold(mention.trigger))
    return mention.document.tokens[position]


def phrase_head(document: Document, positions: range) -> int:
    """The last noun before any preposition or clause, or failing that the last word."""
    noun = None
    for position in positions[:REACH]:
        tag = document.tokens[position].tag
        if tag[:2] == "NN":
            noun = position
        elif noun is not None and tag in _ENDS_A_NOUN_PHRASE:
            break
    return positions[-1] if noun is None else noun


def argument_head(document: Document, argument: Argument) -> str:
    """An argument's head word, case-folded."""
    positions = document.positions(argument.begin, argument.end)
    return fold(
        document.tokens[phrase_head(document, positions)].text
        if positions
        else document.text[argument.begin : argument.end]
    )


def sentence_ranges(document: Document) -> list[range]:
    """All the tokens, cut where each sentence begins."""
    starts = (document.positions(*sentence).start for sentence in document.sentences)
    return [range(*edges) for edges in pairwise(sorted({0, len(document.tokens), *starts}))]


def sentence_positions(mention: Mention) -> range:
    """The tokens of the trigger's sentence."""
    document, own = mention.document, mention.positions
    sentence = document.positions(*document.sentences[mention.sentence]) if document.sentences else own
    start, stop = min(sentence.start, own.start), max(sentence.stop, own.stop)
    return range(max(start, own.start - REACH), min(stop, own.stop + REACH))


def ends_clause(token: Token) -> bool:
    return token.tag in _ENDS_A_CLAUSE or (token.tag == "IN" and fold(token.text) in _LISTS["subordinators"])


def clause_positions(mention: Mention) -> range:
    """The tokens of the trigger's clause, which ends at punctuation, a subordinator or a relative pronoun."""
    tokens, sentence = mention.document.tokens, sentence_positions(mention)
    start, stop = mention.positions.start, mention.positions.stop
    while start > sentence.start and not ends_clause(tokens[start - 1]):
        start -= 1
    while stop < sentence.stop and not ends_clause(tokens[stop]):
        stop += 1
    return range(start, stop)


def embedding_verb(mention: Mention) -> Token | None:
    """The nearest full verb to the left in the sentence."""
    before = mention.document.tokens[sentence_positions(mention).start : mention.positions.start]
    return next((token for token in reversed(before) if is_verb(token) and not is_auxiliary(token)), None)
