"""What holds for every registered clusterer, whatever the scores."""

import random
from statistics import mean

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ecoref
from ecoref import Document, Event, Mention, Token

CLUSTERERS = ecoref.Registry().all("clusterer")
thresholds = st.floats(0.01, 0.99)


@pytest.fixture(params=CLUSTERERS, scope="module")
def cluster(request):
    """A clusterer of either shape, as a function of mentions, score and threshold."""
    found = CLUSTERERS[request.param]
    clusterer = found() if isinstance(found, type) else found

    def in_two_steps(mentions, score, threshold):
        pairs = clusterer.candidates(mentions)
        questions = [(Event((mentions[a],)), mentions[b]) for a, b in zip(*pairs, strict=True)]
        return clusterer.merge(mentions, pairs, np.array(score(questions), float), threshold)

    return clusterer if callable(clusterer) else in_two_steps


@st.composite
def mentions(draw, subtypes=(None, "Die", "Meet"), most=25):
    size = draw(st.integers(0, most))
    words = draw(st.lists(st.sampled_from(["ran", "hit", "met"]), min_size=size, max_size=size))
    found = [Mention(4 * n, 4 * n + 3, subtype=draw(st.sampled_from(subtypes))) for n in range(size)]
    tokens = tuple(
        Token(*mention.span, word, "VBD", word) for mention, word in zip(found, words, strict=True)
    )
    return Document("d", " ".join(words), found, tuple(mention.span for mention in found), tokens).mentions


def scoring(pair):
    """A score from that of each pair. It refuses a question that no scorer could be asked."""

    def score(questions):
        for event, mention in questions:
            places = [each.index for each in (*event.mentions, mention)]
            assert len(places) > 1 and places == sorted(set(places))
        return [mean(pair(each, mention) for each in event.mentions) for event, mention in questions]

    return score


def by_chance(seed):
    return scoring(lambda a, b: random.Random(f"{seed} {a.index} {b.index}").choice([0, 0.25, 0.5, 0.75, 1]))


def places(events):
    return sorted([mention.index for mention in event.mentions] for event in events)


@settings(max_examples=50)
@given(mentions(), st.integers(), thresholds)
def test_each_mention_is_in_one_event_in_text_order_and_the_same_each_time(
    cluster, mentions, seed, threshold
):
    found = places(cluster(mentions, by_chance(seed), threshold))
    assert sorted(place for event in found for place in event) == list(range(len(mentions)))
    assert all(event and event == sorted(event) for event in found)
    assert places(cluster(mentions, by_chance(seed), threshold)) == found


@settings(max_examples=50)
@given(mentions(), st.integers(), thresholds)
def test_given_subtypes_keep_mentions_apart(cluster, mentions, seed, threshold):
    assert all(len(event.values("subtype")) < 2 for event in cluster(mentions, by_chance(seed), threshold))


@settings(max_examples=50)
@given(mentions([None]), thresholds)
def test_the_threshold_itself_is_enough_and_less_is_not(cluster, mentions, threshold):
    assert len(cluster(mentions, scoring(lambda *_: threshold * 0.99), threshold)) == len(mentions)
    assert len(cluster(mentions, scoring(lambda *_: 0.5), 0.5)) == min(len(mentions), 1)


@settings(max_examples=50)
@given(mentions([None]), thresholds)
def test_a_perfect_scorer_gives_the_true_events(cluster, mentions, threshold):
    found = cluster(mentions, scoring(lambda a, b: float(a.trigger == b.trigger)), threshold)
    words = {mention.trigger for mention in mentions}
    assert places(found) == sorted([m.index for m in mentions if m.trigger == word] for word in words)
