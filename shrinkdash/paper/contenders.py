"""The priors that a simulation can compare."""

from dataclasses import dataclass, replace

from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import PRIORS
from shrinkdash.model.priors.horseshoe import Horseshoe
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.model.sparse_prior import SparsePrior
from shrinkdash.model.tail_order import TailOrderPrior

_ALPHA_COLOURS = {1.1: StudentT.colour, 2.1: "#56B4E9", 3.1: "#CC79A7"}


@dataclass(frozen=True)
class Contender:
    label: str
    colour: str
    prior: Prior
    knows_s: bool = False
    variant: int = 0  # tells apart those that share a colour

    def prior_for(self, signals: int) -> Prior:
        """For a fit that holds this many signals in all."""
        if self.knows_s and isinstance(self.prior, SparsePrior):
            return replace(self.prior, signals=signals)
        return self.prior


def _t(alpha: float, *, low_c: bool = False) -> Contender:
    prior = StudentT(alpha, c=1 / (alpha - 1) if low_c else None)
    label = f"t, α = {alpha}" + (", low c" if low_c else "")
    return Contender(label, _ALPHA_COLOURS[alpha], prior, knows_s=True, variant=int(low_c))


PAPER_KNOWN_S = {
    "t1.1": _t(1.1),
    "t2.1": _t(2.1),
    "t3.1": _t(3.1),
    "t2.1_low_c": _t(2.1, low_c=True),
    "t3.1_low_c": _t(3.1, low_c=True),
    "horseshoe_known_s": Contender("Horseshoe, known s", Horseshoe.colour, Horseshoe(), knows_s=True),
}

_KIN = {key: kind for key, kind in PRIORS.items() if issubclass(kind, TailOrderPrior) and kind is not StudentT}
SAME_TAILS = {f"t{alpha}": _t(alpha) for alpha in _ALPHA_COLOURS} | {
    f"{key}{alpha}": Contender(f"{kind.label}, α = {alpha}", colour, kind(alpha), knows_s=True, variant=variant)
    for variant, (key, kind) in enumerate(_KIN.items(), start=2)
    for alpha, colour in _ALPHA_COLOURS.items()
}

KNOWN_S = (
    PAPER_KNOWN_S
    | SAME_TAILS
    | {
        f"{key}_known_s": Contender(f"{kind.label}, known s", kind.colour, kind(), knows_s=True)
        for key, kind in PRIORS.items()
        if issubclass(kind, SparsePrior) and not issubclass(kind, TailOrderPrior)
    }
)
ADAPTIVE = {key: Contender(kind.label, kind.colour, kind()) for key, kind in PRIORS.items()}
CONTENDERS = KNOWN_S | ADAPTIVE
