"""The priors that a simulation can compare."""

import math
from dataclasses import dataclass, replace

from shrinkdash.model.global_scale import GlobalScalePrior
from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import PRIORS
from shrinkdash.model.priors.horseshoe import Horseshoe
from shrinkdash.model.priors.student_t import StudentT

_ALPHA_COLOURS = {1.1: StudentT.colour, 2.1: "#56B4E9", 3.1: "#CC79A7"}


@dataclass(frozen=True)
class Contender:
    label: str
    colour: str
    prior: Prior
    knows_s: bool = False
    dashed: bool = False

    def prior_for(self, n: int, s: int) -> Prior:
        """Where s is known, τ is given as a number, so that it holds however many replications share a fit."""
        if self.knows_s and isinstance(self.prior, GlobalScalePrior):
            return replace(self.prior, tau=math.exp(self.prior.log_tau_for(s, n)))
        return self.prior


def _t(alpha: float, *, low_c: bool = False) -> Contender:
    prior = StudentT(alpha, c=1 / (alpha - 1) if low_c else None)
    label = f"t, α = {alpha}" + (", low c" if low_c else "")
    return Contender(label, _ALPHA_COLOURS[alpha], prior, knows_s=True, dashed=low_c)


KNOWN_S = {
    "t1.1": _t(1.1),
    "t2.1": _t(2.1),
    "t3.1": _t(3.1),
    "t2.1_low_c": _t(2.1, low_c=True),
    "t3.1_low_c": _t(3.1, low_c=True),
    "horseshoe_known_s": Contender("Horseshoe, known s", Horseshoe.colour, Horseshoe(), knows_s=True),
}
ADAPTIVE = {key: Contender(kind.label, kind.colour, kind()) for key, kind in PRIORS.items()}
CONTENDERS = KNOWN_S | ADAPTIVE
