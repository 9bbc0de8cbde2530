"""Every kind of statistic, and the values that break other tools."""

import numpy as np
import pytest
from scipy import special, stats

from tests.inputs.made_up import DF, csv, refusal_of, results, study_of

DATA = results()


def with_first_p(*cells):
    frame = DATA.astype({"p": object})
    frame.loc[: len(cells) - 1, "p"] = cells
    return csv(frame, gene="id", p="p")


def log_p_of(z):
    return np.log(2) + stats.norm.logsf(np.abs(z))


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (DATA.z, {"statistic": "z"}),
        (DATA.t, {"statistic": "t", "df": DF}),
        (DATA.less, {"statistic": "p-less"}),
        (DATA.greater, {"statistic": "p-greater"}),
        (DATA.logp * np.sign(DATA.z), {"statistic": "signed-log10p"}),
    ],
)
def test_each_signed_statistic_gives_the_same_z(values, settings):
    study = study_of(csv(DATA.assign(value=values), gene="id", mine="value"), **settings)
    assert study.signed
    np.testing.assert_allclose(study.z, DATA.z, rtol=1e-6)


@pytest.mark.parametrize(("values", "signed"), [(DATA.p, False), (DATA.z, True), (-DATA.z.abs(), False)])
@pytest.mark.parametrize("header", ["", "x\n"])
def test_a_bare_column_is_told_by_its_values(values, signed, header):
    study = study_of(header + "\n".join(map(str, values)))
    assert study.signed == signed
    np.testing.assert_allclose(study.z, DATA.z if signed else DATA.z.abs())


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (csv(DATA, x="logp"), "a.txt"),
        (csv(DATA, gene="id", score="z"), "a.txt"),
        (csv(DATA, gene="id", x="z"), "a.rnk"),
    ],
)
def test_a_score_of_unstated_scale_is_asked_about(content, name):
    refusal = refusal_of(content, name)
    assert refusal.setting == "statistic"
    assert "--statistic" in str(refusal)


def test_a_p_value_named_as_one_sided_is_asked_about():
    content = csv(DATA, gene="id", **{"p-value (one-sided)": "less"})
    assert refusal_of(content).setting == "statistic"
    np.testing.assert_allclose(study_of(content, statistic="p-less").z, DATA.z, rtol=1e-6)


def test_no_other_column_stands_in_for_p_values_that_are_text():
    assert "'pvalue' holds no numbers, only 'abc'" in refusal_of(csv(DATA, gene="id", pvalue="word", AUC="unit")).cause


def test_t_is_never_read_as_z():
    content = csv(DATA, gene="id", logFC="lfc", t="t")
    assert refusal_of(content).setting == "df"
    np.testing.assert_allclose(study_of(content, df=DF).z, DATA.z, rtol=1e-6)
    np.testing.assert_allclose(study_of(csv(DATA.assign(df=DF), gene="id", t="t", DF="df")).z, DATA.z, rtol=1e-6)


def test_tiny_p_values_keep_their_size():
    study = study_of(with_first_p("1e-17", "2.5e-320", "1E-400", "3e-5000"))
    expected = np.log([1, 2.5, 1, 3]) - np.array([17, 320, 400, 5000]) * np.log(10)
    np.testing.assert_allclose(log_p_of(study.z[:4]), expected)
    assert not study.at_least.any()


def test_a_bound_is_used_as_a_bound_and_flagged():
    study = study_of(with_first_p("<0.001", "< 2.2e-16"))
    np.testing.assert_allclose(study.z[:2], stats.norm.isf([0.0005, 1.1e-16]))
    assert list(np.flatnonzero(study.at_least)) == [0, 1]
    assert "bound" in study.notes[0]


@pytest.mark.parametrize("statistic", ["t", "z", "chi2"])
@pytest.mark.parametrize("seed", range(3))
def test_a_p_rounded_to_zero_takes_z_from_the_statistic(statistic, seed):
    data = results(2000, seed)
    study = study_of(csv(data.assign(p=data.p.round(3)), gene="id", logFC="lfc", stat=statistic, p="p"))
    zeros = data.p < 0.0005
    np.testing.assert_allclose(study.z[zeros], data.z[zeros], rtol=0.02)
    assert zeros.sum() > 50
    assert not study.at_least.any()


