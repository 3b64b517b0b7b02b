"""Does a given imset define a graph's model?"""

from imsets.algebra.imset import Imset, as_imset
from imsets.algebra.labels import spell_set
from imsets.algebra.statement import CI
from imsets.bits import models
from imsets.cone.certificates import NotRepresented, NotStructural
from imsets.cone.questions import certify_model, certify_represents
from imsets.errors import GraphError
from imsets.graphs.values import ADMG, PAG, as_member
from imsets.markov.certificates import Comparison
from imsets.markov.classify import findings
from imsets.markov.standard import standard_imset
from imsets.runtime.limits import Deadline


def certify_defines_model(imset: Imset, graph: ADMG | PAG, *, time_limit: float | None = None) -> Comparison:
    """Prove that an imset represents exactly the graph's m-separations, or show where the two differ."""
    with Deadline(time_limit):
        graph = as_member(graph)
        own = as_imset(imset).margin(graph.vertices)
        if own != imset:
            raise GraphError(
                f"the imset has vertices that the graph lacks: {spell_set({*imset.vertices} - {*own.vertices})}"
            )
        if own == standard_imset(graph):
            # The first finding settles it, even if that leaves (ii) and (iii) to be told apart.
            return Comparison(graph, next(findings(graph)))
        model = certify_model(own)
        if isinstance(model, NotStructural):
            return Comparison(graph, model)
        represented, separations = model.structural.closure_bits(graph.ground), graph.bits.separations
        if lost := _smallest_difference(graph, separations, represented):
            return Comparison(graph, NotRepresented(model.structural, lost, model.witness))
        if false := _smallest_difference(graph, represented, separations):
            return Comparison(graph, certify_represents(own, false))
        return Comparison(graph, model)


def _smallest_difference(graph: ADMG, model: list[int], other: list[int]) -> CI | None:
    """Return a statement on as few vertices as possible that is in one model and not in the other."""
    extra = models.statements_in(models.difference(model, other), len(graph.vertices))
    return CI.from_bits(graph.ground, *models.triple_of(min(extra, key=lambda t: t.top.bit_count()))) if extra else None


def defines_model(imset: Imset, graph: ADMG | PAG, *, time_limit: float | None = None) -> bool:
    """Say whether an imset represents exactly the graph's m-separations.

    >>> from imsets import refined_imset
    >>> g = ADMG.parse("1 <-> 2 <-> 3 <-> 4 <-> 5 <-> 1")
    >>> defines_model(standard_imset(g), g), defines_model(refined_imset(g), g)
    (False, True)
    """
    return certify_defines_model(imset, graph, time_limit=time_limit).holds
