"""The priors on offer. A key names the prior's flag value and prefixes its columns."""

from shrinkdash.model.prior import Prior
from shrinkdash.model.priors.adaptive_mixture import AdaptiveMixture
from shrinkdash.model.priors.horseshoe import Horseshoe
from shrinkdash.model.priors.student_t import StudentT

PRIORS: dict[str, type[Prior]] = {
    "student_t": StudentT,
    "horseshoe": Horseshoe,
    "adaptive_mixture": AdaptiveMixture,
}
