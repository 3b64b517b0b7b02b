"""Small grammars on Lark, with syntax errors that show their place."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from imsets.algebra.labels import BARE_NAME, QUOTED_NAME, Vertex, label_from_text, printable, unquote
from imsets.errors import InputError, ParseError

if TYPE_CHECKING:
    from lark import Lark, Token, Tree

NAMES = f"""
    _name: NAME | QUOTED
    NAME: /{BARE_NAME}/
    QUOTED: /{QUOTED_NAME}/
"""


@cache
def _parser(grammar: str) -> "Lark":
    from lark import Lark

    return Lark(grammar, parser="lalr")


def parse(grammar: str, text: str, hint: str) -> "Tree[Token]":
    """Parse a text. The hint ends the message of a `ParseError`."""
    from lark import UnexpectedInput, UnexpectedToken

    if not isinstance(text, str):
        raise InputError(f"expected text to parse, not {text!r}")
    try:
        return _parser(grammar).parse(text)
    except UnexpectedInput as error:
        ended = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(text.rstrip()) if ended else error.pos_in_stream or 0
        rest = text[position:]
        found = rest.partition("\n")[0].split()
        problem = f"unexpected '{printable(found[0][:20])}'" if found else "unexpected end of line"
        if re.match(r"\w[-:+*&/(]\w", text[max(position - 1, 0) : position + 2]):
            hint += '; a name with punctuation needs quotes, as in "IL-6"'
        raise error_at(text, position, f"{problem}; {hint}") from None


def error_at(text: str, position: int, problem: str, kind: type[InputError] = ParseError) -> InputError:
    """Return an error that gives the line and the column, and points at them."""
    before, after = text[:position].rpartition("\n")[2], text[position:].partition("\n")[0]
    left, right = (printable(part.expandtabs(1).rstrip("\r")) for part in (before[-50:], after[:30]))
    line = text.count("\n", 0, position) + 1
    return kind(f"line {line}, column {len(before) + 1}: {problem}\n  {left}{right}\n  {' ' * len(left)}^")


def label(token: "Token") -> Vertex:
    return unquote(token) if token.type == "QUOTED" else label_from_text(str(token))


def labels(tokens: Sequence["Token"], text: str) -> list[Vertex]:
    """Read a list of names. Spaces alone separate a b and x1 x2, but "blood pressure" is more likely one name."""
    for first, second in pairwise(tokens):
        if "," not in text[first.end_pos : second.start_pos] and not all(
            re.fullmatch(r"\w_?[0-9]*", name) for name in (first, second)
        ):
            raise error_at(text, second.start_pos or 0, "put a comma between two names, or quotes around one")
    return list(map(label, tokens))


STATEMENT = rf"""
    statement: side _INDEPENDENT side [_GIVEN [side]]
    side: _names | "{{" _names? "}}" | "∅"
    _names: _name (","? _name)*
    _INDEPENDENT.2: /_\|\|?_|[⊥⟂]{{1,2}}|⫫/
    _GIVEN: /[|∣]/
    %ignore /\s+/
    {NAMES}
"""


def sides(statement: Any, text: str) -> list[list[Vertex]]:
    """Return the three sets of a parsed `STATEMENT`."""
    return [labels(side.children, text) if side else [] for side in statement.children]


def split_list(text: str) -> list[str]:
    """Split a text at the semicolons and line ends that are outside quotes and brackets, and drop blank parts."""
    part = rf"""(?:(?<![\w'’]){QUOTED_NAME}|\((?:{QUOTED_NAME}|[^()\n])*+\)|[^;\n])+"""
    return [found for found in re.findall(part, text) if found.strip()]


def parse_names(text: str) -> list[Vertex]:
    tree: Any = parse(f'start: (_name ","?)*\n%ignore /\\s+/\n{NAMES}', text, "a list of vertices looks like a, b, c")
    return [label(token) for token in tree.children]
