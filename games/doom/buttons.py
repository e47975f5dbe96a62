"""`Controls` as a scenario's own buttons."""

from ...contract import Controls
from ...contract.profile import Motion

_PAIRS = {
    "forward": ("MOVE_FORWARD", "MOVE_BACKWARD"),
    "strafe": ("MOVE_LEFT", "MOVE_RIGHT"),
    "turn": ("TURN_LEFT", "TURN_RIGHT"),
}
_SINGLES = {"fire": "ATTACK", "use": "USE", "jump": "JUMP", "run": "SPEED"}
_MOUSE = "TURN_LEFT_RIGHT_DELTA"
_STICKS = {"forward": ("MOVE_FORWARD_BACKWARD_DELTA", 25), "strafe": ("MOVE_LEFT_RIGHT_DELTA", -24)}
"""Each is pushed as far as its key would: by so much at a walk."""
_WEAPONS = [f"SELECT_WEAPON{slot}" for slot in range(1, 8)]
A_PERSONS = (*_PAIRS["forward"], *_PAIRS["strafe"], _MOUSE, "ATTACK", "USE", "SPEED", *_WEAPONS)
"""Keyboard and mouse."""


def motion_with(motion: Motion, buttons: list[str]) -> Motion:
    """The profile's motion, with only the controls that exist. A mouse turns as fast as the keys do at a run."""
    sticks = [axis for axis, (stick, _) in _STICKS.items() if stick in buttons]
    keys = [axis for axis, pair in _PAIRS.items() if set(pair) & set(buttons) or axis in sticks]
    controls = [*keys, *(name for name, button in _SINGLES.items() if button in buttons)]
    controls += ["weapon"] * any(button in buttons for button in _WEAPONS)
    reverse = "MOVE_BACKWARD" in buttons or "forward" in sticks
    change = {"controls": tuple(controls), "keys": tuple(keys), "reverse": reverse}
    if _MOUSE in buttons:
        change |= {"controls": tuple(dict.fromkeys([*controls, "turn"])), "turn_rate": 2 * motion.turn_rate}
        change["keys"] = tuple(axis for axis in keys if axis != "turn")
    return motion.model_copy(update=change)


def press(controls: Controls, motion: Motion, buttons: list[str]) -> list[float]:
    down: dict[str, float] = {button: getattr(controls, name) for name, button in _SINGLES.items()}
    down[f"SELECT_WEAPON{controls.weapon}"] = True
    for (axis, (positive, negative)), value, faster in zip(
        _PAIRS.items(), motion.obeyed(controls), motion.run, strict=True
    ):
        if axis in _STICKS and _STICKS[axis][0] in buttons:
            stick, push = _STICKS[axis]
            down[stick] = round(value * push * (faster if controls.run and "run" in motion.controls else 1))
        elif axis in motion.keys:
            down[positive], down[negative] = value > 0, value < 0
        elif axis == "turn":
            down[_MOUSE] = -value * motion.turn_rate / motion.tick_rate
    return [float(down.get(button, 0)) for button in buttons]
