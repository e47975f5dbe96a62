"""A diagram in pyAgrum, and in BIFXML, the file that it and other tools open."""

import hashlib
import re
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from ...contract.errors import InputError, cause
from ...contract.extras import require
from ...contract.storage import write_atomically
from .diagram import CHANCE, DECISION, UTILITY, Diagram, Node, shape_of
from .solving import solve

FORMAT = 1
MAX_BYTES = 4 << 20
SAMPLE = 30.0
"""A file holds probabilities, and each row of them is worth this many cases."""


def to_pyagrum(diagram: Diagram) -> Any:
    pyagrum = require("pyagrum", extra="diagram")
    made = pyagrum.InfluenceDiagram()
    adders = {CHANCE: made.addChanceNode, DECISION: made.addDecisionNode, UTILITY: made.addUtilityNode}
    for name, node in diagram.nodes.items():
        note = f"framebot diagram, format {FORMAT}" * (node.kind == UTILITY)
        adders[node.kind](pyagrum.LabelizedVariable(name, note, list(node.states)))
    for name, node in diagram.nodes.items():
        for parent in reversed(node.parents):
            made.addArc(parent, name)
        if node.kind == CHANCE:
            made.cpt(name).fillWith(node.chances.ravel().tolist())
        elif node.kind == UTILITY:
            made.utility(name).fillWith(node.table.ravel().tolist())
    return made


def save_diagram(diagram: Diagram, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        to_pyagrum(diagram).saveBIFXML(str(draft := Path(folder) / "draft.bifxml"))
        text = draft.read_text(encoding="utf-8")
    # pyAgrum repeats the states in a property of its own, which would overrule a user's edits to them.
    write_atomically(path, re.sub(r".*(<PROPERTY>fast =|<!-- OUTCOME|description = <).*\n", "", text).encode())


def load_diagram(path: Path, proven: bool = False) -> Diagram:
    """Read here and not by pyAgrum, whose reader has no limits and does not say what is wrong.

    One that is `proven` to have an exact solution, as a profile's is by `check`, needs no pyAgrum at all.
    """
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"a diagram has at most {MAX_BYTES >> 20} MB")
        text = path.read_text(encoding="utf-8-sig").lstrip()
        if (version := re.search(r"framebot diagram, format (\d{1,9})", text)) and int(version[1]) > FORMAT:
            raise ValueError(f"diagram format {version[1]} is newer than this framebot reads; upgrade framebot")
        nodes = _nodes(ElementTree.fromstring(text))
        content = repr([(name, *node[:3], node.table.tolist()) for name, node in nodes.items()])
        diagram = Diagram(nodes, origin=hashlib.sha256(content.encode()).hexdigest()[:16])
        solve(diagram)
        if not proven:
            check_solvable(diagram)
    except (OSError, ValueError, ElementTree.ParseError) as error:
        raise InputError(f"{path}: {cause(error)}") from error
    return diagram


def check_solvable(diagram: Diagram) -> None:
    pyagrum = require("pyagrum", extra="diagram")
    if not pyagrum.ShaferShenoyLIMIDInference(to_pyagrum(diagram)).isSolvable():
        raise ValueError(
            "it has no exact solution: give Action_1 an arc from every earlier node that its slice depends on"
        )


def _nodes(root: ElementTree.Element) -> dict[str, Node]:
    def words(element: ElementTree.Element, tag: str) -> tuple[str, ...]:
        return tuple((child.text or "").strip() for child in element.findall(tag))

    variables = [("".join(words(v, "NAME")), v) for v in root.iter("VARIABLE")]
    definitions = {"".join(words(d, "FOR")): d for d in root.iter("DEFINITION")}
    kinds = {name: variable.get("TYPE", CHANCE).lower() for name, variable in variables}
    states = {name: ("0",) if kinds[name] == UTILITY else words(variable, "OUTCOME") for name, variable in variables}
    if len(kinds) < len(variables) or "" in kinds or set(kinds.values()) - {CHANCE, DECISION, UTILITY}:
        raise ValueError("every VARIABLE needs a NAME of its own, and the TYPE nature, decision or utility")
    nodes = {}
    for name in dict.fromkeys([*kinds, *definitions]):
        definition = definitions.get(name, ElementTree.Element(""))
        shape = shape_of(name, parents := words(definition, "GIVEN"), states)
        table = np.ones(shape)
        if kinds[name] != DECISION:
            numbers = np.array(" ".join(words(definition, "TABLE")).split(), float)
            if numbers.size != table.size:
                raise ValueError(f"the table of {name} needs {table.size} numbers, and has {numbers.size}")
            table = numbers.reshape(shape)
        if kinds[name] == CHANCE and not np.allclose(table.sum(axis=-1), 1, atol=0.02):
            raise ValueError(f"a row in the table of {name} does not add up to 1")
        nodes[name] = Node(kinds[name], states[name], parents, table * (SAMPLE if kinds[name] == CHANCE else 1))
    return nodes
