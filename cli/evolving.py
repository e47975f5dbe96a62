"""`train combat` and `train ladder`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ..contract import InputError
from ..contract.storage import write_atomically
from . import options as o
from .output import Output, progress, say
from .training import FIRST_SEED, Generations, Hidden, Model, destination, report

Work = Annotated[
    Path | None,
    Option(help="The folder that keeps every generation, to resume from. Default: beside --out, or in results/."),
]
Population = Annotated[int, Option(min=5, max=1000)]
Trials = Annotated[int, Option(min=1, max=1000, help="Bouts on fresh seeds by which the last choice is made.")]


def _folder(work: Path | None, out: Path | None, model: str) -> Path:
    return work or (out.with_name(f"{out.stem}-generations") if out else Path("results") / f"{model}-generations")


def combat(
    map: o.Map = None,
    mode: Annotated[str, Option(help="spar, in which the fight never stops, or deathmatch.")] = "spar",
    rules: o.Rules = None,
    skill: o.Skill = None,
    population: Population = 24,
    generations: Generations = 50,
    seconds: Annotated[float, Option(help="Of each bout.")] = 15,
    trials: Trials = 6,
    pick: Annotated[
        int, Option(min=1, help="The network to write, by its number on the front. 1 has the best ratio.")
    ] = 1,
    size: o.Size = "160x120",
    seed: o.Seed = FIRST_SEED,
    workers: o.Workers = o.WORKERS,
    scheduler: o.Scheduler = None,
    work: Work = None,
    out: Model = None,
    headless: Hidden = True,
    as_json: o.Json = False,
) -> None:
    """Evolve a combat network. Run it again to resume, or to --pick another from the front."""
    from ..agent.tactics.combat import Combat
    from ..lab.parallel import Pool
    from ..lab.report import plots
    from ..lab.run.settings import Settings
    from ..lab.train.evolution import combat as lab
    from ..lab.train.evolution.history import Bouts

    if mode not in ("spar", "deathmatch"):
        raise InputError(f"--mode {mode}: networks are trained in spar or deathmatch")
    work, out = _folder(work, out, "combat"), destination(out, "combat")
    settings = Settings(
        mode=mode, map=map, rules=rules, skill=skill, seconds=seconds, size=o.parse_size(size), seed=seed
    )
    with Pool(workers, scheduler, progress) as pool:
        evolution = lab.evolve(Bouts(pool, settings), work, population, generations, trials, say)
    front, output = evolution.front, Output(as_json)
    rows = [(n, *m.means.tolist(), m.ratio, len(m.network.links)) for n, m in enumerate(front, 1)]
    output.table(
        "The Pareto front, for each minute", ("--pick", "dealt", "taken", "collisions", "ratio", "links"), rows
    )
    volumes = evolution.volumes
    output.line(
        f"Hypervolume on fresh seeds: {volumes[0]:.3f} at first, {volumes[1]:.3f} at last. Plot: {work / 'front.png'}"
    )
    write_atomically(work / "front.png", plots.png(lab.picture(evolution, pick)))
    if pick > len(front):
        raise InputError(f"--pick {pick}: the front has {len(front)} networks")
    Combat(True, front[pick - 1].network).save(out)
    selected = [lab.hypervolume(members, evolution.generations[0]) for members in evolution.generations]
    report(
        as_json,
        out,
        population * (2 * generations - 1),
        "bouts",
        front=rows,
        hypervolume=selected,
        fresh_hypervolume=volumes,
    )


def ladder(
    map: o.Map = None,
    population: Population = 8,
    generations: Generations = 10,
    episodes: Annotated[int, Option(min=1, max=1000, help="Bouts for each genome in a generation.")] = 2,
    trials: Trials = 8,
    seconds: o.Seconds = None,
    seed: o.Seed = FIRST_SEED,
    workers: o.Workers = o.WORKERS,
    scheduler: o.Scheduler = None,
    work: Work = None,
    out: Model = None,
    headless: Hidden = True,
    as_json: o.Json = False,
) -> None:
    """Evolve defenders against the teacher, and pick five levels from all of them. Run it again to resume."""
    from ..agent.tactics.combat import Combat
    from ..lab.parallel import Pool
    from ..lab.run.settings import Settings
    from ..lab.train.evolution import ladder as lab
    from ..lab.train.evolution.history import Bouts

    work, out = _folder(work, out, "ladder"), destination(out, "ladder")
    with Pool(workers, scheduler, progress) as pool:
        bouts = Bouts(pool, Settings(mode="defend", map=map, seconds=seconds, seed=seed))
        levels = lab.train(bouts, work, population, generations, episodes, trials, say)
    rows = [(n, str(level.genome), level.rate, len(level.wins)) for n, level in enumerate(levels, 1)]
    Output(as_json).table("The ladder", ("level", "genome", "share of bases held", "bouts"), rows)
    Combat(ladder=tuple(level.genome for level in levels)).save(out)
    report(as_json, out, population * generations * episodes, "bouts", levels=rows)
