"""Calling a user's function on many graphs: what counts as true, as a rejected case, and as the user's own error."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

_LAB = os.path.dirname(__file__) + os.sep


def name_of(function: object, otherwise: str) -> str:
    return str(getattr(function, "__name__", "<lambda>")).replace("<lambda>", otherwise)


def as_truth(value: object, who: str) -> bool:
    """Refuse what is only truthy, such as a method that was not called, since it would pass every time."""
    if value is True or value is False:
        return value
    if getattr(value, "ndim", 0) == 0 and value in (True, False):  # NumPy's and SymPy's own
        return bool(value)
    raise TypeError(f"{who} must return True or False, not a value of type {type(value).__name__}")


class Inapplicable(Exception):
    """The case does not meet a precondition."""


def is_rejection(error: BaseException) -> bool:
    """Say whether an exception is `Inapplicable`, or is from `hypothesis.assume`."""
    errors = sys.modules.get("hypothesis.errors")
    return isinstance(error, (Inapplicable, errors.UnsatisfiedAssumption) if errors else Inapplicable)


@contextmanager
def allowing_assume() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Using `(assume|reject)` outside")
        yield


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


def users_frames(error: BaseException) -> str:
    """Return a traceback without the lab's own frames. The ready propositions count as a user's."""
    frames = traceback.extract_tb(error.__traceback__)
    kept = [frame for frame in frames if _LAB not in frame.filename or frame.filename.endswith("propositions.py")]
    return "".join(traceback.format_list(kept))
