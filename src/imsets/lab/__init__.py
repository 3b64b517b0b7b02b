"""The conjecture lab: every small graph, a search for counterexamples, and the census."""

from imsets.lab.census import Census, Counts, census
from imsets.lab.conjectures.report import Coverage, Extent, Report
from imsets.lab.conjectures.search import check
from imsets.lab.conjectures.trial import Outcome
from imsets.lab.enumeration import all_admgs, all_bidirected_graphs, all_dags, all_mags, mag_classes

__all__ = [
    "Census",
    "Counts",
    "Coverage",
    "Extent",
    "Outcome",
    "Report",
    "all_admgs",
    "all_bidirected_graphs",
    "all_dags",
    "all_mags",
    "census",
    "check",
    "mag_classes",
]
