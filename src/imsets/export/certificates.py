"""Certificates as versioned JSON. A file holds the claim as well as its proof."""

import json
from collections.abc import Callable
from typing import Any

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import LONGEST_DECIMAL_BITS, Ground, Vertex, natural, numeral, printable
from imsets.algebra.statement import CI, Term
from imsets.cone.certificates import (
    Certificate,
    Implication,
    Model,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    Represents,
    Structural,
    Witness,
)
from imsets.errors import InputError, ParseError
from imsets.graphs.values import ADMG
from imsets.markov.certificates import Category, Comparison, RefinedSum, Verdict
from imsets.runtime.files import PathLike, read_text, write_file

FORMAT, VERSION = "imsets-certificate", 1

_KINDS: dict[type, str] = {
    Structural: "structural",
    NotStructural: "not structural",
    NotCombinatorial: "not combinatorial",
    Represents: "represents",
    NotRepresented: "not represented",
    Model: "model",
    Implication: "implication",
    RefinedSum: "refined sum",
    Verdict: "verdict",
    Comparison: "comparison",
}


def to_json(value: Any) -> Any:
    """Return a certificate, or any part of one, as lists and dictionaries."""
    match value:
        case Imset():
            values = [[labels, to_json(entry)] for labels, entry in value.ordered_items()]
            return {"vertices": list(value.vertices), "values": values}
        case Category():
            return value.value
        case frozenset():
            return list(natural(value))
        case tuple() | list():
            return [to_json(item) for item in value]
        case int():
            return value if value.bit_length() <= LONGEST_DECIMAL_BITS else numeral(value)
        case str():
            return value
    fields = {f.name: to_json(getattr(value, f.name)) for f in attrs.fields(type(value)) if f.init}
    return {"kind": _KINDS[type(value)], **fields} if type(value) in _KINDS else fields


def certificate_to_json(certificate: Certificate) -> dict[str, Any]:
    if type(certificate) not in _KINDS:
        raise InputError(f"expected a certificate or a verdict, not a value of type {type(certificate).__name__}")
    return {"format": FORMAT, "version": VERSION, **to_json(certificate)}


Reader = Callable[[Any, str], Any]
"""Takes a JSON value and its place in the file."""


def _damaged(where: str, problem: str) -> ParseError:
    return ParseError(f"damaged certificate: {where.lstrip('.') or 'the file'} {problem}")


def _expect(condition: bool, where: str, expected: str, found: Any) -> None:
    if not condition:
        raise _damaged(where, f"must be {expected}, not {printable(json.dumps(found)[:40])}")


def _integer(data: Any, where: str) -> int:
    if isinstance(data, str) and (digits := data.removeprefix("-")).startswith("0x") and digits[2:]:
        _expect(set(digits[2:]) <= set("0123456789abcdef"), where, "an integer", data)
        return int(data, 16)
    _expect(type(data) is int, where, "an integer", data)
    return int(data)


def _list_of(read: Reader) -> Reader:
    def read_list(data: Any, where: str) -> list[Any]:
        _expect(isinstance(data, list), where, "a list", data)
        return [read(item, f"{where}[{index}]") for index, item in enumerate(data)]

    return read_list


def _labels(data: Any, where: str) -> tuple[Vertex, ...]:
    _expect(isinstance(data, list) and {*map(type, data)} <= {int, str}, where, "a list of vertices", data)
    _expect(len(set(data)) == len(data), where, "a list of different vertices", data)
    return Ground(data).vertices


def _value(data: Any, where: str) -> tuple[tuple[Vertex, ...], int]:
    _expect(isinstance(data, list) and len(data) == 2, where, "a set and its value", data)
    return _labels(data[0], f"{where}[0]"), _integer(data[1], f"{where}[1]")


def _category(data: Any, where: str) -> Category:
    _expect(data in [category.value for category in Category], where, '"i", "ii" or "iii"', data)
    return Category(data)


