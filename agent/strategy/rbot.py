"""Rbot's diagram before any game. docs/strategy.md gives the reason for each arc."""

import numpy as np

from .diagram import CHANCE, DECISION, UTILITY, Diagram, Node, shape_of
from .variables import ACTION, GRADES, NEXT_ACTION, OBSERVED, STATE

PLANS = ("Camp", "GetDomination", "GetHealth", "GetWeapon", "Ambush", "Hunt")
SAMPLE, HIDDEN_SAMPLE = 2.0, 40.0
"""How many cases each row of the first guesses is worth."""
_DIVORCE = {"Stamina": "Health Armor", "Strength": "Weapon Ammo", "BotState": "Stamina Strength"}
PARENTS = {
    **dict.fromkeys(STATE, ""),
    **_DIVORCE,
    ACTION: " ".join(STATE),
    "Die": "Action Enemy BotState",
    "Kill": "Action Enemy BotState",
    "Gain": "Action distDomination Die",
    "Loss": "CDom Enemy",
    "Health_1": "Health Action distHealth Die",
    "Armor_1": "Armor Action distHealth Die",
    "Weapon_1": "Weapon Action distWeapon Die",
    "Ammo_1": "Ammo Action distWeapon Die",
    "CDom_1": "CDom Gain Loss",
    "distDomination_1": "distDomination Action Gain Die",
    "distHealth_1": "distHealth Action",
    "distWeapon_1": "distWeapon Action",
    "Enemy_1": "Enemy Action Kill",
    **{f"{name}_1": parents.replace(" ", "_1 ") + "_1" for name, parents in _DIVORCE.items()},
    NEXT_ACTION: "BotState_1 CDom_1 distDomination_1 Enemy_1 Die Kill",
    "Die_1": "Action_1 Enemy_1 BotState_1 Die",
    "Kill_1": "Action_1 Enemy_1 BotState_1",
    "Gain_1": "Action_1 distDomination_1 Die_1",
    "Loss_1": "CDom_1 Kill Kill_1",
    "CDom_2": "CDom_1 Gain_1 Loss_1",
    "U1": "CDom_1",
    "U2": "CDom_2",
}


def untrained(parents: dict[str, tuple[str, ...]] | None = None, plans: tuple[str, ...] = PLANS) -> Diagram:
    """No table depends on the action, so every plan has the same utility."""
    parents = parents or {name: tuple(text.split()) for name, text in PARENTS.items()}
    kinds = {ACTION: DECISION, NEXT_ACTION: DECISION, "U1": UTILITY, "U2": UTILITY}
    states = {
        name: {DECISION: plans, UTILITY: ("0",)}.get(kinds.get(name, CHANCE), OBSERVED.get(name, GRADES))
        for name in parents
    }
    nodes = {}
    for name, own in parents.items():
        grid = dict(zip((*own, name), np.indices(shape_of(name, own, states)), strict=True))
        kind = kinds.get(name, CHANCE)
        table = (
            grid[own[0]] if kind == UTILITY else np.ones_like(grid[name]) if kind == DECISION else _guess(name, grid)
        )
        nodes[name] = Node(kind, states[name], own, table.astype(float))
    return Diagram(nodes)


def _guess(name: str, grid: dict[str, np.ndarray]) -> np.ndarray:
    """Events are rare, states last, points move by what is gained and lost, and a hidden node blends its parents."""
    stem, own = name.partition("_")[0], grid[name]
    related = {other.partition("_")[0]: index for other, index in grid.items() if other != name}
    if stem in _DIVORCE:
        first, second = (index / index.max() for index in related.values())
        odds = np.exp(-3 * (own - 1.2 * first - 0.8 * second) ** 2)
    elif stem == "CDom" and "CDom" in related:
        odds = 0.01 + (own == np.clip(related["CDom"] + related.get("Gain", 0) - related.get("Loss", 0), 0, 3))
    elif stem in related:
        odds = 0.15 + (own == related[stem])
    else:
        odds = np.ones(own.shape) if stem in STATE else np.where(own, 0.05, 1.0)
    return odds / odds.sum(axis=-1, keepdims=True) * (HIDDEN_SAMPLE if stem in _DIVORCE else SAMPLE)
