"""The theorem that two sides agree for all sets."""

from collections.abc import Mapping

import sympy

from imsets.algebra.certificate import Certificate
from imsets.algebra.labels import numeral, spell_set
from imsets.errors import InputError
from imsets.export import lean
from imsets.export.lean import limits
from imsets.export.lean.source import Source, Theorem, literal
from imsets.symbolic.expressions import (
    ENTROPIC,
    Assumptions,
    Delta,
    Entropy,
    Expr,
    ImsetLike,
    coefficients,
    to_sympy,
)
from imsets.symbolic.identity import counterexample
from imsets.symbolic.lean.cases import splits
from imsets.symbolic.lean.coefficients import Coefficients
from imsets.symbolic.lean.variables import Variables
from imsets.symbolic.sets import SetExpr, as_assumptions

Side = Mapping[SetExpr, Expr]


def to_lean(
    left: ImsetLike | Certificate,
    right: ImsetLike = 0,
    *,
    assuming: Assumptions = (),
    standalone: bool = True,
    namespace: str = "Certificate",
) -> str:
    """Return a Lean 4 file whose theorem `claim` says that two sides agree for all sets that meet the assumptions.

    The sides are as for `is_identity`. If they differ, `InputError` gives a counterexample. The other options are
    those of `imsets.to_lean`, to which a certificate is passed on.

    >>> from imsets.symbolic import delta, set_symbols
    >>> A, B = set_symbols("A B")
    >>> "A ⊆ B →" in to_lean(delta(A | B), delta(B), assuming=A <= B)
    True
    """
    assumptions = as_assumptions(assuming)
    if isinstance(left, Certificate):
        if right != 0 or assumptions:
            raise InputError("a certificate is exported by itself, with no other side and no assumptions")
        return lean.to_lean(left, standalone=standalone, namespace=namespace)
    source = Source(standalone=standalone, namespace=namespace)
    if (sets := counterexample(left, right, assuming=assumptions)) is not None:
        where = ", ".join(f"{symbol} = {spell_set(vertices)}" for symbol, vertices in sets.items())
        raise InputError(f"this is no identity: the sides differ{' for ' * bool(where)}{where}")
    expressions = _sides(left, right)
    grounded = any(side.has(*ENTROPIC) for side in expressions)
    sides = [_terms(side, grounded) for side in expressions]
    limits.require(sum(map(len, sides)), limits.MAX_IDENTITY_TERMS, "terms in an identity")
    variables = Variables([subset for side in sides for subset in side], assumptions)
    factors = Coefficients(value for side in sides for value in side.values())
    _write_identity(source, sides, variables, factors, grounded)
    return source.text(_theorem(sides, variables, factors, grounded))


def _sides(left: ImsetLike, right: ImsetLike) -> list[Expr]:
    """An equation has both sides in itself, unless SymPy has seen at once that it is true."""
    if isinstance(left, sympy.Equality):
        left, right = left.args
    elif left is sympy.true:
        left = right = 0
    return [to_sympy(left), to_sympy(right)]


def _terms(side: Expr, grounded: bool) -> Side:
    terms = coefficients(side, Entropy if grounded else Delta).items()
    zeros = {symbol: sympy.S.Zero for _, value in terms for symbol in value.free_symbols if symbol.is_zero}
    return {subset: value.xreplace(zeros) for subset, value in sorted(terms, key=lambda term: term[0].sort_key())}


def _write_identity(
    source: Source, sides: list[Side], variables: Variables, factors: Coefficients, grounded: bool
) -> None:
    place = {value: index for index, value in enumerate(factors.values)}
    signed = [
        (subset, {weight: sign * multiple for weight, multiple in factors.multiples[place[value]].items()})
        for sign, side in zip((1, -1), sides, strict=True)
        for subset, value in side.items()
    ]
    rows = [literal([f"({numeral(c)}, {weight})" for weight, c in row.items()]) for row in factors.multiples]
    left, right = (
        [f"\n    ({place[c]}, {variables.computed(subset)})" for subset, c in side.items()] for side in sides
    )
    fields = {
        "vertices": len(variables.vertices),
        "symbols": len(variables.symbols),
        "weights": len(factors.weights),
        "grounded": "true" if grounded else "false",
        "assumptions": literal([*map(variables.computed, variables.assumptions)]),
        "coefficients": literal(rows),
        "left": literal(left, ","),
        "right": literal(right, ","),
        "splits": splits(variables, signed, grounded),
    }
    source.define(
        "identity", "Identity", "{" + ",".join(f"\n  {name} := {value}" for name, value in fields.items()) + " }"
    )
    source.check("Identities", "checked", "identity.check")
    source.blocks.append("set_option linter.unusedVariables false")
    source.blocks.append("\n".join(variables.legend() + factors.legend()))


def _theorem(sides: list[Side], variables: Variables, factors: Coefficients, grounded: bool) -> Theorem:
    typed = {
        "Nat": variables.vertex_names,
        "VSet": variables.symbol_names,
        "Rat": factors.names,
        "VSet → Rat": ["entropy"] * grounded,
    }
    assumed = {f"assumed{i}": variables.stated(each) for i, each in enumerate(variables.assumptions)}
    hypotheses = assumed | {f"nonzero{i}": f"{factors.stated(each)} ≠ 0" for i, each in enumerate(factors.divisors)}
    hypotheses |= {"grounded": "entropy 0 = 0"} if grounded else {}
    binders = " ".join(f"({' '.join(names)} : {kind})" for kind, names in typed.items() if names)
    function = "combination entropy" if grounded else "deltas"
    terms = (
        [f"\n      ({factors.stated(c)}, {variables.stated(subset)})" for subset, c in side.items()] for side in sides
    )
    lines = [f"∀ {binders},"] * bool(binders) + [f"{hypothesis} →" for hypothesis in hypotheses.values()]
    lines.append(" =\n    ".join(f"{function} {literal(side, ',')}" for side in terms))

    met = f"⟨{', '.join(assumed)}, trivial⟩" if assumed else "trivial"
    introduced = " ".join([*(name for names in typed.values() for name in names), *hypotheses])
    values = variables.vertex_names, variables.symbol_names, factors.weights, [*map(factors.stated, factors.values)]
    proof = f"identity.sound checked {' '.join(map(literal, values))} ⟨rfl, rfl⟩ {met}\n    ({factors.expansion()})"
    proof = f"{proof} entropy fun _ => grounded" if grounded else f"funext fun point => {proof} (δ · point) nofun"
    words = "The two sides agree for all vertices, sets and coefficients that meet the assumptions."
    return Theorem(words, "\n    ".join(lines), f"fun {introduced} =>\n  {proof}" if introduced else proof)
