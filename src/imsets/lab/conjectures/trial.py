"""One conjecture, and what it says about one case."""

import inspect
import os
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import Any, NamedTuple

import attrs

from imsets.errors import InputError, UndecidedError
from imsets.lab.conjectures.returns import fault_of_none

Claim = Callable[..., object]
Case = tuple[Any, ...]
"""The arguments of one call."""

_HERE = os.path.dirname(__file__) + os.sep
_ORDER_NAMES = {"o", "ord", "topo", "pi", "sigma", "perm", "permutation"}


class Takes(Enum):
    """What a conjecture is about."""

    GRAPH = "graph"
    ORDER = "graph and order"
    PAIR = "pair"
    TUPLE = "tuple"


class Outcome(Enum):
    """How a check ended."""

    HELD = "held"
    """It held on every case tried that met its precondition, and there was such a case."""
    REFUTED = "refuted"
    """It returned False, or an `assert` in it failed."""
    RAISED = "raised"
    """It raised another exception."""
    UNTESTED = "untested"
    """No case met its precondition."""
    UNDECIDED = "undecided"
    """The time limit ran out, or it raised `UndecidedError` on some case, and none refuted it."""

    __hash__ = object.__hash__  # Enum's own runs in Python, and every case is counted under its outcome


class Result(NamedTuple):
    """The outcome on one case."""

    outcome: Outcome
    error: str = ""
    traceback: str = ""
    returned_none: bool = False

    @property
    def failed(self) -> bool:
        return self.outcome in (Outcome.REFUTED, Outcome.RAISED)


_HELD, _SKIPPED = Result(Outcome.HELD), Result(Outcome.UNTESTED)
_RETURNED_NONE = Result(Outcome.HELD, returned_none=True)


def what_it_takes(claim: Claim) -> Takes:
    """Read the signature. A second parameter is an order if its name or its type says so, and otherwise a graph."""
    if not callable(claim):
        raise InputError(f"a conjecture is a function, such as lambda g: g.is_simple(), not {claim!r}")
    try:
        signature = inspect.signature(claim)
    except (TypeError, ValueError):  # some built-in functions have none
        return Takes.GRAPH
    places = [p for p in signature.parameters.values() if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    count = max(1, sum(p.default is p.empty for p in places))
    try:
        signature.bind(*range(count))
    except TypeError:
        raise InputError(f"a conjecture takes (graph), (graph, order) or (graph, other), not {signature}") from None
    if count <= 2 <= len(places):
        name, annotation = places[1].name.lower(), str(places[1].annotation).lower()
        if "order" in name.replace("_", " ").split() or name == "ordering":
            return Takes.ORDER
        if count == 2 and "admg" not in annotation:
            sequence = any(word in annotation for word in ("tuple", "list", "sequence", "iterable"))
            return Takes.ORDER if sequence or "order" in name or name in _ORDER_NAMES else Takes.PAIR
    return {1: Takes.GRAPH, 2: Takes.PAIR}.get(count, Takes.TUPLE)


def parameter_names(claim: Claim) -> tuple[str, ...]:
    """Return the names of the positional parameters."""
    try:
        parameters = inspect.signature(claim).parameters.values()
    except (TypeError, ValueError):
        return ()
    return tuple(p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD))


def _truth(value: object, who: str) -> bool:
    """Refuse what is only truthy, such as a method that was not called, since it would pass every time."""
    if value is True or value is False:
        return value
    if getattr(value, "ndim", 0) == 0 and value in (True, False):  # NumPy's and SymPy's own
        return bool(value)
    raise TypeError(f"{who} must return True or False, not a value of type {type(value).__name__}")


def _is_rejection(error: BaseException) -> bool:
    errors = sys.modules.get("hypothesis.errors")
    return errors is not None and isinstance(error, errors.UnsatisfiedAssumption)


@contextmanager
def _allowing_assume() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Using `(assume|reject)` outside")
        yield


@attrs.frozen
class Trial:
    """A conjecture with its precondition. It is what a worker receives."""

    claim: Claim
    assuming: Claim | None
    assumes_of_all: bool
    """Whether the precondition takes the whole case, or only its first graph."""

    def __call__(self, cases: Sequence[Case]) -> tuple[list[Result], float]:
        """Return the results up to the first failure, and the seconds that they took."""
        results, start = [], time.perf_counter()
        with _allowing_assume():
            for case in cases:
                results.append(self._result(case))
                if results[-1].failed:
                    break
        return results, time.perf_counter() - start

    def result(self, case: Case) -> Result:
        return self([case])[0][0]

    def _result(self, case: Case) -> Result:
        in_claim = False
        try:
            if self.assuming and not _truth(self.assuming(*case if self.assumes_of_all else case[:1]), "`assuming`"):
                return _SKIPPED
            in_claim = True
            value = self.claim(*case)
            if value is not None:
                return _HELD if _truth(value, "a conjecture") else Result(Outcome.REFUTED)
            if sys.flags.optimize:
                raise RuntimeError("the conjecture returned None, and Python's -O option has turned `assert` off")
            if fault := fault_of_none(self.claim):
                raise TypeError(fault)
            return _RETURNED_NONE
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except UndecidedError as error:
            return Result(Outcome.UNDECIDED, str(error))
        except BaseException as error:  # sys.exit() in a conjecture must not pass for success
            if _is_rejection(error):
                return _SKIPPED
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _HERE not in frame.filename]
            outcome = Outcome.REFUTED if in_claim and isinstance(error, AssertionError) else Outcome.RAISED
            return Result(outcome, describe(error), "".join(traceback.format_list(frames)))


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")
