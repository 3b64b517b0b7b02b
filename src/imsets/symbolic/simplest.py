"""What `sympy.simplify` does to a set expression."""

import sympy

from imsets.symbolic.sets import Join, Meet, SetExpr, Without, evaluator, symbols_in
from imsets.symbolic.venn import Venn, kinds

_MAX_NORMAL_FORM_LEAVES = 8


def simplest(expression: SetExpr) -> SetExpr:
    """Write a set as a plain union if the assumptions make it one, and otherwise in disjunctive normal form."""
    if not expression.args:
        return expression
    venn, symbols = Venn.of([expression]), symbols_in([expression])
    kind = kinds([expression, *venn.assumptions])
    rows = {vertex: venn.holding([expression, *symbols], vertex) for vertex in set(kind.values())}

    def inside(first: int, second: int) -> bool:
        return not any(row[first] & ~row[second] for row in rows.values())

    parts = [i for i in range(1, len(symbols) + 1) if inside(i, 0) and any(row[i] for row in rows.values())]
    largest = [i for i in parts if not any(inside(i, j) and (j < i or not inside(j, i)) for j in parts)]
    certain = [vertex for vertex, like in kind.items() if vertex is not None and rows[like][0] == venn.regions(vertex)]
    union = Join(*(symbols[i - 1] for i in largest))
    union |= [vertex for vertex in certain if venn.holding([union], vertex) != [venn.regions(vertex)]]
    if all(venn.holding([union], vertex) == row[:1] for vertex, row in rows.items()):
        return union
    return _normal_form(expression) if len(expression.leaves) <= _MAX_NORMAL_FORM_LEAVES else expression


def _normal_form(expression: SetExpr) -> SetExpr:
    leaves = sorted(expression.leaves, key=lambda leaf: leaf.sort_key())
    letters = dict(zip(leaves, sympy.symbols(f"v:{len(leaves)}"), strict=True))
    formula = sympy.simplify_logic(evaluator(letters.__getitem__)(expression), form="dnf")
    clauses = [] if formula is sympy.false else [sympy.And.make_args(clause) for clause in sympy.Or.make_args(formula)]
    meets = (Meet(*(leaf for leaf in leaves if letters[leaf] in clause)) for clause in clauses)
    gaps = (Join(*(leaf for leaf in leaves if ~letters[leaf] in clause)) for clause in clauses)
    return Join(*map(Without, meets, gaps))


# SymPy asks a value for this method. It is set here, since the Venn diagrams that it needs are built on the sets.
SetExpr._eval_simplify = lambda self, **options: simplest(self)
