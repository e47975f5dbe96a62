"""What a person learns about a game before playing it. Nothing here is about any level."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveFloat, PositiveInt

from .errors import InputError, cause, unknown

FORMAT = 1
_GAMES = Path(__file__).parent.parent / "games"


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class View(_Data):
    fov: float = Field(gt=10, lt=170)
    """Degrees across the frame's width; pixels are square."""
    eye_height: PositiveFloat
    """Metres above the floor."""
    headroom: PositiveFloat
    """No object reaches higher above the floor than this, and no ceiling is lower."""
    fade: NonNegativeFloat = 0.0
    """Light falls roughly as 1 / (1 + fade * depth)."""


class Motion(_Data):
    controls: tuple[Literal["forward", "strafe", "turn", "look", "fire", "use", "jump", "weapon"], ...]
    tick_rate: PositiveFloat
    """Frames a second."""
    speed: PositiveFloat
    """Top speed, metres a second."""
    lag: PositiveFloat
    """Seconds to close 63% of the gap to a new speed."""
    turn_rate: PositiveFloat
    """Degrees a second at full turn."""
    step_height: PositiveFloat
    """Anything taller is in the way."""


class Number(_Data):
    """Where one number stands, in pixels of the HUD's reference size."""

    anchor: float = Field(ge=0, le=1)
    """The share of the frame's width that `x` counts from."""
    x: int
    y: int
    """Of the first digit's top left corner; `y` counts from the bottom edge, so it is negative."""
    digits: int = Field(default=3, ge=1, le=9)


class Hud(_Data):
    reference: tuple[PositiveInt, PositiveInt]
    """The HUD scales by the largest factor at which this size fits the frame."""
    digit: tuple[PositiveInt, PositiveInt]
    """A digit's width and height."""
    numbers: dict[str, Number]


class Weapon(_Data):
    slot: int
    name: str
    delay: PositiveFloat
    """Seconds between shots."""
    projectile_speed: NonNegativeFloat = 0.0
    """Metres a second; 0 for an instant hit."""


class Profile(_Data):
    """Plain data, with the paths of the game's two trained models."""

    format: int
    name: str
    view: View
    motion: Motion
    hud: Hud
    weapons: tuple[Weapon, ...]
    digits: Path
    detector: Path

    @staticmethod
    def shipped() -> dict[str, Path]:
        return {path.parent.parent.name: path for path in _GAMES.glob("*/profile/profile.toml")}

    @classmethod
    def load(cls, source: str | Path) -> "Profile":
        """Read a shipped game's profile by name, or a TOML file."""
        shipped = cls.shipped()
        path = shipped.get(str(source), Path(source))
        if not path.exists():
            raise InputError(unknown("profile", str(source), shipped))
        try:
            data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
            if isinstance(data.get("format"), int) and data["format"] > FORMAT:
                raise ValueError(f"format {data['format']} is newer than this framebot reads; upgrade framebot")
            profile = cls.model_validate(data)
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: {cause(error)}") from error
        folder = path.resolve().parent
        return profile.model_copy(update={"digits": folder / profile.digits, "detector": folder / profile.detector})
