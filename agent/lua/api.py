"""The Lua API, as one table. The reference page, editor definitions and `check` all come from it."""

import inspect
import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from ...contract.errors import unknown
from ...contract.things import KINDS
from ...vision.percepts import CUSTOM
from ..beliefs.knowledge import HISTORY, KnowledgeBase, Moment
from ..skills import SKILLS
from ..skills.steps import STEP_ANGLE, STEP_LENGTH
from .script import NO_FIELD, Misuse, printable

MAX_ACTIONS = 1000
"""Queued at once by one rule."""
MAX_LISTED, MAX_METRES = 100, 100.0


class Action(NamedTuple):
    name: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]


@dataclass
class Caller:
    """The rule on whose behalf the API answers."""

    knowledge: KnowledgeBase
    subgoals: Collection[str]
    log: Callable[[str], None]
    warn: Callable[[str], None]
    started: Moment | None = None
    queue: list[Action] = field(default_factory=list)
    in_rule: bool = False

    def answer(self, name: str, *arguments: Any) -> Any:
        if name == NO_FIELD:
            return self._no_field(*arguments)
        entry = FUNCTIONS[name]
        if not entry.least <= len(arguments) <= entry.most:
            raise Misuse(f"the call is {name}({', '.join(entry.parameters)})")
        return entry.serve(self, *arguments)

    def _no_field(self, name: str, path: str, line: int) -> None:
        if name not in OBJECT_FIELDS:
            begun = [known for known in OBJECT_FIELDS if len(name) > 2 and known.startswith(name.lower())]
            self.warn(printable(f"{path}:{line}: {unknown('field of an object', name, begun or OBJECT_FIELDS)}"))


@dataclass(frozen=True)
class Function:
    parameters: dict[str, str]
    """Each one's LuaLS type; a name that ends in `?` may be left out."""
    returns: str
    doc: str
    serve: Callable[..., Any]

    @cached_property
    def least(self) -> int:
        return sum(not name.endswith(("?", "...")) for name in self.parameters)

    @cached_property
    def most(self) -> int:
        return 8 if "..." in self.parameters else len(self.parameters)


class Query(NamedTuple):
    type: str
    doc: str
    read: Callable[[Moment], Any]


def _side(index: int, name: str) -> Query:
    doc = f'The tile to the {name}: "unknown", "floor", "wall" or "goal".'
    return Query("string", doc, lambda now: now.neighbours[index])


QUERIES = {
    **{name: _side(index, name.lower()) for index, name in enumerate(("North", "East", "South", "West"))},
    "Position": Query("integer", "The id of the tile that the bot stands on.", lambda now: now.tile),
    "X": Query("number", "Metres east of the start.", lambda now: now.percepts.pose.x),
    "Y": Query("number", "Metres north of the start.", lambda now: now.percepts.pose.y),
    "Yaw": Query("number", "Degrees, -180 to 180; east is 0 and north 90.", lambda now: now.percepts.pose.yaw),
    "Height": Query("number", "Metres above the start.", lambda now: now.percepts.height),
    "OnHarm": Query("boolean", "Whether the floor underfoot is known to hurt.", lambda now: now.on_harm),
    "Impact": Query(
        "number?", "Seconds until a missile in view hits, if it and the bot keep their courses.", lambda now: now.impact
    ),
    "Speed": Query("number", "Metres a second.", lambda now: now.speed),
    "StepLength": Query("integer", "Centimetres in one step.", lambda _: round(STEP_LENGTH * 100)),
    "YawStep": Query("integer", "Degrees in one turning step.", lambda _: STEP_ANGLE),
    "Time": Query("number", "Seconds since the episode began.", lambda now: now.percepts.time),
    "Health": Query("integer?", "From the HUD; nil when unreadable.", lambda now: now.percepts.health),
    "Armor": Query("integer?", "From the HUD; nil when unreadable.", lambda now: now.percepts.armor),
    "Ammo": Query("integer?", "For the weapon in hand; nil when unreadable.", lambda now: now.percepts.ammo),
    "Weapon": Query("integer?", "The slot in hand, as the HUD shows or implies.", lambda now: now.weapon),
    "Weapons": Query(
        "table", "True for each slot that the HUD shows.", lambda now: dict.fromkeys(sorted(now.percepts.weapons), True)
    ),
    "Owned": Query(
        "table",
        "True for each slot that the HUD shows or has shown in hand, unless that weapon is known to be empty.",
        lambda now: dict.fromkeys(sorted(now.owned), True),
    ),
    "Dealt": Query("number", "Damage dealt in this life, as judged from aim and ammunition.", lambda now: now.dealt),
    "Taken": Query("integer", "Health and armour lost in this life.", lambda now: now.taken),
    "Rounds": Query("table", "The HUD's count of each kind of ammunition.", lambda now: dict(now.percepts.rounds)),
    "Keys": Query(
        "table", "True for each colour of key that is held.", lambda now: dict.fromkeys(sorted(now.percepts.keys), True)
    ),
    "Score": Query("integer?", "In a match, from the HUD.", lambda now: now.percepts.score),
    "EnemyScore": Query("integer?", "That of the best other side.", lambda now: now.percepts.rival_score),
    "Held": Query("integer?", "Domination points held, from the HUD.", lambda now: now.percepts.held),
    "EnemyHeld": Query("integer?", "Those that the other side holds.", lambda now: now.percepts.rival_held),
    "SinceHurt": Query("number", "Seconds since health last fell; math.huge if never.", lambda now: now.since_hurt),
    "HurtFrom": Query("number?", "The yaw to whoever hit last, by jolt or shove.", lambda now: now.hurt_from),
    "Stuck": Query("number", "Seconds that the bot has tried to move and not got away.", lambda now: now.stuck),
    "Swimming": Query("boolean", "In a game with water: whether it is as slow as in water.", lambda now: now.swimming),
    "Enemies": Query("integer", "How many enemies are in view.", lambda now: len(now.enemies)),
    "EnemyDistance": Query(
        "number?", "Metres to the nearest enemy in view.", lambda now: now.enemies[0].distance if now.enemies else None
    ),
    "EnemyStrategy": Query(
        "string?",
        'The nearest opposing player\'s likely one, after 0.5 s in view: "Hunt", "Ambush", "Camp" or "Roam".',
        lambda now: now.enemy_strategy,
    ),
    "Kills": Query(
        "integer", "From the HUD if it shows them; else enemies seen to fall in this life.", lambda now: now.kills
    ),
    "GoalDistance": Query("number?", "Metres straight to the goal; nil until it is known.", lambda now: now.to_goal),
    "Mapped": Query("number", "Metres of wall seen in this episode.", lambda now: now.mapped),
    "Recognised": Query("boolean", "Whether the brain knows this level.", lambda now: now.percepts.recognised),
}

