"""Certificates as files. The checker defines the format, and refuses a damaged file before we build from it."""

import json
from enum import Enum
from fractions import Fraction
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from imsets.algebra.certificate import Certificate, certificate_to_json, checking, kind_of
from imsets.algebra.imset import Imset
from imsets.errors import CertificateError, ParseError
from imsets.runtime.files import PathLike, read_text, write_file


def _kinds(base: Any) -> list[type]:
    """Return the types of certificate. attrs makes each class anew, and only the new one has slots."""
    below = [kind for each in base.__subclasses__() for kind in _kinds(each)]
    return [base, *below] if "__slots__" in vars(base) else below


_hints = cache(get_type_hints)


def _build(hint: Any, data: Any) -> Any:
    """Return the value of the annotated type that has this JSON."""
    parts = get_args(hint)
    if hint is int:
        return int(data, 16) if isinstance(data, str) else data
    if hint is Fraction:
        return Fraction(*(int(part, 0) for part in data.split("/"))) if isinstance(data, str) else Fraction(data)
    if hint is Imset:
        return Imset([(labels, _build(int, value)) for labels, value in data["values"]], data["vertices"])
    if get_origin(hint) is tuple and isinstance(data, list):
        types = parts[:1] * len(data) if parts[-1] is ... else parts
        return tuple(map(_build, types, data))
    if not isinstance(data, dict):
        return hint(data) if isinstance(hint, type) and issubclass(hint, Enum) else data
    fields = {name: part for name, part in data.items() if name != "kind"}
    if "kind" in data:
        cls: Any = next(kind for kind in _kinds(Certificate) if kind_of(kind) == data["kind"])
    else:
        options = [part for part in parts if part is not NoneType] if isinstance(hint, UnionType) else [hint]
        cls = next(option for option in options if fields.keys() <= attrs.fields_dict(option).keys())
    return cls(**{name: _build(_hints(cls)[name], part) for name, part in fields.items()})


def certificate_from_json(document: Any) -> Certificate:
    """Read a certificate of any version, or the one in a command's report."""
    from imsets import checker

    with checking(ParseError):
        claim = checker.read(document)
        checker.check_report(document, claim)
    data = checker.certificate_in(document)
    proof: Certificate = _build(Certificate, {key: data[key] for key in data.keys() - {"format", "version"}})
    if document.get("claim", proof.claim) != proof.claim:
        raise CertificateError("the report's claim is not its certificate's")
    return proof


def parse_certificate(text: str) -> Certificate:
    """Read the text of a certificate's file."""
    from imsets import checker

    with checking(ParseError):
        document = checker.parse(text)
    return certificate_from_json(document)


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
