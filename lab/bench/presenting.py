"""Benchmark results as tables, plots and a sheet of failures."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from ...contract.storage import write_atomically
from ..report import plots
from ..report.tables import Table, percent
from .perception import figures
from .scorecard import ACT, WHOLE, Scorecard
from .scoring import GROUPS


def tables(result: dict[str, Any], earlier: dict[str, dict[str, float | None]] | None) -> Iterator[Table]:
    held_out = [result["held_out"]] if result["held_out"] else []
    for entry in result["sizes"] + held_out:
        size = entry["size"] + ", on levels left out of training" * (entry in held_out)
        notes = _accuracy_by_stage(entry["accuracy"])
        stages = sorted(entry["latency_ms"].items(), key=lambda item: (item[0] == ACT, item[0] == WHOLE))
        yield Table(
            f"{size}: {entry['frames']:,} frames in a mean of {entry['mean_ms']:.2f} ms,"
            f" after {entry['warm_up_seconds']:.2f} s of warm-up",
            ("milliseconds", "p50", "p95", "p99", "max", "accuracy"),
            [(stage, *(f"{value:.3f}" for value in ms.values()), notes.get(stage, "")) for stage, ms in stages],
        )
        groups = ((group, entry["accuracy"][group]) for group in GROUPS)
        if found := [(g, s["count"], percent(s["precision"]), percent(s["recall"])) for g, s in groups if s["count"]]:
            yield Table(f"{size}: the detector", ("", "count", "precision", "recall"), found)
        cascade = entry["cascade"].items()
        if steps := [(name, s["entering"], percent(s["rejected"]), f"{s['mean_ms']:.3f}") for name, s in cascade]:
            yield Table(f"{size}: the cascade, per frame", ("stage", "candidates", "rejected", "mean ms"), steps)
        if earlier is not None and entry not in held_out:
            before = earlier.get(size, {})
            rows = [
                (name, f"{then:.3f}", f"{now:.3f}", f"{now - then:+.3f}")
                for name, now in figures(entry).items()
                if now is not None and (then := before.get(name)) is not None
            ]
            title = "against the earlier result" if rows else "the earlier result has no such size"
            yield Table(f"{size}: {title}", ("figure", "before", "now", "change"), rows)


def _accuracy_by_stage(accuracy: dict[str, dict[str, Any]]) -> dict[str, str]:
    """Each figure beside the stage that settles it."""
    hud, pose, tiles = accuracy["hud"], accuracy["pose"], accuracy["tiles"]
    notes = {
        "range": (accuracy["range"], f"median error {percent(accuracy['range']['error'])} from 1 to 12 m"),
        "hud": (hud, f"{percent(hud['right'], 3)} right, {percent(hud['wrong'], 3)} wrong"),
        "pose": (pose, f"worst drift {percent(pose['drift'], 2)} of the path"),
        "map": (tiles, f"tiles {percent(tiles['right'])} right"),
    }
    return {stage: f"{text} (n = {scores['count']:,})" for stage, (scores, text) in notes.items() if scores["count"]}


def machine_line(machine: dict[str, Any]) -> str:
    return "{processor}, {threads} thread of {cores} cores; {system}, Python {python}, Numba {numba}".format(**machine)


def speed_table(result: dict[str, Any]) -> Table:
    rows = [
        (
            name,
            f"{row['per_second']:.0f}",
            row["rate_ratio"],
            f"{row['p50']:.3f}",
            f"{row['p99']:.3f}",
            row["p50_steps"],
            row["p99_steps"],
        )
        for name, row in result["contenders"].items()
    ]
    head = ("", "a second", "x ViZDoom's rate", "p50 ms", "p99 ms", "p50 in ViZDoom steps", "p99")
    return Table(f"{result['size']}; the whole loop runs at {result['times_real_time']:.0f}x real time", head, rows)


def write(folder: Path, result: dict[str, Any], cards: list[Scorecard]) -> None:
    write_atomically(folder / "perception.json", json.dumps(result, indent=1).encode())
    write_atomically(folder / "latency.png", plots.png(_latency(result, cards)))
    failures = sorted((failure for card in cards[:1] for failure in card.failures.values()), key=lambda f: -f.weight)
    stills = [plots.Still(f.color, f.caption, {"red": [f.box] if f.box else []}) for f in failures]
    title = f"The worst failures at {cards[0].size}" if stills else "No failure"
    write_atomically(folder / "failures.png", plots.png(plots.sheet(title, stills)))


def _latency(result: dict[str, Any], cards: list[Scorecard]) -> Figure:
    made, (stages, whole, accuracy) = plots.figure(3, width=4.8, height=4.2)
    width = 0.8 / len(cards)
    for n, (entry, card) in enumerate(zip(result["sizes"], cards, strict=True)):
        parts = {name: ms for name, ms in entry["latency_ms"].items() if name not in (WHOLE, ACT)}
        p50, p99 = (np.array([ms[rank] for ms in parts.values()]) for rank in ("p50", "p99"))
        rows = np.arange(len(parts))
        stages.barh(rows - 0.4 + (n + 0.5) * width, p50, width, xerr=[0 * p50, p99 - p50], error_kw={"linewidth": 0.6})
        stages.set_yticks(rows, list(parts))
        whole.ecdf(1000 * np.array(card.seconds[WHOLE]), label=entry["size"])
        scores = {f"{g} {m}": entry["accuracy"][g][m] for g in GROUPS for m in ("precision", "recall")}
        accuracy.plot([np.nan if value is None else 100 * value for value in scores.values()], range(len(scores)), "o")
        accuracy.set_yticks(range(len(scores)), list(scores))
    stages.set(title="Each perception: median, and p99", xlabel="ms")
    whole.set(title="All perception", xlabel="ms", ylabel="share of frames within")
    whole.set_xlim(0, 1.5 * max(entry["latency_ms"][WHOLE]["p99"] for entry in result["sizes"]))
    whole.legend(loc="lower right")
    accuracy.set(title="The detector", xlabel="%")
    stages.invert_yaxis()
    accuracy.invert_yaxis()
    return made