OBJECT_FIELDS = {
    "id": ("integer", "Stays the same while the object is tracked."),
    "kind": ("Kind", "One of " + ", ".join(f'"{kind}"' for kind in KINDS) + "."),
    "species": (
        "string?",
        'Which enemy or sort of pickup it is; the colour of a key or a lock. A point is "ours", "theirs" or "free".',
    ),
    "x": ("number", "Metres east of the start."),
    "y": ("number", "Metres north of the start."),
    "distance": ("number", "Metres in a straight line."),
    "bearing": ("number", "Degrees from the view axis; positive is left."),
    "elevation": ("number?", "From `Seen`: degrees above the eye's level."),
    "vx": ("number?", "From `Seen`: metres a second eastwards."),
    "vy": ("number?", "From `Seen`: metres a second northwards."),
    "age": ("number?", "From `Recall`: seconds since it was seen; math.huge if only on an earlier visit."),
    "route": ("number?", "From `Recall`: metres over known floor, a moment ago; math.huge if no way is known."),
    "z": ("number?", "From `Recall`: metres from the start's floor up to its foot."),
    "on_harm": ("boolean?", "From `Recall`: whether it lies on floor that hurts."),
    "tries": ("integer?", "From `Recall`, for a door, switch, lift or teleport: how often it was tried."),
    "worked": ("integer?", "And how often it worked."),
    "ours": ("number?", "From `Recall`, for a point: the chance that it is ours."),
    "mate_route": ("number?", "From `Recall`, for a point: the shortest route of any team-mate, or math.huge."),
    "health": ("integer?", "From `Mates`."),
    "claim": ("table?", "From `Mates`: the `x` and `y` that it has claimed."),
}


def query_names() -> list[str]:
    return [*QUERIES, *CUSTOM]


def _read(name: Any, moment: Moment | None) -> Any:
    if not isinstance(name, str) or (name not in QUERIES and name not in CUSTOM):
        raise Misuse(unknown("query", str(name), query_names()))
    if moment is None:
        return None
    return QUERIES[name].read(moment) if name in QUERIES else moment.percepts.custom.get(name)


def _query_past(caller: Caller, name: Any, seconds: Any = None) -> Any:
    if seconds is None:
        return _read(name, caller.started or caller.knowledge.world.now)
    if not isinstance(seconds, int | float) or not seconds >= 0:
        raise Misuse("QueryPast's seconds must be a number, 0 or more")
    return _read(name, caller.knowledge.mental.ago(seconds))


def _kind(kind: Any) -> str | None:
    if kind is not None and kind not in KINDS:
        raise Misuse(unknown("kind", str(kind), KINDS))
    return kind


def _neighbour_info(caller: Caller, tile: Any) -> dict[int, int] | None:
    tiles = caller.knowledge.mental.tiles.tiles
    if not isinstance(tile, int | float) or tile not in range(len(tiles)):
        return None
    return {
        side: int(label != "unknown")
        for side, label in enumerate(caller.knowledge.mental.tiles.around(tiles[int(tile)]))
    }


def _place(place: Any, complaint: str) -> tuple[float, float]:
    axes = [place.get(axis) if isinstance(place, dict) else None for axis in "xy"]
    numbers = [float(axis) for axis in axes if isinstance(axis, int | float) and abs(axis) < 1e5]
    if len(numbers) < 2:
        raise Misuse(complaint)
    return numbers[0], numbers[1]


