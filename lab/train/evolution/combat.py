"""NSGA-II over growing networks, on damage dealt, damage taken and wall collisions (UT², section III)."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from ....agent.tactics.combat import Combat
from ....agent.tactics.network import Network
from ....contract.extras import require
from ...report import plots
from ...run.episode import Result
from .history import Bouts, History

OBJECTIVES = ("damage_dealt", "damage_taken", "collisions")
SIGNS = np.array([-1, 1, 1])
"""Which objectives are costs."""
DOUBT = 2
TRIAL_SEEDS = 500_000
"""Added to the run's seed for the closing trial, which no selection has seen."""


class Member(NamedTuple):
    network: Network
    bouts: list[tuple[float, float, float]]
    """The objectives, for each minute, in every bout so far."""

    @property
    def means(self) -> np.ndarray:
        return np.mean(self.bouts, axis=0)

    @property
    def ratio(self) -> float:
        return float(self.means[0] / max(self.means[1], 1.0))


class Evolution(NamedTuple):
    generations: list[list[Member]]
    first: list[Member]
    last: list[Member]
    """The first and last generations again, with only the closing trial's bouts."""

    @property
    def volumes(self) -> list[float]:
        """The hypervolumes of `first` and `last`."""
        return [hypervolume(members, self.generations[0]) for members in (self.first, self.last)]

    @property
    def front(self) -> list[Member]:
        """Of the last generation, by all its bouts. The best ratio first."""
        pairs = zip(self.generations[-1], self.last, strict=True)
        members = [Member(trained.network, trained.bouts + tried.bouts) for trained, tried in pairs]
        sorting = require("pymoo.util.nds.non_dominated_sorting", extra="train").NonDominatedSorting()
        rows = sorting.do(_costs(members), only_non_dominated_front=True)
        return sorted((members[row] for row in sorted(rows)), key=lambda member: -member.ratio)


def evolve(
    bouts: Bouts, folder: Path | None, size: int, generations: int, trials: int, tell: Callable[[str], None]
) -> Evolution:
    """Parents play again beside their children, on the same new seed, so that one lucky bout does not last."""
    require("pymoo", extra="train")
    history = History[list[Member]](folder, bouts.terms | {"population": size}, list[Member])
    seed = bouts.terms["settings"]["seed"]

    def tried(members: Sequence[Member], seeds: range) -> list[Member]:
        played = bouts.play([Combat(True, member.network) for member in members], seeds)
        return [Member(m.network, m.bouts + list(map(_rates, own))) for m, own in zip(members, played, strict=True)]

    def breed(number: int, parents: list[Member] | None, rng: random.Random) -> list[Member]:
        if parents is None:
            return _survivors(
                tried([Member(Network.minimal(rng), []) for _ in range(size)], range(seed, seed + 1)), size, rng
            )
        winners = [parents[min(rng.sample(range(size), 2))] for _ in range(size)]
        children = [Member(winner.network.mutated(rng), []) for winner in winners]
        return _survivors(tried([*parents, *children], range(seed + number, seed + number + 1)), size, rng)

    kept = []
    for number, members in enumerate(history.evolve(generations, breed)):
        kept.append(members)
        tell(f"Generation {number}: hypervolume {hypervolume(members, kept[0]):.3f}")
    seeds = range(seed + TRIAL_SEEDS, seed + TRIAL_SEEDS + trials)

    def trial(number: int) -> list[Member]:
        fresh = [Member(member.network, []) for member in kept[number]]
        return history.step(f"trial-{number:04}-{trials}", lambda: tried(fresh, seeds))

    return Evolution(kept, trial(0), trial(generations - 1))


def _rates(result: Result) -> tuple[float, float, float]:
    dealt, taken, collisions = (60 * result.stats[name] / result.seconds for name in OBJECTIVES)
    return dealt, taken, collisions


def _costs(members: Sequence[Member]) -> np.ndarray:
    """A member's few bouts are eked out with average ones, so that luck counts less."""
    means, bouts = np.array([m.means for m in members]), np.array([[len(m.bouts)] for m in members])
    return SIGNS * (bouts * means + DOUBT * means.mean(axis=0)) / (bouts + DOUBT)


def hypervolume(members: Sequence[Member], first: Sequence[Member]) -> float:
    """The share that they dominate of the box from the best to the worst that the `first` generation did."""
    spread = SIGNS * np.array([member.means for member in first])
    points = (SIGNS * np.array([m.means for m in members]) - spread.min(axis=0)) / np.maximum(np.ptp(spread, axis=0), 1)
    return float(require("pymoo.indicators.hv", extra="train").HV(ref_point=np.ones(3))(points))


def _survivors(members: list[Member], size: int, rng: random.Random) -> list[Member]:
    """By rank and then crowding, the fittest first."""
    from pymoo.core.population import Population
    from pymoo.core.problem import Problem
    from pymoo.operators.survival.rank_and_crowding import RankAndCrowding

    population = Population.new(X=np.arange(len(members))[:, None], F=_costs(members))
    chance = np.random.default_rng(rng.getrandbits(32))
    kept = RankAndCrowding().do(Problem(n_var=1, n_obj=3), population, n_survive=size, random_state=chance)
    return [members[one.X[0]] for one in sorted(kept, key=lambda one: (one.get("rank"), -one.get("crowding")))]


def picture(evolution: Evolution, picked: int) -> Figure:
    made, (rise, front) = plots.figure(2, height=4.2)
    rise.plot(
        [hypervolume(members, evolution.generations[0]) for members in evolution.generations], label="as selected"
    )
    ends: list[Any] = [[0, len(evolution.generations) - 1], evolution.volumes]
    rise.plot(*ends, "o", label="on fresh seeds")
    rise.set(title="Hypervolume", xlabel="generation")
    rise.locator_params(axis="x", integer=True)
    rise.legend()
    for members, colour, label in ((evolution.first, "silver", "first generation"), (evolution.last, "C0", "last")):
        front.plot(*np.array([member.means[1::-1] for member in members]).T, ".", color=colour, label=label)
    dealt, taken, collisions = np.array([member.means for member in evolution.front]).T
    made.colorbar(front.scatter(taken, dealt, 70, collisions, cmap="plasma", zorder=3), label="collisions a minute")
    for number, place in enumerate(zip(taken, dealt, strict=True), 1):
        label = f"{number}{' (picked)' * (number == picked)}"
        front.annotate(label, place, (-10, 7) if number % 2 else (6, -10), textcoords="offset points", fontsize=7)
    front.set(
        title="The Pareto front; dots are on fresh seeds alone",
        xlabel="damage taken a minute",
        ylabel="damage dealt a minute",
    )
    front.legend()
    return made
