"""Each panel draws what the bot sees or believes. None of them shows Truth."""

from collections.abc import Sequence

import cv2
import numpy as np

from ..agent.bot import Bot
from ..agent.control.journal import Decision
from ..agent.rulebook.rule import PLAN, REFLEX, TEAM
from ..contract import Frame
from ..world.floors import CELL
from ..world.plan import BRINK, HARMFUL, WATER, coloured, plan_of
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
    lettering,
    paragraph,
    picture,
    pygame,
    write,
)

MAX_MAP_SPAN = 60.0
_MAP_COLOURS = np.array([PANEL, (62, 70, 88), (70, 110, 50), (214, 218, 226), (120, 96, 70), (40, 90, 150)])
_GROUNDS = {"harmful floor": HARMFUL, "water": WATER, "edge": BRINK}
_EVENT_COLOURS = {
    "success": GOOD,
    "failure": BAD,
    "error": BAD,
    "set aside": BAD,
    "log": WARM,
    "warning": WARM,
    "loaded": ACCENT,
}


def draw_frame(surface: pygame.Surface, frame: Frame, bot: Bot, size: int) -> None:
    place = picture(surface, frame.color)
    scale, percepts = place.width / frame.color.shape[1], bot.percepts
    labels: list[pygame.Rect] = []
    for seen in percepts.objects:  # the nearest have first claim on a place for their label
        colour = OWNER_COLOURS.get(seen.species or "") or KIND_COLOURS.get(seen.kind, DIM)
        box = pygame.Rect([side * scale for side in seen.box]).move(place.topleft).inflate(4, 4)
        pygame.draw.rect(surface, colour, box, 2)
        label = (f"{seen.species or seen.kind} {seen.distance:.0f} m", size, colour)
        spots = (lettering(*label).get_rect(**at).clamp(place) for at in _beside(box))
        if spot := next((spot for spot in spots if spot.collidelist(labels) < 0), None):
            labels.append(spot)
            surface.blit(lettering(*label), surface.fill(BACKGROUND, spot))
    readings = {"health": percepts.health, "armour": percepts.armor, "ammo": percepts.ammo}
    if percepts.held is not None:
        readings |= {"score": percepts.score, "points": percepts.held}
    text = (
        "  reads " + "   ".join(f"{name} {'?' if value is None else value}" for name, value in readings.items()) + "  "
    )
    corner = (place.left, place.top + place.height // 10 * (percepts.score is not None))
    surface.fill(BACKGROUND, write(surface, text, size, INK, topleft=corner))
    write(surface, text, size, INK, topleft=corner)


def _beside(box: pygame.Rect) -> list[dict[str, tuple[int, int]]]:
    return [{"bottomleft": box.topleft}, {"topleft": box.bottomleft}, {"bottomright": box.topright}]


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
    kinds = sorted({thing.kind for thing in world.things.present()} - {"point"})
    legend = {"route": ACCENT} | {kind: KIND_COLOURS.get(kind, WARM) for kind in kinds}
    legend |= {name: tuple(_MAP_COLOURS[kind]) for name, kind in _GROUNDS.items() if kind in plan.kinds}
    for row, (name, colour) in enumerate(legend.items()):
        label = write(surface, name, size - 2, DIM, topleft=(24, (1.8 + 1.1 * row) * size))
        surface.fill(colour, pygame.Rect(13, label.centery, 0, 0).inflate((12, 2) if name == "route" else (7, 7)))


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
