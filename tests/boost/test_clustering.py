from itertools import combinations
from statistics import fmean

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

import ecoref
from conftest import marked
from ecoref_boost.candidates import candidate_pairs
from ecoref_boost.clusterer import AverageLink

BASICS = ecoref.Pipeline.of("segmenter", "tagger", "lemmatizer")
SIX = BASICS(marked("They {attacked}. " * 6)).mentions


def clusters(mentions, table, threshold, **options):
    clusterer = AverageLink(**options)
    candidates = clusterer.candidates(mentions)
    probabilities = np.array([table.get(pair, 0.0) for pair in zip(*candidates, strict=True)])
    events = clusterer.merge(mentions, candidates, probabilities, threshold)
    return sorted([mention.index for mention in event.mentions] for event in events)


def test_one_strong_link_does_not_join_two_events_that_otherwise_differ():
    table = {(0, 1): 0.95, (2, 3): 0.9, (1, 2): 0.8}
    assert clusters(SIX[:4], table, 0.5) == [[0, 1], [2, 3]]


@given(st.randoms(use_true_random=True), st.floats(0.1, 0.9))
def test_it_agrees_with_the_textbook_algorithm(chance, threshold):
    table = {pair: chance.random() for pair in combinations(range(6), 2)}
    groups = [[index] for index in range(6)]
    while len(groups) > 1:
        means = [
            (fmean(table[min(i, j), max(i, j)] for i in a for j in b), a, b)
            for a, b in combinations(groups, 2)
        ]
        mean, a, b = max(means)
        if mean < threshold:
            break
        groups = [group for group in groups if group not in (a, b)] + [sorted(a + b)]
    assert clusters(SIX, table, threshold) == sorted(groups)


def test_only_given_subtypes_keep_mentions_apart():
    text, table = "They {attacked} and {attacked}.", {(0, 1): 1.0}
    given_ones = BASICS(marked(text, {"subtype": "Attack"}, {"subtype": "Sue"})).mentions
    predicted = BASICS(
        marked(text, {"subtype": "Attack"}, {"subtype": "Sue", "confidence": {"type": 0.9}})
    ).mentions
    assert clusters(given_ones, table, 0.5) == [[0], [1]]
    assert clusters(given_ones, table, 0.5, block=False) == clusters(predicted, table, 0.5) == [[0, 1]]


def test_candidates_are_bounded_even_if_all_triggers_are_the_same():
    mentions = BASICS(marked("They {attacked}. " * 500)).mentions
    assert len(candidate_pairs(mentions, near=15, alike=20, block=True)[0]) <= 500 * 40


def test_the_index_reaches_related_words_far_back():
    filler = "They {ate}. " * 30
    mentions = BASICS(marked(f"{filler}It {{exploded}}. {filler}The {{explosion}} was loud.")).mentions
    earlier, later = candidate_pairs(mentions, near=3, alike=5, block=True)
    earlier = earlier[later == 61]
    assert 30 in earlier
    assert 20 not in earlier
