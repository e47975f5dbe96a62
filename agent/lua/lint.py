"""Faults that show in a rule's text, even in branches that seldom run."""

import re
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from ...contract.errors import unknown
from ...contract.things import KINDS
from ..skills import SKILLS
from .api import FUNCTIONS, query_names
from .script import Fault

_TOKEN = re.compile(
    r"""(?P<comment>--\[(?P<a>=*)\[.*?\](?P=a)\]|--[^\n]*)
      | (?P<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\[(?P<b>=*)\[.*?\](?P=b)\])
      | (?P<number>\d[\w.]*) | (?P<word>\w+) | (?P<sign>\S)""",
    re.VERBOSE | re.DOTALL,
)
_GRADE = re.compile(r"0+(\.\d*)?|0*1(\.0*)?|0[xX].*|.*\d[eE]\d*")
_OPENERS, _CLOSERS = ("function", "do", "if", "repeat"), ("end", "until")
_ENDS_RETURN = (*_CLOSERS, "else", "elseif", ";")


class Token(NamedTuple):
    kind: str
    text: str
    line: int


def lint(path: str, text: str, subgoals: Collection[str]) -> list[Fault]:
    """`text` must compile."""
    tokens = _tokens(text)
    return [Fault(path, line, cause) for line, cause in (*_names(tokens, subgoals), *_grades(tokens))]


@lru_cache(maxsize=512)
def words(text: str) -> str:
    """The code alone."""
    return " ".join(token.text for token in _tokens(text))


@lru_cache(maxsize=32)
def _tokens(text: str) -> list[Token]:
    tokens, line, done = [], 1, 0
    for match in _TOKEN.finditer(text):
        line, done = line + text.count("\n", done, match.start()), match.start()
        if match.lastgroup != "comment":
            tokens.append(Token(match.lastgroup or "", match[0], line))
    return tokens + [Token("sign", ";", line)] * 4


def _names(tokens: list[Token], subgoals: Collection[str]) -> Iterator[tuple[int, str]]:
    known = {"QueryName": ("query", query_names()), "Action": ("action", [*SKILLS, *subgoals]), "Kind": ("kind", KINDS)}
    # A name that is ever used other than by calling it is taken to be the author's own.
    own = {
        t.text
        for before, t, after in zip(tokens[-1:] + tokens, tokens, tokens[1:], strict=False)
        if after.text != "(" or before.text == "function"
    }
    for k, token in enumerate(tokens[:-4]):
        if token.kind != "word" or tokens[k - 1].text in (".", ":", "function"):
            continue
        bracketed = tokens[k + 1].text == "("
        if token.text in FUNCTIONS:
            argument, first = tokens[k + 1 + bracketed], next(iter(FUNCTIONS[token.text].parameters.values()), "")
            if first in known and argument.kind == "string" and (not bracketed or tokens[k + 3].text in (",", ")")):
                what, names = known[first]
                if argument.text[0] != "[" and argument.text[1:-1] not in names:
                    yield token.line, unknown(what, argument.text[1:-1], names)
        elif (
            bracketed
            and token.text not in own
            and get_close_matches(token.text[:40].lower(), map(str.lower, FUNCTIONS), cutoff=0.8)
        ):
            yield token.line, unknown("function", token.text, FUNCTIONS)


def _grades(tokens: list[Token]) -> Iterator[tuple[int, str]]:
    """Returns of a constant, directly in Post, that is no grade."""
    blocks: list[str] = []
    for k, token in enumerate(tokens[:-4]):
        if token.kind != "word":
            continue
        if token.text in _OPENERS:
            is_post = token.text == "function" and (
                tokens[k + 1].text == "Post" or (tokens[k - 2].text, tokens[k - 1].text) == ("Post", "=")
            )
            blocks.append("Post" if is_post else token.text)
        elif token.text in _CLOSERS:
            del blocks[-1:]
        elif token.text == "return" and [block for block in blocks if block in ("Post", "function")][-1:] == ["Post"]:
            negative = tokens[k + 1].text == "-"
            value, after = tokens[k + 1 + negative : k + 3 + negative]
            constant = value.kind in ("number", "string") or value.text in ("true", "false", "nil")
            if value.text in _ENDS_RETURN:
                yield token.line, "Post() must return a number from -1 to 1, not nil"
            elif constant and after.text in _ENDS_RETURN and not _GRADE.fullmatch(value.text):
                yield token.line, f"Post() must return a number from -1 to 1, not {'-' * negative}{value.text[:40]}"
