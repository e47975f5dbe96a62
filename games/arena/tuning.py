"""The arena's rules as data. Metres, seconds and degrees, unless a name says ticks."""

from dataclasses import dataclass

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


WEAPONS = {
    1: Weapon("rifle", damage=14, delay_ticks=8, spread=0.8, box=25, capacity=200),
    2: Weapon("launcher", damage=60, delay_ticks=24, spread=0.0, projectile_speed=16, splash=2.0, box=4, capacity=30),
}
STARTING_AMMO = 60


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
    seconds: float
    """The default time limit."""
    respawn_ticks: int | None = None
    """How long monsters and pickups stay gone."""


MODES = {
    "goal": Mode({"S": "a spawn", "G": "a goal"}, 300.0),
    "survive": Mode({"S": "a spawn"}, 120.0, respawn_ticks=20 * TICK_RATE),
}
