"""A diagram's tables from cases: fractional updating (Benetis 2002, section 3.2), and EM for hidden nodes.

The EM of pyAgrum 3.3 crashed the process on a chain of three nodes whose middle one was never observed.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .diagram import CHANCE, UTILITY, Diagram
from .solving import Factor, contract
from .variables import Case

EM_ROUNDS = 15
_CASE = ""
"""The axis that runs over cases."""


def updated(diagram: Diagram, cases: Sequence[Case], fading: float = 1.0) -> Diagram:
    """Each case adds to the rows that it may belong to, after they have faded. Hidden nodes keep their tables."""
    if not (cases := _fitting(diagram, cases)):
        return diagram
    nodes, evidence = dict(diagram.nodes), _Evidence(diagram, cases)
    for name in [name for name in diagram.named(CHANCE) if name not in diagram.hidden]:
        table = nodes[name].table.copy()
        for index, shares in evidence.shares(name):
            row = table[index[:-1]]
            row *= fading ** shares[..., None]
            row[..., index[-1]] += shares
        nodes[name] = nodes[name]._replace(table=np.maximum(table, np.minimum(nodes[name].table, 1e-3)))
    return replace(diagram, nodes=nodes, cases=diagram.cases + len(cases))


def with_hidden_fitted(diagram: Diagram, cases: Sequence[Case]) -> Diagram:
    """EM over every table that has to do with a hidden node. Only the hidden nodes' own are kept."""
    if not (cases := _fitting(diagram, cases)):
        return diagram
    hidden, model = set(diagram.hidden), diagram
    involved = [name for name in diagram.named(CHANCE) if hidden & {name, *diagram.nodes[name].parents}]
    for _ in range(EM_ROUNDS):
        nodes, evidence = dict(diagram.nodes), _Evidence(model, cases)
        for name in involved:
            table = nodes[name].table.copy()
            for index, shares in evidence.shares(name):
                table[index] += shares
            nodes[name] = nodes[name]._replace(table=table)
        model = replace(diagram, nodes=nodes)
    return replace(diagram, nodes=diagram.nodes | {name: model.nodes[name] for name in hidden})


def _fitting(diagram: Diagram, cases: Sequence[Case]) -> list[Case]:
    """Without those in which a plan ran that the diagram does not know."""
    known = [(name, node.states) for name, node in diagram.nodes.items()]
    return [case for case in cases if all(case[name] in states for name, states in known if name in case)]


class _Evidence:
    def __init__(self, diagram: Diagram, cases: Sequence[Case]) -> None:
        self._nodes, self._hidden, self._count = diagram.nodes, diagram.hidden, len(cases)
        self._seen = {
            name: np.array([node.states.index(case[name]) for case in cases], int)
            for name, node in diagram.nodes.items()
            if node.kind != UTILITY and name not in self._hidden
        }
        self._factors: list[Factor] = [(np.ones(len(cases)), [_CASE])]
        for name in diagram.named(CHANCE):
            family = [*diagram.nodes[name].parents, name]
            if unseen := [other for other in family if other in self._hidden]:
                seen = [other for other in family if other not in unseen]
                table = diagram.nodes[name].chances.transpose([family.index(other) for other in seen + unseen])
                self._factors.append((table[tuple(map(self._seen.get, seen))] + 1e-12, [_CASE] * bool(seen) + unseen))

    def shares(self, name: str) -> list[tuple[tuple[int | slice, ...], np.ndarray]]:
        """For each case, where it falls in a node's table, and how it is spread over the hidden axes there."""
        family = [*self._nodes[name].parents, name]
        unseen = [other for other in family if other in self._hidden]
        spread = contract(self._factors, [_CASE, *unseen]) if unseen else np.ones(self._count)
        spread = spread / spread.sum(axis=tuple(range(1, spread.ndim)), keepdims=True)
        columns = [[slice(None)] * self._count if n in unseen else self._seen[n].tolist() for n in family]
        return list(zip(zip(*columns, strict=True), spread, strict=True))
