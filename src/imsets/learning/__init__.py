"""Learning causal structure from data with hidden confounders, by scoring MAGs with their imsets."""

from imsets.learning.data import Covariance, Distribution
from imsets.learning.information import entropy, interaction_information, multi_information, relative_entropy
from imsets.learning.knowledge import Knowledge
from imsets.learning.reading import read_table
from imsets.learning.scoring import score
from imsets.learning.search import Result, Stability, learn
from imsets.learning.simulation import Simulation, mark_errors, simulate
from imsets.learning.table import Table

__all__ = [
    "Covariance",
    "Distribution",
    "Knowledge",
    "Result",
    "Simulation",
    "Stability",
    "Table",
    "entropy",
    "interaction_information",
    "learn",
    "mark_errors",
    "multi_information",
    "read_table",
    "relative_entropy",
    "score",
    "simulate",
]
