"""Telling a None that means "every assertion passed" from one that is a slip.

Bytecode is read, since a function typed at a prompt or sent to a worker has no source.
"""

import dis
import inspect
from collections.abc import Callable
from functools import lru_cache, partial
from itertools import pairwise
from types import CodeType


def fault_of_none(function: Callable[..., object]) -> str | None:
    """Say why None from this function can't count as a pass, if its code shows that."""
    function = inspect.unwrap(function)
    if isinstance(function, partial):
        return fault_of_none(function.func)
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return _fault(code) if isinstance(code, CodeType) else None


@lru_cache(maxsize=64)
def _fault(code: CodeType) -> str | None:
    gives_none = gives_value = can_fail = False
    for before, step in pairwise(dis.get_instructions(code)):
        if step.opname in ("RETURN_VALUE", "RETURN_CONST"):
            last = step if step.opname == "RETURN_CONST" else before
            is_none = "_CONST" in last.opname and last.argrepr == "None"  # the instruction's name varies with Python
            gives_none |= is_none
            gives_value |= not is_none or (last is before and step.is_jump_target)
        is_call_statement = before.opname.startswith("CALL") and step.opname == "POP_TOP"
        can_fail |= is_call_statement or step.opname == "RAISE_VARARGS"
    if gives_none and gives_value:
        return "the conjecture returned None here, but returns a value elsewhere; return True or False on every path"
    if gives_none and not can_fail:
        return "the conjecture returned None and asserts nothing; is a `return` or an `assert` missing?"
    return None
