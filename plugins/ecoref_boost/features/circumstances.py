"""When, where and how many."""

import datetime
from collections.abc import Sequence
from typing import Any, NamedTuple

from ecoref import ColumnFeatures, Document, Mention, Places
from ecoref_boost.features.comparing import Facts, agreement, beyond, each_pair
from ecoref_english import DATA_VERSION
from ecoref_english.times import NUMBERS, date_of, days_of, time_words
from ecoref_english.tree import ROOT, SUBJECTS, Tree, located_heads, per_tree

Days = tuple[datetime.date, datetime.date]


class _Circumstances(NamedTuple):
    days: frozenset[Days]
    years: frozenset[str]
    in_headline: bool
    times: frozenset[str]
    sentence_times: frozenset[str]
    places: frozenset[str]
    quantities: frozenset[str]


class Circumstances:
    """Compatible and conflicting times, places and quantities."""

    version = DATA_VERSION

    def prepare_columns(self, documents: Sequence[Document]) -> ColumnFeatures:
        heads = located_heads(documents)
        years = {document: {str(day.year)} if (day := date_of(document)) else set() for document in documents}
        everything = Facts([_circumstances(*head, years[head[0].document]) for head in heads])

        def features(earlier: Places, later: Places) -> dict[str, Any]:
            a, b = everything[earlier], everything[later]
            dates = each_pair(lambda ones, others: map(_compatible, ones, others), a.days, b.days)
            return {
                "compatible_dates": dates > 0,
                "conflicting_dates": dates < 0,
                "another_year": (beyond(b.years, a.years) > 0) & ~a.in_headline,
                "_earlier_has_its_own_year": beyond(a.years, b.years) > 0,
                "same_time": agreement(a.times, b.times),
                "same_time_in_sentence": agreement(a.sentence_times, b.sentence_times),
                "_has_a_time": b.times.sizes > 0,
                "_earlier_has_a_time": a.times.sizes > 0,
                "_new_time_in_sentence": beyond(b.sentence_times, a.sentence_times) > 0,
                "same_place": agreement(a.places, b.places),
                "same_quantity": agreement(a.quantities, b.quantities),
            }

        return features


def _compatible(ones: frozenset[Days], others: frozenset[Days]) -> int:
    return 1 if any(a[0] <= b[1] and b[0] <= a[1] for a in ones for b in others) else -1


def _circumstances(mention: Mention, tree: Tree, word: int, this_year: set[str]) -> _Circumstances:
    subject, of_time = tree.subject(word), time_words(tree)
    near = tree.phrase(word) + ([] if subject is None else tree.phrase(subject, 2))
    timed, placed, counted, values = list(near), list[int](), list(near), []
    for argument in mention.arguments:
        span = mention.document.positions(argument.begin, argument.end)
        counted += span
        if argument.is_time:
            timed += span
            values += [argument.value] if argument.value else []
        if argument.is_place:
            placed += span
    if not placed:
        located = [child for child in tree.children[word] if tree.markers[child] in ("in", "at", "near")]
        placed = [p for child in located for p in tree.phrase(child, 2)]
    dated = of_time.intersection(timed + _above(tree, word))
    years = [tree.words[p] for p in dated if tree.tags[p] == "CD" and days_of(tree.words[p])]
    numbers = [tree.words[p] for p in counted if tree.tags[p] == "CD" and p not in of_time]
    return _Circumstances(
        frozenset(filter(None, map(days_of, values or years))),
        frozenset(years) - this_year,
        tree.in_headline(word),
        frozenset([tree.lemmas[p] for p in of_time.intersection(timed)]),
        _times_in(tree, tree.sentence_of[word]),
        frozenset([tree.lemmas[p] for p in placed if tree.is_noun(p) and p not in of_time]),
        frozenset([str(NUMBERS.get(number, number)) for number in numbers]),
    )


def _above(tree: Tree, word: int) -> list[int]:
    """What a relative clause hangs from: "the 2003 bombings, which killed 45"; "in 2019, when a fire broke out"."""
    clause = tree.heads[word] if tree.relations[word] in SUBJECTS and tree.heads[word] != ROOT else word
    is_relative = tree.relations[clause] in ("acl", "acl:relcl") or "when" in [
        tree.words[child] for child in tree.children[clause]
    ]
    return tree.phrase(tree.heads[clause], 2) if is_relative and tree.heads[clause] != ROOT else []


@per_tree
def _times_in(tree: Tree, sentence: range) -> frozenset[str]:
    return frozenset([tree.lemmas[word] for word in time_words(tree).intersection(sentence)])
