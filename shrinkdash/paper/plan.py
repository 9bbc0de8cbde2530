"""What a simulation study runs, and the limits on it."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import option
from shrinkdash.model.priors import MAIN_PRIORS
from shrinkdash.paper.contenders import ADAPTIVE, CONTENDERS, PAPER_KNOWN_S, SAME_TAILS
from shrinkdash.paper.limits import require_seed, require_within, seed_option
from shrinkdash.refusal import Refusal

LARGEST_N = 1_000_000
MOST_REPLICATIONS = 1_000
MOST_DRAWS = 1_000
MOST_WORK = 20_000_000_000  # in values drawn
SIGNALS = {"equal": "All the same size", "varying": "Varying in size"}

_FEWEST_REPLICATIONS = 2
_MOST_SETTINGS = 8  # of n, and of the signal's strength
_STRENGTHS = (0.01, 1000)
_WORK_PER_FIT, _WORK_PER_SIGNAL, _WORK_PER_TEST = 200_000, 300, 3


@dataclass(frozen=True)
class Cell:
    """One setting of the truth: s signals among n tests, with a mean square of t·log(n/s)."""

    n: int
    s: int
    t: float
    strength: str  # as it was asked for
    varying: bool = False

    @property
    def log_ratio(self) -> float:
        return math.log(self.n / self.s)

    @property
    def minimax_l2(self) -> float:
        return 2 * self.s * self.log_ratio

    @property
    def minimax_l1(self) -> float:
        return self.s * math.sqrt(2 * self.log_ratio)

    @property
    def signals(self) -> Floats:
        """The first s values of θ. Varying ones have squares spread evenly from 0 to twice their mean."""
        spread = (2 * np.arange(self.s) + 1) / self.s if self.varying else np.ones(self.s)
        return np.sqrt(self.t * self.log_ratio * spread)

    def observe(self, seed: int, replication: int) -> Floats:
        """The same z for every prior, whatever else the plan holds."""
        z = np.random.default_rng([seed, self.n, self.s, round(1000 * self.t), replication]).standard_normal(self.n)
        z[: self.s] += self.signals
        return z


def whole_number(text: str) -> int:
    """Also as people write large ones: 1,000 or 1e6."""
    number = float(text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text)
    if not number.is_integer():
        raise ValueError(f"{text} is not a whole number")
    return int(number)


@dataclass(frozen=True)
class Plan:
    priors: tuple[str, ...] = option(
        (*PAPER_KNOWN_S, "student_t", "horseshoe"),
        f"any of {', '.join(CONTENDERS)}",
        label="Priors",
        nargs="+",
        choices={key: contender.label for key, contender in CONTENDERS.items()},
        metavar="PRIOR",
    )
    n: tuple[int, ...] = option(
        (50, 100, 500, 1000),
        "numbers of tests",
        label="Tests, n",
        hint=f"How many genes a made-up data set has, up to {LARGEST_N:,}.",
        nargs="+",
        type=whole_number,
    )
    s: int | None = option(
        None,
        "the number of signals, if not the square root of n",
        label="Signals, s",
        hint="How many of the genes truly change.",
        limits=(1, LARGEST_N // 2),
        type=int,
    )
    t: tuple[float, ...] = option(
        (1.2, 2.2, 4.2, 6.2),
        "each signal is sqrt(t log(n/s))",
        label="Strength, t",
        hint="Each signal is √(t·log(n/s)). Under 2, signals are lost among the largest chance results.",
        nargs="+",
        type=float,
    )
    size: tuple[float, ...] = option(
        (),
        "signal sizes, in place of --t",
        label="Or signal size",
        hint="Each signal's true z-score, whatever n is.",
        nargs="+",
        type=float,
    )
    signals: str = option(
        "equal",
        "whether the signals differ in size",
        label="Signals are",
        hint="Varying signals have squares spread evenly from 0 to twice their mean.",
        choices=SIGNALS,
    )
    replications: int = option(
        100,
        "data sets for each setting",
        label="Data sets",
        hint="For each setting. More of them give shorter error bars.",
        limits=(_FEWEST_REPLICATIONS, MOST_REPLICATIONS),
        type=int,
        metavar="R",
    )
    draws: int = option(
        200,
        "posterior draws a fit, which only the ball needs; 0 for none",
        label="Draws for each fit",
        hint="Only the probability outside the ball needs draws. Every other score is exact.",
        limits=(0, MOST_DRAWS),
        type=int,
        metavar="D",
    )
    seed: int = seed_option("results")

    def __post_init__(self) -> None:
        for name in ("priors", "n", "t", "size"):
            object.__setattr__(self, name, tuple(dict.fromkeys(getattr(self, name))))
        if self.size:  # t then has no effect, so plans that differ only in it are one plan
            object.__setattr__(self, "t", Plan.t)
        if not self.priors or not set(self.priors) <= set(CONTENDERS):
            raise Refusal("Choose at least one prior.", flags=f"They are {', '.join(CONTENDERS)}.")
        if self.signals not in SIGNALS:
            raise Refusal(f"The signals must be {' or '.join(SIGNALS)}.")
        require_within("The number of values of n", len(self.n), 1, _MOST_SETTINGS)
        require_within("The number of signal strengths", len(self.size or self.t), 1, _MOST_SETTINGS)
        for n in self.n:
            require_within("n", n, 4, LARGEST_N)
        for strength in self.size or self.t:
            require_within("The signal size" if self.size else "t", strength, *_STRENGTHS)
        if self.s is not None:
            require_within(f"With n = {min(self.n):,}, s", self.s, 1, min(self.n) // 2)
        require_within("The number of replications", self.replications, _FEWEST_REPLICATIONS, MOST_REPLICATIONS)
        require_within("The number of draws", self.draws, 0, MOST_DRAWS)
        require_seed(self.seed)
        if self.work > MOST_WORK:
            raise Refusal(
                f"That is as much work as drawing {self.work:,} values, and the limit is {MOST_WORK:,}. "
                "Ask for fewer draws, replications, priors or tests."
            )

    @property
    def cells(self) -> list[Cell]:
        cells = []
        for n in sorted(self.n):
            s = self.s or round(math.sqrt(n))
            strengths = [(size**2 / math.log(n / s), f"size = {size:g}") for size in self.size]
            strengths = strengths or [(t, f"t = {t:g}") for t in self.t]
            cells += [Cell(n, s, t, strength, self.signals == "varying") for t, strength in strengths]
        return cells

    def first_part(self, cells: int, replications: int) -> "Plan | None":
        """The largest plan that has been run after this many whole cells, and this many replications of the next."""
        name = "size" if self.size else "t"
        sizes, strengths = sorted(self.n), getattr(self, name)
        if whole_sizes := cells // len(strengths):
            return replace(self, n=tuple(n for n in self.n if n in sizes[:whole_sizes]))
        if not cells and replications < _FEWEST_REPLICATIONS:
            return None
        part: dict[str, Any] = {name: strengths[: max(cells, 1)]}
        return replace(self, n=(sizes[0],), replications=self.replications if cells else replications, **part)

    @property
    def fits(self) -> int:
        return len(self.cells) * len(self.priors) * self.replications

    def work_of_fit(self, cell: Cell) -> int:
        return _WORK_PER_FIT + _WORK_PER_SIGNAL * cell.s + (_WORK_PER_TEST + self.draws) * cell.n

    @property
    def work(self) -> int:
        return sum(map(self.work_of_fit, self.cells)) * len(self.priors) * self.replications


@dataclass(frozen=True)
class Preset:
    title: str
    plan: Plan


PRESETS = {
    "quick": Preset("Quick look", Plan(MAIN_PRIORS, replications=10, draws=50)),
    "known": Preset("Figures 1 and 2: s is known", Plan(tuple(PAPER_KNOWN_S))),
    "adaptive": Preset("Figure 5: s is unknown", Plan(MAIN_PRIORS)),
    "paper": Preset("The paper's whole grid", Plan()),
    "tails": Preset(
        "Is it the tail order that matters?", Plan(tuple(SAME_TAILS), (10**2, 10**3, 10**4), replications=40, draws=0)
    ),
    "all": Preset("Every prior: s is unknown", Plan(tuple(ADAPTIVE), draws=0)),
    "large": Preset(
        "Up to a million tests",
        Plan(
            ("t1.1", "t2.1", "horseshoe_known_s", *MAIN_PRIORS), (10**3, 10**4, 10**5, 10**6), replications=10, draws=0
        ),
    ),
}
