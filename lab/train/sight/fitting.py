"""Trains the sight network. A run that is killed goes on from its last checkpoint."""

import hashlib
import io
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ....contract import Profile
from ....contract.extras import require
from ....contract.storage import write_atomically
from ....games import adapter
from ....vision.detect.network import SHAPES
from ...parallel import Pool
from .captured import count_lessons
from .examples import Course, load, prepare

RATE, WARM_UP, COOL_DOWN, CHECKPOINT_STEPS = 3e-3, 0.01, 0.6, 500
ONWARD_RATE, CUTTERS = 1e-3, 6
"""For a network that has learned already; and processes that keep a GPU fed."""
SMALL, LARGE, GUESSING = (40.0, (8, 16, 32, 48)), (80.0, (16, 32, 64, 128)), (80.0, (16, 48, 96, 160))
"""Focal length in pixels, and the network's widths. Doors and switches need less of each than monsters do."""


class Effort(NamedTuple):
    lessons: int | None
    steps: int
    batch: int
    start: Path | None = None
    """A network to go on from."""


def train_sight(
    game: str, profile: Profile, out: Path, levels: Sequence[str] | Path, effort: Effort, pool: Pool
) -> int:
    """`levels` are more for the game's lessons, or else a folder of captured frames. Returns the number of views.

    Lessons and checkpoints lie in a folder beside `out` until it is written.
    """
    torch, _ = (require(module, extra="sight") for module in ("torch", "onnx"))
    from . import model
    from .batches import Batches

    lessons, steps, batch, start = effort
    frames, more = (levels, ()) if isinstance(levels, Path) else (None, tuple(levels))
    lessons = count_lessons(frames) if frames else lessons or adapter(game).lesson_counts.get("sight", 400)
    focal, widths = (
        GUESSING if (guesses := not profile.depth) else LARGE if profile.view.outlined or profile.view.tilts else SMALL
    )
    terms = repr((game, profile.name, levels, focal, guesses)).encode()
    folder = out.with_name(f"{out.name}.{hashlib.sha256(terms).hexdigest()[:8]}.training")
    folder.mkdir(exist_ok=True)
    course = Course(game, profile, more, focal, folder, frames)
    pool.each(partial(prepare, course), range(lessons))
    device = "cuda" if torch.cuda.is_available() else "cpu"
    examples = Batches(map(partial(load, course), range(lessons)), profile.view.eye_height, guesses)

    torch.manual_seed(0)
    torch.backends.cudnn.benchmark = True
    halved = device == "cuda" or torch.ops.mkldnn._is_mkldnn_bf16_supported()
    net: Any = model.Net(len(examples.classes) + 4 + SHAPES * guesses, widths)
    if start:
        model.go_on_from(net, start, examples.classes)
    net.to(device, memory_format=torch.channels_last)
    optimiser, done = torch.optim.AdamW(net.parameters(), RATE, weight_decay=0.05, fused=True), 0
    if (checkpoint := folder / f"checkpoint-{lessons}-{steps}-{batch}.pt").exists():
        done, *states = torch.load(checkpoint, device, weights_only=True)
        for part, state in zip((net, optimiser), states, strict=True):
            part.load_state_dict(state)
    batches = examples.stream(range(done, steps), batch, CUTTERS if device == "cuda" else 0)
    for step, parts in pool.progress(batches, steps - done):
        inputs, *targets = (part.to(device) for part in parts)
        share = (step + 1) / steps
        optimiser.param_groups[0]["lr"] = (ONWARD_RATE if start else RATE) * min(
            share / WARM_UP, 1.0, (1 - share) / COOL_DOWN
        )
        optimiser.zero_grad()
        with torch.autocast(device, torch.bfloat16, enabled=halved):
            answer = net(inputs.contiguous(memory_format=torch.channels_last))
        model.loss(answer, *targets).backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 2.0, error_if_nonfinite=True)
        optimiser.step()
        if (step + 1) % CHECKPOINT_STEPS == 0:
            torch.save([step + 1, net.state_dict(), optimiser.state_dict()], buffer := io.BytesIO())
            write_atomically(checkpoint, buffer.getvalue())
    model.export(net.cpu(), {"classes": examples.classes, "focal": focal, "guesses": guesses}, out)
    shutil.rmtree(folder)
    return len(examples)
