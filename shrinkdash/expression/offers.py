"""Each sample annotation as something that could be allowed for, with how much it explains."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.expression.adjustments import Adjustments, Obstacle
from shrinkdash.expression.covariates import Covariate
from shrinkdash.expression.least_squares import least_squares

Adjust = Callable[[list[Covariate]], Adjustments]

NOTABLE_SHARE = 0.1
_MOST_LEVELS = 500
_ROWS = 2000  # enough for a mean over genes


@dataclass(frozen=True)
class Offer:
    name: str
    is_wanted: bool
    is_by_default: bool
    obstacle: Obstacle | None
    # Of a gene's variance within the groups, on average, beyond chance and beyond what else is allowed for.
    explained: float | None

    @property
    def is_missed(self) -> bool:
        """Not allowed for, although its name or its share speaks for it."""
        if self.is_wanted or self.obstacle in ("constant", "unique", "repeats"):
            return False
        return self.is_by_default or (self.explained or 0) >= NOTABLE_SHARE


def offers(values: Floats, covariates: list[Covariate], wanted: list[Covariate], adjust: Adjust) -> list[Offer]:
    """Those that explain most come first."""
    offered = [
        one for one in covariates if one in wanted or one.numbers is not None or len(set(one.labels)) <= _MOST_LEVELS
    ]
    glance = np.asfortranarray(values[:: 1 + len(values) // _ROWS])
    found = [_offer(glance, covariate, wanted, adjust) for covariate in offered]
    return sorted(found, key=lambda offer: (offer.explained is None, -(offer.explained or 0)))


def _offer(values: Floats, covariate: Covariate, wanted: list[Covariate], adjust: Adjust) -> Offer:
    adjustments = adjust(list(dict.fromkeys([*wanted, covariate])))
    obstacle = dict(adjustments.set_aside).get(covariate)
    explained = None
    if obstacle is None:
        others = [one for one in adjustments.kept if one is not covariate]
        before, after = (_variances(values, terms, adjust) for terms in (others, [*others, covariate]))
        usable = (before > 0) & np.isfinite(after)
        explained = max(0.0, 1 - float(np.mean(after[usable] / before[usable]))) if usable.any() else None
    return Offer(covariate.name, covariate in wanted, covariate.is_by_default, obstacle, explained)


def _variances(values: Floats, covariates: list[Covariate], adjust: Adjust) -> Floats:
    """Of single samples, so that no individual's are averaged."""
    fit = least_squares(values, adjust([replace(one, kind="batch") for one in covariates]).terms)
    return fit.squares / np.where(fit.df > 0, fit.df, np.nan)
