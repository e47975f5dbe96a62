"""The folder of a game that is being taught: its profile, its recordings, and pictures to read and label."""

from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np
import tomlkit
from PIL import Image

from ...contract import InputError, Profile
from ...contract.storage import replacing, write_atomically
from ..bench.captures import Capture, read_color

START = Path(__file__).with_name("start.toml")


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self.file, self.pictures = path, path / "profile.toml", path / "pictures"
        self._fixed = path / "fixed.png"

    @classmethod
    def played(cls, path: Path) -> "Folder":
        if not (folder := cls(path)).measured:
            raise InputError(f"{path}: no game has been taught here; begin with `framebot teach play`")
        return folder

    @property
    def profile(self) -> Profile:
        return Profile.load(self.file)

    @property
    def measured(self) -> bool:
        return self._fixed.exists()

    @property
    def fixed(self) -> np.ndarray:
        """Marks the pixels of the view that stay as the eye moves."""
        return read_color(self._fixed)[..., 0] > 127

    def keep_fixed(self, fixed: np.ndarray) -> None:
        with replacing(self._fixed) as partial:
            Image.fromarray(fixed).save(partial, "PNG")

    def edit(self, changes: Mapping[str, Any]) -> None:
        """By dotted names; None takes one out. The user's own edits and comments stay, and a bad change is not made."""
        if self.file.exists():
            Profile.load(self.file)
        document = tomlkit.parse((self.file if self.file.exists() else START).read_text(encoding="utf-8-sig"))
        for name, value in changes.items():
            *tables, key = name.split(".")
            table: Any = reduce(lambda outer, inner: outer.setdefault(inner, {}), tables, document)
            if value is None:
                table.pop(key, None)
            else:
                table[key] = round(value, 6) if isinstance(value, float) else value
        self.path.mkdir(parents=True, exist_ok=True)
        (trial := self.path / ".profile.toml").write_text(tomlkit.dumps(document), encoding="utf-8")
        try:
            Profile.load(trial)
            write_atomically(self.file, trial.read_bytes())
        except InputError as error:
            raise InputError(str(error).removeprefix(f"{trial}: ")) from error
        finally:
            trial.unlink()

    def recordings(self) -> list[Capture]:
        """One that was stopped before its first frame is passed over."""
        return [Capture(path.parent) for path in sorted(self.path.glob("play-*/000001.jpg"))]

    def next_recording(self) -> Path:
        return next(path for number in range(1, 10_000) if not (path := self.path / f"play-{number}").exists())

    def numbered(self) -> dict[int, Path]:
        return {int(path.stem): path for path in sorted(self.pictures.glob("*.png")) if path.stem.isdecimal()}
