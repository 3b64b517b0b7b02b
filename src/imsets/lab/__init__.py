"""The conjecture lab: every small graph, a search for counterexamples, surveys, the census, and a test kit."""

from imsets.lab.census import Census, Counts, census
from imsets.lab.conjectures.check import check
from imsets.lab.conjectures.report import Coverage, Extent, Report
from imsets.lab.conjectures.trial import Outcome
from imsets.lab.enumeration import all_admgs, all_bidirected_graphs, all_dags, all_mags, mag_classes
from imsets.lab.kit.compare import compare_m_separation, compare_pag, compare_projection
from imsets.lab.surveys.survey import survey
from imsets.lab.surveys.table import Survey, SurveyRow

__all__ = [
    "Census",
    "Counts",
    "Coverage",
    "Extent",
    "Outcome",
    "Report",
    "Survey",
    "SurveyRow",
    "all_admgs",
    "all_bidirected_graphs",
    "all_dags",
    "all_mags",
    "census",
    "check",
    "compare_m_separation",
    "compare_pag",
    "compare_projection",
    "mag_classes",
    "survey",
]
