"""What all certificates share: a JSON form that follows from their fields, and the way to the checker."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from fractions import Fraction
from functools import cache, singledispatch
from typing import Any

import attrs

from imsets.algebra.imset import Imset
from imsets.algebra.labels import LONGEST_DECIMAL_BITS, Vertex, natural, numeral, spell_fraction
from imsets.errors import CertificateError, ImsetsError, InputError, LimitError
from imsets.runtime.limits import Deadline


class Certificate(ABC):
    """A claim together with its proof. The answer to a question has `holds`, and is true or false as that is."""

    __slots__ = ()

    @property
    @abstractmethod
    def claim(self) -> str:
        """What is claimed, in words."""

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The theorems that the claim takes on trust. `verify` checks all the rest."""
        return ()

    def verify(self, *, time_limit: float | None = None) -> None:
        """Hand the proof to the independent checker, and raise `CertificateError` if it fails."""
        from imsets import checker

        with checking(CertificateError, time_limit):
            checker.check(certificate_to_json(self, order=list))

    def __bool__(self) -> bool:
        return getattr(self, "holds", True)

    def __str__(self) -> str:
        return self.claim

    def _repr_latex_(self) -> str | None:
        return for_notebook(self)


@singledispatch
def for_notebook(value: object) -> str | None:
    """Return text with formulas in it. `export.latex.notebook`, which knows every kind of certificate, says how."""
    return None


@contextmanager
def checking(malformed: type[ImsetsError], time_limit: float | None = None) -> Iterator[None]:
    """Run the checker under a time limit, and raise its exceptions as ours."""
    from imsets import checker

    try:
        with Deadline(time_limit) as deadline, checker.time_limit(deadline.check()):
            yield
    except checker.Rejected as fault:
        raise CertificateError(str(fault)) from None
    except checker.Malformed as fault:
        raise malformed(str(fault)) from None
    except checker.TooLarge as fault:
        raise LimitError(str(fault)) from None
    except TimeoutError:
        raise deadline.undecided() from None


@cache
def kind_of(cls: type) -> str:
    """Return the name that a type of certificate has in JSON: its own, in lower-case words."""
    return re.sub("(?<=.)(?=[A-Z])", " ", cls.__name__).lower()


Order = Callable[[frozenset[Vertex]], Iterable[Vertex]]


def to_json(value: Any, order: Order = natural) -> Any:
    """Return a certificate, or any part of one, as lists and dictionaries. `order` arranges each set."""
    match value:
        case frozenset():
            return list(order(value))
        case Enum():
            return value.value
        case int():
            return value if value.bit_length() <= LONGEST_DECIMAL_BITS else numeral(value)
        case Fraction():
            return to_json(value.numerator) if value.denominator == 1 else spell_fraction(value)
        case tuple() | list():
            return [to_json(item, order) for item in value]
        case Imset():
            values = [[labels, to_json(entry)] for labels, entry in value.ordered_items()]
            return {"vertices": list(value.vertices), "values": values}
    if not attrs.has(type(value)):
        return value
    fields = {f.name: to_json(getattr(value, f.name), order) for f in attrs.fields(type(value)) if f.init}
    present = {name: part for name, part in fields.items() if part is not None}
    return {"kind": kind_of(type(value)), **present} if isinstance(value, Certificate) else present


def certificate_to_json(certificate: Certificate, order: Order = natural) -> dict[str, Any]:
    """Return a whole document, which names its format and version."""
    from imsets.checker import FORMAT, VERSION

    if not isinstance(certificate, Certificate):
        raise InputError(f"expected a certificate or a verdict, not a value of type {type(certificate).__name__}")
    return {"format": FORMAT, "version": VERSION, **to_json(certificate, order)}
