"""What PropBank, GENEVA and WordNet say about single words. `rebuild` compiles it."""

from functools import cache
from typing import Any

from ecoref import load_data
from ecoref_english import DATA

FILE = DATA / "lexicon.zip"


@cache
def load() -> dict[str, Any]:
    """`ace` maps "lemma:pos" to a type and subtype, and `predicates` to how often it is one, of how many uses.
    `phrases` has the predicates of several words, such as "take_over"."""
    lexicon = load_data(FILE)
    return lexicon | {"phrases": frozenset(lexicon["phrases"])}
