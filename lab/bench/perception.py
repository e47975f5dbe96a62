"""`bench perception`: feeds frames to the bot's vision, from a game or from a folder."""

import itertools
import json
import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

from ...agent.bot import Bot
from ...contract import Controls, Frame, InputError, Profile
from ...contract.errors import cause
from ...contract.game import Game
from ...contract.storage import check_format
from ...games import profile_of
from ...vision.eye import PAUSE
from ...vision.perception import Perception
from ..parallel import Progress
from ..run.settings import Settings
from . import machine
from .captures import Labels, Sample
from .degrade import coarse_depth
from .footage import Footage
from .played import answer
from .scorecard import ACT, Scorecard
from .scoring import tile_score

FORMAT, KIND = 1, "perception benchmark"
WARM_UP_FRAMES = 60


def on_game(settings: Settings, degrade: bool, progress: Progress) -> Scorecard:
    """The bot plays, with a new brain in each episode, and what it perceives is scored."""
    schedule = settings.schedule()
    with settings.open_labelled(schedule[0]) as game:
        started = perf_counter()
        _play(
            game,
            settings.model_copy(update={"map": schedule[0]}),
            settings.seed,
            degrade,
            Scorecard(0.0),
            WARM_UP_FRAMES,
        )
    card = Scorecard(perf_counter() - started)
    for number, name in progress(enumerate(schedule), len(schedule)):
        card.begin(name)
        with settings.open_labelled(name) as game:
            bot = _play(game, settings.model_copy(update={"map": name}), settings.seed + number, degrade, card)
            if level := getattr(game, "level", None):
                right, labelled = tile_score(bot.perception, level, card.drifts.origin)
                card.counts.update({"tiles right": right, "tiles": labelled})
    return card


def _play(game: Game, settings: Settings, seed: int, degrade: bool, card: Scorecard, most: int = -1) -> Bot:
    bot = Bot(settings.profile_for(game), settings.rule_set, seed=seed)
    frame, controls, tick = game.reset(seed), Controls(), 0
    while not game.finished and tick != most:
        if not _dropped(tick, degrade):
            shown = _poorer(degrade)(frame)
            started = perf_counter()
            controls = answer(bot, game, shown)
            card.seconds[ACT].append(perf_counter() - started)
            truth = game.truth()
            card.add(Sample(shown, None, Labels.of(truth), truth.depth), bot.percepts, bot.perception.sight)
        frame, tick = game.step(controls), tick + 1
    return bot


def on_footage(footage: Footage, profile: Profile, degrade: bool, depth: bool, progress: Progress) -> Scorecard:
    """A new episode begins wherever time does not move on or leaps, or the frames change their size or their depth."""

    def samples() -> Iterator[Sample]:
        return (sample if depth else sample.without_depth() for sample in footage.part(slice(None)))

    def watch(card: Scorecard, series: Iterable[Sample]) -> None:
        last, form, tick = math.inf, None, 0
        for sample in series:
            frame = sample.frame
            if not last < frame.time < last + PAUSE or form != (frame.color.shape, frame.depth is None):
                perception, tick = Perception(profile), 0
                card.begin("frames")
            if not _dropped(tick, degrade):
                percepts = perception.see(_poorer(degrade)(frame), sample.controls)
                card.add(sample, percepts, perception.sight)
            last, form, tick = frame.time, (frame.color.shape, frame.depth is None), tick + 1

    started = perf_counter()
    watch(Scorecard(0.0), itertools.islice(samples(), WARM_UP_FRAMES))
    watch(card := Scorecard(perf_counter() - started), progress(samples(), len(footage)))
    return card


def profile_for(footage: Footage, file: Path | None, game: str | None) -> Profile:
    profile = Profile.load(file) if file else profile_of(game or _shipped(footage.profile))
    return profile.model_copy(update={"motion": footage.motion or profile.motion})


def _shipped(name: str) -> str:
    """Frames name their game, and must not name code to run."""
    if name.lower().endswith(".py"):
        raise InputError(f"the frames are of {name}; name it with --game, or give --profile")
    return name


def _dropped(tick: int, degrade: bool) -> bool:
    return degrade and tick % 3 == 2


def _poorer(degrade: bool) -> Callable[[Frame], Frame]:
    return coarse_depth if degrade else lambda frame: frame


def result(cards: list[Scorecard], source: dict[str, Any], held_out: Scorecard | None) -> dict[str, Any]:
    sizes = [card.summary() for card in cards]
    return {
        "kind": KIND,
        "format": FORMAT,
        "machine": machine.describe(),
        "source": source,
        "sizes": sizes,
        "held_out": held_out and held_out.summary(),
    }


def read_result(path: Path) -> dict[str, dict[str, float | None]]:
    """An earlier result's figures, by size."""
    try:
        earlier = json.loads(path.read_text(encoding="utf-8-sig"))
        check_format(earlier, KIND, FORMAT)
        return {entry["size"]: figures(entry) for entry in earlier["sizes"]}
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: {cause(error)}") from error


def figures(entry: dict[str, Any]) -> dict[str, float | None]:
    """Those of one size that are worth comparing between runs."""
    table: dict[str, float | None] = {
        f"{stage} {rank}, ms": float(ms[rank]) for stage, ms in entry["latency_ms"].items() for rank in ("p50", "p99")
    }
    for part, scores in entry["accuracy"].items():
        shares = {name: value for name, value in scores.items() if name not in ("count", "paths")}
        table |= {f"{part} {name}, %": None if value is None else 100.0 * value for name, value in shares.items()}
    return table
