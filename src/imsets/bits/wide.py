# mypy: ignore-errors
# numba passes type objects and LLVM values to the functions here, and annotates neither.
"""A numba type for a family of sets on eight vertices: an unsigned integer of 256 bits.

It has the bit operators of Python's `int`, so the functions in `families` compile as they stand. Nothing is lost to
overflow so long as every set lies within eight vertices.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, overload_method, register_model, type_callable

_WIDE = ir.IntType(256)


class WideFamily(types.Type):
    def __init__(self) -> None:
        super().__init__(name="WideFamily")


@register_model(WideFamily)
class _WideFamilyModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: WideFamily) -> None:
        super().__init__(manager, kind, _WIDE)


def _widen(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return value if value.type == _WIDE else builder.sext(value, _WIDE)


def _define(function: Callable[..., Any], result: types.Type, emit: Callable[..., ir.Value], *forms: tuple) -> None:
    """Let `function` take arguments of the given forms, and compile to what `emit` builds from them, widened."""

    def typer(*arguments: types.Type) -> types.Type | None:
        fits = (len(form) == len(arguments) and all(map(isinstance, arguments, form)) for form in forms)
        return result if any(fits) else None

    type_callable(function)(lambda _: (lambda a: typer(a)) if len(forms[0]) == 1 else (lambda a, b: typer(a, b)))
    for form in forms:
        lower_builtin(function, *form)(lambda _, builder, __, args: emit(builder, *(_widen(builder, a) for a in args)))


for _plain, _in_place, _emit in [
    (operator.and_, operator.iand, ir.IRBuilder.and_),
    (operator.or_, operator.ior, ir.IRBuilder.or_),
    (operator.xor, operator.ixor, ir.IRBuilder.xor),
    (operator.lshift, operator.ilshift, ir.IRBuilder.shl),
    (operator.rshift, operator.irshift, ir.IRBuilder.lshr),
]:
    for _function in (_plain, _in_place):
        _define(_function, WideFamily(), _emit, (WideFamily, WideFamily), (WideFamily, types.Integer))
_define(operator.invert, WideFamily(), ir.IRBuilder.not_, (WideFamily,))
_define(operator.eq, types.boolean, lambda builder, a, b: builder.icmp_unsigned("==", a, b), (WideFamily, WideFamily))
_define(operator.ne, types.boolean, lambda builder, a, b: builder.icmp_unsigned("!=", a, b), (WideFamily, WideFamily))
_define(operator.not_, types.boolean, lambda builder, a: builder.icmp_unsigned("==", a, _WIDE(0)), (WideFamily,))
_define(bool, types.boolean, lambda builder, a: builder.icmp_unsigned("!=", a, _WIDE(0)), (WideFamily,))


@intrinsic
def widen(_: Any, word: types.Integer) -> Any:
    """Return a non-negative machine integer as a family."""
    return WideFamily()(types.int64), lambda _, builder, __, args: _widen(builder, args[0])


@intrinsic
def _bit_length(_: Any, number: types.Type) -> Any:
    def emit(_: Any, builder: ir.IRBuilder, __: Any, args: list[ir.Value]) -> ir.Value:
        word = args[0].type
        return builder.trunc(builder.sub(word(word.width), builder.ctlz(args[0], ir.IntType(1)(0))), ir.IntType(64))

    return types.int64(number if isinstance(number, WideFamily) else types.int64), emit


@intrinsic
def _bit_count(_: Any, number: types.Integer) -> Any:
    return types.int64(types.int64), lambda _, builder, __, args: builder.ctpop(args[0])


for _kind in (WideFamily, types.Integer):
    overload_method(_kind, "bit_length")(lambda number: lambda number: _bit_length(number))
overload_method(types.Integer, "bit_count")(lambda number: lambda number: _bit_count(number))
