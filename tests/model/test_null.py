from dataclasses import astuple

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from shrinkdash.common.samples import SAMPLES
from shrinkdash.model.null import estimate_null
from shrinkdash.refusal import Refusal

PROSTATE = pd.read_csv(next(s.path for s in SAMPLES if s.file_name == "prostate.csv")).z.to_numpy()
both_ways = pytest.mark.parametrize("signed", [True, False])


def with_signals(seed, n, centre, width, signals):
    z = np.random.RandomState(seed).normal(centre, width, n)  # the legacy stream is frozen, as these figures need
    z[:signals] += 4
    return z


# locfdr 1.1-8, rows mlest and mleSD of fp0: delta, sigma, p0, sd of sigma, sd of delta.
@pytest.mark.parametrize(
    ("z", "locfdr"),
    [
        (PROSTATE, (0.0035001, 1.0857709, 0.9974372, 0.0227585, 0.0190977)),
        (with_signals(1, 1000, 0, 1, 50), (0.0861951, 0.9448162, 0.9389168, 0.0356975, 0.0362099)),
        (with_signals(2, 8000, 0.3, 1.4, 400), (0.2711230, 1.3902921, 0.9504871, 0.0272779, 0.0222822)),
        (with_signals(3, 50000, -0.2, 0.8, 1000), (-0.2120551, 0.7913692, 0.9749892, 0.0091640, 0.0061121)),
    ],
)
def test_agrees_with_locfdr(z, locfdr):
    assert astuple(estimate_null(z, signed=True)) == pytest.approx(locfdr, abs=2e-6)


def test_without_signs_it_is_the_truncated_half_normal_of_greatest_likelihood():
    size = np.abs(PROSTATE)
    width = np.median(size) / stats.norm.ppf(0.75)
    for _ in range(2):
        edge = 4.3 * np.exp(-0.26 * np.log10(len(size))) * width
        width = optimize.minimize_scalar(
            lambda w, edge=edge: -stats.truncnorm.logpdf(size[size < edge], 0, edge / w, scale=w).sum(), bounds=(0.5, 2)
        ).x
    null = estimate_null(-size, signed=False)
    assert (null.centre, null.centre_se) == (0, 0)
    assert null.width == pytest.approx(width, abs=1e-4)


@both_ways
@pytest.mark.parametrize("outlier", [40, -1000, 1e300])
def test_one_huge_z_changes_little(outlier, signed):
    null = estimate_null(np.append(PROSTATE, outlier), signed)
    assert astuple(null) == pytest.approx(astuple(estimate_null(PROSTATE, signed)), abs=0.005)


def test_follows_a_shift_a_stretch_and_a_flip():
    plain, moved = estimate_null(PROSTATE, True), estimate_null(0.7 - 2 * PROSTATE, True)
    assert (moved.centre, moved.width) == pytest.approx((0.7 - 2 * plain.centre, 2 * plain.width))


@both_ways
def test_neither_rounding_nor_a_pile_of_p_equal_to_one_moves_the_width(signed):
    z = np.random.default_rng(0).normal(size=300_000)
    p = np.maximum(np.round(2 * stats.norm.sf(np.abs(z)), 2), 0.005)
    for altered in (z.round(1), z.round(2), np.sign(z) * stats.norm.isf(p / 2), np.append(z, np.zeros(50_000))):
        assert estimate_null(altered, signed).width == pytest.approx(estimate_null(z, signed).width, abs=0.01)


@both_ways
@pytest.mark.parametrize("n", [100, 1000, 10_000])
def test_true_nulls_are_rarely_called_off_and_scatter_as_the_standard_error_says(n, signed):
    rng = np.random.default_rng(n)
    nulls = [estimate_null(rng.normal(size=n), signed) for _ in range(200)]
    assert sum(null.clearly_off for null in nulls) <= 3
    assert np.std([null.width for null in nulls]) == pytest.approx(np.mean([null.width_se for null in nulls]), rel=0.2)


@pytest.mark.parametrize(
    ("centre", "width", "off"), [(0, 1.3, True), (0, 0.8, True), (-0.4, 1, True), (0.05, 1.05, False)]
)
def test_only_a_material_difference_is_clearly_off(centre, width, off):
    assert estimate_null(np.random.default_rng(0).normal(centre, width, 200_000), True).clearly_off is off


@both_ways
@pytest.mark.parametrize(
    ("z", "cause"),
    [
        (PROSTATE[:99], "at least 100 tests"),
        (np.full(500, 1.5), "100% of the tests have the same z, 1.5"),
        (np.append(PROSTATE, np.zeros(3000)), "33% of the tests have p = 1"),
        (PROSTATE[np.abs(PROSTATE) > 2], "not bell-shaped"),
        (np.linspace(-3, 3, 100_000), "not bell-shaped"),
    ],
)
def test_a_degenerate_bulk_is_refused(z, cause, signed):
    with pytest.raises(Refusal, match=cause):
        estimate_null(z, signed)


@both_ways
@pytest.mark.parametrize("share_up", [0.5, 0.6, 0.7, 0.8, 0.9])
@pytest.mark.parametrize(("n", "apart"), [(300, 4), (4000, 2.5), (4000, 4), (4000, 8)])
def test_two_humps_are_no_null(n, apart, share_up, signed):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        z = rng.normal(np.where(rng.random(n) < share_up, apart, -apart))
        with pytest.raises(Refusal, match="no null can be estimated"):
            estimate_null(z, signed)


@both_ways
def test_any_lumpy_input_gives_a_finite_null_or_a_refusal(signed):
    rng = np.random.default_rng(1)
    fitted = 0
    for _ in range(400):
        lumps = [
            rng.normal(rng.choice([0, 1, -5]), 10 ** rng.uniform(-6, 1), rng.integers(100, 600)).round(rng.integers(12))
            for _ in range(rng.integers(1, 5))
        ]
        try:
            null = estimate_null(np.concatenate(lumps), signed)
        except Refusal:
            continue
        fitted += 1
        assert np.isfinite(astuple(null)).all()
        assert null.width > 0
        assert 0 < null.share <= 1
    assert fitted > 20