def _record(build: Callable[..., Any], **fields: Reader) -> Reader:
    def read_record(data: Any, where: str) -> Any:
        _expect(isinstance(data, dict), where, "an object", data)
        for name in fields.keys() - data.keys():
            raise _damaged(where, f'has no "{name}"')
        for name in data.keys() - fields.keys():
            raise _damaged(where, f"has the unknown entry {printable(json.dumps(name))}")
        parts = {name: read(data[name], f"{where}.{name}") for name, read in fields.items()}
        try:
            return build(**parts)
        except InputError as error:
            raise _damaged(where, f"is not valid: {error}") from None

    return read_record


def _one_of(*types: type) -> Reader:
    def read_certificate(data: Any, where: str) -> Any:
        _expect(isinstance(data, dict), where, "an object", data)
        matching = [kind for kind in types if _KINDS[kind] == data.get("kind")]
        _expect(bool(matching), f"{where}.kind", " or ".join(f'"{_KINDS[kind]}"' for kind in types), data.get("kind"))
        return _READERS[matching[0]]({name: part for name, part in data.items() if name != "kind"}, where)

    return read_certificate


def _dense_witness(vertices: tuple[Vertex, ...], values: list[int]) -> Witness:
    if len(values) != 1 << len(vertices):
        raise InputError(f"{len(vertices)} vertices need 2^{len(vertices)} values, not {len(values)}")
    return Witness(vertices, values)


_imset = _record(Imset, vertices=_labels, values=_list_of(_value))
_graph = _record(ADMG, vertices=_labels, directed=_list_of(_labels), bidirected=_list_of(_labels))
_statement = _record(CI, left=_labels, right=_labels, given=_labels)
_terms = _list_of(_record(Term, coefficient=_integer, statement=_statement))
_witness = _record(_dense_witness, vertices=_labels, values=_list_of(_integer))
_structural = _one_of(Structural)
_READERS: dict[type, Reader] = {
    Structural: _record(Structural, imset=_imset, multiplier=_integer, terms=_terms),
    NotStructural: _record(NotStructural, imset=_imset, witness=_witness),
    NotCombinatorial: _record(NotCombinatorial, structural=_structural),
    Represents: _record(Represents, imset=_imset, statement=_statement, multiplier=_integer, terms=_terms),
    NotRepresented: _record(NotRepresented, structural=_structural, statement=_statement, witness=_witness),
    Model: _record(Model, structural=_structural, witness=_witness),
    Implication: _record(Implication, premises=_list_of(_statement), certificate=_one_of(Represents, NotRepresented)),
    RefinedSum: _record(RefinedSum, structural=_structural, graph=_graph),
    Verdict: _record(
        Verdict,
        graph=_graph,
        category=_category,
        certificate=_one_of(Structural, RefinedSum, NotRepresented, NotStructural),
    ),
    Comparison: _record(
        Comparison, graph=_graph, certificate=_one_of(Model, Verdict, Represents, NotRepresented, NotStructural)
    ),
}


def certificate_from_json(data: Any) -> Certificate:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ParseError(f'this is not a certificate: it does not say "format": "{FORMAT}"')
    version = _integer(data.get("version"), "version")
    if version != VERSION:
        raise ParseError(f"the certificate has version {numeral(version)}, and this imsets reads version {VERSION}")
    body = {name: part for name, part in data.items() if name not in ("format", "version")}
    certificate: Certificate = _one_of(*_KINDS)(body, "")
    return certificate


def parse_certificate(text: str) -> Certificate:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"damaged certificate: it is not JSON ({error})") from None
    report = isinstance(data, dict) and "format" not in data  # such as that of `implies --json`
    return certificate_from_json(data.get("certificate") if report else data)


def save_certificate(certificate: Certificate, path: PathLike) -> None:
    """Write a certificate or a verdict as JSON."""
    write_file(path, json.dumps(certificate_to_json(certificate)) + "\n")


def load_certificate(path: PathLike) -> Certificate:
    """Read what `save_certificate` wrote. Call `verify()` on the result to check it."""
    text = read_text(path)
    try:
        return parse_certificate(text)
    except ParseError as error:
        raise ParseError(f"{path}: {error}") from None
