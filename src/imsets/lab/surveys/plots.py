"""A survey's plot. It needs no screen, and leaves pyplot and its settings alone."""

import io
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from imsets.errors import InputError
from imsets.runtime.files import PathLike, as_path, write_file

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_SERIES = 10  # matplotlib has so many colours

Series = tuple[str, Sequence[tuple[float, float, float]]]
"""A label, and for each number of vertices a share with its lower and upper bound."""

# Without a date, the same survey gives the same file.
_METADATA: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def plot_format(path: PathLike) -> str:
    if (suffix := as_path(path).suffix.lower()[1:]) not in _METADATA:
        raise InputError(f"the name {path} implies no kind of plot; end it in .svg, .png or .pdf")
    return suffix


def _render(figure: "Figure", format: str) -> bytes:
    from matplotlib import rc_context

    file = io.BytesIO()
    with rc_context({"svg.hashsalt": "imsets", "svg.fonttype": "none"}):
        figure.savefig(file, format=format, dpi=150, metadata=_METADATA[format])
    return file.getvalue()


def inline_svg(figure: "Figure") -> str:
    svg = _render(figure, "svg").decode()
    return svg[svg.find("<svg") :]


def _literal(text: str) -> str:
    return text.replace("$", r"\$")


def _bars(axes: Any, series: Sequence[Series], undecided: float) -> None:
    for place, (_, [(share, low, high)]) in enumerate(series):
        axes.bar(place, share, yerr=[[share - low], [high - share]], capsize=3)
    if undecided:
        axes.bar(len(series), undecided, color="grey")
    labels = [_literal(label[:20]) for label, _ in series] + ["undecided"] * bool(undecided)
    axes.set_xticks(range(len(labels)), labels)


def _curves(
    axes: Any, sizes: Sequence[int], exact: Sequence[bool], series: Sequence[Series], undecided: Sequence[float]
) -> None:
    """Listed and random graphs are different populations, so no line joins a listed size to a sampled one."""
    lines, labels = [], [_literal(label[:40]) for label, _ in series]
    for number, (_, points) in enumerate(series):
        for listed in dict.fromkeys(exact):
            chosen = [(n, *point) for n, point, kind in zip(sizes, points, exact, strict=True) if kind == listed]
            x, share, low, high = zip(*chosen, strict=True)
            [line] = axes.plot(x, share, color=f"C{number}", marker="s" if listed else "o", markersize=4)
            if len(x) > 1:
                axes.fill_between(x, low, high, color=f"C{number}", alpha=0.2, linewidth=0)
            else:
                axes.vlines(x, low, high, color=f"C{number}")
        lines.append(line)
    if any(undecided):
        lines += axes.plot(sizes, undecided, color="grey", linestyle=":")
        labels.append("undecided")
    axes.legend(lines, labels, frameon=False)
    axes.set_xlabel("vertices" + " (squares: every graph; circles: random ones)" * (len(set(exact)) > 1))
    axes.locator_params(axis="x", integer=True)


def shares(
    title: str,
    sizes: Sequence[int],
    exact: Sequence[bool],
    series: Sequence[Series],
    undecided: Sequence[float],
    axes: "Axes | None",
    path: PathLike | None,
) -> "Figure":
    """Draw a curve for each series, or a bar if there is one number of vertices."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    drawn: Any = axes or Figure(figsize=(6.4, 4), layout="constrained").add_subplot()
    if len(sizes) == 1:
        _bars(drawn, series, undecided[0])
        drawn.set_xlabel(f"value, on {sizes[0]} vertices")
    else:
        _curves(drawn, sizes, exact, series, undecided)
    drawn.set(title=_literal(title), ylabel="share of the graphs", ylim=(0, None))
    drawn.yaxis.set_major_formatter(PercentFormatter(1))
    drawn.spines[["top", "right"]].set_visible(False)
    figure: Figure = drawn.figure
    if path is not None:
        write_file(path, _render(figure, plot_format(path)))
    return figure
