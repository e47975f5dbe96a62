"""The channel between team-mates: short texts, a few a second, which may be lost."""

import math
import random
from collections import deque

from ...contract import InputError

MAX_BYTES = 512
INTERVAL = 0.25
"""The least game time between two messages of one sender."""


class Radio:
    """Give the same one to every `Bot` of a team. Each message fails to reach a listener with the chance `loss`."""

    def __init__(self, loss: float = 0.0, seed: int = 0) -> None:
        if not 0 <= loss <= 1:
            raise InputError(f"loss is a chance from 0 to 1, not {loss}")
        self.loss, self.seed = loss, seed
        self.handsets: list[Handset] = []

    def join(self) -> "Handset":
        self.handsets.append(Handset(self, len(self.handsets)))
        return self.handsets[-1]


class Handset:
    def __init__(self, radio: Radio, number: int) -> None:
        self._radio, self.number = radio, number
        self._inbox: deque[tuple[float, int, bytes]] = deque(maxlen=64)
        self._sent_at = -math.inf

    def ready(self, time: float) -> bool:
        return time - self._sent_at >= INTERVAL - 1e-6

    def send(self, time: float, message: bytes) -> bool:
        """Returns False, and sends nothing, if it is too soon or too long."""
        if not self.ready(time) or len(message) > MAX_BYTES:
            return False
        self._sent_at, radio = time, self._radio
        for other in radio.handsets:
            lost = (
                radio.loss and random.Random(f"{radio.seed} {self.number} {other.number} {time}").random() < radio.loss
            )
            if other is not self and not lost:
                other._inbox.append((time, self.number, message))
        return True

    def receive(self, time: float) -> list[tuple[int, bytes]]:
        """Senders and messages from before this frame, so that it does not matter which bot acts first."""
        heard = []
        while self._inbox and self._inbox[0][0] < time:
            heard.append(self._inbox.popleft()[1:])
        return heard

    def clear(self) -> None:
        """At the end of an episode."""
        self._inbox.clear()
        self._sent_at = -math.inf
