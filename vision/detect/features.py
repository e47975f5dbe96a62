"""What the cascade measures of a candidate. Sizes are in metres, so that one model serves every resolution."""

import math

import numpy as np

from ...contract.arrays import put
from ...contract.kernels import kernel
from ..camera import Camera
from .candidates import Candidates

OUTLINE_FEATURES = 18
_GRID = 6
_BANDS, _BAND_HEIGHT = 16, 0.14
_SAMPLES = 36
_OVERALL = 12
ALL_FEATURES = OUTLINE_FEATURES + _OVERALL + 3 * _GRID * _GRID + 5 * _BANDS


@kernel
def outline_features(depth: np.ndarray, found: Candidates, camera: Camera) -> np.ndarray:
    """Cheap: size, height above the floor, and what lies just beyond each edge."""
    table = np.zeros((len(found.boxes), OUTLINE_FEATURES), np.float32)
    for k in range(len(table)):
        left, top, right, bottom, area = found.boxes[k]
        z, row = found.depths[k], table[k]
        row[0], row[1], row[2] = z, (right - left) * z / camera.focal, (bottom - top) * z / camera.focal_down
        row[3] = camera.eye - (bottom - 0.5 - camera.horizon) * z / camera.focal_down
        row[4] = row[3] + row[2]
        row[5], row[6], row[7] = area / ((right - left) * (bottom - top)), right - left, bottom - top
        row[8], row[9] = row[1] / row[2], row[1] * row[2] * row[5]
        for side in range(4):
            upright = side < 2
            first, last = (top, bottom) if upright else (left, right)
            edge, outward = ((left, -1), (right - 1, 1), (top, -1), (bottom - 1, 1))[side]
            hidden, behind, seen = 0.0, 0.0, 0
            for along in range(first, last, 1 + (last - first) // 24):
                v, u = (along, edge) if upright else (edge, along)
                if found.owner[v, u] == k + 1:
                    v, u = (v, u + outward) if upright else (v + outward, u)
                    beyond = depth[v, u] if 0 <= v < depth.shape[0] and 0 <= u < depth.shape[1] else np.nan
                    hidden += not beyond >= z
                    behind += min(abs(beyond - z), 2.0) if beyond == beyond else 2.0
                    seen += 1
            row[10 + side], row[14 + side] = hidden * (1 + (last - first) // 24) / (last - first), behind / max(seen, 1)
    return table


@kernel
def all_features(
    color: np.ndarray, found: Candidates, camera: Camera, outline: np.ndarray, chosen: np.ndarray, from_foot: bool
) -> np.ndarray:
    """Dearer: the outline's features, then shape and colour by place in the box and by height.

    Heights count `from_foot`, or else from the floor that the bot stands on.
    """
    table = np.zeros((len(chosen), ALL_FEATURES), np.float32)
    for n, k in enumerate(chosen):
        left, top, right, bottom, _ = found.boxes[k]
        z, width, height = found.depths[k], right - left, bottom - top
        across, down = min(max(width, _GRID), _SAMPLES), min(max(height, _GRID), _SAMPLES)
        # Sums of: samples, samples inside, brightness, redness, blueness, edges of the silhouette.
        cells, bands = np.zeros((_GRID * _GRID, 6)), np.zeros((_BANDS, 6))
        total, squares, brightest, busy = np.zeros(6), np.zeros(3), 0.0, np.zeros(2)
        previous_row, floor = np.zeros(across), outline[k, 3] if from_foot else 0.0
        for j in range(down):
            v = top + int((j + 0.5) * height / down)
            level = camera.eye - (v - camera.horizon) * z / camera.focal_down - floor
            band, previous = min(max(int(level / _BAND_HEIGHT), 0), _BANDS - 1), 0.0
            for i in range(across):
                u, cell = left + int((i + 0.5) * width / across), j * _GRID // down * _GRID + i * _GRID // across
                cells[cell, 0] += 1
                bands[band, 0] += 1
                light = 0.0
                if found.owner[v, u] == k + 1:
                    light = color[v, u, 0] + 1.0 + color[v, u, 1] + color[v, u, 2]
                    red, blue = color[v, u, 0] / light, color[v, u, 2] / light
                    for column, value in enumerate((1.0, light, red, blue, 1.0 if previous == 0 else 0.0)):
                        cells[cell, column + 1] += value
                        bands[band, column + 1] += value
                        total[column + 1] += value
                    squares[0] += light * light
                    squares[1] += red * red
                    squares[2] += blue * blue
                    brightest = max(brightest, light)
                    busy[0] += abs(light - previous) if previous else 0.0
                    busy[1] += abs(light - previous_row[i]) if previous_row[i] else 0.0
                previous = previous_row[i] = light

        inside = max(total[1], 1.0)
        light, red, blue = max(total[2] / inside, 1.0), total[3] / inside, total[4] / inside
        row = table[n]
        put(row, outline[k])
        tint_spread = math.sqrt(max((squares[1] + squares[2]) / inside - red * red - blue * blue, 0.0))
        overall = (
            light * (1 + camera.fade * z),
            red,
            blue,
            math.hypot(red - 1 / 3, blue - 1 / 3),
            red - blue,
            math.sqrt(max(squares[0] / inside - light * light, 0.0)) / light,
            tint_spread,
            tint_spread * light,
            brightest / light,
            busy[0] / inside / light,
            busy[1] / inside / light,
            total[5] / down,
        )
        at = OUTLINE_FEATURES
        for value in overall:
            row[at] = value
            at += 1
        for sums in (cells, bands):
            for place in range(len(sums)):
                samples, hits = sums[place, 0], sums[place, 1]
                if hits:
                    row[at], row[at + 1] = hits / samples, sums[place, 2] / hits / light
                    row[at + 2] = math.hypot(sums[place, 3] / hits - red, sums[place, 4] / hits - blue)
                else:
                    row[at : at + 3] = -1.0 if samples == 0 else -0.5
                at += 3
        for band in range(_BANDS):
            rows = bands[band, 0] / across
            row[at] = bands[band, 1] / bands[band, 0] * outline[k, 1] if rows else -1.0
            row[at + 1] = bands[band, 5] / rows if rows else -1.0
            at += 2
    return table
