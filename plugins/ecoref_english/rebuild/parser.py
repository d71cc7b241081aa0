"""Train the parser: an averaged perceptron that learns from its own wrong turns (Goldberg and Nivre, 2013)."""

import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from ecoref import save_data
from ecoref_english import parser, tagger
from ecoref_english.keyed import KeyedMaxEnt
from ecoref_english.parser import LEFT, RIGHT, ROOT, SHIFT, State, Text
from ecoref_english.rebuild.tagger import headlines
from ecoref_english.rebuild.treebank import Word
from ecoref_english.wordlists import fold

_EPOCHS = 10
_FEATURES = 130_000  # the heaviest are kept
_FEWEST = 3  # uses of a feature
_MARGIN = 20
_NOISE = 0.04
_CONFUSED = {
    **{"NN": ["NNP", "JJ", "VB"], "NNP": ["NN", "JJ"], "NNS": ["VBZ"], "JJ": ["NN", "VBN"], "RP": ["IN"]},
    **{
        "VBD": ["VBN"],
        "VBN": ["VBD", "JJ"],
        "VBZ": ["NNS"],
        "VB": ["NN", "VBP"],
        "VBP": ["VB", "NN"],
        "VBG": ["NN"],
    },
}
_PUSH = {SHIFT: -1 - 1j, LEFT: 1 + 0j, RIGHT: 1j}  # what raising one move's score does to a weight
_KEPT_SUBTYPES = {"nsubj:pass", "aux:pass", "acl:relcl", "nmod:poss", "compound:prt"}
_RARE = {"goeswith", "reparandum", "orphan", "dislocated", "vocative", "list", "discourse"}


def train_parser(sentences: list[list[Word]]) -> None:
    sentences = sentences + headlines(sentences)
    data = [
        (
            [fold(word.text) for word in sentence],
            tagger.tag([[word.text for word in sentence]]),
            [word.head for word in sentence],
        )
        for sentence in sentences
    ]
    weights = _perceptron(data)
    heaviest = sorted(sorted(weights, key=lambda feature: -abs(weights[feature]))[:_FEATURES])
    pairs = np.array([(weights[feature].real, weights[feature].imag) for feature in heaviest])
    text, labeller = Text([(words, tags) for words, tags, _ in data]), KeyedMaxEnt()
    arcs = parser.arc_features(text, text.in_a_row(np.concatenate([heads for _, _, heads in data])))
    labeller.fit(arcs, [_relation(word) for sentence in sentences for word in sentence], fewest=4)
    labeller.coarsen()
    model = {
        "keys": np.array(heaviest, np.uint64),
        "weights": np.round(pairs * 127 / abs(pairs).max()).astype(np.int8),
        "relations": labeller.get_state(),
    }
    with parser.MODEL.open("wb") as stream:
        save_data(model, stream)


def _relation(word: Word) -> str:
    relation = word.relation if word.relation in _KEPT_SUBTYPES else word.relation.partition(":")[0]
    return "dep" if relation in _RARE else relation


def _perceptron(data: Sequence[tuple[list[str], list[str], list[int]]]) -> dict[int, complex]:
    weights = dict.fromkeys(_frequent_features(data), 0j)
    lateness = dict(weights)  # each change, times the step at which it came
    order, step = random.Random(0), 0
    for epoch in range(_EPOCHS):
        for words, tags, heads in order.sample(data, len(data)):
            state, gold = State(Text([(words, _mistagged(tags, order))])), _with_root(heads)
            while moves := _moves(state):
                step += 1
                features = [feature for feature in _features(state) if feature in weights]
                total = sum(map(weights.__getitem__, features), 0j)
                scores, right = (0.0, total.real, total.imag), _cheapest(state, moves, gold)
                truth = max(right, key=scores.__getitem__)
                rival = max(
                    (move for move in moves if move not in right), key=scores.__getitem__, default=None
                )
                if rival is not None and scores[truth] < scores[rival] + _MARGIN:
                    change = _PUSH[truth] - _PUSH[rival]
                    for feature in features:
                        weights[feature] += change
                        lateness[feature] += step * change
                state.apply(np.array([max(moves, key=scores.__getitem__) if epoch else truth]))
    return {feature: weight - lateness[feature] / step for feature, weight in weights.items()}


def _frequent_features(data: Sequence[tuple[list[str], list[str], list[int]]]) -> list[int]:
    counts = Counter[int]()
    for words, tags, heads in data:
        state, gold = State(Text([(words, tags)])), _with_root(heads)
        while moves := _moves(state):
            counts.update(_features(state))
            state.apply(np.array(_cheapest(state, moves, gold)[-1:]))
    return [feature for feature, count in counts.items() if count >= _FEWEST]


def _mistagged(tags: list[str], chance: random.Random) -> list[str]:
    """The tagger has seen these sentences, and makes fewer mistakes on them than it will in use."""
    return [
        chance.choice(_CONFUSED[tag]) if tag in _CONFUSED and chance.random() < _NOISE else tag
        for tag in tags
    ]


def _with_root(heads: list[int]) -> list[int]:
    return [len(heads) if head == ROOT else head for head in heads]


def _moves(state: State) -> list[int]:
    """Each step learns from the one before, so a state here has one sentence."""
    return list(np.flatnonzero(state.moves()).tolist())


def _features(state: State) -> list[int]:
    return list(state.features().ravel().tolist())


def _cheapest(state: State, moves: list[int], gold: list[int]) -> list[int]:
    stack, word = list[int](), state.top.item()
    while word < len(gold):
        stack.insert(0, word)
        word = state.below.item(word)
    costs = {move: _cost(stack, state.next.item(), move, gold) for move in moves}
    return [move for move, cost in costs.items() if cost == min(costs.values())]


def _cost(stack: list[int], ahead: int, move: int, gold: list[int]) -> int:
    """How many gold arcs a move puts out of reach."""
    if move == SHIFT:
        return (gold[ahead] in stack[:-1]) + sum(gold[word] == ahead for word in stack)
    top = stack[-1]
    loses_head = gold[top] >= ahead if move == RIGHT else gold[top] > ahead or gold[top] in stack[-2:-1]
    return loses_head + gold[ahead:].count(top)
