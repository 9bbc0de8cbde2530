"""What is said of an analysis, by the command, in the methods and in the key to the columns."""

import numpy as np
import pytest
from scipy import stats

from shrinkdash.analysis import Rule, Source, analyse
from shrinkdash.analysis.shape import p_histogram
from shrinkdash.exports.column_key import column_key
from shrinkdash.figures.diagnostics import diagnostic_charts
from shrinkdash.inputs import Reading
from shrinkdash.wording.advice import advice_text
from shrinkdash.wording.command import summary_lines
from shrinkdash.wording.methods import methods
from tests.analysis.made_up import of_z

NOISE = stats.norm.ppf(np.linspace(0.001, 0.999, 6000))


def test_every_text_quotes_the_list_under_the_settings_in_use(limma_table, save):
    source = Source.open(save(limma_table), Reading(sides=("tumour", "normal")))
    analysis = analyse(source, rule=Rule(recommended_fdr=0.001, min_fold_change=2))
    count = f"{analysis.recommended.size} probes"
    assert 0 < analysis.recommended.size < analyse(source).recommended.size
    lines = summary_lines(analysis)
    assert lines[2] == f"Recommended: {count}"
    assert count in advice_text(analysis)[1]
    assert f"in which {count} had" in methods(analysis)[0]
    for text in (" ".join(lines), methods(analysis)[0], column_key(analysis)["direction"]):
        assert "Up means higher in tumour than in normal." in text


@pytest.mark.parametrize(
    ("best", "heading", "then"),
    [
        (3.2, "Nothing stands out from chance", "No list is advised"),
        (4.6, "Benjamini–Hochberg lists 1 gene", "prior bh"),
    ],
)
def test_without_a_list_the_command_says_so_and_still_ranks(save, best, heading, then):
    lines = summary_lines(analyse(of_z(save, np.append(NOISE, best))))
    assert lines[2] == heading
    assert then in " ".join(lines)
    assert "Top of the ranking: g6000," in " ".join(lines)


def test_a_wide_bulk_is_explained_without_suggesting_another_null(save):
    said = " ".join(summary_lines(analyse(of_z(save, 1.5 * NOISE))))
    assert "Even ordinary genes differ more than chance allows" in said
    assert "null" not in said
    assert "bulk" not in said


def test_the_histogram_counts_p_values(save):
    z = np.random.default_rng(0).normal(0, 1.3, 3000)
    edges, counts = p_histogram(analyse(of_z(save, z)).ranking)
    np.testing.assert_array_equal(counts, np.histogram(2 * stats.norm.sf(np.abs(z)), edges)[0])


@pytest.mark.parametrize(
    ("z", "said"),
    [
        (NOISE, "hardly commoner than by chance"),
        (NOISE[::60], "only 100 tests"),
        (np.append(NOISE, np.zeros(600)), "pile near p = 1"),
        (np.append(NOISE, np.full(20, 4.0)), "20 tests share the smallest value"),
        (np.append(NOISE, 7), "rise above the line"),
        (1.5 * NOISE + 0.001, "leave the line early"),
        (0.7 * NOISE + 0.001, "p-values are too large"),
        (NOISE + 0.5, "a shared shift"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_shape_gets_its_sentence(save, z, said):
    assert said in " ".join(meaning for _, meaning in diagnostic_charts(analyse(of_z(save, z)).ranking))
