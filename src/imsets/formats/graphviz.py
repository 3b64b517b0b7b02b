"""Layout and rendering by Graphviz."""

import shutil
import subprocess

from imsets.errors import ImsetsError
from imsets.formats.braces import braces, bracket
from imsets.formats.dot import arrow_attributes, shown
from imsets.formats.pictures import COLOURS, Arrow, Picture, strength
from imsets.runtime.limits import require_items
from imsets.runtime.workers import call_apart

MAX_DRAWN = 5_000
# The layered and the spring layouts route edges around nodes, which takes minutes on larger graphs.
_MAX_LAYERED_EDGES = 200
_MAX_SPRING_PARTS = 100
# A few bidirected edges look best inside a layer. Many would be bundled into one stroke.
_MAX_LEVEL_EDGES = 6
# A larger layout can take seconds, so it runs under a worker, whose guard ends it if we are killed.
_MAX_QUICK_PARTS = 100


def _layout(picture: Picture) -> dict[str, object]:
    nodes, edges = len(picture.nodes), len(picture.arrows)
    # Among bidirected edges, up and down mean nothing. A short path of them still looks best as one layer.
    unlayered = 4 * picture.bidirected > 3 * edges and edges >= min(nodes, _MAX_LEVEL_EDGES + 1)
    if edges > _MAX_LAYERED_EDGES or (unlayered and nodes + edges > _MAX_SPRING_PARTS):
        return {"layout": "sfdp", "overlap": "prism", "sep": '"+14"', "packmode": "array", "outputorder": "edgesfirst"}
    if unlayered:
        springs = {"start": "regular", "epsilon": "0.0000001", "maxiter": 2000, "normalize": 360}
        return {"layout": "neato", "overlap": "scale", "splines": "true", **springs}
    if picture.has_support:
        return {"layout": "dot", "nodesep": 1.1, "ranksep": 0.9}
    return {"layout": "dot", "nodesep": 0.3 if picture.boxed else 0.6, "ranksep": 0.3 if picture.boxed else 0.5}


def _support(arrow: Arrow) -> dict[str, str]:
    """Each half of an edge fades with the support of its mark. The figure stands beside the mark."""
    ink = bytes.fromhex(COLOURS[arrow.colour])
    tail, head = (bytes(round(255 - strength(share) * (255 - part)) for part in ink).hex() for share in arrow.support)
    ends = zip(("taillabel", "headlabel"), arrow.support, strict=True)
    figures = {key: f'" {share:.0%} "' for key, share in ends if share is not None}
    return {
        "color": f'"#{tail};0.5:#{head}"',
        "labelfontsize": "8",
        "labeldistance": "1.9",
        "labelangle": "32",
    } | figures


def source(picture: Picture, marks: bool = True) -> str:
    """Return the picture as DOT, without `marks` for a layout alone. A name appears only as a node's label."""
    font = {"fontname": '"Helvetica,Arial,sans-serif"', "fontcolor": f'"#{COLOURS["ink"]}"'}
    if picture.boxed:
        shape = {"shape": "box", "style": '"rounded,filled"', "width": 0.45, "height": 0.35, "margin": '"0.1,0.04"'}
    else:
        shape = {"shape": "ellipse", "style": "filled", "width": 0.45, "height": 0.45, "margin": 0.03}
    length = max(1.1, 0.9 * len(picture.arrows) / max(len(picture.nodes), 1))  # of a spring, in inches
    length += 0.5 * picture.has_support
    lines = [
        "graph" + bracket(_layout(picture) | {"pad": 0.1}),
        "node" + bracket(font | shape | {"fontsize": 13, "color": font["fontcolor"], "fillcolor": "white"}),
        "edge" + bracket(font | {"fontsize": 11, "arrowsize": 0.8, "penwidth": 1.3, "len": f"{length:.2f}"}),
    ]
    bright = {"fillcolor": f'"#{COLOURS["highlighted"]}"', "penwidth": 2}
    for place, label in enumerate(picture.nodes):
        lines.append(
            str(place) + bracket({"label": shown(label.text)} | (bright if place in picture.highlighted else {}))
        )
    level = picture.bidirected <= _MAX_LEVEL_EDGES
    for place, arrow in enumerate(picture.arrows):
        attributes = arrow_attributes(arrow.at_a, arrow.at_b) if marks else {"dir": "none", "id": str(place)}
        attributes["color"] = f'"#{COLOURS[arrow.colour]}"'
        if arrow.colour == "bidirected" and level:
            attributes["minlen"] = "0"
        if arrow.is_dashed:
            attributes |= {"style": "dashed", "penwidth": "1"}
        if picture.is_bold(arrow):
            attributes["penwidth"] = "2.4"
        if arrow.has_support:
            attributes |= _support(arrow)
        if arrow.label:
            attributes |= {"label": shown(f" {arrow.label.text} "), "fontcolor": attributes["color"]}
        lines.append(f"{arrow.a} -> {arrow.b}{bracket(attributes)}")
    return braces("digraph", (f"{line};" for line in lines))


def run(picture: Picture, *options: str, marks: bool = True) -> bytes:
    size = len(picture.nodes) + len(picture.arrows)
    require_items(size, "vertices and edges to lay out", "draw a subgraph, or ask for the format dot", MAX_DRAWN)
    program = shutil.which("dot")
    if program is None:
        raise ImsetsError(
            "drawing needs Graphviz, and its program dot is not on the PATH. Install it with 'apt install graphviz', "
            "'brew install graphviz' or 'conda install graphviz', or from https://graphviz.org/download/. "
            "The format dot works without it."
        )
    text = source(picture, marks).encode()

    def lay_out() -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([program, *options], input=text, capture_output=True)

    try:
        done = lay_out() if size <= _MAX_QUICK_PARTS else call_apart(lay_out)
    except OSError as error:
        raise ImsetsError(f"can't run Graphviz's {program}: {error.strerror}") from None
    if done.returncode or not done.stdout:
        raise ImsetsError(f"Graphviz failed: {done.stderr.decode(errors='replace').strip() or 'it gave no picture'}")
    return done.stdout
