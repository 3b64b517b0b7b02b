"""A verdict as a short report in a notebook."""

from html import escape

from imsets.cone.certificates import NotRepresented
from imsets.formats.drawing import notebook_svg
from imsets.markov.certificates import Failure, Verdict

_LONGEST = 400


def _short(value: object) -> str:
    text = str(value)
    return escape(text if len(text) <= _LONGEST else text[:_LONGEST] + "…")


def verdict_html(verdict: Verdict) -> str:
    rows = []
    if not isinstance(verdict.certificate, Failure):  # whose imset may be too large to write down
        imset = verdict.imset
        rows.append(("Standard imset", _short(imset if len(imset) <= 1000 else f"{len(imset):,} terms")))
    if isinstance(verdict.certificate, NotRepresented):
        rows.append(("One that is lost", _short(verdict.certificate.statement)))
    rows += [("Rests on", escape(theorem)) for theorem in verdict.rests_on or ["no theorem"]]
    graph = notebook_svg(verdict.graph) or f"<p>{_short(verdict.graph)}</p>"
    details = "".join(f"<p><i>{name}:</i> {text}</p>" for name, text in rows)
    title = escape(verdict.claim[0].upper() + verdict.claim[1:])
    # The class keeps MathJax from reading a label with dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{title}.</b></p>{graph}{details}</div>'
