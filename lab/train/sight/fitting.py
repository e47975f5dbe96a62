"""Trains the sight network. A run that is killed goes on from its last checkpoint."""

import hashlib
import io
import math
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ....contract import Profile
from ....contract.extras import require
from ....contract.storage import write_atomically
from ....games import adapter
from ...parallel import Pool
from .examples import Course, Examples, prepare

BATCH, RATE, WARM_UP, CHECKPOINT_STEPS = 16, 4e-3, 0.03, 500
FOCAL, FOCAL_FOR_THINGS = 40.0, 80.0
"""Pixels. Doors and switches need less than monsters do."""


def train_sight(
    game: str, profile: Profile, out: Path, levels: Sequence[str], lessons: int | None, steps: int, pool: Pool
) -> int:
    """Returns the number of views. Lessons and checkpoints lie in a folder beside `out` until it is written."""
    torch, _ = (require(module, extra="sight") for module in ("torch", "onnx"))
    from . import model

    lessons = lessons or adapter(game).lesson_counts.get("sight", 400)
    focal = FOCAL_FOR_THINGS if profile.view.outlined else FOCAL
    terms = repr((game, profile.name, levels, focal)).encode()
    folder = out.with_name(f"{out.name}.{hashlib.sha256(terms).hexdigest()[:8]}.training")
    folder.mkdir(exist_ok=True)
    course = Course(game, profile, tuple(levels), focal, folder)
    pool.each(partial(prepare, course), range(lessons))
    examples, device = Examples(course, lessons), "cuda" if torch.cuda.is_available() else "cpu"

    torch.manual_seed(0)
    halved = device == "cuda" or torch.ops.mkldnn._is_mkldnn_bf16_supported()
    net: Any = model.Net(len(examples.classes))
    net.to(device, memory_format=torch.channels_last)
    optimiser, done = torch.optim.AdamW(net.parameters(), RATE, weight_decay=0.02), 0
    if (checkpoint := folder / f"checkpoint-{lessons}-{steps}.pt").exists():
        done, *states = torch.load(checkpoint, device, weights_only=True)
        for part, state in zip((net, optimiser), states, strict=True):
            part.load_state_dict(state)
    for step in pool.progress(range(done, steps), steps - done):
        share = (step + 1) / steps
        optimiser.param_groups[0]["lr"] = RATE * min(share / WARM_UP, 1.0) * (1 + math.cos(math.pi * share)) / 2
        inputs, *targets = (torch.from_numpy(a).to(device) for a in examples.batch(np.random.default_rng(step), BATCH))
        optimiser.zero_grad()
        with torch.autocast(device, torch.bfloat16, enabled=halved):
            answer = net(inputs.contiguous(memory_format=torch.channels_last))
        model.loss(answer, *targets).backward()
        torch.nn.utils.clip_grad_norm_(net.parameters(), 2.0)
        optimiser.step()
        if (step + 1) % CHECKPOINT_STEPS == 0:
            torch.save([step + 1, net.state_dict(), optimiser.state_dict()], buffer := io.BytesIO())
            write_atomically(checkpoint, buffer.getvalue())
    model.export(net.cpu(), examples.classes, focal, out)
    shutil.rmtree(folder)
    return len(examples)
