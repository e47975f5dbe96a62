"""Each panel draws what the bot sees or believes. None of them shows Truth."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from ..agent.bot import Bot
from ..agent.control.journal import Decision
from ..agent.learning.matrix import MOST
from ..agent.rulebook.rule import PLAN, REFLEX, TEAM
from ..contract import Frame
from ..world.floors import CELL
from ..world.plan import coloured, plan_of
from .canvas import (
    ACCENT,
    BACKGROUND,
    BAD,
    DIM,
    GOOD,
    INK,
    KIND_COLOURS,
    OWNER_COLOURS,
    PANEL,
    WARM,
    paragraph,
    picture,
    pygame,
    write,
)

MAX_MAP_SPAN = 60.0
_MAP_COLOURS = np.array([PANEL, (62, 70, 88), (70, 110, 50), (214, 218, 226), (120, 96, 70)])
_EVENT_COLOURS = {"success": GOOD, "failure": BAD, "error": BAD, "set aside": BAD, "log": WARM, "loaded": ACCENT}


def draw_frame(surface: pygame.Surface, frame: Frame, bot: Bot, size: int) -> None:
    place = picture(surface, frame.color)
    scale, percepts = place.width / frame.color.shape[1], bot.percepts
    for seen in reversed(percepts.objects):
        colour = OWNER_COLOURS.get(seen.species or "") or KIND_COLOURS.get(seen.kind, DIM)
        box = pygame.Rect([side * scale for side in seen.box]).move(place.topleft).inflate(4, 4)
        pygame.draw.rect(surface, colour, box, 2)
        label = (f"{seen.species or seen.kind} {seen.distance:.0f} m", size, colour)
        surface.fill(BACKGROUND, write(surface, *label, bottomleft=box.topleft))
        write(surface, *label, bottomleft=box.topleft)
    readings = {"health": percepts.health, "armour": percepts.armor, "ammo": percepts.ammo}
    if percepts.held is not None:
        readings |= {"score": percepts.score, "points": percepts.held}
    text = (
        "  reads " + "   ".join(f"{name} {'?' if value is None else value}" for name, value in readings.items()) + "  "
    )
    corner = (place.left, place.top + place.height // 10 * (percepts.score is not None))
    surface.fill(BACKGROUND, write(surface, text, size, INK, topleft=corner))
    write(surface, text, size, INK, topleft=corner)


def draw_depth(surface: pygame.Surface, frame: Frame, bot: Bot, size: int) -> None:
    depth, label = frame.depth, "depth"
    if depth is None:
        depth, label = np.full(frame.color.shape[:2], np.nan), "range, from colour"
        if seen := bot.perception.sight:
            depth[: len(seen.scenery.depth)] = seen.scenery.depth
    nearness = np.clip(255 - 72 * np.log(np.maximum(depth, 0.1) + 0.3), 0, 255)
    image = cv2.applyColorMap(np.nan_to_num(nearness).astype(np.uint8), cv2.COLORMAP_MAGMA)[..., ::-1]
    corner = picture(surface, image).topleft
    surface.fill(BACKGROUND, write(surface, f"  {label}  ", size, INK, topleft=corner))
    write(surface, f"  {label}  ", size, INK, topleft=corner)


def draw_map(surface: pygame.Surface, bot: Bot, size: int) -> None:
    """All that is known, or on a large level the part around the bot."""
    world, pose, route = bot.perception.world, bot.percepts.pose, bot.body.notes.route
    plan = plan_of(world.floors, pose.x, pose.y, MAX_MAP_SPAN)
    place = picture(surface, coloured(plan, _MAP_COLOURS))
    scale, west, south = place.width / plan.kinds.shape[1] / CELL, plan.west, plan.south

    def at(x: float, y: float) -> tuple[float, float]:
        return place.left + (x - west) * scale, place.bottom - (y - south) * scale

    for tile in world.tiles.tiles[-1500:]:
        pygame.draw.circle(surface, (96, 108, 134), at(tile.x, tile.y), 1.5)
    if route is not None and len(route) > 2:
        pygame.draw.lines(surface, ACCENT, False, [at(*point) for point in route[::2].tolist()], 2)
    for thing in world.things.present():
        pygame.draw.circle(
            surface, KIND_COLOURS.get(thing.kind, WARM), at(thing.x, thing.y), 6 if thing.kind == "goal" else 3.5
        )
    knowledge = bot.body.knowledge
    for point in knowledge.mental.points.beliefs:
        colour = OWNER_COLOURS.get(knowledge.mental.points.owner(point) or "", INK)
        pygame.draw.circle(surface, colour, at(point.x, point.y), 8, 4)
    for mate in knowledge.social.describe(bot.percepts):
        if "x" in mate:
            pygame.draw.rect(surface, ACCENT, pygame.Rect(at(mate["x"], mate["y"]), (0, 0)).inflate(9, 9))
    here = pygame.Vector2(at(pose.x, pose.y))
    pygame.draw.polygon(surface, INK, [here + pygame.Vector2(p).rotate(-pose.yaw) for p in ((9, 0), (-5, 5), (-5, -5))])
    write(surface, "map: level recognised" if bot.percepts.recognised else "map", size, DIM, topleft=(8, 4))


def draw_mind(surface: pygame.Surface, bot: Bot, history: Sequence[Decision], size: int) -> None:
    intention, right = bot.intention, surface.get_width() - 8
    for role, name in ((TEAM, "cooperation"), (PLAN, "planning"), (REFLEX, "reflexes")):
        active = intention is not None and intention.rule.role == role
        right = write(surface, name, size, WARM if active else DIM, topright=(right, 8)).left - size
    title = f"{intention.rule.name}: {intention.action}".removesuffix(": ") if intention else "no rule applies"
    top = write(surface, title, size + 5, INK, topleft=(8, 4)).bottom
    top = paragraph(surface, intention.reason if intention else " ", size, ACCENT, top) + 4
    for fault in list(bot.book.faults.values())[:3]:
        top = paragraph(surface, str(fault), size, BAD, top) + 2
    for decision in reversed(history):
        if top + size * 1.2 > surface.get_height():
            break
        line = f"{decision.time:.1f}  {decision.rule}  {decision.event}: {decision.reason}"
        top = write(surface, line, size - 1, _EVENT_COLOURS.get(decision.event, DIM), topleft=(8, top)).bottom


def draw_utilities(surface: pygame.Surface, bot: Bot, size: int) -> None:
    """A bar for each plan at the diagram's last decision. Those that were not candidates are dim."""
    utilities, running = bot.chooser.utilities, bot.intention and bot.intention.rule.name
    top = write(surface, "expected utility: points held over two slices", size, DIM, topleft=(8, 4)).bottom + 4
    height, left = min((surface.get_height() - top - 4) / len(utilities), 2.0 * size), 9 * size
    low, high = min(0, *utilities.values()), max(utilities.values())
    for row, (plan, utility) in enumerate(utilities.items()):
        colour = WARM if plan == running else ACCENT if plan in bot.chooser.candidates else (62, 70, 88)
        length = (surface.get_width() - left - 4 * size) * (utility - low) / max(high - low, 1e-9)
        bar = surface.fill(colour, (left, top + row * height, max(length, 1), max(height - 3, 1)))
        write(surface, plan, size - 1, INK if plan in bot.chooser.candidates else DIM, midright=(left - 8, bar.centery))
        write(surface, f"{utility:.2f}", size - 1, INK, midleft=(bar.right + 6, bar.centery))


