"""How the comparisons' noise is correlated, as it is when they share a control group."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.common.arrays import Floats, Mask

_LEAST_EIGENVALUE = 0.1  # below it, a comparison is all but a sum of the others


@dataclass(frozen=True, eq=False)
class Noise:
    correlation: Floats
    estimated: Mask  # the pairs whose correlation comes from their z, and from no design or declaration

    @cached_property
    def sets(self) -> list[list[int]]:
        """The comparisons that are fitted together. A − B adds nothing to A − C and B − C, so it goes apart."""
        sets: list[list[int]] = []
        for new in range(len(self.correlation)):
            home = next((one for one in sets if np.linalg.eigvalsh(self.of([*one, new]))[0] >= _LEAST_EIGENVALUE), None)
            if home is None:
                sets.append([new])
            else:
                home.append(new)
        return sets

    def of(self, comparisons: list[int]) -> Floats:
        return self.correlation[np.ix_(comparisons, comparisons)]


def find_noise(z: Floats, by_design: Floats, *, independent: bool) -> Noise:
    """`by_design` has NaN for each pair of comparisons that do not come from one matrix."""
    unknown = np.isnan(by_design)
    if independent or not unknown.any():
        return Noise(np.nan_to_num(by_design), np.zeros_like(unknown))
    return Noise(np.where(unknown, estimate_correlation(z), by_design), unknown)


def estimate_correlation(z: Floats) -> Floats:
    """The weakest correlation that explains the bulk of each pair of columns, which may have NaN in them.

    Shared effects correlate z too, but they only widen the sum of two z. Shared noise also makes their difference
    narrower than noise of variance 1 could be, so the correlation is read from that. Each gene counts by the normal
    density of its two z. That leaves the strong genes out, and narrows a normal bulk by a known amount.
    """
    bulk = np.nan_to_num(z)
    weights = np.where(bulk == 0, 0, np.exp(-(bulk**2) / 2))  # a pile of p = 1 says nothing about the noise
    total, firsts = weights.T @ weights, weights * bulk
    with np.errstate(divide="ignore", invalid="ignore"):
        squares, products = (firsts * bulk).T @ weights / total, firsts.T @ firsts / total
        middle = (squares + squares.T) / 2
        narrow, wide = (1 / np.maximum(1 / (middle + side * np.abs(products)) - 1, 0) for side in (-1, 1))
        genes = total**2 / ((weights**2).T @ weights**2)
        doubt = 1 / np.maximum(1 - 2 * np.sqrt(2 / genes), 0)  # so that a small table errs towards no correlation
        size = 1 - narrow * doubt / np.minimum((narrow + wide) / 2, 1)
    correlation = np.nan_to_num(np.sign(products) * np.clip(size, 0, 0.99)) + 0.0
    np.fill_diagonal(correlation, 1)
    return correlation
