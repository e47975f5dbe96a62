"""The evolved network against the scripted fighter; the trainer's experiment; and its ladder."""

from functools import cache
from typing import Any

import numpy as np

from ...agent.learning.brain import Brain
from ...agent.rulebook.sources import Fixed, Folder
from ...agent.tactics.combat import Combat
from ...contract import Profile
from ..report import plots
from ..report.statistics import Estimate, estimate, percentage
from ..report.tables import Table
from ..run.inputs import Inputs
from ..run.runner import run
from ..run.scripted import STRENGTHS, Attacker
from ..run.settings import Settings
from ..train.evolution import ladder as trainer_lab
from ..train.evolution.history import Bouts
from .conditions import Conditions, Findings
from .rbot import FIRST_SEED

TRAINER_RUNS, TRAINER_GENERATIONS, TRAINER_BOUTS = 8, 11, (1, 5)
"""The paper ranks a genome by one bout."""


def _bouts(conditions: Conditions, mode: str, map: str, seconds: float | None = None, seed: int = 0) -> Bouts:
    rules, map = "spar" if mode == "deathmatch" else None, conditions.map or map
    settings = Settings(mode=mode, rules=rules, map=map, seconds=conditions.seconds or seconds, seed=seed)
    return Bouts(conditions.pool, settings.model_copy(update={"renderer": conditions.renderer}))


def _seeds(conditions: Conditions, count: int) -> range:
    return range(FIRST_SEED + conditions.seed, FIRST_SEED + conditions.seed + (conditions.episodes or count))


def combat(conditions: Conditions) -> Findings:
    """Ratios are of totals, with intervals from resampling the seeds."""
    fighters = {"scripted": Combat(limited=True), "evolved": Combat.load("evolved", Profile.load("arena"))}
    played = _bouts(conditions, "deathmatch", "duel", 60).play(list(fighters.values()), _seeds(conditions, 48))
    names = ("damage_dealt", "damage_taken", "collisions")
    stats = np.array([[[result.stats[name] for name in names] for result in own] for own in played])
    draws = np.random.default_rng(0).integers(stats.shape[1], size=(2000, stats.shape[1]))
    totals = np.concatenate([stats.sum(axis=1)[:, None], stats[:, draws].sum(axis=2)], axis=1)
    scripted, evolved = np.maximum(totals[..., 0], 1) / np.maximum(totals[..., 1], 1)
    ratios = {
        name: Estimate(float(values[0]), *np.percentile(values[1:], (2.5, 97.5)).tolist())
        for name, values in (("scripted", scripted), ("evolved", evolved), ("evolved / scripted", evolved / scripted))
    }
    means = [*stats.mean(axis=1).tolist(), [None] * 3]
    rows = [(name, *own, ratio) for (name, ratio), own in zip(ratios.items(), means, strict=True)]
    made, [axes] = plots.figure(width=7, height=2.4)
    plots.intervals(axes, {name: ratios[name] for name in fighters}, "damage dealt / taken")
    head = ("fighter", "dealt", "taken", "collisions", "dealt / taken (95%)")
    table = Table(f"{stats.shape[1]} bouts against skill 2, under the same aim limits", head, rows)
    return Findings([table], {"ratios": {name: ratio._asdict() for name, ratio in ratios.items()}}, made)


def trainer(conditions: Conditions) -> Findings:
    """The paper's five genomes against its teacher. Luck flatters a winner, so each run's best play again."""
    made, [axes] = plots.figure(width=7)
    exam, seeds = _bouts(conditions, "defend", "bastion"), _seeds(conditions, 16)
    rows, arms = [], dict[str, Any]()
    examined = cache(lambda genome: trainer_lab.tried(exam, [genome], seeds)[0])  # every run starts from the same five
    for bouts in TRAINER_BOUTS:
        runs = [_evolved(conditions, seed, bouts) for seed in _seeds(conditions, TRAINER_RUNS)]
        fitness = np.array([[[member.fitness for member in members] for members in history] for history in runs])
        first, last = ([examined(history[n][0].genome) for history in runs] for n in (0, -1))
        fresh = {"first": [member.fitness for member in first], "last": [member.fitness for member in last]}
        held = (percentage([member.rate for member in own]) for own in (first, last))
        gain = estimate(np.subtract(fresh["last"], fresh["first"]).tolist())
        rows.append((bouts, *map(estimate, fresh.values()), gain, *held))
        best = [str(history[-1][0].genome) for history in runs]
        arms[str(bouts)] = {"fitness": fitness.tolist(), "best": best, "fresh": fresh}
        axes.plot(fitness.mean(axis=(0, 2)), "o-", label=f"ranked by {bouts} bout{'s' * (bouts > 1)}")
    axes.set(title="Mean fitness of the population", xlabel="generation")
    axes.legend()
    head = ("bouts a genome", "fitness, first generation", "last", "gain", "% of bases held, first", "last")
    table = Table(f"Each run's best, over {len(seeds)} fresh bouts (95%)", head, rows)
    return Findings([table], arms[str(TRAINER_BOUTS[0])] | {"by_bouts": arms}, made)


def _evolved(conditions: Conditions, seed: int, bouts: int) -> list[list[trainer_lab.Member]]:
    arena = _bouts(conditions, "defend", "bastion", seed=1000 * seed)
    return list(trainer_lab.evolve(arena, None, len(trainer_lab.POPULATION), TRAINER_GENERATIONS, bouts))


def _session(job: tuple[str, Settings, Inputs]) -> list[tuple[float, bool]]:
    name, settings, inputs = job
    player = Attacker(settings.seed, STRENGTHS[name])
    results = run(settings, Fixed(Folder("defend").files), Brain(), player, [player], inputs)
    return [(result.stats["level"], bool(result.success)) for result in results]


def ladder(conditions: Conditions) -> Findings:
    """Each level against the teacher, then the adaptive ladder against scripted attackers."""
    levels, seeds = Combat.load("ladder:1", Profile.load("arena")).ladder, _seeds(conditions, 60)
    members = trainer_lab.tried(_bouts(conditions, "defend", "bastion"), levels, seeds)
    rates = {f"level {n}": percentage(list(map(float, member.wins))) for n, member in enumerate(members, 1)}
    settings = Settings(
        mode="defend",
        map=conditions.map,
        opponent="defend",
        person=True,
        combat="ladder:adaptive",
        frozen=True,
        episodes=len(seeds),
        seed=seeds[0],
        seconds=conditions.seconds,
    )
    sessions = np.array(
        conditions.pool.each(_session, [(name, settings, Inputs.gather(settings)) for name in STRENGTHS])
    )
    players: list[Any] = [
        (n, s[:, 0].mean(), percentage(s[:, 1].tolist())) for n, s in zip(STRENGTHS, sessions, strict=True)
    ]
    made, (bars, walks) = plots.figure(2)
    plots.intervals(bars, rates, "% of bases held against the teacher")
    for name, session in zip(STRENGTHS, sessions, strict=True):
        walks.plot(np.convolve(session[:, 0], np.ones(2) / 2, "valid"), label=name)
    walks.set(title="The adaptive level, against scripted players", xlabel="bout", yticks=range(1, len(levels) + 1))
    walks.legend()
    tables = [
        Table(f"{len(seeds)} bouts against the teacher", ("", "% of bases held (95%)"), list(rates.items())),
        Table("Scripted attackers against the adaptive ladder", ("player", "mean level", "% won (95%)"), players),
    ]
    data = {
        "levels": [rate._asdict() for rate in rates.values()],
        "players": {n: [level, won.mean] for n, level, won in players},
    }
    return Findings(tables, data, made)
