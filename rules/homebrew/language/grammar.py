"""What a formula and an effect look like."""

import re
from functools import cache
from typing import Literal

from lark import Lark, Token, Tree, UnexpectedInput

LONGEST, DEEPEST = 500, 25
KEYWORDS = {
    "and",
    "or",
    "not",
    "of",
    "where",
    "yes",
    "no",
    "true",
    "false",
    "none",
    "this",
    "period",
    "presser",
}

GRAMMAR = r"""
effect: "set"i place "to"i expr         -> set
      | "add"i expr "to"i place         -> add
      | "take"i expr "from"i place      -> take
      | "let"i NAME "be"i expr          -> let
      | "move"i "to"i expr              -> move
      | "enter"i ["at"i expr]           -> enter
      | "halt"i                         -> halt
      | "retreat"i                      -> retreat
      | "remove"i                       -> remove
      | "reveal"i                       -> reveal
      | "draw"i expr "from"i TEXT       -> draw
      | "discard"i TEXT                 -> discard
      | "tell"i NAME TEXT               -> tell
      | "win"i                          -> win

formula: argument
?argument: group | expr "of"i group     -> each
?group: expr | NAME "where"i expr       -> where

?expr: both ("or"i both)*
?both: negation ("and"i negation)*
?negation: comparison | "not"i negation -> not
?comparison: sum | sum COMPARE sum
?sum: product | sum (PLUS | MINUS) product  -> arithmetic
?product: signed | product TIMES signed     -> arithmetic
?signed: atom | MINUS signed            -> negative
       | PLUS signed                    -> positive
?atom: NUMBER                           -> number
     | TEXT                             -> text
     | NAME "(" argument ("," argument)* ")"  -> call
     | "(" expr ")"
     | place
place: NAME ("." NAME)*

COMPARE: "<>" | "<=" | ">=" | "=" | "<" | ">"
PLUS: "+"
MINUS: "-"
TIMES: "*" | "/"
NAME: /[^\W\d]\w*/i
NUMBER: /[0-9]+(\.[0-9]+)?/
TEXT: /"([^"]|"")*"/
%ignore /\s+/
"""
_EFFECTS = "set, add, take, let, move to, halt, retreat, enter, remove, reveal, draw, discard, tell or win"
_SLIPS = {
    r"\.\s*$": "leave out the full stop at its end",
    r"(?i)\b[0-9]*d[0-9]+\b": 'dice are written like roll("1d6")',
    "==": "write one = to compare",
    "!=": "write <> for “is not”",
    "=[<>]": "write <= or >=",
    r"['\u2018\u2019]": 'text goes in double quotes, like "Storm"',
    r"^[^(]*[0-9],[0-9]": "in a formula a half is 0.5, with a point",
}

Node = Tree[Token]


class Unreadable(Exception):
    """Its text says where, and what to do."""


def parse(text: str, start: Literal["formula", "effect"]) -> Node:
    if len(text) > LONGEST:
        raise Unreadable(
            f"it is over the limit of {LONGEST} characters; give a part of it a value of its own"
        )
    try:
        tree = _parser().parse(text, start)
    except UnexpectedInput as error:
        raise Unreadable(_advice(text, start, error)) from None
    level = [tree]
    for _ in range(DEEPEST):
        level = [child for node in level for child in node.children if isinstance(child, Tree)]
    if level:
        raise Unreadable(
            f"it is over the limit of {DEEPEST} steps deep; give a part of it a value of its own"
        )
    return tree


def unquoted(token: object) -> str:
    return str(token)[1:-1].replace('""', '"')


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start=["formula", "effect"], parser="lalr", propagate_positions=True)


def _advice(text: str, start: str, error: UnexpectedInput) -> str:
    at, token = error.pos_in_stream or 0, getattr(error, "token", None)
    if text.count('"') % 2:
        return "a quotation mark is left open"
    bare = re.sub(r'"[^"]*"', '""', text)
    for slip, advice in _SLIPS.items():
        if re.search(slip, bare):
            return advice
    if token is not None and token.type == "$END":
        return "a bracket is left open" if text.count("(") > text.count(")") else "it stops too soon"
    if start == "effect" and not text[:at].strip():
        return f"it should begin with {_EFFECTS}"
    two_words = text[:at].rstrip()[-1:].isalpha() and text[at : at + 1].isalpha()
    advice = "; a name of two words is written with _ between them, and text goes in quotes" * two_words
    return f"it cannot be read from “{text[at : at + 25]}”{advice}"
