"""One linear model for every row, fitted once, and the t-tests of any contrast between its groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression.least_squares import least_squares
from shrinkdash.expression.terms import Terms
from shrinkdash.expression.variance_prior import variance_prior
from shrinkdash.inputs.tails import z_from_t


@dataclass(frozen=True, eq=False)
class TTests:
    effect: Floats
    se: Floats  # NaN where a row cannot be tested
    df: Floats

    @property
    def t(self) -> Floats:
        return self.effect / self.se

    @cached_property
    def z(self) -> Floats:
        return z_from_t(self.t, self.df)


class LinearModel:
    """`values` are log2, as rows × units. `test` is one of `Design`'s; Welch's takes no adjustments."""

    def __init__(self, values: Floats, terms: Terms, test: str = "moderated") -> None:
        self.values, self.terms, self.test = values, terms, test
        self.fit = least_squares(values, terms)
        squares, df = self.fit.squares, self.fit.df
        self.prior_df: float | None = None
        self._variance, self._df = _ratio(squares, df), df
        if test == "moderated" and squares.any():
            prior, self.prior_df = variance_prior(self._variance[df > 0], df[df > 0])
            if np.isinf(self.prior_df):
                self._variance = np.full(len(df), prior)
            else:
                self._variance = _ratio(squares + self.prior_df * prior, df + self.prior_df)
            self._df = np.minimum(df + self.prior_df, df.sum())  # the prior cannot know more than all rows together

    def weights(self, by_group: Mapping[str, float]) -> Floats:
        weights = np.zeros(len(self.terms.groups))
        weights[[self.terms.groups.index(group) for group in by_group]] = list(by_group.values())
        return weights

    def tests(self, weights: Floats) -> TTests:
        """Of the sum of the groups' means times `weights`, which add up to 0."""
        effect, unscaled = self.fit.contrast(weights)
        variance, df = self._welch(weights) if self.test == "welch" else (unscaled * self._variance, self._df)
        usable = variance > 0
        return TTests(effect, np.sqrt(np.where(usable, variance, np.nan)), np.where(usable, df, np.nan))

    def correlation(self, contrasts: Sequence[Floats]) -> Floats:
        """Of the contrasts' noise, in a row with no missing value. Contrasts that share a group are correlated."""
        groups = len(self.terms.groups)
        on_units = np.asarray(contrasts) @ np.linalg.pinv(self.terms.design_matrix)[:groups]
        on_units /= np.linalg.norm(on_units, axis=1, keepdims=True)
        return on_units @ on_units.T

    def _welch(self, weights: Floats) -> tuple[Floats, Floats]:
        variance, uncertainty = np.zeros((2, len(self.values)))
        for group in np.flatnonzero(weights):
            units = np.flatnonzero(self.terms.group == group)
            alone = least_squares(self.values[:, units], self.terms.take(units))
            part = weights[group] ** 2 * _ratio(alone.squares, alone.df * (alone.df + 1))
            variance += part
            uncertainty += _ratio(part**2, alone.df)
        return variance, _ratio(variance**2, uncertainty)


@dataclass(frozen=True, eq=False)
class Contrast:
    model: LinearModel
    case: str
    control: str

    @property
    def weights(self) -> Floats:
        return self.model.weights({self.case: 1, self.control: -1})

    @property
    def vector(self) -> Floats:
        """The weights for the columns of the design matrix."""
        return np.pad(self.weights, (0, self.model.terms.design_matrix.shape[1] - len(self.weights)))

    @cached_property
    def tests(self) -> TTests:
        return self.model.tests(self.weights)

    def refit(self, terms: Terms, columns: Ints | None = None) -> TTests:
        """The same test under other terms, such as shuffled ones, or on only the units that `terms` was cut to."""
        values = self.model.values if columns is None else self.model.values.T[columns].T
        return LinearModel(values, terms, self.model.test).tests(self.weights)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.divide(top, bottom, out=np.full(len(bottom), np.nan), where=bottom > 0)
