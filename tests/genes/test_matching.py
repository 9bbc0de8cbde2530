import numpy as np
import pandas as pd
import pytest
from scipy import stats

from shrinkdash.analysis import Source
from shrinkdash.genes.matching import match_genes
from shrinkdash.refusal import Refusal


@pytest.fixture
def study(save):
    def make(z, ids, symbols=None):
        columns = {"ID": ids, "z": z} | ({} if symbols is None else {"Gene.symbol": symbols})
        return Source.open(save(pd.DataFrame(columns))).study

    return make


def noise(size, seed=0):
    return np.random.default_rng(seed).normal(size=size)


def named(prefix, numbers):
    return [f"{prefix}{number}" for number in numbers]


def test_ids_match_in_any_order_and_a_missing_gene_is_kept(study):
    first, second = study(noise(60), named("p", range(60))), study(noise(60, 1), named("p", range(69, 9, -1)))
    match = match_genes([first, second])
    assert (match.by, len(match.names), match.in_all) == ("id", 70, 50)
    expected = pd.concat([pd.Series(one.z, list(one.ids)) for one in (first, second)], axis=1)
    np.testing.assert_array_equal(match.z, expected.loc[match.names.to_pylist()])
    assert match.rows[match.gene_of(1, 59)].tolist() == [10, 59]


def test_symbols_match_across_platforms_and_species(study):
    probes = study(noise(60), named("p", range(60)), [*named("GENE", range(58)), "", "GENE0 /// GENE70"])
    match = match_genes([probes, study(noise(80), named("Gene", range(80)))])
    assert (match.by, match.in_all, match.repeated, match.nameless) == ("symbol", 59, [1, 0], [1, 0])


def test_serial_ids_that_stand_for_other_genes_are_not_matched(study):
    ids = named("", range(1000, 1060))
    first, second = (study(noise(60), ids, named("G", genes)) for genes in (range(60), range(59, -1, -1)))
    match = match_genes([first, second])
    assert match.by == "symbol"
    assert match.rows[0].tolist() == [0, 59]


def test_ensembl_versions_are_ignored(study):
    ids = [f"ENSG{number:011}" for number in range(60)]
    assert match_genes([study(noise(60), ids), study(noise(60), [f"{one}.4" for one in ids])]).in_all == 60


def test_the_strongest_of_several_null_probes_is_still_null(study):
    z = noise(12_000)
    probes = study(z, named("p", range(12_000)), named("G", np.arange(12_000) // 4))
    match = match_genes([probes, study(noise(3000), named("G", range(3000)))])
    np.testing.assert_array_equal(match.rows[:, 0], np.abs(z).reshape(-1, 4).argmax(1) + np.arange(0, 12_000, 4))
    assert stats.kstest(match.z[:, 0], "norm").pvalue > 0.01


def test_opposite_signs_are_found_only_where_they_run(study):
    effects, ids = 3 * noise(500), named("g", range(500))
    studies = [study(sign * effects + noise(500, seed), ids) for seed, sign in enumerate((1, 1, -1), 1)]
    assert [(pair.first, pair.second) for pair in match_genes(studies).opposite_signs] == [(0, 2), (1, 2)]


def test_tables_with_nothing_in_common_are_refused(study):
    with pytest.raises(Refusal, match="No gene of comparison 1"):
        match_genes([study(noise(60), named("a", range(60))), study(noise(60), named("b", range(60)))])


def test_two_comparisons_on_one_platform_show_a_gene_by_the_same_probe(study):
    probes, genes = named("p", range(120)), named("G", np.arange(120) // 2)
    studies = [study(noise(120), probes, genes), study(noise(120, 1), probes[::-1], genes[::-1])]
    match = match_genes([*studies, study(noise(60), named("G", range(60)))])
    np.testing.assert_array_equal(match.rows[:, 0], 119 - match.rows[:, 1])


def test_genes_that_differ_only_in_letter_case_stay_apart(study):
    symbols = ["dl", "Dl", *named("G", range(58))]
    first, second = study(noise(60), named("a", range(60)), symbols), study(noise(60), symbols[::-1])
    assert match_genes([first, second]).rows[:2].tolist() == [[0, 59], [1, 58]]


def test_ids_match_although_r_put_an_x_before_them(study):
    plain, mangled = ([f"{start}{number}_at" for number in range(60)] for start in ("1", "X1"))
    assert match_genes([study(noise(60), plain), study(noise(60, 1), mangled)]).in_all == 60
