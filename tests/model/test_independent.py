"""The engine against slow integrations that share none of its code or its variables."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, interpolate, optimize, special, stats

from shrinkdash import AdaptiveMixture, DoublePareto, Horseshoe, NormalExponentialGamma, SpikeAndSlab, StudentT, fit

Z = np.array([0.0, -0.4, 1.1, 2.5, -4.0, 6.5])


def horseshoe_density(theta, tau):
    x = np.minimum((theta / tau) ** 2 / 2, 1e300)
    scaled_e1 = np.where(x < 500, np.exp(np.minimum(x, 500)) * special.exp1(np.minimum(x, 500)), (1 - 1 / x) / x)
    return scaled_e1 / np.sqrt(2 * np.pi**3) / tau


def t_density(alpha):
    return lambda theta, tau: stats.t.pdf(theta, alpha - 1, scale=tau)


def pareto_density(alpha):
    return lambda theta, tau: stats.lomax.pdf(np.abs(theta), alpha - 1, scale=tau) / 2


def neg_density(alpha):
    """Griffin and Brown's closed form, with its parabolic cylinder function written as Tricomi's U."""
    k = (alpha - 1) / 2
    constant = k * special.gamma(k + 0.5) / np.sqrt(2 * np.pi)
    log_x = np.arange(-70, 60, 0.02)  # U is slow, so its log is tabulated; it is straight beyond both ends
    log_u = interpolate.CubicSpline(log_x, np.log(special.hyperu(k + 0.5, 0.5, np.exp(log_x))))

    def density(theta, tau):
        at = 2 * np.log(np.abs(theta) / tau) - np.log(2)
        return constant / tau * np.exp(log_u(np.clip(at, -70, 50)) - (k + 0.5) * np.maximum(at - 50, 0))

    return density


def over_theta(density, z, tau):
    """Joint mass of θ and each z, on a fine grid that is even in log|θ| near zero and in θ beyond."""
    t = np.arange(min(np.log(tau), 0) - 22, 20, 0.05)
    size = np.logaddexp(0, t)
    theta = np.concatenate([-size[::-1], size])
    width = 0.05 * special.expit(np.concatenate([t[::-1], t]))
    return theta, stats.norm.pdf(z[:, None] - theta) * density(theta, tau) * width


def brute_force(density, z, log_taus, log_prior, unlisted=0):
    log_joint, moments = [], []
    for log_tau in log_taus:
        theta, mass = over_theta(density, z, np.exp(log_tau))
        marginal = mass.sum(axis=1)
        log_joint.append(np.log(marginal).sum() + log_prior(log_tau))
        if unlisted:
            edge = np.abs(z).min()
            inside = stats.norm.cdf(edge - theta) - stats.norm.cdf(-edge - theta)
            log_joint[-1] += unlisted * np.log((mass[0] / stats.norm.pdf(z[0] - theta)) @ inside)
        moments.append([mass @ theta / marginal, mass @ theta**2 / marginal])
    joint = np.exp(log_joint)
    evidence = integrate.simpson(joint, x=log_taus)
    first, second = integrate.simpson(joint[:, None, None] * moments, x=log_taus, axis=0) / evidence
    return first, np.sqrt(second - first**2), np.log(evidence)


def half_cauchy_on_log_tau(n):
    kept = stats.halfcauchy.cdf(1) - stats.halfcauchy.cdf(1 / n)
    return lambda x: stats.halfcauchy.logpdf(np.exp(x)) + x - np.log(kept)


def beta_on_log_tau(n, c, lowest=0.0):
    return lambda x: stats.beta.logpdf(np.exp(x / c), 1, n) + x / c - np.log(c * stats.beta.sf(lowest, 1, n))


@pytest.mark.parametrize(
    ("prior", "density", "low", "log_prior"),
    [
        (Horseshoe(), horseshoe_density, -np.log(6), half_cauchy_on_log_tau(6)),
        (StudentT(), t_density(1.1), -110, beta_on_log_tau(6, 11.5)),
        (StudentT(3.0), t_density(3.0), -26, beta_on_log_tau(6, 1.525)),
        (DoublePareto(), pareto_density(1.1), -110, beta_on_log_tau(6, 11.5)),
        (DoublePareto(4.0), pareto_density(4.0), -26, beta_on_log_tau(6, 1.35)),
        (NormalExponentialGamma(), neg_density(1.1), -110, beta_on_log_tau(6, 11.5)),
        (NormalExponentialGamma(3.0), neg_density(3.0), -26, beta_on_log_tau(6, 1.525)),
        (StudentT(2.0, c=1.0, tau="truncated"), t_density(2.0), -np.log(6), beta_on_log_tau(6, 1.0, 1 / 6)),
    ],
)
def test_adaptive_posterior(prior, density, low, log_prior):
    mean, sd, log_evidence = brute_force(density, Z, np.linspace(low, -1e-12, 1201), log_prior)
    result = fit(Z, prior)
    assert_allclose(result.mean, mean, atol=2e-6)
    assert_allclose(result.sd, sd, atol=1e-5)
    assert result.log_evidence == pytest.approx(log_evidence, abs=1e-5)


@pytest.mark.parametrize("alpha", [1.01, 2.0, 10.0])
@pytest.mark.parametrize("tau", [1e-12, 2e-4, 1.0, 300.0])
@pytest.mark.parametrize(("kind", "density"), [(DoublePareto, pareto_density), (NormalExponentialGamma, neg_density)])
def test_a_fixed_tau_across_the_range_of_alpha(kind, density, alpha, tau):
    z = np.append(Z, 13.0)
    theta, mass = over_theta(density(alpha), z, tau)
    result = fit(z, kind(alpha, tau=tau))
    assert_allclose(result.at(z).log_marginal, np.log(mass.sum(axis=1)), atol=1e-7)
    assert_allclose(result.mean, mass @ theta / mass.sum(axis=1), atol=1e-6)


@pytest.mark.parametrize("unlisted", [0, 500])
def test_spike_and_slab(unlisted):
    z = Z[2:] if unlisted else Z
    n, edge = len(z) + unlisted, np.abs(z).min()
    theta, mass = over_theta(t_density(2.0), z, 1.0)
    slab, spike = mass.sum(axis=1), stats.norm.pdf(z)
    slab_inside = integrate.quad(lambda x: special.voigt_profile(x, 1, 1), -edge, edge)[0]
    w = np.linspace(0, 1 if n < 10 else 0.05, 20_001)[:, None]
    marginal = (1 - w) * spike + w * slab
    inside = (1 - w) * (2 * stats.norm.cdf(edge) - 1) + w * slab_inside
    joint = stats.beta.pdf(w, 1, 4 * n + 1) * marginal.prod(axis=1, keepdims=True) * inside**unlisted
    evidence = integrate.simpson(joint[:, 0], x=w[:, 0])
    changed = integrate.simpson(joint * w * slab / marginal, x=w[:, 0], axis=0) / evidence
    mean, square = (changed * (mass @ theta**power) / slab for power in (1, 2))

    result = fit(z, SpikeAndSlab(), total_tests=n)
    assert result.log_evidence == pytest.approx(np.log(evidence), abs=1e-5)
    assert_allclose([result.mean, result.sd], [mean, np.sqrt(square - mean**2)], atol=1e-5)
    assert_allclose(result.local_fdr, 1 - changed, atol=1e-6)
    assert result.null_share == pytest.approx(1 - integrate.simpson((joint * w)[:, 0], x=w[:, 0]) / evidence)
    assert result.tau is None


def test_censored_likelihood():
    z = np.array([2.2, -2.9, 3.5, 5.0])
    log_taus = np.linspace(-np.log(60), 0, 201)
    mean, _, log_evidence = brute_force(horseshoe_density, z, log_taus, half_cauchy_on_log_tau(60), unlisted=56)
    result = fit(z, Horseshoe(), total_tests=60)
    assert_allclose(result.mean, mean, atol=1e-5)
    assert result.log_evidence == pytest.approx(log_evidence, abs=1e-4)


def test_empirical_bayes_is_the_likeliest_tau():
    z = np.append(Z, np.linspace(-1.5, 1.5, 60))
    best = optimize.minimize_scalar(
        lambda x: -np.log(over_theta(horseshoe_density, z, np.exp(x))[1].sum(axis=1)).sum(), bounds=(-4, 0)
    )
    result = fit(z, Horseshoe(tau="empirical-bayes"))
    assert (result.tau.mean_log, result.log_evidence) == pytest.approx((best.x, -best.fun), abs=1e-4)


def test_expected_signals_fix_tau_by_the_papers_formulas():
    z = np.linspace(-3, 5, 100)
    assert fit(z, StudentT(signals=10)).tau.mean == pytest.approx(0.1**11.5, rel=1e-9, abs=0)
    assert fit(z, StudentT(2.1, signals=1, c=1 / 1.1)).tau.mean == pytest.approx(0.01 ** (1 / 1.1))
    assert fit(z, Horseshoe(signals=10)).tau.mean == pytest.approx(0.1 * np.sqrt(np.log(10)))


def test_interval_leaves_the_right_mass_on_each_side():
    lower, upper = fit(Z, StudentT(2.5, tau=0.3)).interval(0.8)
    for z, low, high in zip(Z, lower, upper, strict=True):

        def mass(a, b, z=z):
            return integrate.quad(lambda x: np.exp(-((z - x) ** 2) / 2) * (1 + (x / 0.3) ** 2 / 1.5) ** -1.25, a, b)[0]

        parts = np.array([mass(-20, low), mass(low, high), mass(high, 20)])
        assert_allclose(parts / parts.sum(), [0.1, 0.8, 0.1], atol=1e-4)


def test_censored_mixture_recovers_the_tail_of_the_whole_table():
    rng = np.random.default_rng(2)
    z = rng.normal(size=40_000) + (rng.random(40_000) < 0.1) * rng.normal(0, 3, 40_000)
    top = np.flatnonzero(np.abs(z) > 2.5)
    cut = fit(z[top], AdaptiveMixture(), total_tests=len(z))
    assert_allclose(cut.mean, fit(z, AdaptiveMixture()).mean[top], atol=0.15)


@pytest.mark.parametrize(("nulls", "signals", "size"), [(0, 200, 9), (2000, 40, 8), (2000, 300, 6), (500, 3, 11)])
def test_a_steep_priors_tau_is_found_among_rival_modes(nulls, signals, size):
    """With a light tail, "all noise" and "τ is large" are rival explanations. A fine grid of fixed τ is the judge."""
    z = np.append(stats.norm.ppf((np.arange(nulls) + 0.5) / nulls), np.full(signals, size))
    prior, log_taus = StudentT(10), np.linspace(-12, -0.001, 400)
    log_prior = beta_on_log_tau(len(z), 10.05 / 9)
    joint = [fit(z, StudentT(10, tau=np.exp(x))).log_evidence + log_prior(x) for x in log_taus]
    tau = fit(z, prior).tau
    assert tau.log_tau[np.argmax(tau.weights)] == pytest.approx(log_taus[np.argmax(joint)], abs=0.03 + tau.sd_log)