def draw_matrix(surface: pygame.Surface, bot: Bot, latest: Decision | None, size: int) -> None:
    """Situations run down and plans across; the cell last drawn from is outlined."""
    matrix, height = bot.brain.matrix, int(size * 1.6)
    plans = [
        rule.name for rule in bot.book.rules.values() if rule.role in (PLAN, TEAM) and rule.name in matrix.priorities
    ]
    situations = sorted(matrix.columns.keys() | ({latest.situation} if latest and latest.situation else set()))
    room = max(surface.get_height() // height - 1, 1)
    first = max(situations.index(latest.situation) - room + 1, 0) if latest and latest.situation else 0
    left = int(surface.get_width() * 0.48)
    width = (surface.get_width() - left - 6) // max(len(plans), 1)
    write(surface, "weights", size, DIM, topleft=(8, 4))
    for column, plan in enumerate(plans):
        write(
            surface, plan[: max(int(width / size * 1.9), 1)], size - 2, INK, midtop=(left + (column + 0.5) * width, 5)
        )
    for row, situation in enumerate(situations[first : first + room], start=1):
        current = latest is not None and latest.situation == situation
        write(surface, situation, size - 2, INK if current else DIM, midright=(left - 8, (row + 0.5) * height))
        for column, plan in enumerate(plans):
            weight = matrix.weight(situation, plan)
            heat = min(abs(math.log(max(weight, 1e-3), MOST)), 1.0)
            cell = pygame.Rect(left + column * width, row * height, width - 2, height - 2)
            surface.fill(pygame.Color(58, 63, 76).lerp((30, 150, 84) if weight > 1 else (196, 56, 52), heat), cell)
            if width > 2.5 * size:
                write(surface, f"{weight:.2f}", size - 2, INK, center=cell.center)
            if current and latest and latest.rule == plan:
                pygame.draw.rect(surface, WARM, cell, 2)
