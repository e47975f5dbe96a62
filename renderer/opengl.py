"""The OpenGL renderer: triangles and a depth buffer, read back and made metric."""

import math
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from . import scene as constants
from .art.sprites import CANVAS, PIXELS_PER_METRE
from .art.textures import SLOT_HEIGHT, WIDTH
from .context import current
from .meshes import CHUNK, Mesh
from .scene import CELL, NEAR, WALL_HEIGHT, Renderer, Scene, Stage

FAR = 2000.0
SHEET_COLUMNS = 16


class OpenGLRenderer(Renderer):
    def __init__(self, stage: Stage, size: tuple[int, int]) -> None:
        super().__init__(stage, size)
        self._mesh, self._relief = Mesh(stage), stage.relief
        self._pixels = np.empty((self.height, self.width), np.uint32)
        self._owned: list[Any] = []
        north, east = (cells * CELL for cells in stage.walls.shape)
        floor = np.array([(0, 0, 0), (east, 0, 0), (east, north, 0), (0, 0, 0), (east, north, 0), (0, north, 0)])
        flats = np.concatenate([floor, floor[::-1] + np.array([0, 0, WALL_HEIGHT])]).astype(np.float32)
        with current() as gl:
            own = self._own
            self._depth = own(gl.depth_renderbuffer(size))
            self._target = own(gl.framebuffer(own(gl.renderbuffer(size)), self._depth))
            cells = np.dstack([stage.light, stage.floors, stage.ceilings, stage.crates]).view(np.uint32)[..., 0]
            self._art, self._cells, self._sheet = (
                own(gl.texture(image.shape[::-1], 4, np.ascontiguousarray(image)))
                for image in (stage.textures.reshape(-1, SLOT_HEIGHT), cells, _tiled(stage.sheet.images))
            )
            self._instances = own(gl.buffer(reserve=64, dynamic=True))
            self._faces = own(gl.buffer(self._mesh.vertices(stage.relief)))
            self._uprights, self._flats, self._sprites = (
                own(gl.vertex_array(_program(gl, name), [layout]))
                for name, layout in {
                    "UPRIGHTS": (self._faces, "3f 4f", "place", "surface"),
                    "FLATS": (own(gl.buffer(flats)), "3f", "place"),
                    "SPRITES": (self._instances, "4f 4f 2f/i", "stand", "bounds", "image"),
                }.items()
            )

    def _own(self, resource: Any) -> Any:
        self._owned.append(resource)
        return resource

    def _draw_world(self, scene: Scene) -> tuple[np.ndarray, np.ndarray]:
        depth = np.empty((self.height, self.width), np.float32)
        with current() as gl:
            self._draw(gl, scene, labelling=False)
            self._target.read_into(depth, attachment=-1, components=1, dtype="f4")
        np.subtract(FAR / (FAR - NEAR), depth, out=depth)
        return self._pixels, np.divide(FAR * NEAR / (FAR - NEAR), depth, out=depth)

    def _label_world(self, scene: Scene) -> np.ndarray:
        with current() as gl:
            self._draw(gl, scene, labelling=True)
        return (self._pixels & 0xFFFFFF).astype(np.int32)

    def _draw(self, gl: Any, scene: Scene, labelling: bool) -> None:
        if not self._owned:
            raise RuntimeError("the game is closed")
        ahead = np.array([math.cos(scene.yaw), math.sin(scene.yaw)])
        for mesh in (self._uprights, self._flats, self._sprites):
            mesh.program["eye"].value = (scene.x, scene.y, *ahead)
            mesh.program["lens"].value = (2 * self.focal / self.width, 2 * self.focal / self.height)
            mesh.program["feet"].value = scene.z
            mesh.program["labelling"].value = labelling
        if scene.relief is not self._relief:
            self._relief = scene.relief
            self._faces.write(self._mesh.vertices(scene.relief))
        self._target.use()
        self._target.clear()
        gl.enable_only(gl.DEPTH_TEST | gl.CULL_FACE)
        gl.front_face = "cw"  # the picture is drawn upside down
        self._art.use(0)
        self._cells.use(1)
        away = self._mesh.centres - (scene.x, scene.y)
        depths = away @ ahead
        in_view = depths - np.abs(away @ (ahead[1], -ahead[0])) > -(CHUNK + 2) * CELL
        for chunk in sorted(np.flatnonzero(in_view), key=lambda chunk: away[chunk] @ away[chunk]):
            first, last = self._mesh.starts[chunk : chunk + 2].tolist()
            self._uprights.render(vertices=last - first, first=first)
        if self.stage.flat:
            self._flats.render()
        if len(instances := self._sprite_table(scene)):
            self._instances.orphan(instances.nbytes)
            self._instances.write(instances)
            self._sheet.use(0)
            self._sprites.render(gl.TRIANGLE_STRIP, vertices=4, instances=len(instances))
        self._target.read_into(self._pixels, components=4)

    def _sprite_table(self, scene: Scene) -> np.ndarray:
        x, y, foot, image, bright = scene.sprites.T
        light = np.where(bright, -1.0, self.stage.light[(y / CELL).astype(int), (x / CELL).astype(int)])
        columns = (x, y, foot, light, self.stage.sheet.bounds[image.astype(int)], image, np.arange(len(x)))
        return np.ascontiguousarray(np.column_stack(columns), np.float32)

    def close(self) -> None:
        if self._owned:
            with current():
                while self._owned:
                    self._owned.pop().release()


def _tiled(images: np.ndarray) -> np.ndarray:
    """The sprites side by side in one image."""
    padded = np.pad(images, ((0, -len(images) % SHEET_COLUMNS), (0, 0), (0, 0)))
    return padded.reshape(-1, SHEET_COLUMNS, CANVAS, CANVAS).swapaxes(1, 2).reshape(-1, SHEET_COLUMNS * CANVAS)


@cache
def _program(gl: Any, name: str) -> Any:
    floats = {key: getattr(constants, key) for key in ("CELL", "EYE_HEIGHT", "FADE", "NEAR")}
    floats |= {"FAR": FAR, "TEXTURE_WIDTH": WIDTH, "CANVAS": CANVAS, "PIXELS_PER_METRE": PIXELS_PER_METRE}
    macros = {name: 1, "SHEET_COLUMNS": SHEET_COLUMNS} | {key: float(value) for key, value in floats.items()}
    head = "#version 330\n" + "".join(f"#define {key} {value}\n" for key, value in macros.items())
    body = Path(__file__).with_name("shaders.glsl").read_text(encoding="utf-8")
    program = gl.program(vertex_shader=f"{head}#define VERTEX\n{body}", fragment_shader=head + body)
    if name == "FLATS":
        program["cells"].value = 1
    return program
