"""The shapes of monsters, players, props and held weapons."""

import itertools
import math

import numpy as np

from .clay import BLOOD, BONE, CLOTH, GLOW, METAL, SKIN, TRIM, Limb, ball, limb, turned

SIDES = (-1, 1)


def _legs(stride: float, hip: float, apart: float, girth: float, material: int, foot: int) -> list[Limb]:
    parts = []
    for side in SIDES:
        swing, y = 0.28 * stride * side, apart * side
        knee, ankle = (swing * 0.7 + 0.07, y * 1.2, hip * 0.55), (swing, y * 1.25, 0.08 + max(swing, 0) * 0.3)
        parts += [
            limb((0, y, hip), knee, girth, girth * 0.8, material),
            limb(knee, ankle, girth * 0.8, girth * 0.6, material),
            limb(ankle, (swing + 0.15, y * 1.3, ankle[2] - 0.02), 0.085, 0.065, foot),
        ]
    return parts


def _eyes(forward: float, height: float) -> list[Limb]:
    return [ball((forward, 0.055 * side, height), 0.03, GLOW) for side in SIDES]


def trooper(stride: float, attacking: bool) -> list[Limb]:
    """A soldier with a rifle."""
    grip, muzzle = ((0.25, -0.03, 1.33), (0.8, -0.03, 1.38)) if attacking else ((0.24, -0.14, 1.08), (0.5, 0.36, 1.26))
    parts = _legs(stride, 0.92, 0.11, 0.115, CLOTH, METAL)
    parts += [
        limb((0, -0.08, 0.98), (0, 0.08, 0.98), 0.135, 0.135, METAL),
        limb((0, 0, 1.1), (0.01, 0, 1.32), 0.17, 0.22, TRIM),
        limb((-0.2, 0, 1.15), (-0.2, 0, 1.38), 0.13, 0.13, METAL),
        ball((0.04, 0, 1.63), 0.115, SKIN),
        ball((-0.01, 0, 1.68), 0.135, CLOTH),
        limb(grip, muzzle, 0.06, 0.035, METAL),
        *_eyes(0.135, 1.64),
    ]
    for side in SIDES:
        shoulder, elbow = (0, 0.26 * side, 1.42), (0.1, 0.33 * side, 1.15)
        hand = (grip[0] + 0.08 + 0.06 * side, grip[1] + (0.14 + 0.14 * side) * (not attacking), grip[2] + 0.04)
        parts += [ball(shoulder, 0.115, TRIM), limb(shoulder, elbow, 0.08, 0.07, CLOTH)]
        parts += [limb(elbow, hand, 0.065, 0.055, SKIN)]
    return parts + [ball(muzzle, 0.13, GLOW)] * attacking


def marine(stride: float, attacking: bool, badge: str = "") -> list[Limb]:
    """A player, in plate and a visor. A team-mate wears a pennant, and one who has been judged a halo."""
    muzzle = (0.85, -0.1, 1.36)
    parts = _legs(stride, 0.9, 0.13, 0.13, METAL, TRIM)
    parts += [
        limb((0, -0.09, 0.96), (0, 0.09, 0.96), 0.15, 0.15, TRIM),
        limb((0, 0, 1.1), (0.02, 0, 1.33), 0.19, 0.24, TRIM),
        limb((-0.22, -0.1, 1.3), (-0.22, 0.1, 1.3), 0.15, 0.15, BONE),
        ball((0, 0, 1.68), 0.17, BONE),
        limb((0.13, -0.06, 1.68), (0.13, 0.06, 1.68), 0.065, 0.065, GLOW),
        limb((0.2, -0.14, 1.26), muzzle, 0.075, 0.04, METAL),
    ]
    for side in SIDES:
        shoulder, elbow = (0, 0.28 * side, 1.45), (0.15, 0.3 * side, 1.15)
        parts += [ball(shoulder, 0.14, TRIM), limb(shoulder, elbow, 0.09, 0.08, METAL)]
        parts += [limb(elbow, (0.4, -0.1, 1.25), 0.07, 0.06, BONE)]
    if badge == "pennant":
        parts += [limb((-0.2, 0, 1.4), (-0.2, 0, 2.1), 0.035, 0.035, BONE), ball((-0.2, 0, 2.14), 0.13, TRIM)]
    if badge == "halo":
        parts += [
            limb((0, 0, 1.8), (0, 0, 2.0), 0.03, 0.03, GLOW),
            limb((0, -0.22, 2.02), (0, 0.22, 2.02), 0.06, 0.06, GLOW),
        ]
    return parts + [ball(muzzle, 0.13, GLOW)] * attacking


