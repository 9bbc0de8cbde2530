"""The engine against figures computed elsewhere."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from shrinkdash import AdaptiveMixture, Horseshoe, StudentT, fit

FOLDER = Path(__file__).parent / "reference"
FIXED = list(pd.read_csv(FOLDER / "fixed_tau.csv").groupby(["prior", "alpha", "tau"], dropna=False))
ADAPTIVE = pd.read_csv(FOLDER / "prostate_posterior.csv")
ASHR = pd.read_csv(FOLDER / "ashr.csv")
TOLERANCES = {"mean": 1e-6, "coefficient": 1e-6, "wrong_sign": 1e-6, "sd": 1e-5}


def assert_agrees(result, expected):
    for name, tolerance in TOLERANCES.items():
        assert_allclose(getattr(result, name), expected[name], rtol=tolerance, atol=tolerance, err_msg=name)
    assert_allclose(result.interval(0.95), expected[["lower", "upper"]].T, atol=1e-3)


@pytest.mark.parametrize(("setting", "expected"), FIXED, ids=[str(setting) for setting, _ in FIXED])
def test_fixed_tau(setting, expected):
    name, alpha, tau = setting
    result = fit(expected["z"], StudentT(alpha, tau=tau) if name == "student_t" else Horseshoe(tau=tau))
    assert_agrees(result, expected)
    assert_allclose(result.at(expected["z"]).log_marginal, expected["log_marginal"], rtol=1e-8)
    assert result.log_evidence == pytest.approx(expected["log_marginal"].sum(), abs=1e-6)


@pytest.mark.parametrize(
    ("name", "prior", "selected", "log_tau", "log_evidence"),
    [("student_t", StudentT(), 0, -100.5521, -9427.5452), ("horseshoe", Horseshoe(), 48, -2.7701, -9352.6829)],
)
def test_prostate(prostate, name, prior, selected, log_tau, log_evidence):
    result, expected = fit(prostate, prior), ADAPTIVE[ADAPTIVE["prior"] == name]
    assert_agrees(result.subset(prostate.index.get_indexer(expected["gene"])), expected)
    assert (result.coefficient > 0.5).sum() == selected
    assert (result.tau.mean_log, result.log_evidence) == pytest.approx((log_tau, log_evidence), abs=1e-4)


def test_prostate_top_250_with_the_total_gives_43_and_without_it_all(prostate):
    top = prostate[prostate.abs().nlargest(250).index]
    assert (fit(top, Horseshoe(), total_tests=6033).coefficient > 0.5).sum() == 43
    assert (fit(top, Horseshoe()).coefficient > 0.5).sum() == 250


@pytest.mark.parametrize(("name", "expected"), list(ASHR.groupby("input")), ids=sorted(set(ASHR["input"])))
def test_mixture_agrees_with_ashr(prostate, name, expected):
    whole = fit(prostate if name == "prostate" else expected["z"], AdaptiveMixture())
    genes = np.abs(whole.z - expected[["z"]].to_numpy()).argmin(axis=1)
    result = whole.subset(genes)
    # ashr's solver stops a little short of the optimum, which sets these tolerances.
    ours = np.column_stack([result.mean, result.sd, result.wrong_sign, result.local_fdr])
    assert_allclose(ours, expected[["PosteriorMean", "PosteriorSD", "lfsr", "lfdr"]], atol=5e-4, rtol=1e-6)
    assert result.null_share == pytest.approx(expected["null_share"].iloc[0], abs=1e-4)
    assert result.log_evidence == pytest.approx(expected["log_likelihood"].iloc[0], abs=2e-3)


def test_mixture_selects_13_prostate_genes(prostate):
    assert (fit(prostate, AdaptiveMixture()).wrong_sign < 0.05).sum() == 13
