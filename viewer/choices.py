"""The panel that shows what plans are chosen by: the matrix, or the diagram's utilities."""

from ..agent.bot import Bot
from ..agent.control.journal import Decision
from ..agent.learning.matrix import WeightMatrix
from .canvas import ACCENT, DIM, INK, WARM, lettering, pygame, write


class Weights:
    """Works a weight out again only once there has been another run in its situation."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str], tuple[int, float]] = {}

    def of(self, matrix: WeightMatrix, situation: str, plan: str) -> float:
        runs = sum(cell.runs for cell in matrix.cells.get(situation, {}).values())
        if self._known.get((situation, plan), (-1,))[0] != runs:
            self._known[situation, plan] = (runs, matrix.weight(situation, plan))
        return self._known[situation, plan][1]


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


def draw_matrix(surface: pygame.Surface, bot: Bot, latest: Decision | None, size: int, known: Weights) -> None:
    """The rule last drawn and its rivals: in full for that situation, and as a square for each of the others."""
    matrix = bot.brain.matrix
    if not (latest and latest.situation):
        write(
            surface,
            "strict order: no weights" if bot.book.strict else "weights: nothing has been drawn",
            size,
            DIM,
            topleft=(8, 4),
        )
        return
    plans = [rule.name for rule in bot.book.learners() if rule.role == latest.layer]
    top = write(surface, f"when {latest.situation}", size - 1, INK, topleft=(8, 4)).bottom
    room = max(int((surface.get_height() - top) / size) - 1, 1)
    first = max(plans.index(latest.rule) - room + 1, 0) if latest.rule in plans else 0
    plans, small = plans[first : first + room], size - 2
    height = min((surface.get_height() - top - size - 4) // max(len(plans), 1), 2 * size)
    left = 16 + max((lettering(plan, small, INK).get_width() for plan in plans), default=0)
    rest = left + 13 * size
    others = [
        key for key in sorted(matrix.cells) if key != latest.situation and any(matrix.tried(key, p) for p in plans)
    ]
    side = min(max((surface.get_width() - rest - 6) // max(len(others), 1), 4), 2 * size)
    for text, x in (("weight", left), ("runs: + / 0 / -", left + 4 * size), ("other situations" * bool(others), rest)):
        write(surface, text, small - 1, DIM, topleft=(x, top))
    for row, plan in enumerate(plans):
        box = pygame.Rect(left, top + size + row * height, 3.5 * size, height - 2)
        write(surface, plan, small, WARM if plan == latest.rule else INK, midright=(left - 8, box.centery))
        if matrix.tried(latest.situation, plan):
            cell, weight = matrix.cell(latest.situation, plan), known.of(matrix, latest.situation, plan)
            write(
                surface,
                f"{weight:.2f}",
                small,
                INK,
                center=surface.fill(_heat(matrix.favour(plan, weight)), box).center,
            )
            runs = f"{cell.runs}: {cell.success} / {cell.neutral} / {cell.failure}"
            write(surface, runs, small, INK, midleft=(left + 4 * size, box.centery))
        for column, situation in enumerate(others[: (surface.get_width() - rest) // side]):
            if matrix.tried(situation, plan):
                surface.fill(
                    _heat(matrix.favour(plan, known.of(matrix, situation, plan))),
                    (rest + column * side, box.top, side - 1, box.height),
                )


def _heat(favour: float) -> pygame.Color:
    return pygame.Color(58, 63, 76).lerp((30, 150, 84) if favour > 0 else (196, 56, 52), abs(favour))
