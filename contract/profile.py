"""What a person learns about a game before playing it. Nothing here is about any level."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from .errors import InputError, cause, unknown
from .frame import Controls, clamp
from .things import KEYS, NUMBERS, PICKUPS

FORMAT = 1
_AXES = ("forward", "strafe", "turn")
_GAMES = Path(__file__).parent.parent / "games"

Share = Annotated[float, Field(ge=0, le=1)]


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class View(_Data):
    fov: float = Field(gt=10, lt=170)
    """Degrees across the frame's width."""
    fov_shape: PositiveFloat | None = None
    """If given, `fov` spans this many times the frame's height, and a wider frame shows more. A narrower has it all."""
    stretch: PositiveFloat = 1.0
    """How much taller than wide the picture draws a square."""
    eye_height: PositiveFloat
    """Metres above the floor."""
    bob: NonNegativeFloat = 0.0
    stride: PositiveFloat = 1.0
    """Metres by which the eye rises and sinks at a run; and seconds from one rise to the next."""
    headroom: PositiveFloat
    """No object is taller than this."""
    fade: NonNegativeFloat = 0.0
    """Light falls roughly as 1 / (1 + fade * depth)."""
    tilts: bool = False
    """Whether the view pitches and rolls. That needs a 24-bit depth buffer."""
    things: Literal["sprites", "models"] = "sprites"
    """Whether things are flat pictures that face the eye, or are made of polygons."""
    dolls: str | None = None
    """The species that looks like the player, if it may be a copy that passes every wound on to the player."""
    outlined: bool = False
    """Whether the sight model outlines the things for the detector, where depth alone cannot part them from walls."""
    fog: bool = False
    """Whether a teleport lands the body in a fog, which the detector names an `effect`."""
    hazards: tuple[tuple[tuple[int, int, int], tuple[int, int, int]], ...] = ()
    """The least and most red, green and blue of each kind of floor that hurts, besides what a `sight` model finds."""
    stepped: bool = False
    """Whether a detector of format 1 was trained among floors of several heights."""
    solid: bool = False
    """Short for `tilts` and models, with `swims`, an `input_lag` of 2, a `safe_drop` of 5 and a `harm_rate` of 100."""


