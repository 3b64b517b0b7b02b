# mypy: disable-error-code="untyped-decorator, no-untyped-call, attr-defined, call-arg"
"""The kernels of the census as machine code. numba compiles the same functions that run as plain Python elsewhere."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numba.extending import overload, register_jitable

from imsets.bits import families, orientations, quick_cover, sets, skeletons, wide
from imsets.runtime import native
from imsets.runtime.limits import require_vertices

for _inner in (
    sets.image,
    skeletons.star,
    skeletons.related_to_any,
    families.interval,
    orientations.extended,
    orientations.span,
    orientations.is_parametrizing,
    orientations.is_maximal_at,
    orientations.with_triples_at,
    orientations.may_follow,
    orientations.push_extensions,
    orientations.moved_triples,
):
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
    quick_cover.cover_once,
    quick_cover.shuffled,
    quick_cover.search_cover,
):
    register_jitable(_kernel)


overload(orientations.check_signals)(lambda: lambda: native.check_signals())


@register_jitable
def containing(n: int) -> list[Any]:
    """`families.containing`, in the wide type. Every family in compiled code is made from these."""
    has = [wide.widen(0)] * n
    for v in range(n):
        for mask in range(1 << n):
            has[v] |= wide.widen(mask >> v & 1) << mask
    return has


def _compile(function: Callable[..., Any], signature: str) -> Any:
    return native.compile_cached(function, signature, "the enumeration", nogil=True)


def _sources() -> str:
    modules = families, orientations, quick_cover, sets, skeletons, wide
    return native.digest(Path(str(module.__file__)) for module in modules)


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
            proved.append(quick_cover.search_cover(skeleton, arrows, has).value)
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
    """Run `quick_cover.search_cover` on each of some graphs, given by their packed parents."""
    _guard(n)
    return list(_search_covers()(skeleton, n, np.array(graphs, np.int64)))
