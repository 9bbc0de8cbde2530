"""For each gene: where it changes, which way, and whether the comparisons differ."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from shrinkdash.common.arrays import Floats, Ints, Mask
from shrinkdash.inputs.tails import p_from_z
from shrinkdash.joint.measurements import Measurements
from shrinkdash.joint.noise import find_noise
from shrinkdash.joint.significance import adjusted, difference, find_differences, p_of_any_change
from shrinkdash.model.joint import JointFit, fit_joint

RATE = 0.05  # of false signs in a call, and of false discoveries in each of the two tests
MOST_GAIN = 2  # a comparison's calls, as a multiple of its own list at that false discovery rate


class Call(IntEnum):
    """Of one gene in one comparison. No call says that a gene is unchanged."""

    UP = 0
    DOWN = 1
    CANNOT_TELL = 2
    NOT_TESTED = 3


class Verdict(IntEnum):
    DIFFERS = 0
    SHARED = 1  # it changes one way in all of the two or more comparisons that tested it, with no difference found
    CANNOT_TELL = 2  # it changes somewhere, and is neither of those
    NOTHING = 3
    NOT_TESTED = 4


@dataclass(frozen=True, eq=False)
class Pattern:
    verdict: Verdict
    calls: tuple[Call, ...]
    genes: Ints  # strongest first


def _judged(calls: Ints, differs: Mask) -> Ints:
    up, down, _, untested = ((calls == call).sum(axis=1) for call in Call)
    tested = calls.shape[1] - untested
    cases = [differs, (tested > 1) & (np.maximum(up, down) == tested), up + down > 0, tested > 0]
    return np.select(cases, list(Verdict)[:-1], Verdict.NOT_TESTED)


class Verdicts:
    """Arrays have a row for each gene, and where it applies a column for each comparison."""

    def __init__(self, measured: Measurements, *, independent: bool = False) -> None:
        self.measured = measured
        self.noise = find_noise(measured.z, measured.by_design, independent=independent)
        self.change_p = p_of_any_change(measured, self.noise)
        self.change_q = adjusted(self.change_p)
        self.differences = find_differences(measured, self.noise)
        self.difference_q = adjusted(self.differences.p)
        self.differs: Mask = self.difference_q <= RATE

    @cached_property
    def fits(self) -> list[JointFit]:
        return [fit_joint(self.measured.z[:, some], self.noise.of(some)) for some in self.noise.sets]

    def _gathered(self, summary: str) -> Floats:
        values = np.empty_like(self.measured.z)
        for comparisons, fit in zip(self.noise.sets, self.fits, strict=True):
            values[:, comparisons] = getattr(fit, summary)
        values[np.isnan(self.measured.z)] = np.nan  # a prediction from other comparisons is no result
        return values

    @cached_property
    def mean(self) -> Floats:
        return self._gathered("mean")

    @cached_property
    def sd(self) -> Floats:
        return self._gathered("sd")

    @cached_property
    def wrong_sign(self) -> Floats:
        return self._gathered("wrong_sign")

    @cached_property
    def effects(self) -> Floats:
        """Shrunken, on the scale that `measured.effect_label` names."""
        return self.mean if self.measured.per_z is None else self.mean * self.measured.per_z

    @cached_property
    def calls(self) -> Ints:
        calls = np.where(np.isnan(self.measured.z), Call.NOT_TESTED, Call.CANNOT_TELL)
        changes = self.change_q <= RATE
        for column, z in enumerate(self.measured.z.T):
            # Real noise can mimic another comparison's signal in hundreds of genes at once, which lfsr cannot see.
            if most := MOST_GAIN * np.count_nonzero(adjusted(p_from_z(z)) <= RATE):
                wrong_sign = self.wrong_sign[:, column]
                genes = np.flatnonzero(changes & (wrong_sign < RATE))
                genes = genes[np.argsort(wrong_sign[genes], kind="stable")[:most]]
                calls[genes, column] = np.where(self.mean[genes, column] > 0, Call.UP, Call.DOWN)
        return calls

    @cached_property
    def verdicts(self) -> Ints:
        return _judged(self.calls, self.differs)

    def of_pair(self, first: int, second: int) -> Ints:
        """The verdicts on two of the comparisons, with a false discovery rate of their own for a difference."""
        _, _, p = difference(self.measured, self.noise, [first, second])
        return _judged(self.calls[:, [first, second]], adjusted(p) <= RATE)

    @cached_property
    def found(self) -> Ints:
        """The genes that change or differ: by verdict, and then the surest first."""
        genes = np.flatnonzero(self.verdicts < Verdict.NOTHING)
        surety = np.where(self.differs, self.differences.p, self.change_p)[genes]
        size = np.fmax.reduce(np.abs(self.measured.z[genes]), axis=1)
        return genes[np.lexsort([-size, surety, self.verdicts[genes]])]

    @cached_property
    def counts(self) -> dict[Verdict, int]:
        return dict(zip(Verdict, np.bincount(self.verdicts, minlength=len(Verdict)).tolist(), strict=True))

    @cached_property
    def patterns(self) -> list[Pattern]:
        """Of the genes that were found: the commonest first."""
        genes, base = self.found, len(Call)
        codes = self.calls[genes] @ base ** np.arange(self.calls.shape[1]) * len(Verdict) + self.verdicts[genes]
        order = np.argsort(codes, kind="stable")
        groups = np.split(genes[order], np.flatnonzero(np.diff(codes[order])) + 1) if len(genes) else []
        patterns = [
            Pattern(Verdict(self.verdicts[one[0]]), tuple(map(Call, self.calls[one[0]])), one) for one in groups
        ]
        return sorted(patterns, key=lambda pattern: -len(pattern.genes))

    def patterns_with(self, verdict: Verdict | None) -> list[Pattern]:
        return [pattern for pattern in self.patterns if verdict in (None, pattern.verdict)]

    def genes_in(self, patterns: Sequence[Pattern]) -> Ints:
        """In the order of `found`."""
        return self.found[np.isin(self.found, np.concatenate([self.found[:0], *(one.genes for one in patterns)]))]
