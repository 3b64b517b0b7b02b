"""Pictures of graphs and power DAGs."""

from collections.abc import Callable, Iterable

from imsets.algebra.labels import Vertex
from imsets.errors import ImsetsError, InputError
from imsets.formats import graphviz
from imsets.formats.pictures import Drawable, Picture, picture_of
from imsets.formats.tikz import tikz
from imsets.runtime.files import PathLike, as_path, write_file

PICTURES: dict[str, Callable[[Picture], bytes]] = {
    "svg": lambda picture: graphviz.run(picture, "-Tsvg"),
    # The size, in inches, only ever shrinks a picture, and so bounds the memory that its pixels take.
    "png": lambda picture: graphviz.run(picture, "-Tpng", "-Gdpi=192", "-Gsize=25,25"),
    "dot": lambda picture: graphviz.source(picture).encode(),
    "tikz": lambda picture: tikz(picture).encode(),
}
_SUFFIXES = {f".{name}": name for name in PICTURES} | {".gv": "dot", ".tex": "tikz"}
_MAX_IN_NOTEBOOK = 200


def render(value: Drawable, format: str = "svg", *, highlight: Iterable[Vertex] = ()) -> bytes:
    """Return the picture that `draw` would save. All but "png" are UTF-8 text."""
    if not isinstance(format, str) or format not in PICTURES:
        raise InputError(f"the format of a picture must be one of {', '.join(PICTURES)}, not {format!r}")
    return PICTURES[format](picture_of(value, highlight))


def draw(value: Drawable, path: PathLike, format: str | None = None, *, highlight: Iterable[Vertex] = ()) -> None:
    """Save a picture of an ADMG, a PAG, a MarkedGraph or a power DAG, as "svg", "png", "dot" or "tikz".

    The suffixes .svg, .png, .dot, .gv, .tikz and .tex imply a format. All but "dot" need Graphviz. In a power DAG
    the refined edges are solid and the others dashed, and each shows the vertex that it marginalises.
    The vertices in `highlight` stand out, with the edges among them; in a power DAG, the heads that lie among them do.
    """
    format = format or _SUFFIXES.get(as_path(path).suffix.lower())
    if format is None:
        raise InputError(f"the name {path} implies no kind of picture; end it in one of {', '.join(_SUFFIXES)}")
    write_file(path, render(value, format, highlight=highlight))


def notebook_svg(value: Drawable, *, highlight: Iterable[Vertex] = ()) -> str | None:
    """Return a picture, or None so that the notebook shows text: without Graphviz, or for too large a graph."""
    picture = picture_of(value, highlight)
    if not 0 < len(picture.nodes) + len(picture.arrows) <= _MAX_IN_NOTEBOOK:
        return None
    try:
        svg = PICTURES["svg"](picture).decode()
    except ImsetsError:
        return None
    return svg[svg.find("<svg") :]
