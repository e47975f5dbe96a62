"""Scene in, colour and depth out."""

from ..contract.errors import InputError, unknown
from .scene import Renderer, Stage

MIN_SIDE, MAX_SIDE = 16, 4096


def make_renderer(name: str, stage: Stage, size: tuple[int, int]) -> Renderer:
    """`raycast` or `opengl`, for frames of `size` (width, height)."""
    if not all(MIN_SIDE <= side <= MAX_SIDE for side in size):
        raise InputError(f"size {size[0]}x{size[1]}: each side is {MIN_SIDE} to {MAX_SIDE} pixels")
    if name == "raycast":
        from .raycast import Raycaster

        return Raycaster(stage, size)
    if name == "opengl":
        from .opengl import OpenGLRenderer

        return OpenGLRenderer(stage, size)
    raise InputError(unknown("renderer", name, ("raycast", "opengl")))
