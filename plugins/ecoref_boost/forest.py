"""Boosted trees as plain arrays. scikit-learn grows them; reading and running them needs only NumPy."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Nodes = NDArray[np.unsignedinteger[Any]]

_ROWS_AT_ONCE = 2048  # few enough for the processor's cache


@dataclass(frozen=True)
class Forest:
    """Complete binary trees of one depth, a row each, stored like heaps: node n has children 2n and 2n + 1.

    An input goes to the second child if its `columns[n]` is above `thresholds[n]`. `values[n]` is the mean
    log-odds that training rows got below n, so a leaf's is the tree's answer.
    """

    columns: NDArray[np.int32]
    thresholds: NDArray[np.float32]
    values: NDArray[np.float32]
    bias: float

    @staticmethod
    def from_sklearn(model: Any) -> "Forest":
        """From a fitted HistGradientBoostingClassifier with two classes, a `max_depth` and no missing values."""
        trees, leaves = [predictor.nodes for (predictor,) in model._predictors], 2**model.max_depth
        columns = np.zeros((len(trees), leaves), np.int32)
        thresholds = np.full(
            (len(trees), leaves), np.inf, np.float32
        )  # an early leaf sends everything one way
        values = np.zeros((len(trees), 2 * leaves), np.float32)

        def copy(tree: int, node: Any, place: int) -> float:
            if node["is_leaf"]:
                while place < 2 * leaves:
                    values[tree, place], place = node["value"], 2 * place
                return float(node["value"])
            columns[tree, place], thresholds[tree, place] = node["feature_idx"], node["num_threshold"]
            children = trees[tree][[node["left"], node["right"]]]
            below = [copy(tree, child, 2 * place + side) for side, child in enumerate(children)]
            values[tree, place] = mean = float(np.dot(below, children["count"]) / node["count"])
            return mean

        for tree, nodes in enumerate(trees):
            copy(tree, nodes[0], 1)
        return Forest(columns, thresholds, values, float(model._baseline_prediction.item()))

    @cached_property
    def _tests(self) -> tuple[dict[int, NDArray[np.float32]], NDArray[np.intp]]:
        """The distinct thresholds of each column, and the place of each node's test among them all."""
        tests, of_node = np.unique(np.rec.fromarrays([self.columns, self.thresholds]), return_inverse=True)
        columns, firsts = np.unique(tests["f0"], return_index=True)
        return dict(zip(columns.tolist(), np.split(tests["f1"][:, None], firsts[1:]), strict=True)), of_node

    def _descend(self, matrix: Matrix) -> list[Nodes]:
        """The node of each row in each tree, at each depth: trees down, and rows across.

        Following each row's own path is slow in NumPy. So every test is put to every row, with the answers packed
        as bits, and a row's turns so far pick its answer at the next depth.
        """
        tests, of_node = self._tests
        answers = np.packbits(
            np.concatenate([matrix[:, c] > thresholds for c, thresholds in tests.items()]), axis=1
        )
        trees, leaves = self.columns.shape
        levels = [np.ones((trees, len(matrix)), np.min_scalar_type(2 * leaves - 1))]
        turns: list[NDArray[np.uint8]] = []
        for depth in range(leaves.bit_length() - 1):
            choices = answers[of_node[:, 2**depth : 2 ** (depth + 1)]]
            for turn in turns:
                half = choices.shape[1] // 2
                choices = choices[:, :half] & ~turn | choices[:, half:] & turn
            turns.append(choices)
            levels.append(2 * levels[-1] + np.unpackbits(choices[:, 0], axis=1, count=len(matrix)))
        return levels

    def log_odds(self, matrix: Matrix) -> NDArray[np.float64]:
        parts = np.array_split(matrix, max(len(matrix) - 1, 0) // _ROWS_AT_ONCE + 1)
        sums = [_at(self.values, self._descend(part)[-1]).sum(axis=0, dtype=np.float64) for part in parts]
        return np.asarray(np.concatenate(sums) + self.bias)

    def contributions(self, matrix: Matrix) -> NDArray[np.float64]:
        """How far each column moved each row's log-odds on the way down (Saabas's method)."""
        moved = np.zeros(matrix.size)
        for above, below in pairwise(self._descend(matrix)):
            cells = _at(self.columns, above) + np.arange(len(matrix)) * matrix.shape[1]
            steps = _at(self.values, below) - _at(self.values, above)
            moved += np.bincount(cells.ravel(), steps.ravel(), matrix.size)
        return moved.reshape(matrix.shape)


def _at(table: NDArray[Any], nodes: Nodes) -> NDArray[Any]:
    """Each tree's entries for its nodes."""
    return table.take(nodes + np.arange(0, table.size, table.shape[1])[:, None])
