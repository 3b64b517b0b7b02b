"""From the cells of a column to a variable: numbers or levels, with NaN where a cell is missing."""

import datetime
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property

import attrs
import numpy as np

from imsets.algebra.labels import Vertex, printable, spell
from imsets.errors import InputError
from imsets.learning.arrays import Floats, Integers
from imsets.learning.tables.table import Column, ColumnKind

FEW_LEVELS = 10
"""Numbers with no more values than this may be categories or ratings, whatever their units."""
MAX_LEVELS = 100
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "?", "*", "."}
MISSING_NUMBER = {*MISSING, "-", "–", "—", "none"}
_AS_NAN = dict.fromkeys(MISSING_NUMBER, "nan")
_UNIT = r"[€$£¥%]"
_DAY = np.timedelta64(1, "D")


@attrs.frozen(eq=False, slots=False)
class Variable:
    name: Vertex
    values: Floats
    labels: tuple[str, ...] = ()
    """The levels, if the values only stand for them."""
    kind: ColumnKind | None = None
    """What the column's type or the user says that it is."""
    ordered: bool = True
    """Whether the order of the values may mean something."""
    notes: tuple[str, ...] = ()

    def has_few_levels(self, most: int = FEW_LEVELS) -> bool:
        """The first rows settle it for most measurements."""
        first = self.values[: 10 * most]
        return bool(self.labels) or (len({*first[~np.isnan(first)].tolist()}) <= most and len(self.levels[0]) <= most)

    @cached_property
    def levels(self) -> tuple[Floats, Integers]:
        """The values that occur, and the number of each row's. A missing one has the number after the last."""
        values, codes = np.unique(self.values, return_inverse=True)
        return values[~np.isnan(values)], codes


def quoted(value: object) -> str:
    return f'"{printable(str(value)[:40])}"'


def number(text: str, decimal: str = ".", grouped: bool = False) -> float | None:
    """Read a numeral, which may have a currency or a percent sign. With `grouped`, the other mark parts thousands."""
    if text.lower().lstrip("+-") in ("inf", "infinity"):
        return float(text)
    text = re.sub(rf"^([-+]?){_UNIT}\s?|\s?{_UNIT}$", r"\1", text.replace("−", "-"))
    groups = r"\s'’" + ("," if decimal == "." else ".") * grouped
    whole = rf"\d*|[1-9]\d{{0,2}}(?:[{groups}]\d{{3}})+"
    if re.fullmatch(rf"[-+]?(?=[{decimal}]?\d)({whole})([{decimal}]\d*)?([eE][-+]?\d+)?", text):
        return float(re.sub(f"[{groups}]", "", text).replace(decimal, "."))
    return None


def _measurements(column: Column) -> Floats | None:
    """Convert a column of many plain numerals at once. Anything else takes a look at each distinct text."""
    with suppress(ValueError, TypeError):
        if column.levels is None and len(set(column.cells[:1000])) > MAX_LEVELS:
            text = "\0".join(column.cells.tolist())
            if "_" not in text and (column.decimal == "." or "." not in text):
                numerals = text.lower().replace(column.decimal, ".").split("\0")
                return np.fromiter(map(float, map(_AS_NAN.get, numerals, numerals)), float).reshape(len(column.cells))
    return None


def _day(text: str) -> float | None:
    """Read a date or a time, as in 2024-01-31, 2024/01/31 or 31.01.2024, as days since 1970."""
    text = re.sub(r"^(\d\d)\.(\d\d)\.(\d{4})", r"\3-\2-\1", text).replace("/", "-")
    if re.match(r"\d{4}-\d\d-\d\d", text):
        with suppress(ValueError):
            moment = datetime.datetime.fromisoformat(text)
            return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp() / 86400
    return None


def _distinct(column: Column) -> tuple[list[str], Integers]:
    """Return the texts, and the number of each cell's."""
    if column.levels is not None:
        return ["", *map(str.strip, column.levels)], column.cells + 1
    cells = column.cells.tolist()
    if not set(map(type, cells)) <= {str}:
        cells = ["" if cell is None else str(cell) for cell in cells]
    place = {text: i for i, text in enumerate(dict.fromkeys(cells))}
    return [text.strip() for text in place], np.fromiter(map(place.__getitem__, cells), np.int64, len(cells))


