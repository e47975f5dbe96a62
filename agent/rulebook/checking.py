"""Finds the faults in a rule set without playing."""

import re
from typing import Any

from ...contract import Controls, Profile
from ...contract.kernels import interpreted
from ...contract.things import KINDS, Box, Object
from ...vision.perception import Perception
from ...vision.percepts import Percepts
from ..beliefs.knowledge import KnowledgeBase
from ..control.journal import Journal
from ..lua.lint import lint
from ..lua.script import Fault
from .book import STRIKES, Rulebook
from .rule import REFLEX, SUBGOAL, Rule
from .sources import SITUATIONS, Files

MAX_AWAITS = 20
_PLACED = re.compile(r"(.+?):(\d+): (.*)")


@interpreted(calls=20_000)
def check_rules(files: Files, profile: Profile) -> list[Fault]:
    """Load every file, read its text, then rehearse each rule in an empty world and in a busy one."""
    faults: list[Fault] = []
    for busy in (False, True):
        book = Rulebook(journal := Journal(), _make_believe(profile, busy), seed=0)
        book.update(files)
        faults += book.faults.values()
        subgoals = [rule.name for rule in book.in_force(SUBGOAL)]
        for path, text in files.items():
            if path not in book.faults:
                faults += lint(path, text, subgoals)
        faulty = {fault.path for fault in faults}
        for rule in book.rules.values():
            if rule.path not in faulty and (fault := _rehearse(rule, succeed=busy)):
                faults.append(fault)
        if SITUATIONS not in faulty:
            for _ in range(STRIKES):
                book.situation()
            faults += book.faults.values()
        places = (_PLACED.fullmatch(decision.reason) for decision in journal.drain() if decision.event == "warning")
        faults += [Fault(place[1], int(place[2]), place[3]) for place in places if place]
    return sorted({str(fault): fault for fault in faults}.values(), key=lambda fault: (fault.path, fault.line or 0))


def _make_believe(profile: Profile, busy: bool) -> KnowledgeBase:
    perception = Perception(profile.model_copy(update={"detector": None, "sight": None}))
    knowledge = KnowledgeBase(perception)
    knowledge.world.room = lambda yaw, most: most  # type: ignore[method-assign]  # as its empty map says, but slowly
    objects = [Object(kind, Box(0, 0, 20, 20), 3.0, 10.0, None, n, (0.0, 0.0)) for n, kind in enumerate(KINDS)] * busy
    for seen in objects:
        perception.world.things.recall(seen.kind, 3.0, 0.5)
    for thing in perception.world.things.all:
        thing.route, thing.seen_at = 3.0, 0.0
    board: dict[str, Any] = dict.fromkeys(("weapon", "score", "rival_score", "held", "rival_held", "kills"), 1)
    knowledge.world.revise(
        Percepts(health=20 if busy else 100, armor=0, ammo=10 if busy else 60, objects=objects, **board), Controls()
    )
    knowledge.mental.revise()
    return knowledge


def _rehearse(rule: Rule, succeed: bool) -> Fault | None:
    try:
        if rule.applies() and not (rule.role == SUBGOAL and rule.takes_arguments):
            actions, waiting = rule.begin()
            for _ in range(MAX_AWAITS):
                if waiting:
                    _, waiting = rule.resume(succeed, "done" if succeed else "timeout")
            if actions or rule.role != REFLEX:
                rule.grade()
    except Fault as fault:
        return fault
    return None
