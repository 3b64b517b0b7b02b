"""A picture as TikZ, with the nodes and the curves where Graphviz puts them."""

import json
from collections.abc import Sequence

from imsets.formats import graphviz
from imsets.formats.pictures import COLOURS, Arrow, Picture, strength
from imsets.graphs.notation import Mark

_TIPS = {Mark.TAIL: "", Mark.ARROW: "{Stealth[length=6bp%s]}", Mark.CIRCLE: "{Circle[open, length=5bp%s]}"}

Point = Sequence[float]


def _point(text: str) -> Point:
    return [float(coordinate) for coordinate in text.split(",")]


def _at(point: Point) -> str:
    return f"({point[0]:.1f}, {point[1]:.1f})"


def _path(a: int, points: list[Point], b: int) -> str:
    """Join two nodes by name, so that the edge follows when someone moves them."""
    (x, y), (far_x, far_y) = points[0], points[-1]
    across, up = far_x - x, far_y - y
    if all(((px - x) * up - (py - y) * across) ** 2 <= across**2 + up**2 for px, py in points):  # within a point
        return f"(v{a}) -- (v{b})"
    stops = [*map(_at, points[:-1]), f"(v{b})"]
    curves = (f" .. controls {stops[i]} and {stops[i + 1]} .. {stops[i + 2]}" for i in range(1, len(stops), 3))
    return f"(v{a})" + "".join(curves)


def _style(arrow: Arrow) -> str:
    """A tip fades with the support of its mark, and the line with the lesser of the two."""
    shades = [round(100 * strength(share)) for share in arrow.support]
    tips = (
        _TIPS[mark].replace("%s", f", color={arrow.colour}!{shade}" * arrow.has_support)
        for mark, shade in zip((arrow.at_a, arrow.at_b), shades, strict=True)
    )
    return f"{'-'.join(tips)}, {arrow.colour}" + f"!{min(shades)}" * arrow.has_support


def tikz(picture: Picture) -> str:
    layout = json.loads(graphviz.run(picture, "-Tjson0", marks=False), strict=False)
    shape = (
        "rectangle, rounded corners, minimum size=22bp, inner sep=4bp"
        if picture.boxed
        else ("ellipse, minimum size=28bp, inner sep=1bp")
    )
    lines = [
        r"\providecommand{\text}{\mbox}",
        *(rf"\definecolor{{{name}}}{{HTML}}{{{code}}}" for name, code in COLOURS.items()),
    ]
    for node in layout.get("objects", ()):
        place = int(node["name"])
        style = "vertex, fill=highlighted, very thick" if place in picture.highlighted else "vertex"
        lines.append(rf"\node[{style}] (v{place}) at {_at(_point(node['pos']))} {{${picture.nodes[place].latex}$}};")
    for edge in layout.get("edges", ()):
        arrow = picture.arrows[int(edge["id"])]
        style = _style(arrow) + ", dashed, thin" * arrow.is_dashed + ", ultra thick" * picture.is_bold(arrow)
        lines.append(rf"\draw[{style}] {_path(arrow.a, list(map(_point, edge['pos'].split())), arrow.b)};")
        if arrow.label:
            lines.append(rf"\node[{arrow.colour}, font=\small] at {_at(_point(edge['lp']))} {{${arrow.label.latex}$}};")
        for end, share in zip(("tail_lp", "head_lp"), arrow.support, strict=True):
            if share is not None:
                lines.append(rf"\node[ink, font=\scriptsize] at {_at(_point(edge[end]))} {{{100 * share:.0f}\%}};")
    return "\n".join(
        [
            r"% Needs \usepackage{tikz}.",
            r"\usetikzlibrary{arrows.meta, shapes.geometric}",
            rf"\begin{{tikzpicture}}[x=1bp, y=1bp, thick, vertex/.style={{draw=ink, {shape}}}]",
            *(f"  {line}" for line in lines),
            "\\end{tikzpicture}\n",
        ]
    )
