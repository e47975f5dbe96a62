"""`teach sight`: the colour network and the detector, from the recordings and from boxes."""

import hashlib
import itertools
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...contract import Frame, InputError, Profile
from ...contract.extras import require
from ...vision.camera import Camera, camera_for
from ..bench.captures import CaptureWriter, Labels
from ..bench.footage import PICTURES, open_footage
from ..parallel import Pool
from ..train.eyes import train_detector_on
from ..train.sight.fitting import Effort, train_sight
from .cutouts import Cutout, cut_out, furnished
from .folder import Folder
from .parallax import ranged
from .playing import NETWORK
from .stereo import sidesteps

DETECTOR, BATCH, LEAST_VIEWS, LESSON_VIEWS = "colour.npz", 12, 20, 2400
"""Each view is furnished anew until there are about so many."""


class Taught(NamedTuple):
    views: int
    cutouts: int


def teach_sight(
    folder: Folder, labels: Path | None, names: Mapping[str, str], steps: int, pool: Pool, say: Callable[[str], None]
) -> Taught:
    """It starts from the network that knows Doom. Its lessons stay until it is done, so that it can resume."""
    for module, extra in (("torch", "sight"), ("onnx", "sight"), *[("lightgbm", "train")] * bool(labels)):
        require(module, extra=extra)
    profile, fixed = folder.profile.without_depth(), folder.fixed
    camera = camera_for(profile, *profile.hud.reference[::-1], len(fixed))
    cutouts = _cutouts(folder, labels, names, camera) if labels else []
    say("Finding range by motion")
    samples = pool.progress(itertools.chain(*(captures := folder.recordings())), sum(map(len, captures)))
    views = [view for step in sidesteps(samples) for view in ranged(step, fixed, profile)]
    if len(views) < LEAST_VIEWS:
        raise InputError(f"only {len(views)} views have a range, and {LEAST_VIEWS} are needed; run `teach play` again")
    terms = repr((len(views), profile.view, [(cutout.kind, cutout.mask.sum()) for cutout in cutouts])).encode()
    work = folder.path / f"{hashlib.sha256(terms).hexdigest()[:8]}.training"
    shutil.rmtree(lessons := work / "views", ignore_errors=True)
    writer = CaptureWriter(lessons, profile, "jpg")
    for frame, own in _lessons(views, cutouts, camera, min(LESSON_VIEWS, steps * BATCH)):
        writer.add(frame, None, own)
    say(f"Training on {len(views)} views and {len(cutouts)} things")
    start = Profile.load("doom").without_depth().sight
    train_sight(profile.name, profile, work / NETWORK, lessons, Effort(None, steps, BATCH, start), pool)
    if cutouts:
        trained = profile.model_copy(update={"sight": work / NETWORK})
        train_detector_on(open_footage(lessons), trained, work / DETECTOR, pool)
        (work / DETECTOR).replace(folder.path / DETECTOR)
    (work / NETWORK).replace(folder.path / NETWORK)
    folder.edit({"colour.sight": NETWORK, "colour.detector": DETECTOR if cutouts else None})
    shutil.rmtree(work)
    return Taught(len(views), len(cutouts))


def _cutouts(folder: Folder, labels: Path, names: Mapping[str, str], camera: Camera) -> list[Cutout]:
    """Some exports bring the pictures along, under other names and at another size."""
    brought = labels.is_dir() and any(path.suffix.lower() in PICTURES for path in labels.rglob("*"))
    footage = open_footage(labels if brought else folder.pictures, labels, names)
    if cutouts := cut_out(footage.part(slice(None)), camera, folder.profile.hud.reference):
        return cutouts
    raise InputError(f"{labels}: no box names a kind of thing; say what your classes are, as in --name person=enemy")


def _lessons(
    views: Sequence[Frame], cutouts: Sequence[Cutout], camera: Camera, count: int
) -> Iterator[tuple[Frame, Labels]]:
    rng = np.random.default_rng(0)
    for view in [*views] * (max(count // len(views), 1) if cutouts else 1):
        frame, things = furnished(view, cutouts, camera, rng)
        yield Frame(frame.color, frame.depth, 0.0), Labels(objects=things)
