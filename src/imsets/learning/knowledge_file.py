"""Tetrad's knowledge files, read as its `SimpleDataLoader` reads them.

A file may start with /knowledge, or with "/knowledge comma" if commas alone part the names. A line that starts with //
is a comment. The rest is in sections. `noedge` is ours, and so are comments after "# " and after a line's names.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

from imsets.algebra import grammar
from imsets.algebra.labels import QUOTED_NAME, Vertex, label_from_text, unquote
from imsets.errors import InputError, ParseError
from imsets.graphs.mixed import Pair

_TIERS = ("addtemporal", "tierstructure")
_PAIRS = {"forbiddirect": "forbidden", "requiredirect": "required", "noedge": "apart"}
_GROUPS = {"forbiddengroup": "forbidden", "requiredgroup": "required"}
_SECTIONS = (*_TIERS, *_PAIRS, *_GROUPS)

_COMMENT = r"(?P<comment>//|#(?=[\s#]|$))"
_WORDS = re.compile(rf"""{_COMMENT}|(?P<quoted>{QUOTED_NAME})|[^\s,;"“]+|(?P<open>["“])""")
_COMMA_WORDS = re.compile(rf"""(?P<quoted>{QUOTED_NAME})|[^\s,"“]([^,]*[^\s,])?|(?P<open>["“])""")


class _Line(NamedTuple):
    start: int
    text: str


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.words = text, _WORDS

    def fault(self, line: _Line, expected: str) -> InputError:
        return grammar.error_at(self.text, line.start, f"expected {expected}one of {', '.join(_SECTIONS)}")

    def names(self, line: _Line) -> Iterator[Vertex]:
        for word in self.words.finditer(line.text):
            if word.lastgroup == "comment":
                return
            if word.lastgroup == "open":
                raise grammar.error_at(self.text, line.start + word.start(), "a quote must be closed on its line")
            yield unquote(word[0]) if word.lastgroup == "quoted" else label_from_text(word[0])

    def sections(self) -> list[tuple[str, list[_Line]]]:
        found: list[tuple[str, list[_Line]]] = []
        for match in re.finditer(r"[^\s\ufeff\u200b,;][^\r\n]*", self.text):
            line = _Line(match.start(), match[0].replace("\u200b", " "))
            first, *rest = re.split(r"[\s,;]+", re.split(_COMMENT, line.text)[0].lower().rstrip(" \t,;"))
            if first == "/knowledge" and not found:
                self.words = _COMMA_WORDS if "comma" in rest else _WORDS
            elif first in _SECTIONS and (not rest or first == "tierstructure"):
                found.append((first, []))
            elif first and found:
                found[-1][1].append(line)
            elif first and not line.text.startswith("#"):
                raise self.fault(line, "a section, ")
        return found

    def tiers(self, lines: list[_Line], main: bool) -> tuple[dict[int, list[Vertex]], dict[int, str]]:
        """Return the names and the signs of each tier, by its number."""
        names: dict[int, list[Vertex]] = defaultdict(list)
        signs: dict[int, str] = defaultdict(str)
        for line in (line for line in lines if not line.text.startswith("#")):
            if not (tier := re.match(r"([0-9]{1,9})([*-]*)(?=[\s,;]|$)", line.text)):
                raise self.fault(line, "a tier such as 1 x y, or ")
            if "-" in tier[2] and not main:
                raise grammar.error_at(self.text, line.start, "only addtemporal has tiers with a -")
            names[int(tier[1])] += self.names(_Line(line.start + tier.end(), line.text[tier.end() :]))
            signs[int(tier[1])] += tier[2]
        return dict(sorted(names.items())), signs

    def pair(self, line: _Line) -> list[Pair]:
        names = list(self.names(line))
        if len(names) != 2 or (names[0] == names[1] and "*" not in str(names[0])):
            raise self.fault(line, "two different names, or ")
        return [(names[0], names[1])]

    def groups(self, lines: list[_Line]) -> Iterator[Pair]:
        if len(lines) % 2:
            raise grammar.error_at(self.text, lines[-1].start, "a group needs a line of effects below its causes")
        for causes, effects in zip(lines[::2], lines[1::2], strict=True):
            yield from _between(list(self.names(causes)), list(self.names(effects)))


def _between(causes: list[Vertex], effects: list[Vertex]) -> list[Pair]:
    return [(a, b) for a, b in product(causes, effects) if a != b or "*" in str(a)]


def parse_knowledge(text: str) -> dict[str, Any]:
    """Return the fields of a `Knowledge`."""
    if not isinstance(text, str):
        raise InputError(f"expected text to parse, not {text!r}")
    if not text.strip("\ufeff \t\r\n"):
        raise ParseError("line 1: the knowledge is empty")
    parser = _Parser(text)
    sections = parser.sections()
    pairs: dict[str, list[Pair]] = {field: [] for field in _PAIRS.values()}
    for section, lines in sections:
        if section in _PAIRS:
            pairs[_PAIRS[section]] += [pair for line in lines for pair in parser.pair(line)]
        elif section in _GROUPS:
            pairs[_GROUPS[section]] += parser.groups(lines)
        elif section == "tierstructure":  # further tiers, which forbid direct effects
            names, signs = parser.tiers(lines, main=False)
            starred = [(tier, tier) for tier in names if "*" in signs[tier]]
            for early, late in [*combinations(names, 2), *starred]:
                pairs["forbidden"] += _between(names[late], names[early])
    temporal = [line for section, lines in sections if section == "addtemporal" for line in lines]
    names, signs = parser.tiers(temporal, main=True)
    for early, late in combinations(names, 2):
        if "-" in signs[early] and late > early + 1:  # it acts directly on the next number alone
            pairs["forbidden"] += _between(names[early], names[late])
    starred_places = [place for place, tier in enumerate(names) if "*" in signs[tier]]
    return {"tiers": list(names.values()), "starred": starred_places, **pairs}