def texts_of(column: Column) -> list[str]:
    texts, codes = _distinct(column)
    return [texts[code] for code in codes]


def _are_codes(name: Vertex, column: Column, numbers: dict[str, float]) -> str | None:
    """Return a note if numerals are better taken as text."""
    spellings = defaultdict(set)
    for text, value in numbers.items() if len(numbers) <= MAX_LEVELS else ():
        spellings[value].add(re.sub(r"[.,]0*$", "", text.lstrip("+-")))
    if column.is_text and spellings and len(numbers) <= max(FEW_LEVELS, len(column.cells) / 5):
        return f"took the numerals of {spell(name)} as codes, since they are text; if they are not, pass --continuous"
    if len(spellings) <= FEW_LEVELS and (alike := next((s for s in spellings.values() if len(s) > 1), None)):
        both = " and ".join(map(quoted, sorted(alike)[:2]))
        return f"took {spell(name)} as codes, since it has both {both}; if they are equal, pass --ordinal"
    return None


def _merged(name: Vertex, texts: list[str], counts: dict[str, int], named: bool) -> tuple[dict[str, str], list[str]]:
    """Give the spellings that differ only in case, spaces, a final point or Unicode form the commonest one.

    Short codes that are all common, such as the genotypes AA and Aa, stay apart in a column that is `named` as nominal.
    """
    groups: dict[str, list[str]] = defaultdict(list)
    for text in sorted(texts, key=counts.__getitem__, reverse=True):
        groups[re.sub(r"[\s\u200b\ufeff]|\.$", "", unicodedata.normalize("NFKC", text).casefold())].append(text)
    spelling, notes = {text: group[0] for group in groups.values() for text in group}, []
    for key, (usual, *others) in groups.items():
        if key.startswith("#") and key[1:] in groups:
            advice = "remove the row if it is a comment, or start it with //"
            raise InputError(f"the column {spell(name)} has both {quoted(usual)} and {quoted(usual[1:])}; {advice}")
        for other in others:
            both = f"{quoted(usual)} and {quoted(other)}"
            is_code = len(key) <= 2 and key != "no" and usual.isascii() and len(usual) == len(other)
            if not is_code or counts[other] <= max(2, counts[usual] / 10):
                notes += [f"took {both} in {spell(name)} as one level"] * (other is others[0])
            elif named:
                spelling[other] = other
            else:
                advice = "if they are different levels, name the column with --nominal, and if not, spell them alike"
                raise InputError(f"the column {spell(name)} has both {both}; {advice}")
    return spelling, notes


class _Texts:
    """The distinct texts of a column, and the numbers that they spell."""

    def __init__(self, name: Vertex, column: Column) -> None:
        self.name, (self.spellings, self.codes) = name, _distinct(column)
        self.counts: dict[str, int] = defaultdict(int)
        for text, count in zip(self.spellings, np.bincount(self.codes).tolist(), strict=False):
            self.counts[text] += count
        self.texts = texts = [text for text, count in self.counts.items() if count and text.lower() not in MISSING]
        self.are_dates = bool(texts) and _day(texts[0]) is not None
        are_flags = {text.lower() for text in texts} <= {"true", "false"}
        self.are_numerals = not (are_flags or self.are_dates)
        if are_flags:
            read: list[float | None] = [float(text.lower() == "true") for text in texts]
        else:
            # 1.234 has thousands beside 987 or 1.234,5. Beside 0,5 alone it is more likely a slip.
            decimals = [text for text in texts if column.decimal in text]
            grouped = not decimals or any("." in text and "," in text for text in decimals)
            read = [_day(text) if self.are_dates else number(text, column.decimal, grouped) for text in texts]
        self.numbers = {text: value for text, value in zip(texts, read, strict=True) if value is not None}
        gaps = MISSING_NUMBER if len(self.numbers) > FEW_LEVELS else ()
        self.words = [text for text in texts if text not in self.numbers and text.lower() not in gaps]

    def values(self, value: Mapping[str, float]) -> Floats:
        return np.array([value.get(text, np.nan) for text in self.spellings], float)[self.codes]

    def has_slip(self) -> bool:
        """Say whether the words look like mistakes among numbers, or like numbers or dates that we can't read."""
        is_lone = bool(self.numbers) and sum(map(self.counts.__getitem__, self.words)) == 1
        is_numeric = len(self.words) > 3 * FEW_LEVELS and all(re.fullmatch(r"[-\d.,/: ]+", word) for word in self.words)
        return len(self.numbers) > FEW_LEVELS or is_lone or is_numeric

    def refusal(self) -> InputError:
        word = self.words[0]
        row = int(np.argmax(self.codes == self.spellings.index(word))) + 1
        advice = "correct it, leave the column out with --exclude, or if it has categories name it with --nominal"
        if self.counts[word] == len(self.words) == row == 1 and self.numbers:
            advice = "correct it, remove the row if it holds units, or pass --skip if it is the header"
        elif re.match(r"\d+([./-])\d\d?\1\d+", word):
            advice = "write dates as 2024-01-31, or leave the column out with --exclude"
        elif number(re.sub(r"[,.]", "", word)) is not None:
            advice = "write numbers with one decimal mark and no thousands separator, and name the mark with --decimal"
        where = f"{quoted(word)} in data row {row}"
        return InputError(f"the column {spell(self.name)} has the text {where}, where a number should be; {advice}")


