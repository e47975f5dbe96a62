"""framebot: a first-person-shooter bot that plays from rendered frames alone.

What this module exports is the public API. Names load on first use, so that a process with only
a bot in it never imports a game.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .registration import register_with_gymnasium

if TYPE_CHECKING:
    from .agent.beliefs.radio import Radio
    from .agent.bot import Bot
    from .agent.learning.brain import Brain
    from .agent.plugins import perception
    from .agent.skills import skill
    from .agent.skills.body import Body
    from .contract import Controls, Frame, InputError, Profile
    from .contract.game import Game
    from .contract.things import Box, Object, Pose
    from .contract.truth import Truth
    from .games import make_game, parallel_env
    from .vision.perception import Perception
    from .vision.percepts import Percepts

__version__ = "0.1.0"
__all__ = [
    "Body", "Bot", "Box", "Brain", "Controls", "Frame", "Game", "InputError", "Object", "Perception", "Percepts",
    "Pose", "Profile", "Radio", "Truth", "make_game", "parallel_env", "perception", "skill",
]  # fmt: skip
_HOMES = {
    "Body": "agent.skills.body",
    "Bot": "agent.bot",
    "Brain": "agent.learning.brain",
    "Game": "contract.game",
    "Radio": "agent.beliefs.radio",
    "Truth": "contract.truth",
    "make_game": "games",
    "parallel_env": "games",
    "perception": "agent.plugins",
    "skill": "agent.skills",
    **dict.fromkeys(("Controls", "Frame", "InputError", "Profile"), "contract"),
    **dict.fromkeys(("Box", "Object", "Pose"), "contract.things"),
    "Perception": "vision.perception",
    "Percepts": "vision.percepts",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'framebot' has no attribute '{name}'")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


register_with_gymnasium()
