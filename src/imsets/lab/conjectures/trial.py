"""One conjecture, and what it says about one case."""

import sys
import time
from collections.abc import Sequence
from enum import Enum
from typing import Any, NamedTuple

import attrs

from imsets.errors import UndecidedError
from imsets.lab.calls import allowing_assume, as_truth, describe, is_rejection, users_frames
from imsets.lab.conjectures.parameters import Claim
from imsets.lab.conjectures.returns import fault_of_none
from imsets.runtime.workers import step

Case = tuple[Any, ...]
"""The arguments of one call."""


class Outcome(Enum):
    """How a check ended."""

    HELD = "held"
    """It held on every case tried that met its precondition, and there was such a case."""
    REFUTED = "refuted"
    """It returned False, or an `assert` in it failed."""
    RAISED = "raised"
    """It raised another exception."""
    CRASHED = "crashed"
    """It ended the process that ran it."""
    UNTESTED = "untested"
    """No case met its precondition."""
    UNDECIDED = "undecided"
    """The time limit ran out, or it raised `UndecidedError` on some case, and none refuted it."""

    __hash__ = object.__hash__  # Enum's own runs in Python, and every case is counted under its outcome


class Finding(NamedTuple):
    """The outcome on one case."""

    outcome: Outcome
    error: str = ""
    traceback: str = ""
    returned_none: bool = False

    @property
    def is_fault(self) -> bool:
        """Whether the conjecture is broken, so that a search can't go on."""
        return self.outcome in (Outcome.RAISED, Outcome.CRASHED)


_HELD, _SKIPPED = Finding(Outcome.HELD), Finding(Outcome.UNTESTED)
_RETURNED_NONE = Finding(Outcome.HELD, returned_none=True)


@attrs.frozen
class Trial:
    """A conjecture with its precondition. It is what a worker receives."""

    claim: Claim
    assuming: Claim | None
    assumed_of: int
    """How many of a case's arguments the precondition takes."""
    wanted: float
    """The number of counterexamples at which to stop."""

    def __call__(self, cases: Sequence[Case]) -> tuple[list[Finding], float]:
        """Return the findings up to a fault or to enough counterexamples, and the seconds that they took."""
        findings, refuted, start = [], 0, time.perf_counter()
        with allowing_assume():
            for case in cases:
                step()
                findings.append(finding := self._finding(case))
                if finding is not _HELD:
                    refuted += finding.outcome is Outcome.REFUTED
                    if finding.is_fault or refuted >= self.wanted:
                        break
        return findings, time.perf_counter() - start

    def _finding(self, case: Case) -> Finding:
        in_claim = False
        try:
            if self.assuming and not as_truth(self.assuming(*case[: self.assumed_of]), "`assuming`"):
                return _SKIPPED
            in_claim = True
            value = self.claim(*case)
            if value is not None:
                return _HELD if as_truth(value, "a conjecture") else Finding(Outcome.REFUTED)
            if sys.flags.optimize:
                raise RuntimeError("the conjecture returned None, and Python's -O option has turned `assert` off")
            if fault := fault_of_none(self.claim):
                raise TypeError(fault)
            return _RETURNED_NONE
        except (KeyboardInterrupt, GeneratorExit):
            raise
        except UndecidedError as error:
            return Finding(Outcome.UNDECIDED, str(error))
        except BaseException as error:  # sys.exit() in a conjecture must not pass for success
            if is_rejection(error):
                return _SKIPPED
            outcome = Outcome.REFUTED if in_claim and isinstance(error, AssertionError) else Outcome.RAISED
            return Finding(outcome, describe(error), users_frames(error))
