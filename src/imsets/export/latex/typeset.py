"""Formulas, lists and pages. A label stays text."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from imsets.algebra.imset import Imset
from imsets.algebra.labels import Vertex, in_words, latex_label, latex_set, numeral
from imsets.algebra.statement import CI, Term, latex_sum
from imsets.graphs.values import ADMG
from imsets.runtime.limits import require_items

MAX_DISPLAYED_TERMS = 2**13

IMSET_OF = (
    r"Write $u_{\langle A \perp\!\!\!\perp B \mid C \rangle}$ for"
    "\n"
    r"$\delta_C - \delta_{A \cup C} - \delta_{B \cup C} + \delta_{A \cup B \cup C}$."
)

_LINE = 72
_STRUT = r"\rule{0pt}{2.6ex}"
_PREAMBLE = "\\documentclass{article}\n\\usepackage{amsmath}\n\\begin{document}\n"
_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau"
_COMMANDS = {
    chr(code): name
    for code, name in enumerate(f"{_GREEK} upsilon varphi chi psi omega".split(), start=ord("α"))
    if name != "-"
} | {c: unicodedata.name(c).split()[-1].title().replace("Lamda", "Lambda") for c in "ΓΔΘΛΞΠΣΥΦΨΩ"}
_COMMANDS["∩"] = "cap"
_ACCENTED = "àáâãäåæçèéêëìíîïñòóôõöøùúûüýÿćčěğłńňőœřśşšůűźżž"


def page(claim: str, proof: Iterable[str], standalone: bool) -> str:
    """Return a whole document, or paragraphs for someone else's."""
    lines = [rf"\noindent\textbf{{Claim.}} {claim}", "", r"\medskip\noindent\textbf{Proof.}", *proof]
    body = "".join(map(_portable, "\n".join(lines))) + "\n"
    return f"{_PREAMBLE}\\sloppy\n{body}\\end{{document}}\n" if standalone else body


def _portable(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so such a one is shown by its code point."""
    if character.isascii() or character in _ACCENTED + _ACCENTED.upper() + "ß":
        return character
    return rf"\ensuremath{{\{_COMMANDS[character]}}}" if character in _COMMANDS else f"[U+{ord(character):04X}]"


def display(*formulas: str, end: str = ".") -> str:
    """Set formulas apart. They stay in-line mathematics, which TeX breaks into lines and pages by itself."""
    lines = ",\\\\[3pt]\n".join(f"${formula}$" for formula in formulas)
    return f"\\begin{{quote}}\\raggedright\\binoppenalty=0\n{re.sub(' (?=[-+] )', chr(10), lines)}{end}\n\\end{{quote}}"


def require_short(count: int) -> None:
    require_items(count, "terms in one formula", "save the certificate itself instead", MAX_DISPLAYED_TERMS)


def deltas(imset: Imset) -> str:
    require_short(len(imset))
    return imset.to_latex()


def semi_elementaries(terms: Sequence[Term]) -> str:
    require_short(len(terms))
    return latex_sum(terms)


def formulas(items: Iterable[str]) -> str:
    """Write $a$, $b$ and $c$."""
    return in_words([f"${item}$" for item in items]).replace(", $", ",\n$")


def statements(items: Iterable[CI]) -> str:
    """Statements have commas of their own, so semicolons part them, and none breaks across lines if it is short."""
    texts = [statement.to_latex() for statement in items]
    require_short(len(texts))
    boxed = [f"${{{text}}}$" if len(text) < 80 else f"${text}$" for text in texts]
    return " and\n".join(boxed) if len(boxed) == 2 else ";\n".join(boxed)


def graph_in_words(graph: ADMG) -> str:
    kinds = ((graph.directed, r"\to"), (graph.bidirected, r"\leftrightarrow"))
    edges = [f"{{{latex_label(a)} {sign} {latex_label(b)}}}" for pairs, sign in kinds for a, b in pairs]
    joined = {vertex for edge in graph.directed + graph.bidirected for vertex in edge}
    alone = [latex_label(vertex) for vertex in graph.vertices if vertex not in joined]
    parts = [f"the {'edges' if edges[1:] else 'edge'} {formulas(edges)}"] * bool(edges)
    parts += [f"the isolated {'vertices' if alone[1:] else 'vertex'} {formulas(alone)}"] * bool(alone)
    return "the graph with " + (",\nand ".join(parts) or "no vertices")


def table(titles: Sequence[str], columns: Sequence[Sequence[str]]) -> Iterator[str]:
    """Lay columns of formulas side by side, in as many strips as the page needs."""

    def width(cells: Iterable[str]) -> int:
        return max((len(re.sub(r"\\[a-z]+|[\\_{]", "", cell)) for cell in cells), default=0) + 3

    across = max(1, (_LINE - width(titles)) // width(cell for column in columns for cell in column))
    for start in range(0, len(columns), across):
        strip = [titles, *columns[start : start + across]]
        first, *rest = (" & ".join(row) for row in zip(*strip, strict=True))
        body = r" \\ ".join(rest)
        yield rf"\[\begin{{array}}{{c|{'c' * (len(strip) - 1)}}} {first} \\ \hline {_STRUT} {body} \end{{array}}\]"


def tally(
    titles: tuple[str, str, str], rows: Iterable[tuple[int, Sequence[Sequence[Vertex]] | str, int]]
) -> Iterator[str]:
    """Tabulate some values, each with the sets that have it or a word for them, and with a subtotal."""
    yield r"\begin{center}\begin{tabular}{rp{0.55\linewidth}r}"
    yield rf"{' & '.join(titles)} \\ \hline {_STRUT}"
    for value, sets, total in rows:
        listed = sets if isinstance(sets, str) else ", ".join(f"${latex_set(labels)}$" for labels in sets)
        yield rf"${numeral(value)}$ & \raggedright {listed} & ${numeral(total)}$ \\"
    yield r"\end{tabular}\end{center}"
