"""Tests and settings to fits, lists and the results table: the one path for the pages, the command line and Python."""

from shrinkdash.analysis.analysis import Analysis, analyse
from shrinkdash.analysis.model_settings import Model
from shrinkdash.analysis.recommended import Outcome
from shrinkdash.analysis.results import results_frame
from shrinkdash.analysis.rule import Rule
from shrinkdash.analysis.source import Source

__all__ = ["Analysis", "Model", "Outcome", "Rule", "Source", "analyse", "results_frame"]
