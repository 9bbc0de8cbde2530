"""How a list is chosen from a fit."""

import math
from dataclasses import dataclass, fields
from typing import Any

from shrinkdash.analysis.model_settings import Model
from shrinkdash.common.options import flag, option
from shrinkdash.model.priors import PRIORS
from shrinkdash.refusal import Refusal

RULES = {
    "prior": "Each prior's own rule",
    "interval": "Credible interval excludes zero",
    "fdr": "Target false discovery rate",
    "top": "The top genes",
}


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
