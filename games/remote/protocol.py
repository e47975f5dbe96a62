"""The messages. A client sends JSON text; the server answers each with JSON text, or with frames in binary."""

import base64
import dataclasses
import json
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, TypeAdapter

from ...contract import Controls, Frame, Profile
from ...contract.things import Object, Pose
from ...contract.truth import Truth, Verdict

VERSION, PORT = 1, 6800
MAX_REQUEST, MAX_REPLY = 1 << 16, 1 << 28
"""Bytes."""
MAX_TICKS = 1000
TOKEN = "FRAMEBOT_TOKEN"
MODELS = {
    "digits": "npz",
    "detector": "npz",
    "sight": "onnx",
    "diagram": "bifxml",
    "opponent": "json",
    "combat": "json",
    "ladder": "json",
    "colour.sight": "onnx",
    "colour.detector": "npz",
}
_LENGTH = struct.Struct("<I")


class Options(BaseModel):
    """What a client may choose of a game."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
    map: str | None = Field(default=None, max_length=1000)
    mode: str | None = None
    size: tuple[int, int] | None = None
    seconds: float | None = None
    renderer: str | None = None
    textures: NonNegativeInt | None = None
    skill: int | None = None
    style: str | None = None
    players: int | None = None
    opponents: int | None = None
    teams: list[int] | None = None
    people: list[int] | None = None
    health: int | None = None
    labels: bool | None = None


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Hello(_Request):
    type: Literal["hello"]
    protocol: int
    token: str = ""


class Choose(_Request):
    type: Literal["describe", "open"]
    options: Options = Options()


class Reset(_Request):
    type: Literal["reset"]
    seed: NonNegativeInt = 0


class Step(_Request):
    type: Literal["step"]
    controls: dict[int, Controls] = {0: Controls()}
    ticks: int = Field(default=1, ge=1, le=MAX_TICKS)


class Ask(_Request):
    type: Literal["frame", "truth"]
    player: NonNegativeInt = 0
    objects: bool = False


class Wait(_Request):
    type: Literal["wait"]


Request = Hello | Choose | Reset | Step | Ask | Wait
REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])


def pack_frames(frames: Mapping[int, Frame], finished: bool) -> bytes:
    listed = [
        {"player": player, "time": frame.time, "height": frame.color.shape[0], "width": frame.color.shape[1]}
        | ({"depth": False} if frame.depth is None else {})
        for player, frame in frames.items()
    ]
    header = json.dumps({"type": "frames", "finished": finished, "frames": listed}).encode()
    parts: list[Any] = [_LENGTH.pack(len(header)), header]
    for frame in frames.values():
        parts.append(np.ascontiguousarray(frame.color))
        parts += [] if frame.depth is None else [np.ascontiguousarray(frame.depth, "<f4")]
    return b"".join(parts)


def unpack_frames(message: bytes) -> tuple[dict[int, Frame], bool]:
    at = _LENGTH.size + _LENGTH.unpack_from(message)[0]
    header, frames = json.loads(message[_LENGTH.size : at]), {}
    for entry in header["frames"]:
        shape, pixels = (entry["height"], entry["width"]), entry["height"] * entry["width"]
        color = np.frombuffer(message, np.uint8, 3 * pixels, at).reshape(*shape, 3).copy()
        depth, at = None, at + 3 * pixels
        if entry.get("depth", True):
            depth, at = np.frombuffer(message, "<f4", pixels, at).reshape(shape).astype(np.float32), at + 4 * pixels
        frames[entry["player"]] = Frame(color, depth, float(entry["time"]))
    return frames, bool(header["finished"])


def pack_profile(profile: Profile) -> dict[str, Any]:
    """Without its paths, which mean nothing elsewhere."""
    return profile.model_dump(mode="json", exclude={*MODELS, "colour"}, exclude_defaults=True)


def pack_models(profile: Profile) -> dict[str, str]:
    paths = dict(profile) | {f"colour.{name}": path for name, path in profile.colour or ()}
    return {name: base64.b64encode(path.read_bytes()).decode() for name in MODELS if (path := paths.get(name))}


def unpack_models(models: Mapping[str, str], folder: Path) -> dict[str, Any]:
    """As fields of a profile."""
    paths = {name: folder / f"{name}.{suffix}" for name, suffix in MODELS.items() if name in models}
    for name, path in paths.items():
        path.write_bytes(base64.b64decode(models[name]))
    colour = {name.partition(".")[2]: paths.pop(name) for name in list(paths) if "." in name}
    return paths | {"colour": colour or None}


def pack_truth(truth: Truth, objects: bool) -> dict[str, Any]:
    fields = {field.name: getattr(truth, field.name) for field in dataclasses.fields(truth) if field.compare}
    fields |= {name: dict(fields[name]) for name in ("board", "stats", "strategies")}
    return fields | {"objects": [seen._asdict() for seen in truth.objects] if objects else []}


def unpack_truth(fields: dict[str, Any]) -> Truth:
    objects = _OBJECTS.validate_python(fields["objects"])
    known = {field.name: fields[field.name] for field in dataclasses.fields(Truth) if field.name in fields}
    known |= {
        "pose": fields["pose"] and Pose(*fields["pose"]),
        "strategies": {int(number): name for number, name in fields["strategies"].items()},
        "verdicts": tuple(Verdict(*verdict) for verdict in fields["verdicts"]),
    }
    return Truth(**known, find_objects=lambda: objects)


_OBJECTS = TypeAdapter(list[Object])
