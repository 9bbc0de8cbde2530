"""How a list is chosen from a fit."""

import math
from dataclasses import dataclass
from typing import Any

from shrinkdash.analysis.model_settings import Model
from shrinkdash.common.options import flag, option
from shrinkdash.model.priors import MAIN_PRIORS, PRIORS
from shrinkdash.model.selection import COEFFICIENT, FALSE_SIGN, INCLUSION
from shrinkdash.refusal import Refusal

ADVISED = "advised"
BH, BH_LABEL = "bh", "Benjamini–Hochberg"
RECOMMENDERS = {ADVISED: "The advised prior", **{key: prior.label for key, prior in PRIORS.items()}, BH: BH_LABEL}
RULES = {
    "prior": "Each prior's own rule",
    "interval": "Credible interval excludes zero",
    "fdr": "Target false discovery rate",
    "top": "The top genes",
}
_SHARES = ("recommended_fdr", "coefficient", "lfsr", "inclusion", "interval", "fdr", "true_fold_chance")


def _share(default: float | None, text: str, label: str, hint: str, limits: tuple[float, float]) -> Any:
    return option(
        default, text, label=label, hint=hint, limits=limits, step=0.01, percent=True, type=float, metavar="X"
    )


def _fold_change(text: str, label: str, hint: str) -> Any:
    return option(1.0, text, label=label, hint=hint, limits=(1.0, 1000.0), step=0.25, type=float, metavar="X")


@dataclass(frozen=True)
class Rule:
    recommended_prior: str = option(
        ADVISED,
        "whose selection the recommended list is cut from; bh is Benjamini–Hochberg's",
        label="Recommended list from",
        hint="The advised prior is the one whose estimates are expected to be nearest the truth on your data.",
        choices=RECOMMENDERS,
        metavar="PRIOR",
    )
    recommended_fdr: float = _share(
        0.05,
        "the most false discovery rate that the recommended list may have",
        "False discovery rate, at most",
        "The share of the recommended list that may be there by chance. A higher rate lets in more genes, "
        "up to all that the prior selects.",
        (0.0001, 0.5),
    )
    rule: str = option(
        "prior",
        "how each prior's list is selected",
        label="Each prior selects by",
        hint="The recommended list is cut from one of these lists.",
        choices=RULES,
    )
    coefficient: float = option(
        COEFFICIENT.default,
        "the prior rule: least shrinkage coefficient",
        label="Least shrinkage coefficient",
        hint="A gene is selected when the prior keeps more than this share of its effect. The paper uses 0.5.",
        limits=(0.01, 0.99),
        step=0.05,
        type=float,
        metavar="X",
    )
    lfsr: float | None = _share(
        None,
        f"the prior rule, for a prior with a point mass: most local false sign rate (default: {FALSE_SIGN.default})",
        "Chance of a wrong direction, at most",
        "A gene is selected when the chance that it is unchanged, or changed the other way, is under this "
        f"(the local false sign rate). Left empty, it is {FALSE_SIGN.default:.0%} for the adaptive mixture.",
        (0.0001, 0.5),
    )
    inclusion: float | None = _share(
        None,
        f"the prior rule, for spike and slab: least chance of a real change (default: {INCLUSION.default})",
        "Chance of a real change, at least",
        f"Spike and slab selects a gene when its chance of being changed is above this, or {INCLUSION.default:.0%}.",
        (0.01, 0.999),
    )
    interval: float = _share(
        0.95,
        "the level of all credible intervals",
        "Credible intervals",
        "The chance that an interval holds the true effect.",
        (0.5, 0.999),
    )
    fdr: float = _share(
        0.05,
        "the fdr rule's target",
        "Target false discovery rate",
        "The share of each prior's list that may be there by chance.",
        (0.0001, 0.5),
    )
    top: int = option(
        10, "the top rule's number of genes", label="Number of genes", limits=(1, None), step=10, type=int, metavar="K"
    )
    min_fold_change: float = _fold_change(
        "also ask for this raw fold change, up or down",
        "Measured fold change, at least",
        "Thins every list by the fold change as measured, which is noisy: the true one may be smaller. "
        "2 means doubled or halved, and 1 asks for nothing.",
    )
    true_fold_change: float = _fold_change(
        "recommend only genes whose true fold change is surely at least this, up or down",
        "True fold change, at least",
        "Keeps a gene in the recommended list only if its true change is very likely this large, allowing for noise. "
        "2 means doubled or halved, and 1 asks for nothing.",
    )
    true_fold_chance: float = _share(
        0.9,
        "the posterior chance that --true-fold-change asks for",
        "How sure of that fold change",
        "The least chance that a recommended gene's true fold change is as large as you asked.",
        (0.5, 0.999),
    )

    def __post_init__(self) -> None:
        shares = {name: share for name in _SHARES if (share := getattr(self, name)) is not None}
        checks = {name: (0 < share < 1, "between 0 and 1") for name, share in shares.items()}
        for name in ("min_fold_change", "true_fold_change"):
            checks[name] = 1 <= getattr(self, name) < math.inf, "at least 1 (2 means doubled or halved)"
        checks |= {
            "recommended_prior": (self.recommended_prior in RECOMMENDERS, f"one of {', '.join(RECOMMENDERS)}"),
            "rule": (self.rule in RULES, f"one of {', '.join(RULES)}"),
            "top": (self.top >= 1, "at least 1"),
        }
        for name, (right, wanted) in checks.items():
            if not right:
                raise Refusal(f"{flag(name)} must be {wanted}; got {getattr(self, name)}.", setting=name)


def idle_settings(model: Model, rule: Rule) -> dict[str, str]:
    """The settings that can have no effect beside the others, each with the flag that it would take."""
    idle = {name: f"--rule {name}" for name in ("fdr", "top") if rule.rule != name}
    in_play = {*model.priors, *MAIN_PRIORS, rule.recommended_prior}  # any main prior may be advised
    for kind in (COEFFICIENT, FALSE_SIGN, INCLUSION):
        takers = [key for key, prior in PRIORS.items() if kind in prior.selections]
        if rule.rule != "prior":
            idle[kind.setting] = "--rule prior"
        elif in_play.isdisjoint(takers):
            idle[kind.setting] = f"--priors {' or '.join(takers)}"
    if rule.true_fold_change == 1:
        idle["true_fold_chance"] = "--true-fold-change"
    return idle | {name: f"--priors {' or '.join(takers)}" for name, takers in model.idle.items()}
