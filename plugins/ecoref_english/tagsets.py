"""Tags that another tool gave. They are mapped to Penn's or refused, never read as something else."""

import tomllib
from collections.abc import Sequence
from functools import cache

from ecoref import PENN, EcorefError, Token, listing
from ecoref_english import DATA

# A word's ending picks among a universal tag's Penn tags, where our tagger chose none of them.
_ENDINGS = {"ing": {"VBG"}, "ed": {"VBD"}, "s": {"VBZ", "NNS", "NNPS"}}


def in_penn(tokens: Sequence[Token], guesses: Sequence[str]) -> Sequence[str]:
    """For each token, the Penn tag that its own tag stands for. Our guess serves where that leaves a choice."""
    if not (given := {token.tag.upper() for token in tokens if token.tag}):
        return guesses
    # The whole document must fit one tagset: NP is a name in TreeTagger's, and a noun phrase in others.
    tagset = min(_tagsets(), key=lambda known: len(given - known.keys()))
    if unknown := sorted(given - tagset.keys()):
        raise EcorefError(
            f"its part-of-speech tags are not Penn, TreeTagger or universal tags: it has {listing(unknown)}. "
            "Map them to one of those, or remove them"
        )
    return [
        _chosen(token.text, tagset[token.tag.upper()], guess) if token.tag else guess
        for token, guess in zip(tokens, guesses, strict=True)
    ]


def _chosen(word: str, options: Sequence[str], guess: str) -> str:
    if guess in options:
        return guess
    fitting = next((tags for ending, tags in _ENDINGS.items() if word.lower().endswith(ending)), set())
    return next((tag for tag in options if tag in fitting), options[0])


@cache
def _tagsets() -> list[dict[str, list[str]]]:
    """A tagger may have filled the gaps in one with Penn's tags, so each has those too."""
    tables = tomllib.loads((DATA / "tagsets.toml").read_text("utf-8"))
    return [
        {tag: [tag] for tag in PENN} | {tag: options.split() for tag, options in tables[name].items()}
        for name in ("spellings", "universal")
    ]
