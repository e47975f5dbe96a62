"""Lets an object be copied or pickled although it holds something that cannot be, such as a generator."""

from typing import Any, ClassVar


class Restartable:
    """What cannot be copied is begun afresh, in the original as in the copy, so that the two go on alike."""

    PASSING: ClassVar[tuple[str, ...]]
    """The attributes that `restart` sets. It may not yet look into the others, which a copy is still filling."""

    def restart(self) -> None:
        raise NotImplementedError

    def __getstate__(self) -> dict[str, Any]:
        self.restart()
        return {name: value for name, value in vars(self).items() if name not in self.PASSING}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.restart()
