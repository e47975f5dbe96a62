"""A diagram's arcs from cases, by the PC algorithm, within what an expert requires and forbids."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from ....agent.strategy.diagram import Diagram
from ....agent.strategy.learning import updated
from ....agent.strategy.rbot import untrained
from ....agent.strategy.solving import solve
from ....agent.strategy.variables import ACTION, EVENTS, NEXT_ACTION, STATE, Case
from ....contract.errors import InputError, unknown
from ....contract.extras import require
from .cases import COLUMNS, write_cases

Arc = tuple[str, str]
SIGNIFICANCE, MAX_GIVEN = 0.01, 3
_STAGES = [
    [*STATE],
    [ACTION],
    [*EVENTS],
    [f"{name}_1" for name in STATE],
    [NEXT_ACTION],
    [f"{name}_1" for name in EVENTS],
    ["CDom_2"],
]
_STAGE = {name: number for number, names in enumerate(_STAGES) for name in names}


def parse_arc(text: str) -> Arc:
    ends = [end.strip() for end in text.replace("->", ">").replace(":", ">").split(">")]
    if len(ends) != 2:
        raise InputError(f"{text}: write an arc as FROM:TO, such as Action:Gain")
    known = {name.lower(): name for name in COLUMNS}
    if strange := [end for end in ends if end.lower() not in known]:
        raise InputError(unknown("variable", strange[0], COLUMNS))
    return known[ends[0].lower()], known[ends[1].lower()]


def learn_structure(cases: Sequence[Case], required: Sequence[Arc] = (), forbidden: Sequence[Arc] = ()) -> Diagram:
    """No arc runs back in time. The decisions get the arcs that an exact solution needs, and the tables are fitted."""
    for tail, head in required:
        if (tail, head) in forbidden or _STAGE[tail] > _STAGE[head] or tail == head:
            raise InputError(f"the arc {tail}:{head} is forbidden, or does not run forward in time")
    arcs = _pc(cases, required, forbidden)
    arcs = {(tail, head) for tail, head in arcs if head not in (ACTION, NEXT_ACTION)} | set(required)
    arcs |= {(name, ACTION) for name in STATE if (name, ACTION) not in forbidden}
    last = _STAGE[NEXT_ACTION]
    arcs |= {(tail, NEXT_ACTION) for tail, head in arcs if _STAGE[tail] < last < _STAGE[head]}
    if needed := sorted(arcs & set(forbidden)):
        raise InputError(f"{needed[0][0]} bears on the second slice, so {NEXT_ACTION} must be allowed to know it")
    parents = {name: tuple(tail for tail in _STAGE if (tail, name) in arcs) for name in _STAGE}
    plans = tuple(sorted({case[name] for case in cases for name in (ACTION, NEXT_ACTION)}))
    try:
        solve(diagram := updated(untrained(parents | {"U1": ("CDom_1",), "U2": ("CDom_2",)}, plans), cases))
    except ValueError as error:
        raise InputError(f"these arcs make no usable diagram: {error}") from error
    return diagram


def _pc(cases: Sequence[Case], required: Sequence[Arc], forbidden: Sequence[Arc]) -> set[Arc]:
    """PC finds which variables are linked. Time gives a link its direction; within a stage, the expert or the order."""
    pyagrum = require("pyagrum", extra="diagram")
    template = pyagrum.BayesNet()
    for name in COLUMNS:
        states = sorted({case[name] for case in cases})
        template.add(pyagrum.LabelizedVariable(name, "", states + ["unseen"] * (len(states) < 2)))
    with tempfile.TemporaryDirectory() as folder:
        write_cases(path := Path(folder) / "cases.csv", cases)
        learner = pyagrum.BNLearner(str(path), template)
    learner.usePC()
    learner.setPCAlpha(SIGNIFICANCE)
    learner.setPCMaxCondSetSize(MAX_GIVEN)
    learner.setNumberOfThreads(1)
    graph, order = learner.learnPDAG(), list(_STAGE)
    links = [sorted(map(learner.nameFromId, link), key=order.index) for link in (*graph.arcs(), *graph.edges())]
    return {(tail, head) for tail, head in links if (tail, head) not in forbidden and (head, tail) not in required}