class Motion(_Data):
    controls: tuple[Literal["forward", "strafe", "turn", "look", "fire", "use", "jump", "weapon", "run"], ...]
    keys: tuple[Literal["forward", "strafe", "turn"], ...] = ()
    """The axes that are on or off, with nothing between."""
    reverse: bool = True
    """Whether `forward` may be negative."""
    tick_rate: PositiveFloat
    """Frames a second."""
    speed: PositiveFloat
    """Top speed without the run key, metres a second."""
    lag: PositiveFloat
    """Seconds to close 63% of the gap to a new speed."""
    turn_rate: PositiveFloat
    """Degrees a second at full turn."""
    step_height: PositiveFloat
    """Anything taller is in the way."""
    turn_slip: PositiveFloat = 0.1
    """The share by which a turn may differ from what was sent."""
    move_slip: NonNegativeFloat = 0.0
    """The same for a move on open floor. Without depth, it weighs sight against the controls."""
    slow_turn_ticks: NonNegativeInt = 0
    """A turn key gives half the walking rate until it has been held for this many ticks."""
    run: tuple[PositiveFloat, PositiveFloat, PositiveFloat] = (1.0, 1.0, 1.0)
    """By how much the run key multiplies going forward, strafing, and a turn key."""
    reach: PositiveFloat = 0.5
    """Metres from which a pickup is taken."""
    use_reach: PositiveFloat = 1.5
    """Metres from which a door or a switch is worked."""
    use_shows: PositiveFloat | None = None
    """Seconds within which whatever is worked moves or changes its look, if all such things do."""
    radius: PositiveFloat = 0.35
    height: PositiveFloat = 1.75
    """Of the body, in metres."""
    safe_drop: PositiveFloat = 50.0
    """Metres that it can fall unhurt."""
    jump_height: NonNegativeFloat = 0.0
    """Metres to the top of what it can jump on to, if it is to plan such jumps."""
    gravity: PositiveFloat = 25.0
    """Metres a second, each second."""
    harm_rate: PositiveFloat = 10.0
    """Health that harmful floor takes in a second."""
    harm_period: PositiveFloat | None = None
    """Seconds from one of its burns to the next, if they keep a beat."""
    stun: NonNegativeFloat = 0.0
    """Seconds after a teleport for which the body neither moves nor turns."""
    swims: bool = False
    """Whether there is water, which depth does not show."""
    mouse: bool = False
    """Whether `turn` and `look` move the view by one tick's worth, however long they are held."""
    diagonal: bool | None = None
    """Whether two keys go faster than one. By default they do, unless it has a `mouse`."""
    input_lag: NonNegativeInt = 0
    """Frames that may pass before a turn shows."""
    latency: NonNegativeFloat = 0.0
    """Seconds by which others are ahead of where the frame shows them."""

    @property
    def falls_safely(self) -> bool:
        """Whether it can drop so far unhurt that it need not fear where the known floor ends."""
        return self.safe_drop >= 20

    @property
    def summed(self) -> bool:
        """Whether two keys go faster than one."""
        return "strafe" in self.keys and not self.mouse if self.diagonal is None else self.diagonal

    @property
    def top_speed(self) -> float:
        return self.speed * (self.run[0] if "run" in self.controls else 1.0)

    def obeyed(self, controls: Controls) -> tuple[float, float, float]:
        """What the game makes of forward, strafe and turn."""
        forward, strafe, turn = (
            0.0 if name not in self.controls else float(round(value)) if name in self.keys else float(value)
            for name, value in zip(_AXES, map(clamp, (controls.forward, controls.strafe, controls.turn)), strict=True)
        )
        return forward if self.reverse else max(forward, 0.0), strafe, turn

    def rate_after(self, held: int, run: bool = False) -> float:
        """Degrees a second at full turn, once a turn has been held for so many ticks."""
        if "turn" not in self.keys:
            return self.turn_rate
        return self.turn_rate * (0.5 if held < self.slow_turn_ticks else self.run[2] if run else 1.0)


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
    small: bool = False
    """Whether its digits are of the HUD's `small_digit` size."""
    size: tuple[PositiveInt, PositiveInt] | None = None
    """On a `boxed` HUD: of the box that holds all its digits."""


class Lamp(_Data):
    """A mark that shows in colour while a key or a weapon is owned. It is placed as a `Number` is."""

    anchor: float = Field(ge=0, le=1)
    x: int
    y: int
    size: tuple[PositiveInt, PositiveInt]
    ink: tuple[int, int, int]
    """Weights of red, green and blue under which it stands out, and all grey is alike."""


