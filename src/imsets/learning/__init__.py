"""Learning causal structure from data with hidden confounders, by scoring MAGs with their imsets."""

from imsets.learning.data import Covariance, Distribution
from imsets.learning.discovery import learn
from imsets.learning.fitting.overall import Fit, fit
from imsets.learning.information import entropy, interaction_information, multi_information, relative_entropy
from imsets.learning.knowledge import Knowledge
from imsets.learning.result import Result, Stability
from imsets.learning.scoring import score
from imsets.learning.simulation import Simulation, mark_errors, simulate
from imsets.learning.tables.reading import read_data, read_table
from imsets.learning.tables.table import Table

__all__ = [
    "Covariance",
    "Distribution",
    "Fit",
    "Knowledge",
    "Result",
    "Simulation",
    "Stability",
    "Table",
    "entropy",
    "fit",
    "interaction_information",
    "learn",
    "mark_errors",
    "multi_information",
    "read_data",
    "read_table",
    "relative_entropy",
    "score",
    "simulate",
]
