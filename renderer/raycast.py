"""The software renderer: one ray a column, then rows of packed pixels."""

import math
from functools import partial

import numpy as np

from ..contract.kernels import kernel
from .art.sprites import CANVAS, PIXELS_PER_METRE
from .art.textures import CRATE_SIDE, CRATE_TOP, SLOT_HEIGHT, TEXELS_PER_METRE, WIDTH
from .relief import SLOT, Camera, draw_relief, lit
from .scene import CELL, CRATE_HEIGHT, EYE_HEIGHT, FADE, NEAR, SIDE_SHADE, Renderer, Scene, Stage

# Explicit 32-bit arithmetic lets the row loops compile to vector instructions.
u32, i32, f32 = np.uint32, np.int32, np.float32


class Raycaster(Renderer):
    def __init__(self, stage: Stage, size: tuple[int, int]) -> None:
        super().__init__(stage, size)
        self._cells = np.dstack([stage.light, stage.floors, stage.ceilings, stage.crates]).view(u32).ravel()
        self._texels = stage.textures.ravel()
        self._pixels = np.empty((self.height, self.width), u32)

    def _draw_world(self, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
        return self._pixels, self._draw(scene, as_labels=False)

    def _label_world(self, scene: Scene) -> np.ndarray:
        self._draw(scene, as_labels=True)
        return self._pixels.astype(i32)

    def _draw(self, scene: Scene, as_labels: bool) -> np.ndarray:
        depth = np.empty((self.height, self.width), f32)
        camera = (scene.x, scene.y, math.cos(scene.yaw), math.sin(scene.yaw), self.focal, scene.z)
        stage, sheet = self.stage, self.stage.sheet
        if stage.flat:
            walls = _draw_level(stage.walls, self._cells, self._texels, camera, self._pixels, depth)
        else:
            reliefs = (stage.relief, scene.relief)
            walls = draw_relief(stage.walls, self._cells, self._texels, reliefs, camera, (self._pixels, depth))
        if as_labels:
            self._pixels[:] = 0
        _draw_sprites(
            scene.sprites, sheet.images, sheet.bounds, stage.light, camera, walls, as_labels, self._pixels, depth
        )
        return depth

    def close(self) -> None:
        """Nothing is held."""


@kernel
def _draw_level(
    walls: np.ndarray, cells: np.ndarray, texels: np.ndarray, camera: Camera, pixels: np.ndarray, depth: np.ndarray
) -> np.ndarray:
    """Draw walls, floor, ceiling and crates. Returns the depth of each column's wall."""
    x, y, cos, sin, focal, _ = camera
    width, stride = pixels.shape[1], walls.shape[1]
    rays, reach = np.empty((2, width), f32), np.empty(width, f32)
    strips, lights = np.empty(width, i32), np.empty(width, i32)
    crates = []
    for column in range(width):
        offset = (column + 0.5 - width / 2) / focal
        dx, dy = cos + sin * offset, sin - cos * offset
        cx, cy = int(x / CELL), int(y / CELL)
        per_x, per_y = CELL / max(abs(dx), 1e-12), CELL / max(abs(dy), 1e-12)
        next_x = per_x * (cx + 1 - x / CELL if dx > 0 else x / CELL - cx)
        next_y = per_y * (cy + 1 - y / CELL if dy > 0 else y / CELL - cy)
        while True:
            light = float(cells[cy * stride + cx] & 255)
            if next_x < next_y:
                z, along = next_x, y + next_x * dy
                cx += 1 if dx > 0 else -1
                next_x += per_x
            else:
                z, along = next_y, x + next_y * dx
                cy += 1 if dy > 0 else -1
                next_y += per_y
                light *= SIDE_SHADE
            strip = (int(along * TEXELS_PER_METRE) & (WIDTH - 1)) * SLOT_HEIGHT
            shade = int(light / (1 + FADE * z))
            if walls[cy, cx]:
                break
            if cells[cy * stride + cx] >> 24:
                crates.append((column, z, min(next_x, next_y), strip, shade, cells[cy * stride + cx] & 255))
        rays[0, column], rays[1, column], reach[column] = dx * TEXELS_PER_METRE, dy * TEXELS_PER_METRE, z
        strips[column], lights[column] = walls[cy, cx] * SLOT + strip, shade
    _fill_rows(cells, stride, texels, camera, rays[0], rays[1], reach, strips, lights, pixels, depth)
    for column, near, far, strip, shade, top_light in crates[::-1]:
        horizon = pixels.shape[0] / 2 - 0.5
        first = math.ceil(horizon + (EYE_HEIGHT - CRATE_HEIGHT) * focal / max(far, 1e-3))
        last = min(math.ceil(horizon + EYE_HEIGHT * focal / max(near, 1e-3)), pixels.shape[0])
        for row in range(first, last):
            slope = (row - horizon) / focal
            z = (EYE_HEIGHT - CRATE_HEIGHT) / slope
            if z > near:
                u = int(x * TEXELS_PER_METRE + rays[0, column] * z) & (WIDTH - 1)
                v = int(y * TEXELS_PER_METRE + rays[1, column] * z) & (WIDTH - 1)
                texel, bright = texels[CRATE_TOP * SLOT + u * SLOT_HEIGHT + v], u32(top_light / (1 + FADE * z))
            else:
                v = int((slope * near - EYE_HEIGHT + CRATE_HEIGHT) * TEXELS_PER_METRE)
                z, texel, bright = near, texels[CRATE_SIDE * SLOT + strip + v], u32(shade)
            pixels[row, column], depth[row, column] = lit(texel, bright), z
    return reach


@partial(kernel, fastmath={"nnan", "nsz"})
def _fill_rows(
    cells: np.ndarray,
    stride: int,
    texels: np.ndarray,
    camera: Camera,
    ray_x: np.ndarray,
    ray_y: np.ndarray,
    reach: np.ndarray,
    strips: np.ndarray,
    lights: np.ndarray,
    pixels: np.ndarray,
    depth: np.ndarray,
) -> None:
    """The eye is halfway up the wall, so a row and its mirror share their depth and their place."""
    height, width = pixels.shape
    x, y, focal = f32(camera[0] * TEXELS_PER_METRE), f32(camera[1] * TEXELS_PER_METRE), camera[4]
    cell, spot, shade = np.empty(width, u32), np.empty(width, i32), np.empty(width, u32)
    above, below = np.empty(width, u32), np.empty(width, u32)
    middle, pitch = f32(EYE_HEIGHT * TEXELS_PER_METRE), i32(stride)
    first, last = 0, width
    for row in range((height + 1) // 2):
        slope = max((height / 2 - row - 0.5) / focal, 1e-6)
        flat, rise = f32(EYE_HEIGHT / slope), f32(slope * TEXELS_PER_METRE)
        fade = i32(256 / (1 + FADE * flat))
        top, bottom, depths = pixels[row], pixels[height - 1 - row], depth[row]
        for c in range(width):
            z = min(reach[c], flat)
            u, v = i32(x + ray_x[c] * z), i32(y + ray_y[c] * z)
            depths[c] = z
            cell[c] = i32(i32(v >> i32(6)) * pitch) + i32(u >> i32(6))
            spot[c] = i32(i32(u & i32(WIDTH - 1)) * i32(SLOT_HEIGHT)) + i32(v & i32(WIDTH - 1))
        mirror = depth[height - 1 - row]
        for c in range(width):
            mirror[c] = min(reach[c], flat)
        while first < last and reach[first] < flat:  # towards the horizon, fewer columns show floor
            first += 1
        while first < last and reach[last - 1] < flat:
            last -= 1
        for c in range(np.uint64(first), np.uint64(last)):
            cell[c] = cells[cell[c]]
        for c in range(width):
            wall, packed, up = reach[c] < flat, i32(cell[c]), rise * depths[c]
            wall_top, wall_bottom = i32(strips[c] + i32(middle - up)), i32(strips[c] + i32(middle + up))
            ceiling = i32(i32(i32(i32(packed >> i32(16)) & i32(255)) * i32(SLOT)) + spot[c])
            floor = i32(i32(i32(i32(packed >> i32(8)) & i32(255)) * i32(SLOT)) + spot[c])
            wall_light, flat_light = lights[c], i32(i32(i32(packed & i32(255)) * fade) >> i32(8))
            above[c] = wall_top if wall else ceiling
            below[c] = wall_bottom if wall else floor
            shade[c] = wall_light if wall else flat_light
        for c in range(width):
            above[c], below[c] = texels[above[c]], texels[below[c]]
        for c in range(width):
            top[c] = lit(above[c], shade[c])
        for c in range(width):
            bottom[c] = lit(below[c], shade[c])


@kernel
def _draw_sprites(
    sprites: np.ndarray,
    images: np.ndarray,
    bounds: np.ndarray,
    light: np.ndarray,
    camera: Camera,
    walls: np.ndarray,
    as_labels: bool,
    pixels: np.ndarray,
    depth: np.ndarray,
) -> None:
    x, y, cos, sin, focal, feet = camera
    height, width = pixels.shape
    for number in range(len(sprites)):
        sx, sy, foot, image, bright = sprites[number]
        z = (sx - x) * cos + (sy - y) * sin
        if z < NEAR:
            continue
        scale = focal / z / PIXELS_PER_METRE
        left = width / 2 - 0.5 + ((sx - x) * sin - (sy - y) * cos) * focal / z - CANVAS / 2 * scale
        top = height / 2 - 0.5 + (EYE_HEIGHT + feet - foot) * focal / z - CANVAS * scale
        u0, v0, u1, v1 = bounds[int(image)]
        first, last = max(math.ceil(left + u0 * scale), 0), min(math.ceil(left + u1 * scale), width)
        while first < last and walls[first] <= z:
            first += 1
        if first >= last:
            continue
        shade = u32(255 if bright else light[int(sy / CELL), int(sx / CELL)] / (1 + FADE * z))
        step = 1 / scale
        for row in range(max(math.ceil(top + v0 * scale), 0), min(math.ceil(top + v1 * scale), height)):
            line = images[int(image), min(int((row - top) * step), CANVAS - 1)]
            for column in range(first, last):
                texel = line[min(int((column - left) * step), CANVAS - 1)]
                if texel >> 24 and z < depth[row, column]:
                    pixels[row, column] = u32(number + 1) if as_labels else lit(texel, shade)
                    depth[row, column] = z
