"""The bounds on exponential work, and the clock that cuts a search short."""

import math
import time
from contextvars import ContextVar
from numbers import Real

from imsets.errors import InputError, LimitError, UndecidedError

MAX_DENSE_VERTICES = 24
MAX_FAMILY_VERTICES = 20
MAX_CONE_VERTICES = 16
MAX_HEADS = 2**18
MAX_ITEMS = 2**20


def require_vertices(count: int, limit: int, job: str, advice: str) -> None:
    if count > limit:
        raise LimitError(f"{job} is limited to {limit} vertices, and this needs {count}; {advice}")


def require_items(count: int, what: str, advice: str, limit: int = MAX_ITEMS) -> None:
    if count > limit:
        raise LimitError(f"there are more than {limit:,} {what}, which is the limit; {advice}")


class Deadline:
    """A time limit in seconds, counted from now. None means no limit.

    Inside `with deadline:` it binds all the work of this thread, whose long loops call `check_time`.
    """

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not (isinstance(seconds, Real) and float(seconds) >= 0):
            raise InputError(f"time_limit must be a number of seconds, 0 or more, not {seconds!r}")
        self.seconds = math.inf if seconds is None else seconds
        self.end = time.monotonic() + self.seconds

    @property
    def left(self) -> float:
        return max(self.end - time.monotonic(), 0)

    def undecided(self) -> UndecidedError:
        return UndecidedError(f"undecided: the time limit of {self.seconds:g} s ran out")

    def check(self) -> float:
        """Return the seconds left, or raise `UndecidedError` if there are none."""
        left = self.end - time.monotonic()
        if left <= 0:
            raise self.undecided()
        return left

    def __enter__(self) -> "Deadline":
        """Return the deadline that is now in force, which may be an earlier one."""
        outer = _in_force.get()
        self._token = _in_force.set(self if self.end < outer.end else outer)
        return _in_force.get()

    def __exit__(self, *_: object) -> None:
        _in_force.reset(self._token)


_in_force = ContextVar("deadline", default=Deadline())  # noqa: B039


def check_time() -> float:
    """Return the seconds that the deadline in force leaves, or raise `UndecidedError`."""
    return _in_force.get().check()
