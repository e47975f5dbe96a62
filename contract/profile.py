"""What a person learns about a game before playing it. Nothing here is about any level."""

import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from .errors import InputError, cause, unknown
from .frame import Controls, clamp

FORMAT = 1
_AXES = ("forward", "strafe", "turn")
_GAMES = Path(__file__).parent.parent / "games"


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class View(_Data):
    fov: float = Field(gt=10, lt=170)
    """Degrees across the frame's width."""
    fov_shape: PositiveFloat | None = None
    """If given, `fov` spans this many times the frame's height, and a wider frame shows more."""
    stretch: PositiveFloat = 1.0
    """How much taller than wide the picture draws a square."""
    eye_height: PositiveFloat
    """Metres above the floor."""
    headroom: PositiveFloat
    """No object is taller than this and, unless `stepped`, no ceiling is lower."""
    stepped: bool = False
    """Whether floors and ceilings lie at several heights."""
    fade: NonNegativeFloat = 0.0
    """Light falls roughly as 1 / (1 + fade * depth)."""
    solid: bool = False
    """Whether the game is in true 3D: things are polygon models, floors overlap, and the view tilts."""
    hazards: tuple[tuple[tuple[int, int, int], tuple[int, int, int]], ...] = ()
    """In a `solid` game, the least and most red, green and blue of each kind of floor that hurts."""


class Motion(_Data):
    controls: tuple[Literal["forward", "strafe", "turn", "look", "fire", "use", "jump", "weapon"], ...]
    keys: tuple[Literal["forward", "strafe", "turn"], ...] = ()
    """The axes that are on or off, with nothing between."""
    reverse: bool = True
    """Whether `forward` may be negative."""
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
    slow_turn_ticks: NonNegativeInt = 0
    """A turn key gives half the rate until it has been held for this many ticks."""
    reach: PositiveFloat = 0.5
    """Metres from which a pickup is taken."""
    radius: PositiveFloat = 0.35
    """Of the body, in metres."""
    mouse: bool = False
    """Whether `turn` and `look` move the view by one tick's worth, however long they are held."""
    latency: NonNegativeFloat = 0.0
    """Seconds by which others are ahead of where the frame shows them."""

    def obeyed(self, controls: Controls) -> tuple[float, float, float]:
        """What the game makes of forward, strafe and turn."""
        forward, strafe, turn = (
            0.0 if name not in self.controls else float(round(value)) if name in self.keys else value
            for name, value in zip(_AXES, map(clamp, (controls.forward, controls.strafe, controls.turn)), strict=True)
        )
        return forward if self.reverse else max(forward, 0.0), strafe, turn

    def rate_after(self, held: int) -> float:
        """Degrees a second at full turn, once a turn has been held for so many ticks."""
        return self.turn_rate / 2 if "turn" in self.keys and held < self.slow_turn_ticks else self.turn_rate


class Number(_Data):
    """Where one number stands, in pixels of the HUD's reference size."""

    anchor: float = Field(ge=0, le=1)
    """The share of the frame's width that `x` counts from."""
    x: int
    y: int
    """Of the first digit's top left corner; a negative `y` counts from the bottom edge."""
    digits: int = Field(default=3, ge=1, le=9)
    icon: bool = False
    """On an `overlaid` HUD: each value is shown by a picture, and not by a digit."""
    hides_zero: bool = False
    """Whether 0 is shown as a blank."""


class Hud(_Data):
    reference: tuple[PositiveInt, PositiveInt]
    """The HUD scales by the largest factor at which this size fits the frame."""
    digit: tuple[PositiveInt, PositiveInt]
    """A digit's width and height."""
    numbers: dict[str, Number]
    """Any of health, armor, ammo, weapon (its slot), score, rival_score, held, rival_held (points) and kills."""
    ink: tuple[int, int, int] = (1, 1, 1)
    """Weights of red, green and blue under which digits stand out."""
    padded: bool = True
    """Whether short numbers have leading zeros, and not blanks."""
    bar: NonNegativeInt = 0
    """The height of a status bar below the view. Its rows have no depth, and the HUD's height scales with them."""
    overlaid: bool = False
    """Whether the scene shows between and behind the digits, so that no threshold finds their ink."""


class Weapon(_Data):
    slot: int
    name: str
    delay: PositiveFloat
    """Seconds between shots."""
    projectile_speed: NonNegativeFloat = 0.0
    """Metres a second; 0 for an instant hit."""
    windup: NonNegativeFloat = 0.0
    """Seconds from the trigger to the shot."""
    scatter: NonNegativeFloat = 0.0
    """Degrees that shots stray while the trigger is held."""
    settle: NonNegativeFloat = 0.0
    """Seconds between shots that do not stray."""
    reach: PositiveFloat | None = None
    """Metres, for a weapon that must be brought close."""
    blast: NonNegativeFloat = 0.0
    """Metres within which a shot hurts whoever fired it."""
    range: PositiveFloat | None = None
    """Metres beyond which the first weapon does better."""


class Profile(_Data):
    """Plain data, with the paths of the game's trained models."""

    format: int
    name: str
    view: View
    motion: Motion
    hud: Hud
    weapons: tuple[Weapon, ...] = Field(min_length=1)
    """The one that a player starts with comes first."""
    digits: Path
    detector: Path
    diagram: Path | None = None
    opponent: Path | None = None
    combat: Path | None = None
    ladder: Path | None = None
    restock: PositiveFloat | None = None
    """Seconds after which a pickup is back, in a game whose HUD shows a score."""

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
        return profile.model_copy(update={name: folder / file for name, file in profile if isinstance(file, Path)})

    def model(self, name: str) -> Path:
        """The file of one of the optional models."""
        if not (path := getattr(self, name)):
            raise InputError(f"the profile of {self.name} names no {name} model; give a file of your own")
        return path