def beacon(owner: str) -> list[Limb]:
    """A domination point: a mast that bears a ring for one's own side, a cross for the other, or nothing."""
    parts = [
        limb((0, -0.3, 0.1), (0, 0.3, 0.1), 0.2, 0.2, METAL),
        limb((0.1, -0.25, 0.28), (0.1, 0.25, 0.28), 0.1, 0.1, TRIM),
        limb((0, 0, 0.3), (0, 0, 1.7), 0.09, 0.06, TRIM),
    ]
    if owner == "ours":
        ring = [(0.0, 0.27 * math.cos(a), 2.0 + 0.27 * math.sin(a)) for a in np.linspace(0, math.tau, 13)]
        return parts + [limb(a, b, 0.08, 0.08, GLOW) for a, b in itertools.pairwise(ring)]
    if owner == "theirs":
        return parts + [limb((0, -0.3 * s, 1.6), (0, 0.3 * s, 2.25), 0.09, 0.09, GLOW) for s in SIDES]
    return [*parts, ball((0, 0, 1.75), 0.14, BONE)]


def crystal() -> list[Limb]:
    """The base to defend. It is low, so that it hides no one."""
    shards = [limb((0.1, y * 0.6, 0.25), (0.1, y, 1.0 - abs(y)), 0.17, 0.02, GLOW) for y in (-0.35, 0.35, 0.0)]
    return [limb((0, -0.35, 0.1), (0, 0.35, 0.1), 0.2, 0.2, METAL), *shards]


def charm() -> list[Limb]:
    """The power-up: a star on a stand."""
    rays = [(0.0, 0.33 * math.sin(a), 0.75 + 0.33 * math.cos(a)) for a in np.arange(5) * math.tau / 5]
    return [
        limb((0, 0, 0), (0, 0, 0.6), 0.2, 0.05, METAL),
        *(limb((0.1, 0, 0.75), ray, 0.12, 0.03, GLOW) for ray in rays),
    ]


def spitter(stride: float, attacking: bool) -> list[Limb]:
    """A lean, horned thing that throws fire."""
    parts = _legs(stride, 0.95, 0.12, 0.095, SKIN, BONE)
    parts += [
        ball((0, 0, 0.97), 0.16, CLOTH),
        limb((0, 0, 1.05), (0.08, 0, 1.4), 0.11, 0.2, SKIN),
        limb((0.15, 0, 1.12), (0.2, 0, 1.38), 0.04, 0.11, TRIM),
        limb((0.14, 0, 1.72), (0.22, 0, 1.6), 0.125, 0.07, SKIN),
        limb((-0.1, 0, 0.98), (-0.55, 0.15 * stride, 1.15), 0.075, 0.025, CLOTH),
        *_eyes(0.245, 1.73),
    ]
    for side in SIDES:
        shoulder = (0.06, 0.23 * side, 1.48)
        elbow = (0.1, 0.42 * side, 1.5 if attacking else 1.2)
        hand = (0.35, 0.36 * side, 1.78) if attacking else (0.2 - 0.2 * stride * side, 0.42 * side, 0.92)
        parts += [
            limb(shoulder, elbow, 0.08, 0.055, SKIN),
            limb(elbow, hand, 0.055, 0.05, SKIN),
            ball(hand, 0.11, GLOW) if attacking else limb(hand, (hand[0] + 0.1, hand[1], 0.76), 0.05, 0.02, BONE),
            limb((0.12, 0.08 * side, 1.8), (0.08, 0.22 * side, 1.97), 0.045, 0.02, BONE),
            limb(shoulder, (0, 0.36 * side, 1.66), 0.05, 0.02, BONE),
        ]
    return parts


def brute(stride: float, attacking: bool) -> list[Limb]:
    """A squat mass of muscle that bites."""
    gape = 0.16 if attacking else 0.05
    parts = _legs(stride * 0.8, 0.62, 0.19, 0.16, CLOTH, BONE)
    parts += [
        limb((-0.05, 0, 0.75), (0.05, 0, 1.05), 0.28, 0.37, SKIN),
        ball((0.33, 0, 1.22), 0.2, TRIM),
        limb((0.42, 0, 1.1), (0.44, 0, 1.08 - gape), 0.12, 0.11, BLOOD),
        *_eyes(0.5, 1.29),
        *(limb((x, 0, 1.3 + x / 2), (x - 0.12, 0, 1.58 + x / 2), 0.07, 0.02, BONE) for x in (-0.22, -0.05)),
    ]
    for side in SIDES:
        shoulder, elbow = (0.08, 0.36 * side, 1.2), (0.12, 0.5 * side, 0.88)
        fist = (0.6, 0.4 * side, 1.1) if attacking else (0.28 - 0.2 * stride * side, 0.46 * side, 0.55)
        parts += [
            limb(shoulder, elbow, 0.17, 0.11, SKIN),
            limb(elbow, fist, 0.11, 0.13, TRIM),
            limb((0.52, 0.1 * side, 1.04 - gape), (0.6, 0.14 * side, 1.2 - gape), 0.035, 0.02, BONE),
        ]
    return parts


def fallen(figure: np.ndarray, share: float) -> np.ndarray:
    """The figure `share` of the way from standing to lying in its blood."""
    body = turned(figure[figure[:, 8] != GLOW], share * math.pi / 2, axes=(2, 1))
    body[:, [1, 4]] = body[:, [1, 4]] * 0.85 - 0.7 * share
    body[:, [2, 5]] = np.maximum(body[:, [2, 5]] * (1 - 0.4 * share), 0.04)
    return np.vstack([body, limb((0.3, -0.6 * share, 0), (0.3, 0.7 * share, 0), 0.07, 0.09, BLOOD)])