def test_a_p_that_underflowed_takes_z_from_the_effect_and_its_error():
    frame = DATA.copy()
    frame.loc[0, ["p", "lfc", "se"]] = 0, -6, 0.1
    assert study_of(csv(frame, SNP="id", beta="lfc", se="se", P="p")).z[0] == pytest.approx(-60)


def test_a_zero_without_a_matching_statistic_is_a_bound_at_the_column_s_resolution():
    rounded = study_of(csv(DATA.assign(p=DATA.p.round(3)), gene="id", stat="mean", p="p"))
    assert list(rounded.at_least) == list(DATA.p < 0.0005)
    np.testing.assert_allclose(rounded.z[rounded.at_least], stats.norm.isf(0.00025))
    underflowed = study_of(with_first_p("0", "1e-250"))
    assert (underflowed.z[0], underflowed.at_least[0]) == (underflowed.z[1], True)


def test_p_of_one_and_z_of_zero_are_ordinary():
    assert study_of(with_first_p("1")).z[0] == 0
    assert study_of("z\n0.00\n-0.00\n1.5\n-2").z.tolist() == [0, 0, 1.5, -2]


def test_a_one_sided_p_of_one_is_a_bound():
    study = study_of("p\n1.000\n0.512\n0.034\n0.999", statistic="p-greater")
    assert study.z[0] == pytest.approx(special.ndtri(0.0005))
    assert list(study.at_least) == [True, False, False, False]


def test_missing_and_stray_cells_are_kept_unused_and_shown():
    study = study_of(with_first_p("NA", "", "failed", "#NUM!"))
    assert list(study.notes[:5]) == ["no p-value"] * 2 + ["the p-value is not a number"] * 2 + [""]
    assert (len(study.z), study.total_tests) == (60, 56)
    assert "'failed', '#NUM!'" in study.remarks[0]


@pytest.mark.parametrize("error", [0, np.inf])
def test_a_standard_error_of_zero_or_infinity_leaves_the_row_unused(error):
    study = study_of(csv(DATA.assign(se=[error, *DATA.se[1:]]), gene="id", beta="lfc", se="se"))
    assert np.isnan(study.z[0])
    assert "standard error" in study.notes[0]


def test_z_is_always_finite():
    study = study_of("z\nInf\n-1e200\n0.1\n-3")
    assert study.z.tolist() == [1e150, -1e150, 0.1, -3]
    assert study.at_least[0]


def test_a_row_without_a_direction_is_marked():
    study = study_of(csv(DATA.assign(lfc=[np.nan, *DATA.lfc[1:]]), gene="id", logFC="lfc", p="p"))
    assert list(np.flatnonzero(study.undirected)) == [0]


@pytest.mark.parametrize("cell", ["1.5", "-0.2"])
def test_p_outside_the_unit_interval_is_refused(cell):
    assert f"'{cell}' in data row 2" in refusal_of(with_first_p("0.5", cell)).cause


@pytest.mark.parametrize("name", ["padj", "adj.P.Val", "FDR", "q-value", "P value (BH)", "pFDR", "-log10(padj)"])
def test_adjusted_p_values_are_never_taken_for_raw_ones(name):
    for others in ({}, {"logFC": "lfc"}):
        assert "Raw p-values are needed" in refusal_of(csv(DATA, gene="id", **others, **{name: "q"})).cause


def test_ids_stay_as_typed_and_odd_ones_are_listed():
    ids = ["007", "1-Mar", "1-Mar", "NA", "1e5", "Sep-02"]
    study = study_of("gene,p\n" + "".join(f"{name},0.{row + 3}\n" for row, name in enumerate(ids)))
    assert list(study.ids) == ids
    dates, repeats = study.remarks[1:]
    assert "'1-Mar', 'Sep-02'" in dates
    assert "more than once" in repeats
