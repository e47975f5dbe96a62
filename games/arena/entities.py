"""The things in the arena's world. Angles are radians; times are tick numbers."""

from dataclasses import dataclass, field

from .tuning import LAUNCHER, MAX_HEALTH, STARTING_AMMO, Species, Weapon

LONG_AGO = -1000


@dataclass(slots=True, eq=False)
class Entity:
    id: int
    x: float
    y: float
    z: float = field(default=0.0, kw_only=True)


@dataclass(slots=True, eq=False)
class Item(Entity):
    kind: str
    taken_at: int | None = None
    slot: int = LAUNCHER
    """Of a weapon."""
    dropped_at: int | None = None
    colour: str | None = None
    """Of a key."""


@dataclass(slots=True, eq=False)
class Point(Entity):
    side: int | None = None


@dataclass(slots=True, eq=False)
class Body(Entity):
    """Stands in the way, and stops shots."""

    yaw: float
    radius: float


@dataclass(slots=True, eq=False)
class Prop(Body):
    look: str


@dataclass(slots=True, eq=False, kw_only=True)
class Fighter(Body):
    health: int = MAX_HEALTH
    vx: float = 0.0
    vy: float = 0.0
    vz: float = 0.0
    walked: float = 0.0
    ready_at: int = 0
    fired_at: int = LONG_AGO
    hurt_at: int = LONG_AGO
    hurt_by: "Fighter | None" = None
    dealt: int = 0
    taken: int = 0
    collisions: int = 0
    touching: bool = False


@dataclass(slots=True, eq=False, kw_only=True)
class Base(Fighter):
    """Takes damage, and never moves."""


@dataclass(slots=True, eq=False, kw_only=True)
class Player(Fighter):
    armor: int = 0
    slot: int = 1
    ammo: dict[int, int] = field(default_factory=lambda: {1: STARTING_AMMO})
    """Rounds for each weapon owned."""
    slip: tuple[float, ...] = (0.0, 0.0, 0.0)
    picked_at: int = LONG_AGO
    kills: int = 0
    deaths: int = 0
    at_goal: bool = False
    side: int = 0
    human: bool = False
    powered_until: int = 0
    keys: set[str] = field(default_factory=set)
    view_z: float = 0.0
    """The height of the feet, as the eye follows it."""
    pad: tuple[int, int] | None = None
    """The teleport that it came by, and has not yet left."""
    judged: set[int] = field(default_factory=set)
    """The ids of those whom this player has judged."""


@dataclass(slots=True, eq=False, kw_only=True)
class Monster(Fighter):
    species: Species
    home: tuple[float, float]
    waypoint: tuple[float, float]
    prey: Player | None = None
    sees_prey: bool = False
    noticed_at: int = LONG_AGO
    strikes_at: int | None = None


@dataclass(slots=True, eq=False)
class Projectile(Entity):
    yaw: float
    weapon: Weapon
    owner: Fighter
    burst_at: int | None = None
