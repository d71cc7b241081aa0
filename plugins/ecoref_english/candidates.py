"""Which words might be a trigger's arguments, and what there is to know about each."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ecoref import Places
from ecoref_english import wordnet
from ecoref_english.keys import Flags, Keys, Labels, either, joined, key, keys
from ecoref_english.noun_phrases import INSIDE_A_PHRASE, NOMINAL
from ecoref_english.times import time_words
from ecoref_english.tree import ROOT, SUBJECTS, Tree
from ecoref_english.words import Words

_ENDS_A_PHRASE = ("NN", "NNS", "NNP", "NNPS", "PRP")
_CORE = (*SUBJECTS, "obj")
_LONGEST_PATH = 4
_NO_RANK = 9


class Candidates(NamedTuple):
    """Words, each with the number of its trigger, in the order of both."""

    triggers: Places
    words: Places
    features: dict[str, Keys]

    def only(self, kept: Flags) -> "Candidates":
        features = {name: feature[kept] for name, feature in self.features.items()}
        return Candidates(self.triggers[kept], self.words[kept], features)


class _Paths(NamedTuple):
    triggers: Places
    words: Places
    steps: Keys
    length: Places
    begins_upwards: Flags


def candidates(row: Words, triggers: Places) -> Candidates:
    """Each nominal that is near a trigger in the tree or, since trees err, in the sentence."""
    paths, (ranked, neighbours, ranks) = _paths(row, triggers), _neighbours(row, triggers)
    by_path, by_rank = paths.triggers * row.size + paths.words, ranked * row.size + neighbours
    pairs, places = np.unique(np.append(by_path, by_rank), return_inverse=True)
    path_of, rank = np.full(len(pairs), -1), np.full(len(pairs), _NO_RANK)
    path_of[places[: len(by_path)]], rank[places[len(by_path) :]] = np.arange(len(by_path)), ranks
    numbers, words = np.divmod(pairs, max(row.size, 1))

    located, is_time = list(row.located(triggers)), np.array(row.column(_time_flags, False))
    subjects = np.array([-1 if (s := tree.subject(word)) is None else s for tree, word in located], np.intp)
    is_subject = words - row.first_of[words] == subjects[numbers]
    is_own = (
        (row.heads[words] == triggers[numbers])
        | ~row.relations[words].among(*INSIDE_A_PHRASE)
        | (rank != _NO_RANK)
    )
    is_nominal = (row.relations.among(*_CORE) & ~row.tags.begin("W")) | row.tags.begin(*NOMINAL) | is_time
    kept = is_subject | (is_own & is_nominal[words])
    numbers, words, rank, path_of, is_subject = (
        each[kept] for each in (numbers, words, rank, path_of, is_subject)
    )

    trigger = triggers[numbers]
    predicate, marker, side = row.lemmas[trigger], row.markers[words], words < trigger
    voice, frame, category = (
        keys([part for each in located for part in _sketch(*each)]).reshape(-1, 3)[numbers].T
    )
    path = np.append(paths.steps, keys(["far"]))[path_of]
    role = either(is_subject, "subject", either(np.append(paths.length < 3, False)[path_of], path, "far"))
    governor = either(np.append(paths.begins_upwards, False)[path_of], row.lemmas[row.heads[trigger]], "")
    noun = row.lemmas.map(lambda lemma: wordnet.first_category(lemma, "n"))[words].keys
    kind = either(is_time[words], "time", either(noun == key(""), row.tags[words], noun))
    between = _between(row, np.minimum(words, trigger), np.maximum(words, trigger))
    features = {
        "path": joined(path, voice),
        "path+marker": joined(path, marker),
        "role+frame": joined(role, voice, frame),
        "role+kind": joined(role, marker, kind),
        "role+predicate": joined(role, marker, predicate, voice),
        "role+category": joined(role, marker, category, voice),
        "role+governor": joined(role, governor),
        "word": joined(marker, row.lemmas[words]),
        "kind": joined(kind, row.tags[words], marker),
        "rank": joined(rank, voice, marker, row.relations[words]),
        "between": joined(side, between, voice),
        "between+kind": joined(side, between.map(lambda marks: marks[:12]), kind),
        "predicate": joined(predicate, rank, marker, voice),
    }
    return Candidates(numbers, words, features)


def _time_flags(tree: Tree) -> Iterator[bool]:
    return map(time_words(tree).__contains__, range(len(tree.words)))


def _sketch(tree: Tree, trigger: int) -> tuple[str, str, str]:
    """A trigger's voice, its frame and its WordNet category."""
    frame = {tree.relations[child] for child in tree.dependents(trigger, *_CORE, "ccomp", "xcomp")}
    return (
        "passive" if tree.is_passive(trigger) else tree.tags[trigger][:2],
        " ".join(sorted(frame)),
        wordnet.first_category(tree.lemmas[trigger], wordnet.part_of_speech(tree.tags[trigger])),
    )


