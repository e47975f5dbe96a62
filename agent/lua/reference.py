"""The API table, written out for people (Markdown) and for editors (LuaLS)."""

import inspect
import math
from collections.abc import Sequence

from ...contract.things import KINDS
from ..skills import SKILLS
from .api import FUNCTIONS, OBJECT_FIELDS, QUERIES, query_names


def _call(name: str) -> str:
    _, *parameters = SKILLS[name].signature.parameters.values()
    shown = [p.name + "?" * (p.default is not p.empty) for p in parameters if p.kind is not p.KEYWORD_ONLY]
    options = [f"{p.name} = {_lua(p.default)}" for p in parameters if p.kind is p.KEYWORD_ONLY]
    return ", ".join([f'"{name}"', *shown, *([f"{{ {', '.join(options)} }}"] if options else [])])


def _lua(value: object) -> str:
    return "nil" if value is None else str(value).lower()


def _table(head: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ("---",) * len(head), *rows))


def markdown() -> str:
    functions = [
        (f"`{n}({', '.join(f.parameters)})`", f.returns and f"`{f.returns}`", f.doc) for n, f in FUNCTIONS.items()
    ]
    queries = [(f"`{name}`", f"`{query.type}`", query.doc) for name, query in QUERIES.items()]
    actions = [
        (
            f"`{_call(name)}`",
            f"{skill.timeout:g}" if math.isfinite(skill.timeout) else "none",
            inspect.getdoc(skill.run) or "",
        )
        for name, skill in SKILLS.items()
    ]
    fields = [(f"`{name}`", f"`{kind}`", doc) for name, (kind, doc) in OBJECT_FIELDS.items()]
    return f"""# Lua API

`framebot api` prints this page. [Rules](rules.md) says how a rule is laid out and chosen.

## Functions

{_table(("Call", "Returns", "Meaning"), functions)}

## Queries

Places are in the bot's own frame: it starts at (0, 0), the centre of tile 0, facing its own east.
A tile is a one-metre square, and is "unknown" until the bot has stood on it, or seen that it is
solid or holds the goal.

{_table(("Name", "Type", "Meaning"), queries)}

## Actions

A `target` is an object from `Seen` or `Recall`, a kind (the nearest one remembered), a tile id, or
`{{ x = 1, y = 2 }}`. Options are shown with their defaults. Every action also takes `timeout`, in
seconds of its own running, after which it ends with `false, "timeout"`.

{_table(("Arguments to `DoAction` or `Await`", "Timeout", "Meaning"), actions)}

## Objects

{_table(("Field", "Type", "Meaning"), fields)}
"""


def definitions() -> str:
    lines = ["---@meta", "-- framebot's Lua API, for editors. `framebot api --luals` prints it afresh.", ""]
    aliases = {
        "Kind": dict.fromkeys(KINDS, ""),
        "QueryName": {name: QUERIES[name].doc if name in QUERIES else "" for name in query_names()},
        "Action": {name: " ".join((inspect.getdoc(skill.run) or "").split()) for name, skill in SKILLS.items()},
    }
    for alias, choices in aliases.items():
        lines += [f"---@alias {alias}", *(f'---| "{name}"' + f" # {doc}" * bool(doc) for name, doc in choices.items())]
        lines += ["---| string # A sub-goal's rulename.", ""] if alias == "Action" else [""]
    lines += [
        "---@class Object",
        *(f"---@field {name} {kind} {doc}" for name, (kind, doc) in OBJECT_FIELDS.items()),
        "",
    ]
    for name, function in FUNCTIONS.items():
        lines += [f"---{function.doc}", *(f"---@param {p} {kind}" for p, kind in function.parameters.items())]
        lines += [f"---@return {function.returns}"] * bool(function.returns)
        lines += [f"function {name}({', '.join(p.rstrip('?') for p in function.parameters)}) end", ""]
    return "\n".join([*lines, "---Kept between this rule's runs, for the episode.", "state = {}", ""])
