"""Reads the true state out of a demo (protocol 68, which OpenArena calls 71). For labels; never for play."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .bits import Bits

Fields = dict[str, float]
_GAME_STATE, _CONFIG, _BASELINE, _COMMAND, _SNAPSHOT, _END = 2, 3, 4, 5, 7, 8
_NO_ENTITY = 1023


def _layout(text: str) -> list[tuple[str, int]]:
    """Fields in the order sent, as NAME:BITS. One with no size is real, and one with no name is of no use here."""
    return [(name, int(size or 0)) for name, _, size in (word.partition(":") for word in text.split())]


_ENTITY = _layout(
    "since:32 x y vx vy z : vz : :10 : type:8 :8 :8 :8 :10 course:8 flags:19 :10 :8 :8 : :32 :8 : : : :24 :16 model:8 "
    ":10 :8 :8 : : : :8 : :32 :32 :32 : : : : :32 : : : :32 :16"
)
_PLAYER = _layout(
    ":32 x y :8 : : yaw pitch :16 z : :8 :16 :16 :8 :4 :8 :8 :8 :16 :10 :4 :16 :10 :16 :16 :16 :8 eye:-8 :8 :8 :8 :8 "
    ":8 moves:8 :16 :16 :12 :8 :8 :8 weapon:5 : : : : :10 :16"
)
_ARRAYS = (("stat", -16), ("persistent", -16), ("ammo", -16), ("powerup", 32))


class Snapshot(NamedTuple):
    """A field that is not there is 0."""

    time: int
    """Milliseconds."""
    player: Fields
    entities: dict[int, Fields]


def snapshots(demo: bytes) -> Iterator[Snapshot]:
    baselines: dict[int, Fields] = {}
    sent: dict[int, Snapshot] = {}
    for number, bits in _messages(demo):
        bits.read(32)
        while (part := bits.read(8)) != _END:
            if part == _SNAPSHOT:
                time, back = bits.read(32), bits.read(8)
                sent[number] = _snapshot(bits, time, sent[number - back] if back else Snapshot(0, {}, {}), baselines)
                yield sent[number]
            elif part == _COMMAND:
                bits.read(32)
                bits.skip_text()
            elif part == _GAME_STATE:
                baselines = _baselines(bits)
            else:
                raise ValueError(f"message {number} of the demo has a part of kind {part}")


def _messages(demo: bytes) -> Iterator[tuple[int, Bits]]:
    at = 0
    while at + 8 <= len(demo):
        number, length = struct.unpack_from("<ii", demo, at)
        at += 8 + length
        if length < 0 or at > len(demo):
            return
        yield number, Bits(demo[at - length : at])


def _baselines(bits: Bits) -> dict[int, Fields]:
    baselines = {}
    bits.read(32)
    while (part := bits.read(8)) != _END:
        if part == _CONFIG:
            bits.read(16)
            bits.skip_text()
        else:
            number = bits.read(10)
            baselines[number] = _entity(bits, {}) or {}
    bits.read(64)
    return baselines


def _snapshot(bits: Bits, time: int, before: Snapshot, baselines: dict[int, Fields]) -> Snapshot:
    bits.read(8)
    bits.read(8 * bits.read(8))
    player, entities = dict(before.player), dict(before.entities)
    for name, size in _PLAYER[: bits.read(8)]:
        if bits.read(1):
            player[name] = bits.read(size) if size else bits.real()
    for name, size in _ARRAYS if bits.read(1) else ():
        changed = bits.read(1) and bits.read(16)
        player |= {f"{name} {k}": bits.read(size) for k in range(16) if changed >> k & 1}
    while (number := bits.read(10)) != _NO_ENTITY:
        if (entity := _entity(bits, entities.pop(number, baselines.get(number, {})))) is not None:
            entities[number] = entity
    return Snapshot(time, player, entities)


def _entity(bits: Bits, before: Fields) -> Fields | None:
    if bits.read(1):
        return None
    entity = dict(before)
    for name, size in _ENTITY[: bits.read(1) and bits.read(8)]:
        if bits.read(1):
            entity[name] = bits.read(1) and (bits.read(size) if size else bits.real())
    return entity
