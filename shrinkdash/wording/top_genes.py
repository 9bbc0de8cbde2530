"""The first few genes of the recommended list, or of the ranking when there is none."""

import pandas as pd

from shrinkdash.analysis import Analysis
from shrinkdash.genes.naming import row_names
from shrinkdash.wording.display import Column, report_columns

_ROWS_SEARCHED = 100
_SHOWN = ("name", "shrunken", "raw", "fdr")


def top_gene_columns(analysis: Analysis, count: int) -> list[Column]:
    """The name, then the shrunken effect. A gene with several probes comes once, by its strongest."""
    rows = (analysis.recommended.rows if analysis.recommended.size else analysis.ranking.rows)[:_ROWS_SEARCHED]
    names = pd.Series(row_names(analysis.study, rows)).drop_duplicates()[:count]
    return [column for column in report_columns(analysis, rows[names.index]) if column.key in _SHOWN]