def _paths(row: Words, triggers: Places) -> _Paths:
    """The steps to each word that is near enough. All paths take each step together."""
    may_enter, is_subject = row.tags.begin(*"NPCJV$RD"), row.relations.begin("nsubj")
    numbers, ends, previous = np.arange(len(triggers)), triggers, triggers
    steps, begins_upwards, found = np.zeros(len(triggers), np.uint64), np.zeros(len(triggers), bool), []
    for length in range(1, _LONGEST_PATH + 1):
        down, children = row.children(ends)
        source, words = np.append(down, np.arange(len(ends))), np.append(children, row.heads[ends])
        is_up = np.arange(len(words)) >= len(children)
        # Far from the trigger, only a subject is likely to be shared.
        is_near = (length < _LONGEST_PATH) | (~is_up & is_subject[words])
        kept = (words != ROOT) & (words != previous[source]) & (is_up | may_enter[words]) & is_near
        source, words, is_up = source[kept], words[kept], is_up[kept]
        numbers, previous, ends = numbers[source], ends[source], words
        steps = joined(steps[source], is_up, row.relations[np.where(is_up, previous, ends)])
        begins_upwards = is_up if length == 1 else begins_upwards[source]
        found.append(_Paths(numbers, ends, steps, np.full(len(ends), length), begins_upwards))
    return _Paths._make(map(np.concatenate, zip(*found, strict=True)))


def _neighbours(row: Words, triggers: Places) -> tuple[Places, Places, Places]:
    """The number of a trigger, the end of a noun phrase near it, and that one's rank: counted outwards from the
    trigger, or -8 for the sentence's first."""
    runs_on = np.roll(row.tags.begin("NN", "HYPH"), -1) & (np.arange(1, row.size + 2) < row.stops)
    ends = np.flatnonzero(row.tags.among(*_ENDS_A_PHRASE) & ~runs_on)
    first, before, after, stop = np.searchsorted(
        ends, [row.starts[triggers], triggers, triggers + 1, row.stops[triggers]]
    )
    places = np.array([first, before - 2, before - 1, after, after + 1, after + 2])
    exists = (first <= places) & (places < stop)
    exists[0] = first < before - 2
    which, numbers = np.nonzero(exists)
    return numbers, ends[places[exists]], np.array([-8, -2, -1, 1, 2, 3])[which]


def _between(row: Words, ones: Places, others: Places) -> Labels:
    """The prepositions, commas, verbs and nouns that part two words, in short."""
    pairs = zip(row.words.tolist(), row.tags.tolist(), strict=True)
    marks = np.array([word if tag in ("IN", "TO", ",", "CC") else tag[:1] for word, tag in pairs], object)
    telling = np.flatnonzero([mark not in "DJRCH`'$-" for mark in marks])
    starts_a_run = np.append(True, marks[telling[1:]] != marks[telling[:-1]])[: len(telling)]
    runs, run_of = marks[telling[starts_a_run]].tolist(), np.append(np.cumsum(starts_a_run) - 1, 0)
    first, stop = np.searchsorted(telling, [ones + 1, others])
    spans = zip(run_of[first].tolist(), np.where(first < stop, run_of[stop - 1] + 1, 0).tolist(), strict=True)
    return Labels.of([" ".join(runs[a:b]) if b - a < 5 else f"{runs[a]} ... {runs[b - 1]}" for a, b in spans])
