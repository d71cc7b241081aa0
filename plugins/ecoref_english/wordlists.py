"""Word lists, which are kept as TOML so that they can be edited apart from the logic."""

import tomllib
from functools import lru_cache
from pathlib import Path

WORD_TYPES = 5000  # how many a cache holds: the common ones, and so few that memory soon stops growing


def load_lists(path: Path) -> dict[str, frozenset[str]]:
    """Each key of the file is one string of words; an underscore joins the words of a phrase."""
    lists = tomllib.loads(path.read_text(encoding="utf-8"))
    return {
        name: frozenset(word.replace("_", " ") for word in words.split()) for name, words in lists.items()
    }


@lru_cache(WORD_TYPES)
def fold(word: str) -> str:
    """A word as lists and models know it: in lower case, with straight quotes."""
    return word.casefold().translate(_PLAIN)


_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "–": "--", "—": "--", "…": "..."})
