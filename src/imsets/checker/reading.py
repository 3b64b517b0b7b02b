"""From JSON to claims. An object has the fields of its class, and that of a `Claim` also names its "kind"."""

import json
import re
from collections.abc import Callable
from dataclasses import MISSING, fields
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from .basics import Claim, Malformed, Set, Vertex, require

FORMAT, VERSION = "imsets-certificate", 2
"""Version 2 adds kinds and optional fields to version 1."""

Reader = Callable[[Any], Any]


class _Damage(Exception):
    """What is wrong with a part of the file, and the path to that part, innermost key first."""

    def __init__(self, problem: str) -> None:
        self.problem, self.path = problem, list[str | int]()


def _expect(condition: bool, expected: str, found: Any) -> None:
    if not condition:
        raise _Damage(f"must be {expected}, not {json.dumps(found, default=repr)[:40]}")


def _at(key: str | int, read: Reader, data: Any) -> Any:
    try:
        return read(data)
    except _Damage as damage:
        damage.path.append(key)
        raise


def _integer(data: Any) -> int:
    if type(data) is int:
        return data
    _expect(isinstance(data, str) and bool(re.fullmatch("-?0x[0-9a-f]+", data)), "an integer", data)
    return int(data, 16)


def _fraction(data: Any) -> Fraction:
    positive = "(0x[1-9a-f][0-9a-f]*|[1-9][0-9]{0,999})"
    if isinstance(data, str) and re.fullmatch(f"-?{positive}/{positive}", data):
        return Fraction(*(int(part, 0) for part in data.split("/")))
    return Fraction(_integer(data))


def _vertex(data: Any) -> Any:
    _expect(type(data) in (int, str), "a vertex", data)
    return data


def _set(data: Any) -> Set:
    _expect(isinstance(data, list) and {*map(type, data)} <= {int, str}, "a list of vertices", data)
    _expect(len(vertices := frozenset(data)) == len(data), "a list of different vertices", data)
    return vertices


def _choice(options: tuple[str, ...], data: Any) -> Any:
    _expect(data in options, " or ".join(map(json.dumps, options)), data)
    return data


def _tuple(parts: tuple[Any, ...], data: Any) -> tuple[Any, ...]:
    _expect(isinstance(data, list), "a list", data)
    readers = [_reader(parts[0])] * len(data) if parts[-1] is ... else list(map(_reader, parts))
    _expect(len(data) == len(readers), f"a list of {len(readers)}", data)
    return tuple(map(_at, range(len(data)), readers, data))


@cache
def kind_of(cls: type) -> str:
    """Return a class's name in lower-case words."""
    return re.sub("(?<=.)(?=[A-Z])", " ", cls.__name__).lower()


@cache
def _fields(cls: Any) -> tuple[dict[str, Any], set[str]]:
    """Return the type of each field, and the fields that can't be left out."""
    return get_type_hints(cls), {field.name for field in fields(cls) if field.default is MISSING}


def _object(classes: tuple[Any, ...], data: Any) -> Any:
    """Read one of some classes: a claim by its kind, and anything else by its keys."""
    if data is None and NoneType in classes:
        return None
    _expect(isinstance(data, dict), "an object", data)
    if issubclass(classes[0], Claim):
        kinds = {kind_of(cls): cls for cls in classes if cls is not NoneType}
        cls = kinds[_at("kind", lambda kind: _choice(tuple(kinds), kind), data.get("kind"))]
        data = {key: part for key, part in data.items() if key != "kind"}
    else:
        cls = next((cls for cls in classes[1:] if cls is not NoneType and _fields(cls)[1] == data.keys()), classes[0])
    types, needed = _fields(cls)
    for key in needed - data.keys():
        raise _Damage(f'has no "{key}"')
    for key in data.keys() - types.keys():
        raise _Damage(f"has the unknown entry {json.dumps(key)}")
    parts = {key: _at(key, _reader(types[key]), part) for key, part in data.items()}
    try:
        return cls(**parts)
    except Malformed as error:
        raise _Damage(f"is not valid: {error}") from None


@cache
def _reader(hint: Any) -> Reader:
    plain: dict[Any, Reader] = {int: _integer, Fraction: _fraction, Vertex: _vertex, Set: _set}
    if hint in plain:
        return plain[hint]
    read = {tuple: _tuple, Literal: _choice, UnionType: _object, None: _object}[get_origin(hint)]
    parts = get_args(hint) or (hint,)
    return lambda data: read(parts, data)


def parse(text: str) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise Malformed(f"damaged certificate: it is not JSON ({error})") from None


def _without_repeats(entries: list[tuple[str, Any]]) -> dict[str, Any]:
    """Of two entries with one key, a person might read the first while we check the last."""
    require(len(found := dict(entries)) == len(entries), "damaged certificate: an entry is given twice", Malformed)
    return found


def certificate_in(document: Any) -> Any:
    """Return the certificate, which is the document itself unless that is the report of a command."""
    return document.get("certificate") if isinstance(document, dict) and "format" not in document else document


def read(document: Any) -> Claim:
    """Return the claim of a certificate, unchecked, or raise `Malformed`."""
    data = certificate_in(document)
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Malformed(f'this is not a certificate: it does not say "format": "{FORMAT}"')
    try:
        version = _at("version", _integer, data.get("version"))
        known = f"the certificate has version {str(data['version'])[:20]}, and this imsets reads 1 to {VERSION}"
        require(1 <= version <= VERSION, known, Malformed)
        body = {key: part for key, part in data.items() if key not in ("format", "version")}
        claim: Claim = _object(tuple(Claim.__subclasses__()), body)
    except _Damage as damage:
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in reversed(damage.path))
        raise Malformed(f"damaged certificate: {place.lstrip('.') or 'the file'} {damage.problem}") from None
    except RecursionError:
        raise Malformed("damaged certificate: it is nested too deeply") from None
    return claim


def check_report(document: Any, claim: Claim) -> None:
    """Check that a report which says yes or no beside its certificate says what that does."""
    answers = [answer for answer in document.values() if isinstance(answer, bool)]
    require(all(answer == claim.holds for answer in answers), "the report's answer is not its certificate's")


def check(document: Any) -> Claim:
    """Return the claim that a certificate proves, or raise `Rejected`, `Malformed` or `TooLarge`."""
    claim = read(document)
    check_report(document, claim)
    claim.check()
    return claim
