"""An influence diagram as plain data."""

import graphlib
import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ...contract.errors import unknown
from .variables import ACTION, NEXT_ACTION, OBSERVED, STATE

CHANCE, DECISION, UTILITY = "nature", "decision", "utility"
MAX_NODES, MAX_ENTRIES = 50, 100_000


class Node(NamedTuple):
    kind: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: np.ndarray
    """An axis for each parent, then its own. A chance node holds counts of cases, and a decision ones."""

    @property
    def chances(self) -> np.ndarray:
        return self.table / self.table.sum(axis=-1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Diagram:
    """Never changed: learning makes a new one. Raises `ValueError` for one that the bot could not use."""

    nodes: dict[str, Node]
    cases: int = 0
    """How many it has learned from."""
    origin: str = ""
    """A hash of the diagram that it started as."""
    solution: dict[str, Any] = field(default_factory=dict, init=False, repr=False)
    """The solver's cache."""

    def __post_init__(self) -> None:
        nodes = self.nodes
        for name, node in nodes.items():
            shape = shape_of(name, node.parents, {name: node.states for name, node in nodes.items()})
            if node.table.shape != shape or not np.isfinite(node.table).all():
                raise ValueError(f"the table of {name} needs {math.prod(shape)} finite numbers")
            if node.kind != UTILITY and ((node.table < 0).any() or not node.table.sum(axis=-1).all()):
                raise ValueError(f"the table of {name} has a negative number or a row of zeros")
            if any(nodes[parent].kind == UTILITY for parent in node.parents):
                raise ValueError(f"{name} depends on a utility")
            if name in OBSERVED and (node.kind != CHANCE or sorted(node.states) != sorted(OBSERVED[name])):
                raise ValueError(f"{name} is a chance node with the states {', '.join(OBSERVED[name])}")
        if set(self.named(DECISION)) - {NEXT_ACTION} != {ACTION} or not self.named(UTILITY):
            raise ValueError(f"a diagram needs a utility, the decision {ACTION}, and no other but {NEXT_ACTION}")
        if unseen := [parent for parent in nodes[ACTION].parents if parent not in STATE]:
            raise ValueError(
                f"{ACTION} can depend only on what the bot observes: {unknown('variable', unseen[0], STATE)}"
            )
        try:
            graphlib.TopologicalSorter({name: node.parents for name, node in nodes.items()}).prepare()
        except graphlib.CycleError as error:
            raise ValueError(f"its arcs loop: {' > '.join(error.args[1])}") from error

    def named(self, kind: str) -> list[str]:
        return [name for name, node in self.nodes.items() if node.kind == kind]

    @property
    def hidden(self) -> list[str]:
        return [name for name in self.named(CHANCE) if name not in OBSERVED]

    @property
    def plans(self) -> tuple[str, ...]:
        return self.nodes[ACTION].states


def shape_of(name: str, parents: tuple[str, ...], states: dict[str, tuple[str, ...]]) -> tuple[int, ...]:
    """Of a node's table."""
    if len(states) > MAX_NODES:
        raise ValueError(f"a diagram has at most {MAX_NODES} nodes")
    if strange := [other for other in (*parents, name) if other not in states]:
        raise ValueError(unknown("node", strange[0], states))
    if len(set(parents)) < len(parents) or not 0 < len(set(states[name])) == len(states[name]):
        raise ValueError(f"{name} names a parent or a state twice, or has no state")
    shape = tuple(len(states[other]) for other in (*parents, name))
    if math.prod(shape) > MAX_ENTRIES:
        raise ValueError(f"the table of {name} has over {MAX_ENTRIES:,} entries; divorce some of its parents")
    return shape
