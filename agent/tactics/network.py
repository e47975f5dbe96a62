"""A network that grows by mutation (Schrum, Karpov and Miikkulainen 2011, section III-A)."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

ACTIONS = ("approach", "retreat", "left", "right", "stand", "item")
INPUTS = (
    "bias", "distance", "close", "far", "health", "armor", "threatened", "incoming", "launcher", "repeater", "speed",
    "room ahead", "room behind", "room left", "room right", "item near", "item heals", "item arms", "persisted",
    "beat",
    *(f"we {action}" for action in ACTIONS), *(f"they {action}" for action in ACTIONS),
)  # fmt: skip
WEIGHT_RATE, WEIGHT_STEP, LINK_RATE, NODE_RATE = 0.3, 0.6, 0.8, 0.15
MAX_LINKS = 5000


class Link(NamedTuple):
    source: str
    target: str
    weight: float


class Network(NamedTuple):
    order: tuple[str, ...]
    """Outputs and hidden nodes, as they are computed. A link from a node not yet computed is recurrent."""
    links: tuple[Link, ...]

    @classmethod
    def minimal(cls, rng: random.Random) -> "Network":
        """No hidden node, and one input for each output."""
        return cls(ACTIONS, tuple(Link(rng.choice(INPUTS), action, rng.gauss(0, 1)) for action in ACTIONS))

    def checked(self) -> "Network":
        nodes = set(self.order)
        if len(nodes) < len(self.order) or not nodes >= set(ACTIONS) or nodes & set(INPUTS):
            raise ValueError(f"a network's order names each hidden node and each of {', '.join(ACTIONS)} once")
        if max(len(self.links), len(nodes)) > MAX_LINKS:
            raise ValueError(f"a network has at most {MAX_LINKS} links and nodes")
        for source, target, weight in self.links:
            if target not in nodes or (source not in nodes and source not in INPUTS) or not abs(weight) < 1e9:
                raise ValueError(f"the link from '{source}' to '{target}' has an unknown end, or too great a weight")
        return self

    def mutated(self, rng: random.Random) -> "Network":
        order = list(self.order)
        links = [
            link._replace(weight=link.weight + rng.gauss(0, WEIGHT_STEP)) if rng.random() < WEIGHT_RATE else link
            for link in self.links
        ]
        while rng.random() < LINK_RATE ** (1 + len(links) - len(self.links)):
            ends = (rng.choice(order if rng.random() < 0.25 else INPUTS), rng.choice(order))
            if ends not in [link[:2] for link in links]:
                links.append(Link(*ends, rng.gauss(0, 1.5)))
        if rng.random() < NODE_RATE:
            old, node = links.pop(rng.randrange(len(links))), f"hidden {len(order) - len(ACTIONS) + 1}"
            order.insert(order.index(old.target), node)
            links += [Link(old.source, node, 1.0), Link(node, old.target, old.weight)]
        return Network(tuple(order), tuple(links))

    def step(self, values: dict[str, float], inputs: Sequence[float]) -> None:
        """Bring `values`, the network's memory, up to date."""
        values.update(zip(INPUTS, inputs, strict=True))
        for node in self.order:
            values[node] = math.tanh(sum(w * values.get(source, 0.0) for source, to, w in self.links if to == node))
