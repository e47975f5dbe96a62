"""One episode: who has the controls, who is watching, and how it went."""

import hashlib
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from ...agent.bot import Bot
from ...agent.control.journal import new_tally
from ...agent.warmup import warm_up
from ...contract import Controls, Frame
from ...contract.errors import GameLost
from ...contract.game import Game
from ...contract.truth import Truth

BOT, PERSON, MISSED = "bot", "person", "missed"
LOST = "game lost"


class Move(NamedTuple):
    controls: Controls
    by: str = BOT
    """`MISSED`: the bot never saw this frame, and its last controls held."""
    others: Sequence[Controls] = ()
    """Those of the other hosted seats. A pilot that gives them overrules their bots."""


class Pilot:
    """Decides each tick's controls. This one leaves it to the bot."""

    stopping = False
    """Set to end the run after the current tick."""

    def move(self, bot: Bot, frame: Frame) -> Move:
        return Move(bot.act(frame))


class Hurried(Pilot):
    """A game that does not wait: while the bot thinks, frames go by."""

    def __init__(self, speed: float) -> None:
        self._speed, self._start, self._last = speed, 0.0, Controls()

    def move(self, bot: Bot, frame: Frame) -> Move:
        early = self._start + frame.time / self._speed - time.monotonic()
        if frame.time and early < -1 / bot.profile.motion.tick_rate / self._speed:
            return Move(self._last, MISSED)
        time.sleep(max(early, 0) if frame.time else 0)
        self._last = bot.act(frame)
        if not frame.time:
            self._start = time.monotonic()
        return Move(self._last)


@dataclass
class Result:
    map: str
    seed: int
    ticks: int
    seconds: float
    success: bool | None
    score: float
    opponent_score: float | None
    kills: int
    deaths: int
    health: int | None
    shortest_seconds: float | None
    ending: str
    recognised: bool
    missed_frames: int
    digest: str
    plans: dict[str, dict[str, int]]
    stats: dict[str, float] = field(default_factory=dict)
    verdicts: list[tuple[int, int, bool]] = field(default_factory=list)
    """The seats of judge and judged, and whether the verdict was human."""

    @property
    def share(self) -> float:
        """Of all that was scored."""
        total = self.score + (self.opponent_score or 0)
        return self.score / total if total else 0.5

    @property
    def detour(self) -> float | None:
        """The time to the goal over that of the shortest walk."""
        return self.seconds / self.shortest_seconds if self.success and self.shortest_seconds else None


class Watcher:
    """Sees a run go by, and changes nothing."""

    needs_labels = False

    def begin(self, number: int, name: str, game: Game, bot: Bot) -> None:
        """An episode is about to start."""

    def tick(self, frame: Frame, move: Move) -> None:
        """The move for this frame is decided; the game has not yet made it."""

    def end(self, frame: Frame, result: Result) -> None:
        """The bot has seen the last frame."""

    def close(self) -> None:
        """The run is over, well or badly."""


ControlValues = (
    tuple[float, float, float, float, bool, bool, bool, int | None]
    | tuple[float, float, float, float, bool, bool, bool, int | None, bool]
)


def control_values(controls: Controls) -> list[Any]:
    """`run` is listed only when it is held, so that digests of games without that key stay as they are."""
    c = controls
    axes, buttons = map(float, (c.forward, c.strafe, c.turn, c.look)), map(bool, (c.fire, c.use, c.jump))
    return [*axes, *buttons, c.weapon, *[True] * bool(c.run)]


def play(
    game: Game,
    bot: Bot,
    name: str,
    seed: int,
    pilot: Pilot | None = None,
    watchers: Sequence[Watcher] = (),
    others: Sequence[Bot] = (),
) -> Result:
    """`others` have the seats after the first. If the game is lost, the episode is closed before that is raised."""
    pilot, digest, ticks, missed = pilot or Pilot(), hashlib.sha256(), 0, 0
    lost: GameLost | None = None
    if game.realtime:
        warm_up(bot.profile)
    frames = {0: (frame := game.reset(seed))} | {seat: game.frame(seat) for seat in range(1, len(others) + 1)}
    try:
        while not (game.finished or (pilot.stopping and ticks)):
            move = pilot.move(bot, frame)
            if others:
                theirs = [other.act(frames[seat]) for seat, other in enumerate(others, 1)]
                move = move._replace(others=move.others or theirs)
            for watcher in watchers:
                watcher.tick(frame, move)
            digest.update(repr(control_values(move.controls)).encode())
            ticks, missed = ticks + 1, missed + (move.by == MISSED)
            frames = game.step_all(dict(enumerate([move.controls, *move.others])))
            frame = frames[0]
        truth = game.truth()
    except GameLost as error:
        lost, truth = error, Truth(None, None, None, None, bot.percepts.score or 0, ending=LOST)
    for seat, player in enumerate([bot, *others]):
        player.end_episode(frames[seat])
    plans = {rule.name: new_tally() for rule in bot.book.rules.values()} | {
        k: dict(v) for k, v in bot.journal.tallies.items()
    }
    told = ("success", "score", "opponent_score", "kills", "deaths", "health", "shortest_seconds")
    result = Result(
        map=game.place or name,
        seed=seed,
        ticks=ticks,
        seconds=frame.time,
        ending=truth.ending or "stopped",
        recognised=bot.percepts.recognised,
        missed_frames=missed,
        digest=digest.hexdigest()[:32],
        plans=plans,
        stats=dict(truth.stats),
        verdicts=[*truth.verdicts],
        **{field: getattr(truth, field) for field in told},
    )
    for watcher in watchers:
        with suppress(*[GameLost] * bool(lost)):
            watcher.end(frame, result)
    if lost:
        raise lost
    return result


def summary(results: Sequence[Result], rules_digest: str) -> dict[str, Any]:
    """What `run --json` prints."""
    from ... import __version__

    plans: dict[str, dict[str, int]] = {}
    for result in results:
        for name, tally in result.plans.items():
            plans[name] = {key: count + plans.get(name, {}).get(key, 0) for key, count in tally.items()}
    episodes = [asdict(result) for result in results]
    return {"format": 1, "version": __version__, "rules_hash": rules_digest, "episodes": episodes, "plans": plans}
