"""Boosted trees: fitted by LightGBM, stored as plain arrays, and run without it."""

from typing import Any, NamedTuple

import numpy as np

from ...contract.extras import require
from ...contract.kernels import helper, kernel


class Forest(NamedTuple):
    """Nodes lie in one table. A leaf's feature is -1 and its value is its score."""

    feature: np.ndarray
    value: np.ndarray
    right: np.ndarray
    """How far ahead the child for greater values lies; the other child is the next node."""
    roots: np.ndarray
    """Indexed [round, output]."""


def fit_forest(table: np.ndarray, labels: np.ndarray, outputs: int, rounds: int, leaves: int) -> Forest:
    """With one output it gives the log-odds of label 1; with more, a logit for each label."""
    lightgbm = require("lightgbm", extra="train")
    settings = {
        "objective": "binary" if outputs == 1 else "multiclass",
        "num_class": outputs,
        "num_leaves": leaves,
        "learning_rate": 0.3 if outputs == 1 else 0.15,
        "lambda_l2": 2.0,
        "max_delta_step": 3.0,
        "max_bin": 63,
        "feature_fraction": 1.0 if outputs == 1 else 0.3,
        "min_gain_to_split": 0.3,
        "use_missing": False,
        "deterministic": True,
        "force_col_wise": True,
        "seed": 0,
        "verbosity": -1,
    }
    booster = lightgbm.train(settings, lightgbm.Dataset(table, labels), rounds)
    nodes: list[list[Any]] = []

    def add(node: dict[str, Any]) -> int:
        at = len(nodes)
        nodes.append([node.get("split_feature", -1), node.get("threshold", node.get("leaf_value")), 0])
        if "left_child" in node:
            add(node["left_child"])
            nodes[at][2] = add(node["right_child"]) - at
        return at

    roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    feature, value, right = np.array(nodes).T
    return Forest(
        feature.astype(np.int16),
        value.astype(np.float32),
        right.astype(np.int16),
        np.array(roots, np.int32).reshape(-1, outputs),
    )


def checked(forest: Forest, features: int) -> Forest:
    """Refuse a forest whose walk could leave its tables."""
    inner = np.flatnonzero(forest.feature >= 0)
    targets = np.concatenate([inner + forest.right[inner], forest.roots.ravel()])
    if not (
        len(forest.feature) == len(forest.value) == len(forest.right)
        and forest.roots.ndim == 2
        and forest.feature.max() < features
        and (forest.right[inner] > 0).all()
        and ((targets >= 0) & (targets < len(forest.feature))).all()
    ):
        raise ValueError("its trees do not hold together")
    return forest


@kernel
def score(forest: Forest, table: np.ndarray, enough: float) -> np.ndarray:
    """A row of outputs for each row of features. A row is done once one output leads all others by `enough`."""
    feature, value, right, roots = forest
    scores = np.zeros((len(table), roots.shape[1]))
    for k in range(len(table)):
        for turn in range(roots.shape[0]):
            for output in range(roots.shape[1]):
                node = np.uint32(roots[turn, output])
                while feature[node] >= 0:
                    node = np.uint32(node + (1 if table[k, np.uint16(feature[node])] <= value[node] else right[node]))
                scores[k, output] += value[node]
            if turn % 4 == 3 and enough < np.inf and _leads(scores[k], enough):
                break
    return scores


@helper
def _leads(outputs: np.ndarray, enough: float) -> bool:
    first = second = -np.inf
    for k in range(len(outputs)):
        first, second = max(first, outputs[k]), max(second, min(first, outputs[k]))
    return second <= first - enough
