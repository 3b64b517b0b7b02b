"""Vertex labels: their order, their passage to and from bitmasks, and how they are written."""

import operator
import re
import unicodedata
from collections.abc import Iterable, Sequence, Set
from fractions import Fraction
from functools import lru_cache
from typing import SupportsIndex

from imsets.bits.sets import members, sets_in
from imsets.errors import InputError

Vertex = int | str

LONGEST_DECIMAL_BITS = 2000

# A name is anything but space, punctuation, arrows and operators, so it takes every script with its combining marks.
_PUNCTUATION = r"""\s,;:#"“”‘<>=\-–—−\u2190-\u22ff\u27c0-\u27ff\u2900-\u2aff|{}\[\]()@~!?*+&\/\\\ufeff\u200b"""
BARE_NAME = rf"(?:(?<![^{_PUNCTUATION}])-[0-9]+(?![^{_PUNCTUATION}])|(?!['’])(?:(?!_\|)[^{_PUNCTUATION}])+)"
QUOTED_NAME = r"""(?:"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|“[^”\n]*”|‘[^’\n]*’)"""


def as_vertex(label: object) -> Vertex:
    if type(label) is int or type(label) is str:
        return label
    if isinstance(label, str):
        return str.__str__(label)
    if isinstance(label, SupportsIndex) and not isinstance(label, bool | Iterable):
        return operator.index(label)
    raise InputError(f"a vertex must be an int or a str, not {label!r}")


def as_vertices(labels: Iterable[Vertex]) -> list[Vertex]:
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        raise InputError(f"expected a set of vertices, such as {{{labels!r}}}, not the bare {labels!r}")
    return [label if type(label) is int or type(label) is str else as_vertex(label) for label in labels]


def as_set(labels: Iterable[Vertex]) -> frozenset[Vertex]:
    return frozenset(as_vertices(labels))


def natural_key(label: Vertex) -> tuple[object, ...]:
    """Numbers come first, and x2 comes before x10."""
    if isinstance(label, int):
        return (0, label)
    parts = re.split("([0-9]+)", label)
    return (1, [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else part for i, part in enumerate(parts)], label)


def natural(labels: Iterable[Vertex]) -> tuple[Vertex, ...]:
    return tuple(sorted(labels, key=natural_key))


@lru_cache(maxsize=32)
def _known_sets(vertices: tuple[Vertex, ...]) -> dict[int, frozenset[Vertex]]:
    """The many statements and graphs on a few vertices share their few sets."""
    return {}


class Ground:
    """An ordered set of labels. The label at position i is bit i of a mask."""

    __slots__ = ("_sets", "position", "vertices")

    def __init__(self, labels: Iterable[Vertex]) -> None:
        checked = as_vertices(labels)
        self.vertices = natural(checked) if isinstance(labels, set | frozenset) else tuple(checked)
        self.position = {label: i for i, label in enumerate(self.vertices)}
        self._sets = _known_sets(self.vertices) if len(self.vertices) <= 10 else {}
        if len(self.position) < len(self.vertices):
            repeated = next(label for i, label in enumerate(self.vertices) if self.position[label] != i)
            raise InputError(f"the vertex {spell(repeated)} is listed twice")

    def __len__(self) -> int:
        return len(self.vertices)

    def mask(self, labels: Iterable[Vertex], error: type[Exception] = InputError) -> int:
        """Return the mask of labels that `as_vertices` has already passed."""
        mask, position = 0, self.position
        try:
            for label in labels:
                mask |= 1 << position[label]
        except KeyError:
            raise error(f"unknown vertex {spell(label)}: the vertices are {preview(self.vertices)}") from None
        return mask

    def ordered(self, mask: int) -> list[Vertex]:
        return [self.vertices[i] for i in (members(mask) if mask.bit_count() < 32 else sets_in(mask))]

    def labels(self, mask: int) -> frozenset[Vertex]:
        if (found := self._sets.get(mask)) is None:
            found = frozenset(self.ordered(mask))
            if len(self.vertices) <= 16:
                self._sets[mask] = found
        return found