def _from_text(name: Vertex, column: Column, kind: ColumnKind | None, as_levels: bool) -> Variable:
    if (values := _measurements(column)) is not None:
        return Variable(name, values, kind=kind)
    found, is_category = _Texts(name, column), kind == "nominal" or as_levels
    if not found.words:
        note = _are_codes(name, column, found.numbers) if kind in (None, "nominal") and found.are_numerals else None
        if note is None:
            return Variable(name, found.values(found.numbers), kind=kind, notes=_dates_note(name) * found.are_dates)
    elif kind == "continuous" or (found.has_slip() and not is_category):
        raise found.refusal()
    else:
        note = (
            f"took {spell(name)} as categories, since it has {quoted(found.words[0])} among numbers"
            if found.numbers
            else None
        )
    return _as_levels(found, found.texts, kind, [note] if note and not is_category else [])


def _as_levels(found: _Texts, texts: list[str], kind: ColumnKind | None, notes: list[str]) -> Variable:
    usual, merges = _merged(found.name, texts, found.counts, kind == "nominal")
    place = {label: i for i, label in enumerate(dict.fromkeys(usual[text] for text in texts))}
    values = found.values({text: place[usual[text]] for text in texts})
    return Variable(found.name, values, tuple(place), kind, False, (*merges, *notes))


def _dates_note(name: Vertex) -> tuple[str, ...]:
    return (f"took the dates in {spell(name)} as numbers",)


def variable_of(name: Vertex, column: Column, kind: ColumnKind | None = None, as_levels: bool = False) -> Variable:
    """Clean a column. `kind` is what the user says that it is, and `as_levels` that all columns are categories."""
    cells, kind = column.cells, kind or column.kind
    if column.levels is not None and column.kind == kind == "ordinal":
        return Variable(name, np.where(cells < 0, np.nan, cells), column.levels, kind)
    if column.levels is not None and column.kind and kind == "nominal":  # a level called NA is no missing cell here
        texts = _Texts(name, column)
        return _as_levels(texts, [text for text, count in texts.counts.items() if text and count], kind, [])
    if column.levels is not None:
        found = _from_text(name, column, kind, as_levels)
    elif cells.dtype.kind in "mM":
        spans = cells - np.datetime64(0, "D") if cells.dtype.kind == "M" else cells
        days = spans.astype("timedelta64[us]") / _DAY  # one unit, so that all give the same numbers
        found = Variable(name, days, kind=kind, notes=_dates_note(name))
    elif cells.dtype.kind in "biuf":
        found = Variable(name, np.ascontiguousarray(cells, float), kind=kind)
    else:
        found = _from_text(name, column, kind, as_levels)
    if (infinite := np.isinf(found.values)).any():
        where = f"the first in data row {infinite.argmax() + 1}"
        raise InputError(f"the column {spell(name)} has infinite values, {where}; correct them, or leave them blank")
    return found
