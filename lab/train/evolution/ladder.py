"""Ukov and Tsochev's genetic algorithm (2022, section 3.4), and a ladder of levels from its history."""

import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....agent.tactics.combat import Combat
from ....contract.genome import DIRECTIONS, Genome
from ....games.arena.tuning import MAX_HEALTH
from ...run.episode import Result
from .history import Bouts, History

POPULATION = tuple(map(Genome.parse, (
    "012345678 111234567 111234567 012345678", "113355677 555565461 012545678 113355677",
    "000000008 521344111 123214551 000000008", "111281121 512500112 012545673 111281121",
    "012345678 512500118 012545678 012345678",
)))  # fmt: skip
"""The paper's tables 2 to 6."""
CHILD_GENES, THIRD_GENES = (4, 5, 6), (0, 1, 3, 5, 7)
"""The places in each table that mutate."""
TARGETS = (0.08, 0.3, 0.5, 0.7, 0.95)
"""The success rates that the levels should have."""
HEATS = ((26, 1), (11, 3), (7, 5))
"""How many genomes go into each heat, and how many times the usual bouts they play there."""
HEAT_SEEDS = 500_000


class Member(NamedTuple):
    genome: Genome
    fitness: float
    wins: list[bool]

    @property
    def rate(self) -> float:
        return float(np.mean(self.wins))


def fitness(result: Result) -> float:
    """x - y - 3z + t(b - x)/3 - f(b - y)/3, where b is a body's health."""
    done, taken, base = (result.stats[name] for name in ("damage_dealt", "damage_taken", "base_damage"))
    return done - taken - 3 * base + (result.kills * (MAX_HEALTH - done) - result.deaths * (MAX_HEALTH - taken)) / 3


def next_generation(ranked: Sequence[Genome], size: int, rng: random.Random) -> list[Genome]:
    """The best two, their two children and the third mutated. A larger population repeats the last three."""

    def mutated(tables: Sequence[Sequence[int]], places: Sequence[int]) -> Genome:
        return Genome(
            *(tuple(rng.randrange(DIRECTIONS) if k in places else gene for k, gene in enumerate(t)) for t in tables)
        )

    genomes = list(ranked[:2])
    while len(genomes) < size:
        cut = rng.randrange(1, DIRECTIONS)
        for mother, father in itertools.permutations(ranked[:2]):
            genomes.append(mutated([a[:cut] + b[cut:] for a, b in zip(mother, father, strict=True)], CHILD_GENES))
        genomes.append(mutated(ranked[2], THIRD_GENES))
    return genomes[:size]


def evolve(bouts: Bouts, folder: Path | None, size: int, generations: int, episodes: int) -> Iterator[list[Member]]:
    """Each generation, the fittest first. Places beyond the paper's five start at random."""
    seed = bouts.terms["settings"]["seed"]

    def breed(number: int, parents: list[Member] | None, rng: random.Random) -> list[Member]:
        if parents:
            genomes = next_generation([parent.genome for parent in parents], size, rng)
        else:
            extra = (
                Genome(*(tuple(rng.choices(range(DIRECTIONS), k=DIRECTIONS)) for _ in range(4))) for _ in range(size)
            )
            genomes = [*POPULATION, *extra][:size]
        seeds = range(seed + number * episodes, seed + (number + 1) * episodes)
        return sorted(tried(bouts, genomes, seeds), key=lambda member: -member.fitness)

    return _history(bouts, folder, size, episodes).evolve(generations, breed)


def tried(bouts: Bouts, genomes: Sequence[Genome], seeds: range) -> list[Member]:
    played = bouts.play([Combat(ladder=(genome,)) for genome in genomes], seeds)
    return [
        Member(genome, float(np.mean(list(map(fitness, own)))), [bool(result.success) for result in own])
        for genome, own in zip(genomes, played, strict=True)
    ]


def train(
    bouts: Bouts,
    folder: Path | None,
    size: int,
    generations: int,
    episodes: int,
    trials: int,
    tell: Callable[[str], None],
) -> list[Member]:
    """Five levels, weakest first. Genomes spread over the whole history play heats, and the best placed go on."""
    members: dict[Genome, Member] = {}
    for number, generation in enumerate(evolve(bouts, folder, size, generations, episodes)):
        members |= {member.genome: member for member in generation}
        tell(f"Generation {number}: best fitness {generation[0].fitness:.0f}")
    ranked, history = (
        sorted(members.values(), key=lambda member: member.fitness),
        _history(bouts, folder, size, episodes),
    )
    spread = np.unique(np.rint(np.linspace(0, 1, HEATS[0][0]) ** 0.6 * (len(ranked) - 1)).astype(int))
    field, seed = [ranked[k]._replace(wins=[]) for k in spread], bouts.terms["settings"]["seed"] + HEAT_SEEDS
    for number, (count, times) in enumerate(HEATS):
        field = _nearest(field, count) if number else field
        seeds, seed = range(seed, seed + times * trials), seed + times * trials
        make = partial(tried, bouts, [member.genome for member in field], seeds)
        heat = history.step(f"heat-{generations:04}-{trials}-{number}", make)
        field = [old._replace(wins=old.wins + new.wins) for old, new in zip(field, heat, strict=True)]
        tell(f"Heat {number + 1}: " + " ".join(f"{rate:.0%}" for rate in sorted(member.rate for member in field)))
    return sorted(_nearest(field, len(TARGETS)), key=lambda member: member.rate)


def _nearest(field: Sequence[Member], count: int) -> list[Member]:
    """For each target in turn, the ends first, the member whose rate is closest."""
    left, chosen = list(field), list[Member]()
    for target in itertools.islice(
        itertools.cycle(sorted(TARGETS, key=lambda t: -abs(t - 0.5))), min(count, len(left))
    ):
        chosen.append(min(left, key=lambda member: abs(member.rate - target)))
        left.remove(chosen[-1])
    return chosen


def _history(bouts: Bouts, folder: Path | None, size: int, episodes: int) -> History[list[Member]]:
    return History(folder, bouts.terms | {"population": size, "episodes": episodes}, list[Member])
