"""Range from motion. Matching is noisy, so each column is cut into plumb and level pieces, as the network sees it."""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from ...contract import Frame, Profile
from ...contract.kernels import kernel
from ...vision.camera import Camera, camera_for
from .stereo import SHIFTS, WIDTH, Sidestep, Stereo

BASELINE, APART, FAR = 0.3, 0.06, 40.0
"""Metres between the eyes of a pair; seconds between two views that are kept; and metres to which range reaches."""
MATCHED = 0.55
"""The share of a view that must match."""
CUT, OUTLIER = 5.0, 1.2
"""What a new piece costs, and the most that one sample does, in pixels of shift."""


def ranged(step: Sidestep, fixed: np.ndarray, profile: Profile) -> Iterator[Frame]:
    """Some of its frames, with depth."""
    (height, width), motion, kept = step.frames[0].color.shape[:2], profile.motion, -math.inf
    stereo, camera, span = Stereo(step, fixed), camera_for(profile, height, width, len(fixed)), BASELINE / motion.speed
    eye, steady = camera.eye * profile.view.stretch, step.frames[0].time + 3 * motion.lag + motion.latency
    for first, frame in enumerate(step.frames):
        if frame.time - kept < APART or not (pair := stereo.partner(first, span)):
            continue
        shifts, expected = stereo.shifts(pair), motion.speed * (step.frames[pair.second].time - frame.time) / eye
        # Where a near wall hides the floor, the pace must tell the baseline.
        slope = stereo.floor_slope(shifts) or expected * bool(frame.time > steady and stereo.partner(pair.second, span))
        if np.isfinite(shifts).mean() > MATCHED * (1 - fixed.mean()) and 0.4 < slope / expected < 1.7:
            depth, kept = np.full((height, width), np.nan, np.float32), frame.time
            pieces, parallax = (
                _pieces(_columns(shifts), slope, stereo.horizon),
                camera.focal * WIDTH / width * slope * eye,
            )
            depth[: len(fixed)] = np.where(fixed, np.nan, _depth(pieces, parallax, camera, (width, len(fixed))))
            yield Frame(frame.color, depth, frame.time)


def _columns(shifts: np.ndarray) -> np.ndarray:
    """Every other one. Those that the second eye could not see repeat the nearest that it could."""
    columns = np.fmax(shifts[:, ::2], shifts[:, 1::2]).T
    known = np.isfinite(columns).mean(axis=1)
    good = np.flatnonzero(known >= min(0.4, known.max()))
    return np.ascontiguousarray(columns[good[np.abs(np.arange(len(columns))[:, None] - good).argmin(axis=1)]], "f4")


@kernel
def _pieces(columns: np.ndarray, slope: float, horizon: float) -> np.ndarray:
    """For each sample: a plumb piece's shift; or, below 0, a level one's slope."""
    states = np.concatenate((np.arange(0, SHIFTS**0.5, 0.06) ** 2, -slope * np.exp(np.arange(-24, 25) * 0.06)))
    states, floor, rows = states.astype(np.float32), len(states) - 25, columns.shape[1]
    found, stays = np.empty(columns.shape, np.float32), np.empty((rows, len(states)), np.bool_)
    best, chosen = np.empty(rows + 1, np.int64), np.empty(rows, np.int64)
    for u in range(len(columns)):
        costs = np.zeros(len(states), np.float32)
        for v in range(rows):
            best[v], seen, off = costs.argmin(), columns[u, v], abs(v - horizon)
            anew, under = costs[best[v]] + CUT, slope * (v - horizon)
            for k in range(len(states)):
                shift = states[k] if states[k] >= 0 else -states[k] * off
                stays[v, k] = costs[k] <= anew
                cost = min(abs(shift - seen) / (1 + 0.03 * seen), OUTLIER) if seen >= 0 else 0.3 * (shift < under - 0.5)
                costs[k] = (
                    min(costs[k], anew)
                    + cost
                    + 0.04 * (states[k] < 0 and k != floor)
                    + 0.5 * (states[k] < 0 and off < 4)
                )
        state = costs.argmin()
        for v in range(rows - 1, -1, -1):
            chosen[v], state = state, state if stays[v, state] else best[v]
        for v in range(rows):
            found[u, v] = states[chosen[v]]
    return found


def _depth(pieces: np.ndarray, parallax: float, camera: Camera, size: tuple[int, int]) -> np.ndarray:
    """`parallax` is the shift of a point one metre off."""
    rows = np.abs(np.arange(size[1]) - camera.horizon)[:, None] * pieces.shape[1] / size[1]
    states = cv2.resize(cv2.medianBlur(np.ascontiguousarray(pieces.T), 3), size, interpolation=cv2.INTER_NEAREST)
    shifts = np.where(states < 0, -states * rows, states)
    return np.where(shifts > parallax / FAR, parallax / np.maximum(shifts, 1e-3), np.nan)
