"""Which priors to fit, and how to choose a list from them."""

import math
from dataclasses import dataclass, fields
from typing import Any

from shrinkdash.model.global_scale import TAU_TREATMENTS
from shrinkdash.model.prior import Prior
from shrinkdash.model.priors import PRIORS
from shrinkdash.options import flag, option
from shrinkdash.refusal import Refusal

NULLS = {"theoretical": "As the p-values assume", "empirical": "Estimated from the data"}
RULES = {
    "prior": "Each prior's own rule",
    "interval": "Credible interval excludes zero",
    "fdr": "Target false discovery rate",
    "top": "The top genes",
}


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


@dataclass(frozen=True)
class Rule:
    rule: str = option("prior", "how genes are selected", choices=tuple(RULES))
    coefficient: float = option(0.5, "the prior rule: least shrinkage coefficient", type=float, metavar="X")
    lfsr: float = option(0.05, "the prior rule, for the mixture: most local false sign rate", type=float, metavar="X")
    interval: float = option(0.95, "the level of all credible intervals", type=float, metavar="X")
    fdr: float = option(0.05, "the fdr rule's target", type=float, metavar="X")
    top: int = option(10, "the top rule's number of genes", type=int, metavar="K")
    min_fold_change: float = option(1.0, "also ask for this raw fold change, up or down", type=float, metavar="X")

    def __post_init__(self) -> None:
        within = {name: 0 < getattr(self, name) < 1 for name in ("coefficient", "lfsr", "interval", "fdr")}
        checks = {name: (right, "between 0 and 1") for name, right in within.items()} | {
            "rule": (self.rule in RULES, f"one of {', '.join(RULES)}"),
            "top": (self.top >= 1, "at least 1"),
            "min_fold_change": (1 <= self.min_fold_change < math.inf, "at least 1 (2 means doubled or halved)"),
        }
        for name, (right, wanted) in checks.items():
            if not right:
                raise Refusal(f"{flag(name)} must be {wanted}; got {getattr(self, name)}.", setting=name)


def idle_settings(model: Model, rule: Rule) -> dict[str, str]:
    """The settings that can have no effect beside the others, each with the flag that it would take."""
    idle = {name: f"--rule {name}" for name in ("fdr", "top") if rule.rule != name}
    if rule.rule != "prior":
        idle |= dict.fromkeys(("coefficient", "lfsr"), "--rule prior")
    elif "adaptive_mixture" not in model.priors:
        idle["lfsr"] = "--priors adaptive_mixture"
    elif len(model.priors) == 1:
        idle["coefficient"] = "another of the --priors"
    taken = {"priors", "null"}
    for key in model.priors:
        kind: Any = PRIORS[key]
        taken |= {name for each in fields(kind) for name in (each.name, f"{key}_{each.name}")}
    return idle | {each.name: "another of the --priors" for each in fields(model) if each.name not in taken}
