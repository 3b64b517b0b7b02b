# mypy: disable-error-code="untyped-decorator, no-untyped-call, attr-defined, call-arg"
"""The kernels of the census as machine code. numba compiles the same functions that run as plain Python elsewhere."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event
from numba.extending import intrinsic, overload, register_jitable

from imsets.bits import families, orientations, sets, skeletons, wide
from imsets.bits.limits import require_vertices

for _inner in (sets.image, sets.reach, orientations.span, families.interval):
    register_jitable(forceinline=True)(_inner)
for _kernel in (
    sets.members,
    skeletons.unpack,
    skeletons.relabel,
    families.missing_sets,
    families.connected_given,
    families.separations,
    families.close,
    families.exact_cover,
    orientations.orient,
    orientations.classes,
    orientations.edges_of,
    orientations.search_cover,
):
    register_jitable(_kernel)


@intrinsic
def _check_signals(_: Any) -> Any:
    def emit(context: Any, builder: Any, *_: Any) -> None:
        python = context.get_python_api(builder)
        check = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(ir.IntType(32), []), "PyErr_CheckSignals"
        )
        lock = python.gil_ensure()
        raised = builder.call(check, [])
        python.gil_release(lock)
        with builder.if_then(cgutils.is_not_null(builder, raised), likely=False):
            context.call_conv.return_exc(builder)

    return numba.void(), emit


overload(orientations.check_signals)(lambda: lambda: _check_signals())


@register_jitable
def containing(n: int) -> list[Any]:
    """`families.containing`, in the wide type. Every family in compiled code is made from these."""
    has = [wide.widen(0)] * n
    for v in range(n):
        for mask in range(1 << n):
            has[v] |= wide.widen(mask >> v & 1) << mask
    return has


class _Announcement(event.Listener):
    """Says why nothing seems to happen. numba sends no event when its cache has the code."""

    made = False

    def on_start(self, _: Any) -> None:
        if not _Announcement.made:
            print("imsets: compiling the enumeration; later runs will start at once", file=sys.stderr)
        _Announcement.made = True

    def on_end(self, _: Any) -> None:
        pass


def _compile(function: Callable[..., Any], signature: str) -> Any:
    with event.install_listener("numba:compile", _Announcement()):
        try:
            return numba.njit(signature, cache=True, nogil=True)(function)
        except (RuntimeError, OSError):  # there is nowhere to keep a cache
            return numba.njit(signature, nogil=True)(function)


def _sources() -> str:
    """Return a digest of the kernels. numba's cache watches only this file, and the values that a closure holds."""
    modules = (families, orientations, sets, skeletons, wide)
    return hashlib.sha256(b"".join(Path(str(module.__file__)).read_bytes() for module in modules)).hexdigest()


@cache
def _classes() -> Any:
    sources = _sources()

    def classes(skeleton: int, n: int, allowed: Any, bit_of: Any, symmetries: Any) -> list[tuple[int, int]]:
        _ = sources
        return orientations.classes(skeleton, n, allowed, bit_of, symmetries)

    return _compile(classes, "(int64, int64, int64[::1], int64[::1], int64[:, ::1])")


@cache
def _search_covers() -> Any:
    sources = _sources()

    def search_covers(skeleton: int, n: int, graphs: Any) -> list[int]:
        _ = sources
        has = containing(n)
        proved = []
        for arrows in graphs:
            orientations.check_signals()
            proved.append(orientations.search_cover(skeleton, arrows, has))
        return proved

    return _compile(search_covers, "(int64, int64, int64[::1])")


def prepare() -> None:
    """Compile now, so that workers find the code in the cache."""
    _classes(), _search_covers()


def _guard(n: int) -> None:
    require_vertices(n, skeletons.MAX_VERTICES, "compiled code", "its integers have a fixed width")


def classes(
    skeleton: int, n: int, allowed: Sequence[int], bit_of: Sequence[int], symmetries: Sequence[Sequence[int]]
) -> list[tuple[int, int]]:
    """Run `orientations.classes`."""
    _guard(n)
    return list(_classes()(skeleton, n, *(np.array(table, np.int64) for table in (allowed, bit_of, symmetries))))


def search_covers(skeleton: int, n: int, graphs: Sequence[int]) -> list[int]:
    """Run `orientations.search_cover` on each of some graphs, given by their packed parents."""
    _guard(n)
    return list(_search_covers()(skeleton, n, np.array(graphs, np.int64)))