class Hud(_Data):
    reference: tuple[PositiveInt, PositiveInt]
    """The HUD scales by the largest factor at which this size fits the frame."""
    digit: tuple[PositiveInt, PositiveInt] = (8, 8)
    """A digit's width and height."""
    numbers: dict[str, Number] = {}
    """Any of health, armor, ammo, weapon (its slot), score, rival_score, held, rival_held (points) and kills; and
    each count of `rounds` that a weapon names."""
    lamps: dict[str, Lamp] = {}
    """By a key's colour, or a weapon's slot."""
    tally: tuple[Lamp, ...] = ()
    """Boxes of one size, in one of which the player's score stands in white, framed in `ink`. They tell its kills."""
    small_digit: tuple[PositiveInt, PositiveInt] = (4, 6)
    small_ink: tuple[int, int, int] = (1, 1, 1)
    ink: tuple[int, int, int] = (1, 1, 1)
    """Weights of red, green and blue under which digits stand out."""
    padded: bool = True
    """Whether short numbers have leading zeros, and not blanks."""
    bar: NonNegativeInt = 0
    """The height of a status bar below the view. Its rows have no depth, and the HUD's height scales with them."""
    bar_share: float | None = Field(default=None, gt=0, lt=0.5)
    """The bar's share of the height of a frame wider than the reference, if it differs. It is needed without depth."""
    overlaid: bool = False
    """Whether the scene shows between and behind the digits, so that no threshold finds their ink."""
    boxed: bool = False
    """Whether each number lies anywhere within its `size`, and has no cells. `teach hud` makes such a one."""

    @model_validator(mode="after")
    def _lie_in_the_picture(self) -> Self:
        width, height = self.reference
        for name, mark in (*self.numbers.items(), *self.lamps.items(), *(("tally", box) for box in self.tally)):
            assert isinstance(mark, Number | Lamp)
            if isinstance(mark, Number) and self.boxed != bool(mark.size):
                raise ValueError(f"{name}: a number has a size if the HUD is boxed, and only then")
            size = mark.size or (self.small_digit if getattr(mark, "small", False) else self.digit)
            left, top = mark.anchor * width + mark.x, height * (mark.y < 0) + mark.y
            right, slack = left + size[0] * (1 if mark.size else getattr(mark, "digits", 1)), min(size) / 4
            if left < -slack or top < 0 or right > width + slack or top + size[1] > height + slack:
                raise ValueError(f"{name} lies outside the picture of {width} x {height}, at {left:g}, {top}")
        return self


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
    limit: PositiveFloat | None = None
    """Metres at which the shots of a gun end."""
    range: PositiveFloat | None = None
    """Metres beyond which the first weapon does better."""
    tier: int | None = Field(default=None, ge=1, le=3)
    """How good it is, for the influence diagram. By default, slots 1 to 3 are the three tiers."""
    power: PositiveFloat | None = None
    """Damage a second, if the bot is to choose among the weapons that the HUD shows, by lamps or in hand."""
    rounds: str | None = None
    """The HUD's number that counts its ammunition, in hand or not."""
    damage: PositiveFloat | None = None
    """Of a shot that hits, for `Query("Dealt")`. By default, `power` or else 50, times `delay`."""


class Colour(_Data):
    """The models that take the place of the profile's own where frames have no depth."""

    sight: Path
    detector: Path | None = None


class Window(_Data):
    """How a game is read and worked through its window."""

    keys: dict[
        Literal["forward", "back", "left", "right", "turn_left", "turn_right", "fire", "use", "jump", "run"], str
    ]
    """X's names, such as `w`, `space` or `Control_L`; or `mouse1` to `mouse3`. A weapon's key is its slot."""
    count: PositiveFloat | None = None
    """Degrees for one count of the mouse, if the mouse turns."""
    size: tuple[PositiveInt, PositiveInt] | PositiveInt = (320, 240)
    """What the picture is scaled to; or the most rows that it may have, with its shape kept."""
    aspect: PositiveFloat | None = None
    """Width over height, of a picture that keeps its shape between black bars. With none, it fills the window."""
    area: tuple[Share, Share, Share, Share] = (0.0, 0.0, 1.0, 1.0)
    """The part of that picture to use: left, top, right and bottom, in shares of it."""
    screen: tuple[PositiveInt, PositiveInt] = (1920, 1200)
    """Of the private display. The window must fit."""
    start: tuple[str | NonNegativeFloat, ...] = (1.0,)
    """From the window's opening to play: keys to tap, and seconds to wait."""

    @model_validator(mode="after")
    def _show_something(self) -> Self:
        if self.area[0] >= self.area[2] or self.area[1] >= self.area[3]:
            raise ValueError("area is left, top, right and bottom, and has nothing between them")
        sides = (*self.screen, *([self.size] if isinstance(self.size, int) else self.size))
        if min(sides) < 16 or max(sides) > 8192:
            raise ValueError("the sides of size and screen are 16 to 8,192 pixels")
        return self


