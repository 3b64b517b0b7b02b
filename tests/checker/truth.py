"""Whether a certificate's claim is true, decided afresh and without its proof."""

from unittest import mock

import imsets
from imsets import Category
from imsets.entailment.inequalities import certify_relation


def is_true(proof):
    match proof:
        case imsets.Verdict():
            return imsets.classify(proof.graph).category is proof.category
        case imsets.Failure(graph, _, None):
            return imsets.classify(graph).category is Category.III
        case imsets.Failure(graph, _, lost):
            separated = graph.m_separated(lost.left, lost.right, lost.given)
            return separated and not imsets.represents(proof.imset, lost)
        case imsets.Obstruction(statement=None):
            return not imsets.is_structural(imsets.standard_imset(proof.graph).margin(proof.vertices))
        case imsets.Obstruction(graph, vertices, t):
            inside = imsets.CI(t.left & vertices, t.right & vertices, t.given & vertices)
            margin = imsets.standard_imset(graph).margin(vertices)
            return graph.m_separated(t.left, t.right, t.given) and not imsets.represents(margin, inside)
        case imsets.Comparison():
            return imsets.defines_model(proof.imset, proof.graph) == proof.holds
        case imsets.Implication():
            return imsets.implies(proof.premises, proof.conclusion) == proof.holds
        case imsets.Entailment() | imsets.IngletonRule():
            return imsets.entails(proof.premises, proof.conclusion) == proof.holds
        case imsets.Inequality(holds=None):
            with mock.patch("imsets.entailment.violations.thoroughly", return_value=()):  # it can't find a proof
                return not certify_relation(proof.relation, proof.given).holds
        case imsets.Inequality():
            return certify_relation(proof.relation, proof.given).holds == proof.holds
        case imsets.Derivation():
            return imsets.derive(proof.premises, proof.conclusion) is not None
        case imsets.Represents() | imsets.NotRepresented():
            return imsets.is_structural(proof.imset) and imsets.represents(proof.imset, proof.statement) == proof.holds
        case imsets.Model():
            return imsets.independence_model(proof.imset) == proof.statements()
        case imsets.NotCombinatorial():
            return imsets.is_structural(proof.imset) and not imsets.is_combinatorial(proof.imset)
        case imsets.Structural(multiplier=1):
            return imsets.is_combinatorial(proof.imset)
        case imsets.Structural() | imsets.NotStructural():
            return imsets.is_structural(proof.imset) == proof.holds
    raise TypeError(type(proof))
