# mypy: disable-error-code="untyped-decorator, no-untyped-call, attr-defined, call-arg, override"
"""Typed records that Python and compiled code share, and the ways to compile functions on them.

numba's own classes count references at every use of a field, which would take most of a search's time, and its tuples
are copied at every call. A `Struct` passes as one pointer to a row of words, and Python keeps its arrays alive.
"""

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar, cast, dataclass_transform, get_type_hints

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    intrinsic,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from imsets.learning.arrays import Integers
from imsets.runtime.native import compile_cached, jit

Function = TypeVar("Function", bound=Callable[..., Any])

_WORD = ir.IntType(64)
_SCALARS: dict[Any, Any] = {int: types.int64, bool: types.int64, float: types.float64}


class _StructType(types.Type):
    """Each field has a type and a place. An array takes a word for its address, and one for each axis."""

    def __init__(self, name: str, fields: dict[str, tuple[Any, int]]) -> None:
        self.fields = fields
        super().__init__(name)


def _numba_type(hint: Any) -> Any:
    if hasattr(hint, "__metadata__"):
        entries, axes = hint.__metadata__
        return types.Array(getattr(types, entries), axes, "C")
    return _SCALARS.get(hint) or hint._numba_type_


@dataclass_transform(kw_only_default=True)
class Struct:
    """The annotations of a subclass are its fields: numbers, the types in `arrays`, and other structs.

    Both sides may set the numbers, and the entries of the arrays. A number that is not given starts at 0.
    """

    _numba_type_: ClassVar[_StructType]
    _size: ClassVar[int]

    def __init_subclass__(cls) -> None:
        fields, cls._size = {}, 0
        hints = get_type_hints(cls, include_extras=True)
        for name in cls.__annotations__:
            kind = _numba_type(hints[name])
            fields[name] = kind, cls._size
            if hints[name] in _SCALARS:
                setattr(cls, name, _number(cls._size, kind.name))
            cls._size += 1 + getattr(kind, "ndim", 0)
        cls._numba_type_ = _StructType(f"{cls.__module__}.{cls.__name__}", fields)

    def __init__(self, **values: Any) -> None:
        self._words = np.zeros(self._size, np.int64)
        self.address = _address(self._words)
        for name, value in values.items():
            kind, place = self._numba_type_.fields[name]
            if isinstance(kind, types.Array):
                value = np.ascontiguousarray(value, kind.dtype.name)
                self._words[place : place + 1 + kind.ndim] = _address(value), *value.shape
            elif isinstance(kind, _StructType):
                self._words[place] = value.address
            setattr(self, name, value)


def _address(array: NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def _number(place: int, kind: str) -> property:
    return property(
        lambda self: self._words.view(kind)[place].item(),
        lambda self, value: self._words.view(kind).__setitem__(place, value),
    )


@register_model(_StructType)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _StructType) -> None:
        super().__init__(manager, kind, _WORD.as_pointer())


@unbox(_StructType)
def _unbox(_: Any, value: Any, c: Any) -> Any:
    address = c.pyapi.object_getattr_string(value, "address")
    word = c.pyapi.long_as_longlong(address)
    c.pyapi.decref(address)
    return NativeValue(c.builder.inttoptr(word, _WORD.as_pointer()))


@infer_getattr
class _Fields(AttributeTemplate):
    key = _StructType

    def generic_resolve(self, struct: _StructType, name: str) -> Any:
        return struct.fields[name][0] if name in struct.fields else None


def _word(builder: Any, words: Any, place: int, kind: Any) -> Any:
    return builder.bitcast(builder.gep(words, [_WORD(place)]), kind.as_pointer())


@lower_getattr_generic(_StructType)
def _get(context: Any, builder: Any, struct: _StructType, words: Any, name: str) -> Any:
    kind, place = struct.fields[name]

    def fixed(place: int, kind: Any) -> Any:
        value = builder.load(_word(builder, words, place, kind))
        value.set_metadata("invariant.load", builder.module.add_metadata([]))  # so it may be moved out of loops
        return value

    if isinstance(kind, _StructType):
        return fixed(place, words.type)
    if not isinstance(kind, types.Array):
        return builder.load(_word(builder, words, place, context.get_value_type(kind)))
    array, size = context.make_array(kind)(context, builder), _WORD(kind.dtype.bitwidth // 8)
    shape = [fixed(place + 1 + axis, _WORD) for axis in range(kind.ndim)]
    strides = [builder.mul(shape[1], size), size] if kind.ndim == 2 else [size]
    packed = (cgutils.pack_array(builder, values) for values in (shape, strides))
    return populate_array(array, fixed(place, array.data.type), *packed, size, None)._getvalue()


@lower_setattr_generic(_StructType)
def _set(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    kind, place = signature.args[0].fields[name]
    value = context.cast(builder, arguments[1], signature.args[1], kind)
    builder.store(value, _word(builder, arguments[0], place, value.type))


def inner(function: Function, lists: bool = False) -> Function:
    """Compile a function that only compiled code calls. Unless it makes lists, it needs no reference counts."""
    options = {"_nrt": lists, "no_cfunc_wrapper": True, "no_cpython_wrapper": True, "error_model": "numpy"}
    return cast(Function, jit(function, **options))


def with_lists(function: Function) -> Function:
    return inner(function, lists=True)


def entry(function: Function, job: str) -> Function:
    """Compile a function for Python to call, with the types of its annotations, or take it from numba's cache."""
    hints = get_type_hints(function, include_extras=True)
    signature = tuple(_numba_type(hint) for name, hint in hints.items() if name != "return")
    return cast(Function, compile_cached(function, [signature], job, _nrt=False, error_model="numpy"))


def address_of(function: Any) -> int:
    """Return the address of an entry, for `call_at`."""
    (compiled,) = function.overloads.values()
    return int(types.CompileResultWAP(compiled).address)


def _call_at(_: Any, address: Any, struct: Any, vertices: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        returned = context.get_value_type(signature.return_type)
        kind = ir.FunctionType(returned, [_WORD.as_pointer(), arguments[2].type])
        words = builder.inttoptr(arguments[1], _WORD.as_pointer())
        return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), [words, arguments[2]])

    return types.UniTuple(types.float64, 2)(types.int64, types.int64, types.int64[::1]), emit


call_at = cast(Callable[[int, int, Integers], tuple[float, float]], intrinsic(_call_at))
"""Call the entry at an address on the struct at an address and an array. The caller is compiled once for them all."""


def constants(count: int) -> list[int]:
    """Return 0, 1, ... as NumPy integers. numba would compile a function anew for each Python integer passed to it."""
    return cast(list[int], list(np.arange(count, dtype=np.int64)))
