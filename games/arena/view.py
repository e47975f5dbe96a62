"""From the world to what a player sees. Drawing never touches the world's random numbers."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, TypeVar

import cv2
import numpy as np

from ...contract.kernels import kernel
from ...contract.things import HARM, PLAIN, Box, Object, wrap
from ...contract.truth import Shown
from ...maps.level import CELL, COLOURS, DOORS, HARMFUL, LIFT, SWITCH, TELEPORT, WALLS, Level
from ...renderer.art import sprites, textures
from ...renderer.overlay import Overlay
from ...renderer.raycast import Raycaster
from ...renderer.scene import Relief, Renderer, Scene, Stage
from . import tuning
from .combat import BLAST_TICKS
from .entities import Body, Fighter, Item, Monster, Player
from .referee import board
from .terrain import heights_of
from .world import World

Placed = TypeVar("Placed", bound=Body | Item)
FLASH_TICKS = 8
PROJECTILE_HEIGHT = 1.15
_FLOORS = {"C": textures.CRATE_TOP, LIFT: textures.LIFT_TOP, TELEPORT: textures.PAD, HARMFUL: textures.POOL}
_SIDES = {
    "C": textures.CRATE_SIDE,
    "+": textures.DOOR,
    "=": textures.GATE,
    SWITCH: textures.SWITCH,
    LIFT: textures.LIFT_SIDE,
}
_MEANINGS = {
    **dict.fromkeys((textures.DOOR, textures.GATE), "door"),
    **dict.fromkeys((textures.SWITCH, textures.SWITCH_PRESSED), "switch"),
    **{texture: f"door:{colour}" for colour, texture in textures.LOCKED.items()},
    textures.LIFT_SIDE: "lift",
    textures.PAD: "teleport",
    textures.POOL: HARM,
}


class Sprite(NamedTuple):
    """What one sprite of a scene stands for."""

    kind: str
    species: str | None
    id: int
    velocity: tuple[float, float] = (0.0, 0.0)


def make_stage(level: Level, seed: int) -> Stage:
    """Dress a level: floors, ceilings and light change from one patch of cells to the next."""
    rng = np.random.default_rng([seed, level.checksum])
    cells = np.pad(level.cells, 1, constant_values="#")
    rows, columns = np.indices(cells.shape)

    def patches(choices: range, size: int) -> np.ndarray:
        return rng.choice(np.array(choices, np.uint8), cells.shape)[rows // size, columns // size]

    walls = np.zeros(cells.shape, np.uint8)
    for character, texture in zip(WALLS, textures.WALLS, strict=True):
        walls[cells == character] = texture
    glow = cv2.blur(patches(range(120, 256), 3).astype(np.float32), (2, 2))
    light = np.clip(glow + 25 + rng.normal(0, 9, cells.shape), 0, 255).astype(np.uint8)
    floors, ceilings = patches(textures.FLOORS, 6), patches(textures.CEILINGS, 4)
    crates = (cells == "C").astype(np.uint8)
    sides = np.where(walls, walls, textures.RISER).astype(np.uint8)
    for grid, looks in ((floors, _FLOORS), (sides, _SIDES)):
        for character, texture in looks.items():
            grid[cells == character] = texture
    for (x, y), mark in level.labelled("X").items():
        sides[y + 1, x + 1] = textures.LOCKED[COLOURS[mark]]
    walls[cells == SWITCH] = textures.SWITCH
    art = (textures.make_textures(seed), sprites.make_sheet(seed))
    relief, movers = Relief(heights_of(level).astype(np.float32), sides), np.isin(cells, list(DOORS + LIFT))
    return Stage(walls, crates, floors, ceilings, light, *art, relief, movers, level.flat)


@kernel
def _sight_box(walls: np.ndarray, x: float, y: float) -> tuple[float, float, float, float]:
    """West, south, east and north of all that may show from a place. A line of sight never turns back along an axis."""
    row, column = int(y / CELL), int(x / CELL)
    west, south, east, north = column, row, column, row
    for quadrant in range(4):
        across, up, reached, r = 1 - quadrant % 2 * 2, 1 - quadrant // 2 * 2, np.zeros(walls.shape[1], np.bool_), row
        reached[column] = goes_on = True
        while 0 <= r < len(walls) and goes_on:
            beside = goes_on = False
            for c in range(column, walls.shape[1] if across > 0 else -1, across):
                reached[c] = beside = (reached[c] or beside) and not walls[r, c]
                if beside:
                    west, south, east, north = min(west, c), min(south, r), max(east, c), max(north, r)
                    goes_on = True
            r += up
    return (west - 1) * CELL, (south - 1) * CELL, (east + 2) * CELL, (north + 2) * CELL


def compose(world: World, viewer: Player, stage: Stage) -> tuple[Scene, list[Sprite]]:
    """The scene before a player's eyes, and what each of its sprites is."""
    rows: list[tuple[float, ...]] = []
    shown: list[Sprite] = []
    x, y, cos, sin = float(viewer.x), float(viewer.y), math.cos(viewer.yaw), math.sin(viewer.yaw)
    first, (west, south, east, north), own = stage.sheet.first, _sight_box(stage.walls, x, y), x * cos + y * sin

    def ahead(things: Iterable[Placed]) -> list[Placed]:
        return [it for it in things if west < it.x < east and south < it.y < north and it.x * cos + it.y * sin > own]

    def facing(body: Body) -> int:
        to_viewer = math.atan2(viewer.y - body.y, viewer.x - body.x)
        return round((body.yaw - to_viewer) * sprites.FACINGS / math.tau) % sprites.FACINGS

    for fighter in ahead((*world.monsters, *world.players)):
        if fighter is viewer:
            continue
        look = _look(fighter, viewer)
        if fighter.health > 0:
            image = first[look] + _frame(world, fighter) * sprites.FACINGS + facing(fighter)
            rows.append((fighter.x, fighter.y, fighter.z, image, world.tick - fighter.hurt_at < 2))
            kind, species = ("mate", None) if look == "mate" else ("enemy", look)
            shown.append(Sprite(kind, species, fighter.id, (fighter.vx, fighter.vy)))
        else:
            image = first[f"dead {look}"] + min((world.tick - fighter.hurt_at) // 3, sprites.DEATH_FRAMES - 1)
            rows.append((fighter.x, fighter.y, fighter.z, image, False))
            shown.append(Sprite("corpse", None, fighter.id))
    for prop in ahead(world.props):
        rows.append((prop.x, prop.y, prop.z, first[prop.look] + facing(prop), False))
        shown.append(Sprite("prop", None, prop.id))
    for item in ahead(world.items):
        if item.taken_at is None:
            goal, species = item.kind == "goal", item.colour if item.dropped_at is None else "dropped"
            look = species or ("repeater" if (item.kind, item.slot) == ("weapon", tuning.REPEATER) else item.kind)
            rows.append((item.x, item.y, item.z, first[look] + goal * (world.tick // 4 % sprites.PORTAL_FRAMES), goal))
            shown.append(Sprite(item.kind, species, item.id))
    for point in world.points:
        owner = "free" if point.side is None else "ours" if point.side == viewer.side else "theirs"
        rows.append((point.x, point.y, point.z, first[owner], True))
        shown.append(Sprite("point", owner, point.id))
    if world.base and world.base.health:
        rows.append((world.base.x, world.base.y, world.base.z, first["base"], world.tick - world.base.hurt_at < 4))
        shown.append(Sprite("base", None, world.base.id))
    for shot in world.projectiles:
        phase = 0 if shot.burst_at is None else 1 + (world.tick - shot.burst_at) * sprites.BLAST_FRAMES // BLAST_TICKS
        speed = 0.0 if phase else shot.weapon.projectile_speed
        rows.append(
            (shot.x, shot.y, shot.z + PROJECTILE_HEIGHT - 0.2 - 0.13 * phase, first["projectile"] + phase, True)
        )
        shown.append(Sprite("projectile", None, shot.id, (speed * math.cos(shot.yaw), speed * math.sin(shot.yaw))))
    table = np.array(rows, np.float64).reshape(-1, 5)
    return Scene(
        viewer.x, viewer.y, viewer.yaw, table, _overlay(world, viewer), world.works.relief, viewer.view_z
    ), shown


def visible_objects(renderer: Renderer, scene: Scene, shown: list[Sprite]) -> list[Object]:
    from scipy.ndimage import find_objects  # slow to import, and only Truth needs it

    objects = []
    for extent, thing, (x, y, *_) in zip(find_objects(renderer.labels(scene)), shown, scene.sprites, strict=False):
        if extent:
            rows, columns = extent
            box = Box(columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start)
            bearing = wrap(math.degrees(math.atan2(y - scene.y, x - scene.x) - scene.yaw))
            distance = math.hypot(x - scene.x, y - scene.y)
            objects.append(Object(thing.kind, box, distance, bearing, thing.species, thing.id, thing.velocity))
    return objects


def shown_pixels(renderer: Renderer, scene: Scene, shown: list[Sprite]) -> Shown:
    """The level is drawn again in full light, with each texture a flat shade that tells what it is."""
    names = [PLAIN, *sorted(set(_MEANINGS.values()))]
    paints = np.zeros_like(renderer.stage.textures)
    for texture, name in _MEANINGS.items():
        paints[texture] = 0xFF0000 | 255 // len(names) * names.index(name)
    stage = replace(renderer.stage, textures=paints, light=np.full_like(renderer.stage.light, 255))
    bare = replace(scene, overlay=scene.overlay._replace(numbers={}, flash_strength=0.0, keys=()))
    color, depth = Raycaster(stage, (renderer.width, renderer.height)).draw(bare)
    shades = np.rint(color[..., 0] / np.maximum(color[..., 2], 1) * 255 / (255 // len(names)))
    surfaces, things = np.where(np.isnan(depth) | (color[..., 1] > 0), 0, shades), renderer.labels(scene)
    pixels = np.where(things, things + len(names) - 1, np.minimum(surfaces, len(names) - 1)).astype(int)
    return Shown(names + [":".join(filter(None, thing[:2])) for thing in shown], pixels)


def _look(fighter: Fighter, viewer: Player) -> str:
    if isinstance(fighter, Monster):
        return fighter.species.name
    assert isinstance(fighter, Player)
    return "mate" if fighter.side == viewer.side else "judged" if fighter.id in viewer.judged else "player"


def _frame(world: World, fighter: Fighter) -> int:
    winding_up = isinstance(fighter, Monster) and fighter.strikes_at is not None
    if winding_up or world.tick - fighter.fired_at < 3:
        return sprites.ATTACK_FRAME
    return int(fighter.walked * 2.5) % sprites.WALK_FRAMES


def _overlay(world: World, player: Player) -> Overlay:
    pace = min(math.hypot(player.vx, player.vy) / tuning.SPEED, 1.0)
    since_shot = world.tick - player.fired_at
    sway = (
        7 * pace * math.sin(player.walked * 1.5),
        5 * pace * math.sin(player.walked * 1.5) ** 2 + max(6 - since_shot, 0),
    )
    pain, gain = 1 - (world.tick - player.hurt_at) / FLASH_TICKS, 1 - (world.tick - player.picked_at) / FLASH_TICKS
    flash, strength = ((220, 10, 0), 0.45 * pain) if pain > 0 else ((255, 225, 120), 0.18 * max(gain, 0.0))
    weapon = tuning.WEAPONS[player.slot].name
    numbers = {"health": player.health, "armor": player.armor, "ammo": player.ammo[player.slot]} | board(world, player)
    if player.health <= 0 and world.mode.match:
        flash, strength = (120, 0, 0), 0.45
    return Overlay(numbers, weapon, since_shot < 2, sway, flash, strength, sorted(player.keys))
