"""The arena's rules as data. Metres, seconds and degrees, unless a name says ticks."""

from dataclasses import dataclass, field, replace

TICK_RATE = 30
TICK = 1 / TICK_RATE

SPEED = 5.0
GRIP = 0.22
"""The share of the gap to the wanted velocity that closes each tick."""
TURN_RATE = 210.0
SLIP = 0.08
"""Standard deviation of the slowly wandering error in speed, heading and turning."""
KNOCK_BACK = 0.22
"""Metres a second for each point of damage."""
PLAYER_RADIUS = 0.3
PROP_RADIUS = 0.25
REACH = 0.8
"""Pickups and the goal are touched from this far."""
SPAWN_JITTER = 25.0
STEP_HEIGHT, BODY_HEIGHT, SHOT_HEIGHT = 0.4, 1.8, 1.5
GRAVITY, STEP_SPEED = 20.0, 2.5
"""The eye follows the feet up a step at this speed."""
USE_REACH = 1.8
DOOR_HEIGHT, DOOR_SPEED, LIFT_SPEED, LIFT_WAIT_TICKS = 2.7, 5.0, 2.5, 3 * TICK_RATE
HARM, HARM_TICKS = 5, TICK_RATE // 2

MAX_HEALTH = MAX_ARMOR = 100
ARMOR_SHARE = 0.5
PICKUP_AMOUNTS = {"health": 25, "armor": 50}


@dataclass(frozen=True)
class Weapon:
    name: str
    damage: int
    delay_ticks: int
    spread: float
    reach: float = 60.0
    projectile_speed: float = 0.0
    splash: float = 0.0
    box: int = 0
    """Rounds in a pickup."""
    capacity: int = 0
    """0 for a weapon that never runs out."""


TIERS = RIFLE, LAUNCHER, REPEATER = 1, 2, 3
SHIELD, JUDGE_BOT, JUDGE_HUMAN, SLING = 4, 5, 6, 7
WEAPONS = {
    RIFLE: Weapon("rifle", damage=14, delay_ticks=8, spread=0.8, box=25, capacity=200),
    LAUNCHER: Weapon(
        "launcher", damage=60, delay_ticks=24, spread=0.0, projectile_speed=16, splash=2.0, box=4, capacity=30
    ),
    REPEATER: Weapon("repeater", damage=10, delay_ticks=3, spread=1.2, box=50, capacity=200),
    SHIELD: Weapon("shield", damage=45, delay_ticks=20, spread=0.0, reach=1.8),
    JUDGE_BOT: Weapon("judge bot", damage=0, delay_ticks=30, spread=0.0),
    JUDGE_HUMAN: Weapon("judge human", damage=0, delay_ticks=30, spread=0.0),
    SLING: Weapon("sling", damage=20, delay_ticks=18, spread=0.0, projectile_speed=10),
}
STARTING_AMMO, ENDLESS = 60, 999
SHIELD_SHARE = 0.5
"""Of a hit from in front, for whoever holds the shield."""
POWER, POWER_TICKS, POWER_RETURNS = 2, 15 * TICK_RATE, 3
"""The power-up multiplies damage, and stays gone so many times as long as other pickups."""
DROP_TICKS = 15 * TICK_RATE
POINT_REACH, POINT_RATE = 1.2, 0.2
"""A point is taken from this far, and scores this much a second."""
VERDICT_SCORE = 10
BASE_HEALTH, BASE_RADIUS = 100, 0.55


@dataclass(frozen=True)
class Species:
    name: str
    health: int
    speed: float
    radius: float
    keeps_off: float
    """It stops closing in at this distance."""
    wind_up_ticks: int
    weapon: Weapon


SPECIES = (
    Species("trooper", 40, 2.0, 0.35, 6.0, 12, Weapon("carbine", 7, 36, spread=3.0, reach=18)),
    Species("spitter", 55, 2.4, 0.35, 4.0, 12, Weapon("fire", 14, 48, spread=1.5, reach=20, projectile_speed=9)),
    Species("brute", 80, 3.6, 0.45, 1.0, 8, Weapon("bite", 14, 22, spread=0.0, reach=1.4)),
)
SIGHT = 20.0
HEARING = 10.0
MEMORY_TICKS = 6 * TICK_RATE
DORMANT_BEYOND = 48.0


@dataclass(frozen=True)
class Mode:
    needs: dict[str, str]
    """The map's cells; one that is repeated is needed exactly so many times."""
    seconds: float
    """The default time limit."""
    respawn_ticks: int | None = None
    """How long monsters and pickups stay gone."""
    match: bool = False
    """Players against players, with no monsters."""
    revive_ticks: int | None = None
    teams: bool = False
    arms: dict[int, int] = field(default_factory=lambda: {RIFLE: STARTING_AMMO})
    """Rounds by slot; the first is in hand."""
    map: str = "foundry"
    mortal: bool = True
    """Otherwise a player who would fall is whole again on the spot."""


_ARMS = {RIFLE: STARTING_AMMO, SHIELD: ENDLESS}
_MATCH = Mode({"S": "a spawn"}, 300.0, 20 * TICK_RATE, True, 3 * TICK_RATE, arms=_ARMS, map="citadel")


MODES = {
    "goal": Mode({"S": "a spawn", "G": "a goal"}, 300.0),
    "survive": Mode({"S": "a spawn"}, 120.0, respawn_ticks=20 * TICK_RATE),
    "deathmatch": _MATCH,
    "spar": replace(_MATCH, seconds=60.0, arms={RIFLE: ENDLESS}, map="ring", mortal=False),
    "domination": replace(_MATCH, needs={"S": "a spawn", "DDD": "three points"}, revive_ticks=240, teams=True),
    "judge": replace(_MATCH, arms=_ARMS | {JUDGE_BOT: ENDLESS, JUDGE_HUMAN: ENDLESS}),
    "defend": Mode(
        {"S": "a spawn", "B": "a base", "E": "a place for the attacker"}, 12.0, match=True, teams=True,
        arms={SLING: ENDLESS}, map="bastion",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Skill:
    """Of a built-in opponent."""

    fov: float
    sight: float
    aim_error: float
    """Standard deviation of a slowly wandering error."""
    reaction_ticks: int
    """From noticing a foe to the first shot. It follows a moving foe half as late."""


SKILLS = {1: Skill(90, 18, 6.0, 18), 2: Skill(120, 26, 4.0, 12), 3: Skill(160, 40, 2.5, 8)}


@dataclass(frozen=True)
class Style:
    """How a built-in opponent plays domination."""

    guards: tuple[float, float, float, float]
    """By the points that its side holds, the chance that it stays to guard one."""
    duels: bool = True
    """Whether it leaves its errand to fight."""
    shares: bool = True
    """Whether it leaves a point to a team-mate who is bound there."""


STYLES = {
    "balanced": Style((0, 0, 0.25, 1)),
    "raider": Style((0, 0, 0, 1), duels=False),
    "guard": Style((0, 0.9, 1, 1)),
    "loner": Style((0, 0, 0.25, 1), shares=False),
}
