"""Which priors to fit, and with which options."""

from dataclasses import dataclass, fields
from typing import Any

from shrinkdash.common.options import option
from shrinkdash.model.global_scale import TAU_TREATMENTS
from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import PRIORS
from shrinkdash.refusal import Refusal

NULLS = {"theoretical": "As the p-values assume", "empirical": "Estimated from the data"}


def tau_setting(text: str) -> str | float:
    """Other words pass too, so that the prior can refuse them and list the choices."""
    try:
        return float(text)
    except ValueError:
        return text


@dataclass(frozen=True)
class Model:
    priors: tuple[str, ...] = option(("student_t", "horseshoe"), "the priors to fit", nargs="+", choices=tuple(PRIORS))
    alpha: float = option(1.1, "the t prior's tail order, from 1.01 to 10", type=float)
    tau: str | float = option("adaptive", f"{', '.join(TAU_TREATMENTS)}, or a fixed value", type=tau_setting)
    horseshoe_tau: str | float | None = option(
        None, "in place of --tau, for the horseshoe", type=tau_setting, metavar="TAU"
    )
    signals: float | None = option(None, "fix tau from an expected number of signals", type=float, metavar="S")
    c: float | None = option(None, "the t prior's power, if not (alpha + 0.05)/(alpha - 1)", type=float)
    null: str = option("theoretical", "take the null as N(0, 1), or estimate it from the bulk", choices=tuple(NULLS))

    def __post_init__(self) -> None:
        if not self.priors or not set(self.priors) <= set(PRIORS):
            raise Refusal("Choose at least one prior.", setting="priors", flags=f"They are {', '.join(PRIORS)}.")
        if self.null not in NULLS:
            raise Refusal(f"The null must be {' or '.join(NULLS)}.", setting="null")
        # The registry's order fixes the order of the columns.
        object.__setattr__(self, "priors", tuple(key for key in PRIORS if key in self.priors))
        for key in self.priors:
            self.prior(key)

    def prior(self, key: str) -> Prior:
        """Each of a prior's fields takes the setting `<key>_<field>` if that is given, or else `<field>`."""
        kind: Any = PRIORS[key]
        given = {f.name: getattr(self, f.name) for f in fields(kind) if hasattr(self, f.name)}
        own = {f.name: value for f in fields(kind) if (value := getattr(self, f"{key}_{f.name}", None)) is not None}
        return kind(**given | own)
