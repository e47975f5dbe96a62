"""Solves a diagram for all evidence at once, so that a decision is a look-up.

pyAgrum solves for one state of evidence at a time: on the shipped diagram it takes 240 ms, which is seven frames, for
each decision. This takes 34 ms for all 5,184 states.
"""

import math
from collections.abc import Sequence

import numpy as np

from .diagram import UTILITY, Diagram
from .variables import ACTION, NEXT_ACTION, Case

MAX_WORK = 20_000_000
"""Entries in any table made on the way."""
Factor = tuple[np.ndarray, Sequence[str]]


def expected_utilities(diagram: Diagram, state: Case) -> dict[str, float]:
    """Of each plan, given the best choice in the next slice."""
    row = tuple(diagram.nodes[name].states.index(state[name]) for name in diagram.nodes[ACTION].parents)
    return dict(zip(diagram.plans, solve(diagram)[row].tolist(), strict=True))


def solve(diagram: Diagram) -> np.ndarray:
    """An axis for each parent of the first decision, then one for the plan. The last decision is settled first."""
    if "table" not in diagram.solution:
        diagram.solution["table"] = _solve(diagram)
    return diagram.solution["table"]


def _solve(diagram: Diagram) -> np.ndarray:
    nodes = diagram.nodes
    factors = {name: (n.chances, (*n.parents, name)) for name, n in nodes.items() if n.kind != UTILITY}

    def worth(decision: str) -> np.ndarray:
        axes, total = factors[decision][1], 0.0
        for name in diagram.named(UTILITY):
            payoff = (nodes[name].table[..., 0], nodes[name].parents)
            total = total + contract([*_ancestry(factors, [*axes, *nodes[name].parents]), payoff], axes)
        return total / np.maximum(contract(_ancestry(factors, axes), axes), 1e-300)

    if NEXT_ACTION in nodes:
        best = np.eye(len(nodes[NEXT_ACTION].states))[worth(NEXT_ACTION).argmax(axis=-1)]
        factors[NEXT_ACTION] = (best, factors[NEXT_ACTION][1])
    return worth(ACTION).round(9)


def _ancestry(factors: dict[str, tuple[np.ndarray, tuple[str, ...]]], names: Sequence[str]) -> list[Factor]:
    """No other table bears on these nodes."""
    wanted = list(dict.fromkeys(names))
    for name in wanted:
        wanted += [parent for parent in factors[name][1] if parent not in wanted]
    return [factors[name] for name in wanted]


def contract(factors: Sequence[Factor], keep: Sequence[str]) -> np.ndarray:
    """Multiply, and sum out all but `keep`, one variable at a time: always the one that makes the smallest table."""
    factors = list(factors)
    sizes = {name: size for table, names in factors for name, size in zip(names, table.shape, strict=True)}

    def around(name: str) -> list[str]:
        return list(dict.fromkeys(other for _, names in factors if name in names for other in names))

    left = [name for name in sizes if name not in keep]
    while left:
        left.remove(name := min(left, key=lambda name: math.prod(map(sizes.__getitem__, around(name)))))
        scope = around(name)
        if math.prod(map(sizes.__getitem__, scope)) > MAX_WORK:
            raise ValueError(f"it is too densely connected to solve, around {name}")
        scope.remove(name)
        product = _multiply([factor for factor in factors if name in factor[1]], scope)
        factors = [*(factor for factor in factors if name not in factor[1]), (product, scope)]
    return _multiply(factors, keep)


def _multiply(factors: Sequence[Factor], keep: Sequence[str]) -> np.ndarray:
    axes = list(dict.fromkeys(name for _, names in factors for name in names))
    operands = [part for table, names in factors for part in (table, [axes.index(name) for name in names])]
    return np.einsum(*operands, [axes.index(name) for name in keep])