def statue(figure: np.ndarray) -> np.ndarray:
    """The figure carved from one stone, on a plinth."""
    carved = figure * (*[0.88] * 8, 0) + (0, 0, 0.28, 0, 0, 0.28, 0, 0, SKIN)
    plinth = [limb((0.3, -w, z), (0.3, w, z), 0.07, 0.07, SKIN) for w, z in ((0.36, 0.05), (0.28, 0.15), (0.33, 0.24))]
    return np.vstack([carved, plinth])


def effigy() -> list[Limb]:
    """A trooper's kit, stuffed and hung on a pole."""
    parts = [
        limb((0, 0, 0), (0, 0, 1.9), 0.045, 0.04, METAL),
        limb((0, -0.25, 0.04), (0, 0.25, 0.04), 0.06, 0.06, METAL),
        limb((0, 0, 0.85), (0, 0, 1.28), 0.15, 0.22, TRIM),
        limb((0, -0.55, 1.4), (0, 0.55, 1.4), 0.06, 0.06, CLOTH),
        ball((0.05, 0, 1.6), 0.115, BONE),
        ball((0, 0, 1.67), 0.135, CLOTH),
    ]
    return parts + [limb((0, 0.1 * side, 0.85), (0, 0.14 * side, 0.45), 0.09, 0.05, CLOTH) for side in SIDES]


def brazier() -> list[Limb]:
    return [
        limb((0, 0, 0), (0, 0, 0.3), 0.22, 0.06, TRIM),
        limb((0, 0, 0.2), (0, 0, 1.2), 0.06, 0.06, METAL),
        limb((0, -0.16, 1.24), (0, 0.16, 1.24), 0.1, 0.1, TRIM),
        *(limb((0, y, 1.34), (0, y * 0.5, 1.75 - abs(y) * 2), 0.09, 0.02, GLOW) for y in (-0.1, 0, 0.1)),
    ]


def portal(phase: float) -> list[Limb]:
    """The goal: an arch around a whirl."""
    arch = [(0.0, 0.55 * math.cos(a), 1.5 + 0.55 * math.sin(a)) for a in np.linspace(0, math.pi, 8)]
    parts = [limb(a, b, 0.11, 0.11, TRIM) for a, b in itertools.pairwise(arch)]
    parts += [limb((0, 0.55 * side, 0), (0, 0.55 * side, 1.5), 0.15, 0.11, TRIM) for side in SIDES]
    parts += [limb((-0.8, 0, 0.2), (-0.8, 0, 1.5), 0.52, 0.52, CLOTH)]
    for k in range(40):
        angle, radius = k * 0.42 + phase, 0.01 * k
        parts.append(ball((0, radius * math.cos(angle), 1.1 + 1.9 * radius * math.sin(angle)), 0.07, GLOW))
    return parts


def key() -> list[Limb]:
    """Upright, with its bow on top."""
    bow = [(0.0, 0.17 * math.cos(a), 0.85 + 0.17 * math.sin(a)) for a in np.linspace(0, math.tau, 11)]
    parts = [limb(a, b, 0.055, 0.055, GLOW) for a, b in itertools.pairwise(bow)]
    parts += [limb((0, 0, z), (0, 0.19, z), 0.045, 0.045, GLOW) for z in (0.16, 0.34)]
    return [*parts, limb((0, 0, 0.05), (0, 0, 0.68), 0.055, 0.055, GLOW)]


def fireball(radius: float) -> list[Limb]:
    sparks = [(-0.1, radius * 0.6 * math.cos(k * 0.9), radius * (1 + 0.6 * math.sin(k * 0.9))) for k in range(7)]
    return [ball((0, 0, radius), radius * 0.7, GLOW), *(ball(spark, radius * 0.4, BLOOD) for spark in sparks)]


def gun_in_hand(girth: float, tip: float, firing: bool) -> list[Limb]:
    """Seen from behind, so it tapers away; in units of its canvas."""
    parts = [
        limb((0.3, 0, -0.05), (0, 0, tip), girth, girth * 0.42, METAL),
        limb((0.3, 0, -0.05), (0.15, 0, 0.26), girth * 1.45, girth * 0.85, TRIM),
        limb((0.1, 0, tip), (0.1, 0, tip + girth * 0.6), 0.012, 0.01, METAL),
        limb((0.2, -0.36, -0.08), (0.1, -girth * 0.9, 0.2), 0.11, 0.07, SKIN),
        *(limb((0.1, girth * 0.6, z), (0.25, girth * 1.3 - z * 0.1, z - 0.02), 0.03, 0.028, SKIN)
          for z in (0.12, 0.18, 0.24)),
    ]  # fmt: skip
    flame = [(-0.3, 0.2 * math.cos(a), tip + 0.05 + 0.17 * math.sin(a)) for a in np.linspace(0, math.pi, 7)]
    return parts + [limb((-0.3, 0, tip + 0.04), end, 0.07, 0.012, GLOW) for end in flame] * firing
