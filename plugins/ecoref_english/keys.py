"""Strings as 64-bit numbers, so that the features of many words are put together and looked up as arrays."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ecoref import Places
from ecoref_english.wordlists import WORD_TYPES

Keys = NDArray[np.uint64]
Flags = NDArray[np.bool_]

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing


@lru_cache(4 * WORD_TYPES)
def key(text: str) -> int:
    """The same in every process and on every machine."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest)


def keys(texts: Iterable[str]) -> Keys:
    return np.fromiter(map(key, texts), np.uint64)


class Labels:
    """A column of strings. Whatever is asked of it is worked out once for each distinct string."""

    def __init__(self, codes: Places, names: Sequence[str], name_keys: Keys | None = None) -> None:
        self._codes, self._names = codes, names
        self._keys = keys(names) if name_keys is None else name_keys

    @staticmethod
    def of(texts: Sequence[str]) -> "Labels":
        codes = {name: code for code, name in enumerate(dict.fromkeys(texts))}
        return Labels(np.fromiter(map(codes.__getitem__, texts), np.intp, len(texts)), list(codes))

    def __getitem__(self, places: Any) -> "Labels":
        return Labels(self._codes[places], self._names, self._keys)

    @property
    def keys(self) -> Keys:
        return self._keys[self._codes]

    def map(self, change: Callable[[str], str]) -> "Labels":
        return Labels(self._codes, list(map(change, self._names)))

    def test(self, holds: Callable[[str], bool]) -> Flags:
        return np.fromiter(map(holds, self._names), bool)[self._codes]

    def among(self, *names: str) -> Flags:
        return self.test(frozenset(names).__contains__)

    def begin(self, *prefixes: str) -> Flags:
        return self.test(lambda name: name.startswith(prefixes))

    def tolist(self) -> list[str]:
        return list(map(self._names.__getitem__, self._codes.tolist()))


Part = Labels | NDArray[Any] | str  # an array holds keys, small integers or Booleans


def _as_keys(part: Part) -> Any:
    if isinstance(part, np.ndarray):
        return part.astype(np.uint64, copy=False)
    return np.uint64(key(part)) if isinstance(part, str) else part.keys


def joined(first: Labels | NDArray[Any], *others: Part) -> Keys:
    """A key for each combination of the parts."""
    result: Keys = _as_keys(first) * _MIXER
    for part in others:
        result = (result ^ _as_keys(part)) * _MIXER
    return result


def either(condition: Flags, one: Part, other: Part) -> Keys:
    chosen: Keys = np.where(condition, _as_keys(one), _as_keys(other))
    return chosen


class Index:
    """Finds keys among sorted ones. A table of their first bits spares a binary search."""

    def __init__(self, known: Keys) -> None:
        self.known, bits = known, len(known).bit_length() + 1
        self._keys, self._shift = np.append(known, ~np.uint64(0)), np.uint64(64 - bits)
        sizes = np.bincount((known >> self._shift).astype(np.intp), minlength=2**bits)
        self._starts = (np.cumsum(sizes) - sizes).astype(np.int32)

    def find(self, wanted: Keys) -> Places:
        """The place of each, or the number of known keys for an unknown one."""
        flat = wanted.ravel()
        places = self._starts.take((flat >> self._shift).view(np.int64)).astype(np.intp)
        short = np.flatnonzero(self._keys.take(places) < flat)
        while len(short):
            places[short] += 1
            short = short[self._keys.take(places.take(short)) < flat.take(short)]
        return np.where(self._keys.take(places) == flat, places, len(self.known)).reshape(wanted.shape)