def union(grounds: Iterable[Ground]) -> Ground:
    """Join ground sets, keeping any order that was declared."""
    distinct = list({id(ground): ground for ground in grounds}.values())
    labels = dict.fromkeys(label for ground in distinct for label in ground.vertices)
    for ground in distinct:
        if len(ground) == len(labels):
            return ground
    declared = any(ground.vertices != natural(ground.vertices) for ground in distinct)
    return Ground(labels if declared else natural(labels))


def label_from_text(text: str) -> Vertex:
    """Read an unquoted name: an int if it is all digits."""
    return int(text) if re.fullmatch("-?[0-9]{1,600}", text) else unicodedata.normalize("NFC", text)


def unquote(text: str) -> str:
    """Read a quoted name. A backslash escapes a quote, a backslash or `u{hex}`, and otherwise stands for itself."""
    escape = r"""\\(["'\\])|\\u\{((?:10|[0-9a-f])?[0-9a-f]{1,4})\}"""
    return re.sub(escape, lambda match: match[1] or chr(int(match[2], 16)), text[1:-1])


def printable(text: str) -> str:
    """Escape whatever could steer a terminal."""
    return "".join(c if c.isprintable() else f"\\u{{{ord(c):x}}}" for c in text)


def quote(text: str) -> str:
    return '"' + printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def spell(label: Vertex) -> str:
    """Write a label so that it reads back as itself, in quotes if need be."""
    if isinstance(label, int):
        return str(label)
    if label.isprintable() and re.fullmatch(BARE_NAME, label) and label_from_text(label) == label:
        return label
    return quote(label)


def spell_set(labels: Iterable[Vertex]) -> str:
    """Write ∅ or {1,3}. A sequence keeps its order."""
    names = ",".join(map(spell, natural(labels) if isinstance(labels, Set) else labels))
    return f"{{{names}}}" if names else "∅"


def preview(labels: tuple[Vertex, ...]) -> str:
    return ", ".join(map(spell, labels[:12])) + (", …" if len(labels) > 12 else "") if labels else "none"


def in_words(items: Sequence[str]) -> str:
    """Write a, b and c."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


_LATEX = {c: "\\" + c for c in "#$%&_{} "} | {
    "\\": r"\backslash{}",
    "^": r"\hat{\ }",
    "~": r"{\sim}",
    "-": r"\text{-}",
    "'": r"\text{'}",
}


def latex_label(label: Vertex) -> str:
    """Write a label as mathematics-mode text that both LaTeX and MathJax show literally."""
    if isinstance(label, int) or re.fullmatch("[A-Za-z]", label):
        return str(label)
    pieces = (
        _LATEX.get(c) or (c if c.isascii() and c.isalnum() else f"{{{c}}}" if c.isascii() else rf"\text{{{c}}}")
        for c in printable(label)
    )
    return rf"\mathit{{{''.join(pieces)}}}"


def latex_variable(label: Vertex) -> str:
    """Write the variable at a vertex. A bare number would read as a value."""
    return f"X_{{{label}}}" if isinstance(label, int) else latex_label(label)


def latex_set(labels: Iterable[Vertex]) -> str:
    names = ",".join(map(latex_label, natural(labels) if isinstance(labels, Set) else labels))
    return rf"\{{{names}\}}" if names else r"\emptyset"


def numeral(number: int) -> str:
    """Write an integer. Python refuses very long decimals, so those come in hexadecimal."""
    return str(number) if number.bit_length() <= LONGEST_DECIMAL_BITS else hex(number)


def spell_fraction(number: Fraction) -> str:
    """Write 2/3, or 2 for 2/1."""
    top, bottom = numeral(number.numerator), numeral(number.denominator)
    return top if bottom == "1" else f"{top}/{bottom}"


def signed_sum(terms: Iterable[tuple[int, str]], minus: str = "−") -> str:
    """Write a − 2b + c from the pairs (1, a), (−2, b) and (1, c)."""
    text = "".join(f" {minus if c < 0 else '+'} {numeral(abs(c)) if abs(c) != 1 else ''}{term}" for c, term in terms)
    return (text[3:] if text.startswith(" +") else minus + text[3:]) if text else "0"
