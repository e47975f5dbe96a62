"""What `--combat` names, and the file that holds a network or a ladder."""

from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from ...contract import InputError, Profile
from ...contract.errors import unknown
from ...contract.genome import Genome
from ...contract.storage import read_json, write_json
from ..skills.body import Tactic
from .evolved import Evolved
from .network import Network
from .trainer import Trainer

FORMAT = 1
ADAPTIVE = "adaptive"
NAMES = ("scripted", "limited", "evolved", "ladder:LEVEL")
NETWORK = TypeAdapter(Network)


class Combat(NamedTuple):
    """With nothing given, the scripted fighter."""

    limited: bool = False
    """Whether aim worsens with distance and movement."""
    network: Network | None = None
    ladder: tuple[Genome, ...] = ()
    level: int = 1

    def tactic(self) -> Tactic | None:
        """A new one, for one life."""
        return Evolved(self.network) if self.network else Trainer(self.ladder[self.level - 1]) if self.ladder else None

    def save(self, path: Path) -> None:
        model = {"network": self.network._asdict()} if self.network else {"levels": list(map(str, self.ladder))}
        write_json(path, "combat model", FORMAT, model)

    @classmethod
    def read(cls, path: Path) -> "Combat":
        with read_json(path, "combat model", FORMAT) as fields:
            if "network" in fields:
                return cls(True, NETWORK.validate_python(fields["network"]).checked())
            if not fields["levels"]:
                raise ValueError("it has no level")
            return cls(ladder=tuple(map(Genome.parse, fields["levels"])))

    @classmethod
    def load(cls, name: str | Path, profile: Profile) -> "Combat":
        """A ladder's file takes `:LEVEL` as `ladder` does. An adaptive one starts in the middle."""
        source, colon, level = str(name).rpartition(":")
        if not colon or Path(name).is_file():
            source, level = str(name), ""
        if source.lower() in ("scripted", "limited") and not level:
            return cls(limited=source.lower() == "limited")
        shipped = {"evolved": "combat", "ladder": "ladder"}.get(source.lower())
        if not (shipped or Path(source).is_file()):
            raise InputError(f"{unknown('combat', str(name), NAMES)} (or give a model's file)")
        combat = cls.read(profile.model(shipped) if shipped else Path(source))
        levels = {str(n): n for n in range(1, len(combat.ladder) + 1)}
        if combat.network and not level:
            return combat
        if level.lower() not in (*levels, ADAPTIVE) or combat.network:
            wanted = f":LEVEL, from 1 to {len(levels)}, or :{ADAPTIVE}" if levels else "no level"
            raise InputError(f"--combat {name}: this model takes {wanted}")
        return combat._replace(level=levels.get(level, (len(levels) + 1) // 2))
