"""WordNet 3.0, from a small table that `rebuild` compiles. Parts of speech are "n", "v", "a" and "r"."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from ecoref import EcorefError, load_data
from ecoref_english import DATA
from ecoref_english.wordlists import WORD_TYPES

TABLE = DATA / "wordnet.zip"
SENSES = 3  # of each word, the commonest first
_RAGGED = ("senses", "derived_senses", "derived_words", "hypernyms")

# WordNet's own rules of detachment.
_ENDINGS = {
    "n": [
        ("s", ""),
        ("ses", "s"),
        ("xes", "x"),
        ("zes", "z"),
        ("ches", "ch"),
        ("shes", "sh"),
        ("men", "man"),
        ("ies", "y"),
    ],
    "v": [
        ("s", ""),
        ("ies", "y"),
        ("es", "e"),
        ("es", ""),
        ("ed", "e"),
        ("ed", ""),
        ("ing", "e"),
        ("ing", ""),
    ],
    "a": [("er", ""), ("est", ""), ("er", "e"), ("est", "e")],
    "r": [],
}
_ANY_ENDING = {pos: tuple(ending for ending, _ in rules) for pos, rules in _ENDINGS.items()}
_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}


@cache
def _table() -> dict[str, Any]:
    if not TABLE.is_file():
        raise EcorefError(f"{TABLE} is missing. Install ecoref again")
    table = load_data(TABLE)
    entries = table["entries"].decode().split("\n")
    # Single items come several times faster from a memoryview than from an array.
    views: dict[str, Any] = {
        name: array.data for name, array in table.items() if isinstance(array, np.ndarray)
    }
    views |= {name: [array.data for array in table[name]] for name in _RAGGED}
    return (
        table | views | {"entries": entries, "numbers": dict(zip(entries, range(len(entries)), strict=True))}
    )


def _entry(lemma: str, pos: str) -> int | None:
    number: int | None = _table()["numbers"].get(f"{lemma.replace(' ', '_')} {pos}")
    return number


def _row(name: str, number: int | None) -> list[int]:
    """One row of a ragged table."""
    if number is None:
        return []
    starts, values = _table()[name]
    row: list[int] = values[starts[number] : starts[number + 1]].tolist()
    return row


def frequency(lemma: str, pos: str) -> int | None:
    """How often WordNet's tagged texts have the word, or None if WordNet lacks it."""
    entry = _entry(lemma, pos)
    return None if entry is None else int(_table()["frequency"][entry])


def is_name(lemma: str) -> bool:
    """Whether the noun's commonest sense is written with a capital."""
    entry = _entry(lemma, "n")
    return entry is not None and bool(_table()["is_name"][entry])


def base_forms(word: str, pos: str) -> list[str]:
    """The words that `word` could be an inflection of."""
    irregular = _table()["irregular"][pos].get(word)
    if not (irregular or word.endswith(_ANY_ENDING[pos])):
        return []
    forms = irregular or [
        word[: -len(ending)] + base for ending, base in _ENDINGS[pos] if word.endswith(ending)
    ]
    return [form for form in forms if _entry(form, pos) is not None]


def senses(lemma: str, pos: str) -> list[int]:
    """The first synsets of a noun or verb."""
    return _row("senses", _entry(lemma, pos))


def derived_senses(lemma: str, pos: str) -> list[int]:
    """The noun and verb synsets that are derivationally related to the word in its first senses."""
    return _row("derived_senses", _entry(lemma, pos))


def derived_words(lemma: str, pos: str) -> list[str]:
    """The derivationally related words: "explosion" for "explode"."""
    return [
        _table()["entries"][entry][:-2].replace("_", " ")
        for entry in _row("derived_words", _entry(lemma, pos))
    ]


def hypernyms(synset: int) -> list[int]:
    return _row("hypernyms", synset)


@cache
def category(synset: int) -> str:
    """The lexicographer file, such as "noun.act" or "verb.communication"."""
    return str(_table()["category_names"][_table()["category"][synset]])


@lru_cache(WORD_TYPES)
def ancestors(synset: int) -> dict[int, int]:
    """The synset and all above it, each with its distance."""
    distances = {synset: 0}
    for current in (queue := [synset]):
        for above in hypernyms(current):
            if above not in distances:
                distances[above] = distances[current] + 1
                queue.append(above)
    return distances


def wu_palmer(one: int, other: int) -> float | None:
    """NLTK's Wu-Palmer similarity with no artificial root: the larger of both directions. None if no path."""
    common = ancestors(one).keys() & ancestors(other).keys()
    if not common:
        return None
    shallowest, deepest = _table()["min_depth"], _table()["max_depth"]
    level = max(shallowest[synset] for synset in common)
    lowest = sorted(synset for synset in common if shallowest[synset] == level)

    def through(subsumer: int) -> float:
        depth = 2 * (int(deepest[subsumer]) + 1)
        return depth / (_distance(one, subsumer) + _distance(other, subsumer) + depth)

    return max(through(own if own in lowest else lowest[0]) for own in (one, other))


def _distance(synset: int, subsumer: int) -> int:
    own = ancestors(synset)
    return min(own[above] + steps for above, steps in ancestors(subsumer).items())


@lru_cache(WORD_TYPES)
def related_senses(lemma: str, pos: str) -> frozenset[int]:
    """A word's first senses with their related forms. If it has none as `pos`, those as noun or verb."""
    parts = [pos] if senses(lemma, pos) else ["n", "v"]
    return frozenset(
        synset for part in parts for synset in (*senses(lemma, part), *derived_senses(lemma, part))
    )


@lru_cache(10 * WORD_TYPES)
def similarity(one: tuple[str, str], other: tuple[str, str]) -> float | None:
    """The best Wu-Palmer similarity of two (lemma, part of speech) pairs. None if no path joins them.

    Nouns and verbs share no hierarchy, so "wed" reaches "nuptials" only through its related form "wedding".
    """
    found = (wu_palmer(a, b) for a in related_senses(*one) for b in related_senses(*other))
    return max((value for value in found if value is not None), default=None)


def part_of_speech(tag: str) -> str:
    """WordNet's part of speech for a Penn tag, or "" if it has none."""
    return _PARTS_OF_SPEECH.get(tag[:2], "")


@lru_cache(WORD_TYPES)
def first_category(lemma: str, pos: str) -> str:
    """The category of a noun's or verb's commonest sense, such as "act" or "motion"; else ""."""
    return next((category(synset).partition(".")[2] for synset in senses(lemma, pos)), "")
