"""The lab's reports in a notebook."""

from collections.abc import Iterable
from html import escape


def notebook_html(title: str, pictures: Iterable[str], lines: Iterable[str]) -> str:
    """Lay out a title, some SVG pictures side by side, and plain text."""
    text = escape("\n".join(lines))
    body = f"<p><b>{escape(title)}</b></p><div>{' '.join(pictures)}</div><pre>{text}</pre>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'  # a label may have dollar signs
