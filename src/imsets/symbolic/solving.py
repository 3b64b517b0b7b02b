"""Finding the coefficients for which an identity holds."""

from collections.abc import Iterable
from itertools import chain, islice, product
from math import lcm

import sympy

from imsets.cone.linear import Separator, add_multiple, simplex
from imsets.errors import InputError, UndecidedError
from imsets.symbolic.expressions import Assumptions, Expr, ImsetLike
from imsets.symbolic.identity import Difference, is_rational_function

_TRIAL_VALUES = [sympy.Integer(n) for n in (0, 1, 2, -1, 3, -2, 4, -3)]
_TRIAL_POINTS = 512


def solve_identity(
    left: ImsetLike, right: ImsetLike = 0, unknowns: Iterable[Expr] = (), *, assuming: Assumptions = ()
) -> dict[Expr, Expr] | None:
    """Return the values of the unknowns for which the sides agree for all sets, or None if there are none.

    The coefficients must be linear in the unknowns, which are by default all their symbols. Any other symbol is a
    parameter: the answer holds for all its values at which no denominator vanishes. An unknown that stays free is
    left out of the answer, and the others are written in terms of it.

    If the unknowns carry assumptions, there is an answer only if some values of the free ones meet them all. Signs
    are decided exactly. Other assumptions, or parameters along with them, may raise `UndecidedError`.

    >>> from imsets.symbolic import semi_elementary as u, set_symbols
    >>> A, B, C = set_symbols("A B C", disjoint=True)
    >>> x, y = sympy.symbols("x y")
    >>> solve_identity(u(A, B, C), x * u(A, B | C) + y * u(A, C))
    {x: 1, y: -1}
    """
    named = list(unknowns) if isinstance(unknowns, Iterable) else [unknowns]
    if not all(isinstance(unknown, sympy.Symbol) for unknown in named):
        raise InputError(f"the unknowns must be SymPy symbols, not {unknowns!r}")
    difference = Difference(left, right, assuming)
    symbols = list(dict.fromkeys(named or difference.unknowns))
    if not symbols:
        return {} if difference.failure() is None else None
    zeros = {symbol: sympy.S.Zero for symbol in difference.unknowns if symbol.is_zero and symbol not in symbols}
    totals = dict.fromkeys(condition.total.xreplace(zeros) for condition in difference.conditions())
    equations = [_linear(total, set(symbols)) for total in totals]
    for solution in sympy.linsolve(equations or [sympy.S.Zero], symbols):
        values = dict(zip(symbols, solution, strict=True))
        if _can_meet_assumptions(values):
            return {symbol: value for symbol, value in values.items() if value != symbol}
    return None


def _linear(total: Expr, unknowns: set[Expr]) -> Expr:
    """Clear the parameters from the denominators of an equation, and refuse one that is not linear."""
    equation = sympy.expand(total)
    if is_rational_function(equation):
        top, bottom = (equation, sympy.S.One) if equation.free_symbols <= unknowns else equation.as_numer_denom()
        top = sympy.expand(top)
        parts = (term.as_independent(*unknowns, as_Add=False)[1] for term in sympy.Add.make_args(top) if term != 0)
        if not bottom.free_symbols & unknowns and all(part == 1 or part in unknowns for part in parts):
            return top
    names = ", ".join(sorted(map(str, unknowns)))
    raise InputError(
        f"the equation {equation} = 0 is not linear in {names}, with rational coefficients; "
        "a symbol that is left out of `unknowns` is a parameter"
    )


def _meets(values: dict[Expr, Expr]) -> bool | None:
    """Return True if the values always meet their symbols' assumptions, False if one never does, and else None."""
    answers = {sympy.check_assumptions(value, symbol) for symbol, value in values.items()}
    return False if False in answers else None if None in answers else True


def _can_meet_assumptions(values: dict[Expr, Expr]) -> bool:
    if (known := _meets(values)) is not None:
        return known
    # What holds no parameter can be refuted whatever the parameters are.
    plain = {symbol: value for symbol, value in values.items() if value.free_symbols <= values.keys()}
    if (point := _point_with_signs(plain)) is None:
        return False
    free = [symbol for symbol, value in values.items() if value == symbol]
    allowed = [[n for n in _TRIAL_VALUES if sympy.check_assumptions(n, symbol)] for symbol in free]
    trials = (dict(zip(free, trial, strict=True)) for trial in islice(product(*allowed), _TRIAL_POINTS))
    for trial in chain([point], trials):
        if _meets({symbol: value.xreplace(trial) for symbol, value in values.items()}):
            return True
    solved = ", ".join(f"{symbol} = {value}" for symbol, value in values.items() if value != symbol)
    raise UndecidedError(
        f"undecided: the identity holds just when {solved}, and it is not known whether that can meet the "
        "assumptions on the unknowns; declare them without assumptions to get this solution"
    )


def _point_with_signs(values: dict[Expr, Expr]) -> dict[Expr, Expr] | None:
    """Return a rational solution of symbol = value with the signs that are assumed, or None if there is no real one.

    The constant 1 becomes one more positive variable. Solutions can then be scaled, so "positive" may be "at least 1".
    """
    one = sympy.S.One
    vectors: dict[Expr, dict[int, int]] = {variable: {} for variable in (*values, one)}
    for row, (symbol, value) in enumerate(values.items()):
        terms = {part: number for part, number in sympy.expand(symbol - value).as_coefficients_dict().items() if number}
        scale = lcm(*(number.q for number in terms.values()))
        for part, number in terms.items():
            vectors[part][row] = int(number * scale)
    point = {v: sympy.Integer(bool(v.is_extended_positive) - bool(v.is_extended_negative)) for v in vectors}
    target: dict[int, int] = {}
    for variable, start in point.items():
        add_multiple(target, -int(start), vectors[variable])
    moves = [(v, 1) for v in vectors if not v.is_extended_nonpositive]
    moves += [(v, -1) for v in vectors if not v.is_extended_nonnegative]
    columns = [{row: sign * entry for row, entry in vectors[variable].items()} for variable, sign in moves]
    answer = simplex(columns, target)
    if isinstance(answer, Separator):
        return None
    for j, weight in answer.weights.items():
        variable, sign = moves[j]
        point[variable] += sympy.Rational(sign * weight, answer.multiplier)
    return {symbol: point[symbol] / point[one] for symbol in values}
