"""Two-sample t-tests for every row of a matrix at once. NaN marks a missing value."""

from dataclasses import dataclass

import numpy as np
from scipy.special import digamma, polygamma

from shrinkdash.common.arrays import Floats, Ints

VARIANCE_FLOOR = 1e-5  # as a share of the median variance; limma's way to give a variance of 0 a logarithm


@dataclass(frozen=True, eq=False)
class Group:
    size: Ints
    mean: Floats
    squares: Floats  # about the mean

    @property
    def df(self) -> Ints:
        return np.maximum(self.size - 1, 0)


@dataclass(frozen=True, eq=False)
class TTests:
    difference: Floats
    se: Floats  # NaN or 0 where a row cannot be tested
    df: Floats
    prior_df: float | None = None


def summarise(values: Floats) -> Group:
    # Measured from one of the row's own values, a constant row has exactly no spread, not rounding error.
    origin = np.fmax.reduce(values, axis=1)
    offsets = values - origin[:, None]
    missing = np.isnan(offsets)
    offsets[missing] = 0
    size = values.shape[1] - missing.sum(axis=1)
    mean = _ratio(offsets.sum(axis=1), size)
    offsets -= mean[:, None]
    offsets[missing] = 0
    return Group(size, origin + mean, np.einsum("ij,ij->i", offsets, offsets))


def pooled(case: Group, control: Group) -> TTests:
    squares, df = _residuals(case, control)
    return _with_common_variance(case, control, _ratio(squares, df), df)


def welch(case: Group, control: Group) -> TTests:
    case_part, control_part = (_ratio(group.squares, group.df * group.size) for group in (case, control))
    variance = case_part + control_part
    df = _ratio(variance**2, _ratio(case_part**2, case.df) + _ratio(control_part**2, control.df))
    return TTests(case.mean - control.mean, np.sqrt(variance), df)


def moderated(case: Group, control: Group) -> TTests:
    """Smyth's (2004) test: each variance is drawn towards a prior that is fitted to them all."""
    squares, df = _residuals(case, control)
    if not squares.any():
        return pooled(case, control)
    prior_variance, prior_df = _variance_prior(squares[df > 0] / df[df > 0], df[df > 0])
    if np.isinf(prior_df):
        variance = np.full(len(df), prior_variance)
    else:
        variance = _ratio(squares + prior_df * prior_variance, df + prior_df)
    # The prior cannot know more than all the rows together.
    return _with_common_variance(case, control, variance, np.minimum(df + prior_df, df.sum()), prior_df)


BY_NAME = {"moderated": moderated, "pooled": pooled, "welch": welch}


def _ratio(top: Floats | float, bottom: Floats | Ints) -> Floats:
    return np.divide(top, bottom, out=np.full(len(bottom), np.nan), where=bottom > 0)


def _residuals(case: Group, control: Group) -> tuple[Floats, Floats]:
    return case.squares + control.squares, (case.df + control.df).astype(float)


def _with_common_variance(
    case: Group, control: Group, variance: Floats, df: Floats, prior_df: float | None = None
) -> TTests:
    se = np.sqrt(variance * (_ratio(1.0, case.size) + _ratio(1.0, control.size)))
    return TTests(case.mean - control.mean, se, df, prior_df)


def _variance_prior(variances: Floats, df: Floats) -> tuple[float, float]:
    """The scale and degrees of freedom of the scaled F whose logarithm has the mean and variance of the data's."""
    if np.median(variances) == 0:
        # Mostly unexpressed genes: they would set the prior near 0. limma only warns that it is unreliable here.
        variances, df = variances[variances > 0], df[variances > 0]
    if len(variances) == 1:
        return float(variances[0]), 0.0
    variances = np.maximum(variances, VARIANCE_FLOOR * np.median(variances))
    halves, which = np.unique(df / 2, return_inverse=True)
    unbiased_logs = np.log(variances) - (digamma(halves) - np.log(halves))[which]
    spread = unbiased_logs.var(ddof=1) - polygamma(1, halves)[which].mean()
    if spread <= 0:
        return float(variances.mean()), np.inf
    half = _inverse_trigamma(spread)
    return float(np.exp(unbiased_logs.mean() + digamma(half) - np.log(half))), 2 * half


def _inverse_trigamma(target: float) -> float:
    # 1/x < trigamma(x) < 1/(x − 1) brackets the root.
    low, high = 1 / target, 1 / target + 1
    for _ in range(60):
        middle = (low + high) / 2
        low, high = (middle, high) if polygamma(1, middle) > target else (low, middle)
    return float(middle)
