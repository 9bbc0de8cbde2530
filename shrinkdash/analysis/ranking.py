"""A study's tests from the largest |z| down. Every list is a head of this order, so none needs another pass."""

from bisect import bisect_left
from functools import cached_property, lru_cache, partial

import numpy as np
from scipy.special import log_ndtr

from shrinkdash.analysis.advice import advise
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.genes.naming import row_unit
from shrinkdash.inputs.numbers import numbers
from shrinkdash.inputs.study import Study
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.model.fitting import fit
from shrinkdash.model.null import Null, estimate_null
from shrinkdash.refusal import Refusal

_FITS_KEPT = 8


def log10_p(z: Floats | float) -> Floats:
    return np.minimum(log_ndtr(-np.abs(z)) + np.log(2), 0) / np.log(10)


def step_up(p: Floats, total: int) -> Floats:
    """Benjamini–Hochberg q-values for the smallest of `total` p-values, given in rising order."""
    scaled = p * total
    scaled /= np.arange(1, len(p) + 1)
    return np.ascontiguousarray(np.minimum(np.minimum.accumulate(scaled[::-1]), 1)[::-1])


def _largest_first(z: Floats) -> Ints:
    """Rows by falling |z|, ties in the input's order, and NaN last. A stable sort would take twice as long."""
    keys = np.fmin(-np.abs(z), 1)  # NaN becomes 1, as it too would keep numpy from its fast sort
    order = np.argsort(keys)
    keys = keys[order]
    tie_group = np.concatenate([[0], np.cumsum(keys[1:] != keys[:-1])]) * len(z)
    return np.sort(tie_group + order) - tie_group


class Ranking:
    """A "row" counts in the input's order, and a "place" in this one. Unused rows have no place."""

    def __init__(self, study: Study, null: str = "theoretical") -> None:
        self.study = study
        self.used = int(np.isfinite(study.z).sum())
        self.is_partial = study.total_tests > self.used
        self.directed = np.ones(len(study.z), bool) if study.undirected is None else ~study.undirected
        self.null: Null | None = None
        if null == "empirical":
            if isinstance(self.bulk, Refusal):
                raise Refusal(self.bulk.cause, setting="null", flags="Leave out --null.")
            self.null = self.bulk
        self.z_by_row = (study.z - self.null.centre * self.directed) / self.null.width if self.null else study.z
        self.rows: Ints = _largest_first(self.z_by_row)[: self.used]
        self.z: Floats = self.z_by_row[self.rows]
        self.z.flags.writeable = False
        self.fit = lru_cache(_FITS_KEPT)(partial(fit, self.z, total_tests=study.total_tests))
        self.advise = lru_cache(_FITS_KEPT)(partial(advise, self.fit, study.total_tests))

    @cached_property
    def unit(self) -> str:
        return row_unit(self.study)

    @cached_property
    def bulk(self) -> Null | Refusal:
        """The centre and width of the bulk of z, or why they cannot be had."""
        if self.is_partial:
            return Refusal("A partial table has no bulk from which to estimate the null.")
        try:
            return estimate_null(self.study.z[np.isfinite(self.study.z) & self.directed], self.study.signed)
        except Refusal as refusal:
            return Refusal(refusal.cause)  # without its traceback, which would keep large arrays alive

    def as_given(self) -> "Ranking":
        """The tests under the null that their p-values assume, which is what diagnostics judge."""
        return Ranking(self.study) if self.null else self

    def strongest_first(self, rows: Ints) -> Ints:
        """Unused rows come last."""
        return rows[np.argsort(self.places[rows] % (self.used + 1), kind="stable")]

    @cached_property
    def places(self) -> Ints:
        """Each row's place, or −1."""
        places = np.full(len(self.study.z), -1)
        places[self.rows] = np.arange(self.used)
        return places

    @cached_property
    def q(self) -> Floats:
        """Benjamini–Hochberg q-values by place, over all the tests that were run."""
        return step_up(p_from_z(self.z), self.study.total_tests)

    @cached_property
    def own_adjusted(self) -> Floats | None:
        """The file's own adjusted p-values for the used rows."""
        column = self.study.adjusted_column
        return None if column is None else numbers(self.study.rows[column], self.study.decimal)[self.places >= 0]

    @cached_property
    def has_own_symbols(self) -> bool:
        """Whether the symbols are one of the user's columns, and not from an annotation."""
        column, rows = self.study.reading.symbol_column, self.study.rows
        return column in rows and rows[column].equals(self.study.symbols)

    @property
    def tied_at_top(self) -> int:
        """How many tests share the smallest p, when enough do for it to be a floor; otherwise 0."""
        tied = self.count_above(np.nextafter(abs(self.z[0]), -np.inf))
        return tied if tied >= 3 else 0

    def count_above(self, cut_off: float) -> int:
        return bisect_left(self.z, -cut_off, key=lambda z: -abs(z))

    def count_at_fdr(self, rate: float) -> int:
        return int(self.q.searchsorted(rate, side="right"))

    def directions(self, rows: Ints) -> Floats:
        """1 for up, −1 for down, and 0 or NaN for a row with no direction. Only for a signed study."""
        return np.where(self.directed[rows], np.sign(self.z_by_row[rows]), 0)
