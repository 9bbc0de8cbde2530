"""The kinds of rule by which a prior selects genes. Each favours larger |z|, so it comes to a cut-off on |z|."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from shrinkdash.common.arrays import Floats, Mask
from shrinkdash.model.posterior import Posterior

if TYPE_CHECKING:
    from shrinkdash.model.fitting import Fit
    from shrinkdash.model.prior import Prior


@dataclass(frozen=True)
class Selection:
    setting: str  # the name of the setting that gives its threshold
    default: float
    words: str  # completes "genes with …", given the threshold `x` or its `percent`
    measure: Callable[[Posterior], Floats]
    above: bool  # whether a gene's measure must be above the threshold, or under it


COEFFICIENT = Selection("coefficient", 0.5, "a shrinkage coefficient above {x:g}", lambda one: one.coefficient, True)
FALSE_SIGN = Selection("lfsr", 0.05, "a local false sign rate under {percent:g}%", lambda one: one.wrong_sign, False)
INCLUSION = Selection(
    "inclusion", 0.5, "a chance of a real change above {percent:g}%", lambda one: 1 - one.at_zero, True
)


@dataclass(frozen=True)
class Criterion:
    kind: Selection
    threshold: float

    @property
    def words(self) -> str:
        return self.kind.words.format(x=self.threshold, percent=100 * self.threshold)

    def passes(self, posterior: Posterior) -> Mask:
        return self.admits(self.kind.measure(posterior))

    def admits(self, measure: Floats) -> Mask:
        return measure > self.threshold if self.kind.above else measure < self.threshold

    def cut_off(self, fit: "Fit") -> float:
        """The |z| that a gene must exceed: −inf if every gene passes, inf if none can."""
        return fit.cut_off(self.passes)

    def selects(self, fit: "Fit") -> Mask:
        """For each gene of a fit. Where a fit is used only once, this is quicker than finding the cut-off."""
        return self.admits(fit.per_gene(self.kind.measure))


def criterion_for(prior: "Prior", thresholds: Mapping[str, Any] | None = None) -> Criterion:
    """The first of the prior's rules whose setting is given, or else its own rule at the default threshold."""
    for kind in prior.selections:
        if (threshold := (thresholds or {}).get(kind.setting)) is not None:
            return Criterion(kind, threshold)
    return Criterion(prior.selections[0], prior.selections[0].default)
