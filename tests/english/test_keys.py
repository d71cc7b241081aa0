"""Features as keys."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ecoref
from ecoref_english.keyed import KeyedMaxEnt, Sparse
from ecoref_english.keys import Index, Labels, joined, key, keys

KEYS = st.lists(st.integers(0, 2**64 - 1) | st.integers(0, 20), max_size=40)


def test_a_key_never_changes():
    """Models are saved under them."""
    assert key("attack") == 0x112F0A08A04F6A1A


@given(KEYS, KEYS)
def test_the_index_finds_what_a_search_would(known, others):
    known, wanted = sorted(set(known)), known + others
    found = Index(np.array(known, np.uint64)).find(np.array(wanted, np.uint64))
    assert found.tolist() == [known.index(each) if each in known else len(known) for each in wanted]


def test_the_order_of_the_parts_matters():
    ones, others = Labels.of(["a", "b", "a"]), Labels.of(["b", "a", "b"])
    first, second, third = joined(ones, others)
    assert first == third != second


def test_keys_learn_what_strings_do():
    words, labels = ["a", "b", "a", "c", "b", "c"], ["x", "y", "x", "z", "z", "z"]
    sizes = np.array([0.5, 0, 2, 1, 0, 0])
    rows = [{"word": word, "size": size} for word, size in zip(words, sizes.tolist(), strict=True)]
    features = {"word": keys(words), "size": Sparse.of(sizes)}
    plain, keyed = ecoref.MaxEnt(), KeyedMaxEnt()
    plain.fit(rows[:-1], labels[:-1])
    keyed.fit(features, [*labels[:-1], None])
    assert keyed.probabilities(features) == pytest.approx(plain.probabilities(rows), abs=1e-5)
