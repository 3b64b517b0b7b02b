"""Exact, certified imset algebra on mixed graphs."""

from imsets.algebra.certificate import Certificate
from imsets.algebra.codes import LinearCode
from imsets.algebra.derivation import Derivation, Step
from imsets.algebra.distribution import ExactDistribution, ProbabilityTable
from imsets.algebra.imset import Imset, delta, from_characteristic, to_characteristic
from imsets.algebra.relations import Information, Relation
from imsets.algebra.semigraphoid import derive, semigraphoid_closure
from imsets.algebra.statement import CI, Term, semi_elementary
from imsets.cone.certificates import (
    Cases,
    Contradiction,
    Implication,
    Model,
    NotCombinatorial,
    NotRepresented,
    NotStructural,
    Represents,
    Structural,
)
from imsets.cone.questions import (
    certify_combinatorial,
    certify_implies,
    certify_model,
    certify_represents,
    certify_structural,
    implies,
    independence_model,
    is_combinatorial,
    is_structural,
    represents,
)
from imsets.cone.witnesses import SparseWitness, Witness
from imsets.entailment.certificates import Entailment, Expansion, Inequality, IngletonRule, Polymatroid
from imsets.entailment.questions import certify_entails, entails
from imsets.errors import (
    CertificateError,
    GraphError,
    ImsetsError,
    InputError,
    LimitError,
    ParseError,
    UndecidedError,
)
from imsets.export.certificates import load_certificate, save_certificate
from imsets.export.latex import notebook as _notebook  # noqa: F401  (it lets a notebook show certificates)
from imsets.export.lean import to_lean
from imsets.formats.drawing import draw
from imsets.formats.graphs import format_graph, parse_graph, read_graph, write_graph
from imsets.graphs.marked import MarkedGraph
from imsets.graphs.mixed import Head
from imsets.graphs.reasons import Reason, Walk
from imsets.graphs.sampling import random_admg, random_dag, random_mag, random_simple_mag
from imsets.graphs.values import ADMG, PAG
from imsets.markov.certificates import AbridgedSum, Category, Comparison, Failure, RefinedSum, Verdict
from imsets.markov.classify import classify
from imsets.markov.comparison import certify_defines_model, defines_model
from imsets.markov.decomposition import Decomposition, DecompositionTerm, decompose
from imsets.markov.derivations import derive_separation
from imsets.markov.disjoint import disjoint_markov_property
from imsets.markov.obstructions import Obstruction
from imsets.markov.power import PowerDAG, PowerEdge, power_dag
from imsets.markov.properties import (
    ordered_markov_property,
    reduced_markov_property,
    refined_imset,
    refined_markov_property,
)
from imsets.markov.standard import characteristic_imset, standard_imset

__all__ = [
    "ADMG",
    "CI",
    "PAG",
    "AbridgedSum",
    "Cases",
    "Category",
    "Certificate",
    "CertificateError",
    "Comparison",
    "Contradiction",
    "Decomposition",
    "DecompositionTerm",
    "Derivation",
    "Entailment",
    "ExactDistribution",
    "Expansion",
    "Failure",
    "GraphError",
    "Head",
    "Implication",
    "Imset",
    "ImsetsError",
    "Inequality",
    "Information",
    "IngletonRule",
    "InputError",
    "LimitError",
    "LinearCode",
    "MarkedGraph",
    "Model",
    "NotCombinatorial",
    "NotRepresented",
    "NotStructural",
    "Obstruction",
    "ParseError",
    "Polymatroid",
    "PowerDAG",
    "PowerEdge",
    "ProbabilityTable",
    "Reason",
    "RefinedSum",
    "Relation",
    "Represents",
    "SparseWitness",
    "Step",
    "Structural",
    "Term",
    "UndecidedError",
    "Verdict",
    "Walk",
    "Witness",
    "certify_combinatorial",
    "certify_defines_model",
    "certify_entails",
    "certify_implies",
    "certify_model",
    "certify_represents",
    "certify_structural",
    "characteristic_imset",
    "classify",
    "decompose",
    "defines_model",
    "delta",
    "derive",
    "derive_separation",
    "disjoint_markov_property",
    "draw",
    "entails",
    "format_graph",
    "from_characteristic",
    "implies",
    "independence_model",
    "is_combinatorial",
    "is_structural",
    "load_certificate",
    "ordered_markov_property",
    "parse_graph",
    "power_dag",
    "random_admg",
    "random_dag",
    "random_mag",
    "random_simple_mag",
    "read_graph",
    "reduced_markov_property",
    "refined_imset",
    "refined_markov_property",
    "represents",
    "save_certificate",
    "semi_elementary",
    "semigraphoid_closure",
    "standard_imset",
    "to_characteristic",
    "to_lean",
    "write_graph",
]