def _claim(caller: Caller, place: Any = None) -> None:
    caller.knowledge.social.claim = None if place is None else _place(place, "Claim takes an object, a {x=, y=} or nil")


def _in_sight(caller: Caller, place: Any, other: Any = None) -> bool:
    world, complaint = caller.knowledge.world, "InSight takes one or two objects, or {x=, y=}"
    start, end = world.spot[:2] if other is None else _place(other, complaint), _place(place, complaint)
    return math.dist(start, end) < MAX_METRES and world.in_sight(start, end)


def _room(caller: Caller, yaw: Any, most: Any = 10.0) -> float:
    if not all(isinstance(given, int | float) and abs(given) < 1e9 for given in (yaw, most)) or most <= 0:
        raise Misuse("Room takes a yaw in degrees, and metres above 0")
    return caller.knowledge.world.room(yaw, float(min(most, MAX_METRES)))


def _do_action(caller: Caller, name: Any, *arguments: Any) -> None:
    if not caller.in_rule:
        raise Misuse("actions can only be queued in Rule()")
    if len(caller.queue) >= MAX_ACTIONS:
        raise Misuse(f"queued more than its budget of {MAX_ACTIONS} actions")
    if not isinstance(name, str) or (name not in SKILLS and name not in caller.subgoals):
        raise Misuse(unknown("action", str(name), [*SKILLS, *caller.subgoals]))
    options: dict[str, Any] = {}
    if name not in caller.subgoals and (arguments or SKILLS[name].needs_arguments):
        if arguments and isinstance(arguments[-1], dict) and "x" not in arguments[-1]:
            options, arguments = {str(key): value for key, value in arguments[-1].items()}, arguments[:-1]
        _check_call(name, arguments, options)
    caller.queue.append(Action(name, arguments, options))


def _check_call(name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> None:
    signature: inspect.Signature = SKILLS[name].signature
    timeout = options.get("timeout", 1)
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise Misuse(f"{name}: timeout must be a number of seconds above 0")
    try:
        signature.bind(None, *arguments, **{key: value for key, value in options.items() if key != "timeout"})
    except TypeError as error:
        known = ["timeout", *list(signature.parameters)[1:]]
        strange = [key for key in options if key not in known]
        raise Misuse(f"{name}: {unknown('option', strange[0], known) if strange else error}") from error


FUNCTIONS = {
    "DoAction": Function(
        {"name": "Action", "...": "any"}, "", "Queues an action or a sub-goal. A last table holds options.", _do_action
    ),
    "Await": Function(
        {"name": "Action", "...": "any"},
        "boolean ok, string reason",
        "As `DoAction`, but waits until the queue has run, and says how this action ended.",
        _do_action,
    ),
    "Query": Function(
        {"name": "QueryName"},
        "any",
        "A belief as of this frame; nil if there is no answer.",
        lambda caller, name: _read(name, caller.knowledge.world.now),
    ),
    "QueryPast": Function(
        {"name": "QueryName", "seconds?": "number"},
        "any",
        f"The value when this rule started, or that long ago; nil beyond {HISTORY:.0f} seconds.",
        _query_past,
    ),
    "Seen": Function(
        {"kind?": "Kind"},
        "Object[]",
        "Objects in view, nearest first.",
        lambda caller, kind=None: caller.knowledge.world.seen(_kind(kind))[:MAX_LISTED],
    ),
    "Recall": Function(
        {"kind?": "Kind"},
        "Object[]",
        "All that stays in its place, and enemies that the team saw in the last 10 s; shortest route first.",
        lambda caller, kind=None: caller.knowledge.mental.recall(_kind(kind))[:MAX_LISTED],
    ),
    "InSight": Function(
        {"place": "table", "from?": "table"},
        "boolean",
        "Whether the map has no wall between a place and the bot, or another place within 100 m.",
        _in_sight,
    ),
    "Room": Function(
        {"yaw": "number", "most?": "number"},
        "number",
        "Metres that the map leaves free to run along a yaw, up to `most` or 10.",
        _room,
    ),
    "Mates": Function(
        {},
        "Object[]",
        "Living team-mates heard in the last 2 s. One has a place once its map is aligned with the bot's.",
        lambda caller: caller.knowledge.social.describe(caller.knowledge.world.now.percepts),
    ),
    "Role": Function(
        {},
        "integer",
        "In a joint plan, 1 for the bot that proposed it, then 2, 3 and so on.",
        lambda caller: caller.knowledge.social.role(),
    ),
    "Claim": Function({"place?": "table"}, "", "Tells team-mates where the bot is bound; nil takes it back.", _claim),
    "GetNeighbourInfo": Function(
        {"tile": "integer"},
        "table<integer, integer>?",
        "Indexed 0 north, 1 east, 2 south, 3 west: 1 where that neighbour is explored, else 0.",
        _neighbour_info,
    ),
    "Log": Function(
        {"...": "any"},
        "",
        "Writes a line, tables spelled out, to the viewer and the recording. `print` does the same.",
        lambda caller, text: caller.log(printable(text)),
    ),
}