class Profile(_Data):
    """Plain data, with the paths of the game's trained models."""

    format: int
    name: str
    view: View
    motion: Motion
    hud: Hud
    weapons: tuple[Weapon, ...] = Field(min_length=1)
    """The one that a player starts with comes first."""
    digits: Path | None = None
    detector: Path | None = None
    """With none, the bot sees no things."""
    sight: Path | None = None
    """A network that tells doors, switches and the like."""
    colour: Colour | None = None
    window: Window | None = None
    depth: bool = True
    """False in the result of `without_depth`."""
    diagram: Path | None = None
    opponent: Path | None = None
    combat: Path | None = None
    ladder: Path | None = None
    restock: PositiveFloat | dict[str, PositiveFloat] | None = None
    """Seconds after which a pickup is back, in a game whose HUD shows a score; or in any game, by its kind."""
    ready_range: PositiveFloat | None = None
    """Where opponents roam: between fights the bot keeps a look out, with its best weapon for so many metres."""
    prop_radius: PositiveFloat | None = None
    """Where props stop shots: the metres from their middles within which they do."""
    points: PositiveInt = 3
    """How many there are to hold, in domination."""
    respawn: Literal["use", "fire", "jump"] = "use"
    """The control that a dead player taps to come back."""
    players: tuple[str, ...] = ("player", "judged")
    """The species of enemy that are other players."""

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, data: Any) -> Any:
        view, motion = (data.get(name) if isinstance(data, dict) else None for name in ("view", "motion"))
        if isinstance(view, dict) and isinstance(motion, dict) and view.get("solid") is True:
            view = {"tilts": True, "things": "models"} | view
            return data | {
                "view": view,
                "motion": {"swims": True, "input_lag": 2, "safe_drop": 5, "harm_rate": 100} | motion,
            }
        return data

    @model_validator(mode="after")
    def _hang_together(self) -> Self:
        if self.hud.numbers and not self.digits:
            raise ValueError("hud.numbers needs a digits model")
        if self.view.outlined and not self.sight:
            raise ValueError("view.outlined needs a sight model")
        lamps = [*KEYS, *(str(weapon.slot) for weapon in self.weapons)]
        if strange := [name for name in self.hud.lamps if name not in lamps]:
            raise ValueError(f"hud.lamps: {unknown('lamp', strange[0], lamps)}")
        if strange := [w.rounds for w in self.weapons if w.rounds and w.rounds not in self.hud.numbers]:
            raise ValueError(f"weapons.rounds: {unknown('number', strange[0], self.hud.numbers)}")
        numbers = [*NUMBERS, *(weapon.rounds for weapon in self.weapons if weapon.rounds)]
        if strange := [name for name in self.hud.numbers if name not in numbers]:
            raise ValueError(f"hud.numbers: {unknown('number', strange[0], numbers)}")
        if isinstance(self.restock, dict) and (strange := [kind for kind in self.restock if kind not in PICKUPS]):
            raise ValueError(f"restock: {unknown('pickup', strange[0], PICKUPS)}")
        if len({weapon.slot for weapon in self.weapons}) < len(self.weapons):
            raise ValueError("weapons: two have the same slot")
        return self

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
            data = _read(path)
            if base := data.pop("extends", None):
                inherited = cls.load(base).model_dump(exclude_unset=True) if base in shipped else None
                data = _merged(inherited or _read(path.parent / str(base)), data)
            if isinstance(data.get("format"), int) and data["format"] > FORMAT:
                raise ValueError(f"format {data['format']} is newer than this framebot reads; upgrade framebot")
            profile = cls.model_validate(data)
        except (OSError, ValueError) as error:
            raise InputError(f"{path}: {cause(error)}") from error
        folder = path.resolve().parent
        return _placed(profile, folder)

    def without_depth(self) -> "Profile":
        """For frames of colour alone."""
        if not self.colour:
            raise InputError(f"{self.name} cannot be played without depth: its profile names no [colour] models")
        view = self.view.model_copy(update={"outlined": True})
        return self.model_copy(update={"depth": False, "view": view, **dict(self.colour)})

    def model(self, name: str) -> Path:
        """The file of one of the optional models."""
        if not (path := getattr(self, name)):
            raise InputError(f"the profile of {self.name} names no {name} model; give a file of your own")
        return path


def _placed(data: Any, folder: Path) -> Any:
    files = {name: folder / file for name, file in data if isinstance(file, Path)}
    return data.model_copy(update=files | {name: _placed(own, folder) for name, own in data if isinstance(own, Colour)})


def _read(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def _merged(base: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged key by key, and an empty text takes a key out."""
    both = {key: _merged(base[key], own[key]) for key in own if {type(base.get(key)), type(own[key])} == {dict}}
    return {key: value for key, value in (base | own | both).items() if value != ""}
