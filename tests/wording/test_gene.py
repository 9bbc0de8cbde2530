"""A gene in words, and the table that people read."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.analysis import Rule, Source, analyse, results_frame
from shrinkdash.wording import gene
from shrinkdash.wording.display import as_frame, report_columns


def test_the_p_that_a_gene_needed_is_where_the_coefficient_crosses(limma_table, save):
    analysis = analyse(Source.open(save(limma_table)), rule=Rule(min_fold_change=2))
    gene_list, rows = analysis.lists["student_t"], analysis.ranking.rows
    p_reason, fold_reason = gene.reasons(gene_list, rows[1500]).split("; ")
    needed = float(p_reason.split()[-1])
    assert gene_list.fit.at(stats.norm.isf(needed / 2)).coefficient[0] == pytest.approx(0.5, abs=0.02)
    assert fold_reason == "raw change under 2-fold"
    assert gene.verdict(gene_list, rows[0]).startswith("Selected")


def test_the_table_leads_with_the_recommended_effect_and_no_name_widens_it(limma_table, save):
    limma_table.loc[0, ["Gene.symbol", "P.Value"]] = ["///".join(f"IGHV{n}" for n in range(90)), 0.042]
    analysis = analyse(Source.open(save(limma_table)))
    table = as_frame(report_columns(analysis, np.arange(5)))
    assert list(table)[:6] == ["Rank", "Gene", "Shrunken log2 FC", "Raw log2 FC", "p", "FDR"]
    assert table.loc[0, ["Gene", "p"]].tolist() == ["IGHV0 +89", "0.042"]
    expected = results_frame(analysis)["recommended_effect"][:5]
    assert table["Shrunken log2 FC"].astype(float).tolist() == pytest.approx(expected.tolist(), abs=0.005)


def test_a_p_too_small_for_a_float_still_shows(save):
    analysis = analyse(Source.open(save(pd.DataFrame({"z": np.append(50, np.linspace(-2, 2, 99))}))))
    assert as_frame(report_columns(analysis, np.array([0]))).loc[0, ["p", "FDR"]].tolist() == ["2.2e-545", "< 1e-300"]
