"""How the samples lie: their distributions, their principal components, and any that looks wrong."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.common.arrays import Floats, Ints

QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
VARIED_ROWS = 2000  # the rows that vary most give the components, and the line between the groups

OUTLIER_RATIO = 1.5  # its distance from the nearest group, over the usual distance within a group
PAST_HALFWAY = 0.7  # of the way from its own group to the other
CLEAR_GAP = 4.0  # standard deviations between the groups, without the samples in doubt
# A few samples often fall into two tidy clusters by chance, so their gap must also outweigh all their other scatter.
FEW_SAMPLES, WIDE_GAP = 10, 2.0
SHIFTED_LOG2 = 0.5  # between a sample's median, or its upper quartile, and the usual one

_MOST_VALUES = 2_000_000
_MOST_SAMPLES = 3000  # each is compared with every other


@dataclass(frozen=True)
class Outlier:
    sample: str
    group: str
    ratio: float


@dataclass(frozen=True)
class Misplaced:
    sample: str
    group: str
    lies_with: str


@dataclass(frozen=True)
class UnequalDistributions:
    samples: tuple[str, ...]  # those that lie apart, the farthest first
    shift: float  # the farthest one's, in log2


Finding = Outlier | Misplaced | UnequalDistributions


@dataclass(frozen=True, eq=False)
class PrincipalComponents:
    scores: Floats  # samples × 2
    shares: Floats  # of the variance
    rows: int


@dataclass(frozen=True, eq=False)
class SampleChecks:
    values: Floats  # log2, as rows × samples
    samples: tuple[str, ...]
    groups: dict[str, Ints]  # the first two are compared
    batches: Floats  # samples × the columns of what is allowed for, but for individuals

    @cached_property
    def _glance(self) -> Floats:
        return np.asfortranarray(self.values[:: 1 + self.values.size // _MOST_VALUES])

    @cached_property
    def quantiles(self) -> Floats:
        """`QUANTILES` × samples; NaN for a sample with no values."""
        ordered = np.sort(self._glance.T, axis=1)
        places = np.outer(QUANTILES, np.maximum(np.isfinite(ordered).sum(axis=1) - 1, 0))
        return ordered[np.arange(len(ordered)), places.round().astype(np.intp)]

    @cached_property
    def _centred(self) -> Floats:
        """Samples × the rows that most samples have, about each row's mean, where a missing value is put."""
        present = np.isfinite(self._glance)
        kept = 2 * present.sum(axis=1) > present.shape[1]
        values = self._glance.T[:, kept]
        return np.nan_to_num(values - np.nanmean(values, axis=0))

    @cached_property
    def components(self) -> PrincipalComponents:
        varied = _most_varied(self._centred)
        is_wide = len(varied) <= varied.shape[1]
        sizes, vectors = np.linalg.eigh(varied @ varied.T if is_wide else varied.T @ varied)
        sizes, vectors = sizes[::-1].clip(0), vectors[:, ::-1][:, :2]
        scores = vectors * np.sqrt(sizes[:2]) if is_wide else varied @ vectors
        scores = np.pad(scores, ((0, 0), (0, 2 - scores.shape[1])))
        scores *= np.where(scores[next(iter(self.groups.values()))].sum(axis=0) > 0, -1, 1)  # the sign is arbitrary
        return PrincipalComponents(scores, np.pad(sizes, (0, 2))[:2] / (sizes.sum() or 1), varied.shape[1])

    @cached_property
    def findings(self) -> list[Finding]:
        found: list[Finding] = []
        if self._centred.size and len(self.samples) <= _MOST_SAMPLES:
            profiles = self._without_batches(self._centred - self._centred.mean(axis=1, keepdims=True))
            outliers = self._outliers(profiles)
            found += [*self._misplaced(_most_varied(profiles), [one.sample for one in outliers]), *outliers]
        return found + self._unequal_distributions()

    def _without_batches(self, profiles: Floats) -> Floats:
        if not self.batches.size:
            return profiles
        member = np.column_stack([np.isin(np.arange(len(profiles)), columns) for columns in self.groups.values()])
        batches = self.batches - self.batches.mean(axis=0)
        effects = np.linalg.pinv(np.hstack([member, batches]), 1e-8)[len(self.groups) :] @ profiles
        return profiles - batches @ effects

    def _outliers(self, profiles: Floats) -> list[Outlier]:
        """A sample is compared with the group that it is nearest to, so a mislabelled one is no outlier."""
        products = profiles @ profiles.T
        distances = np.sqrt((np.diag(products)[:, None] + np.diag(products) - 2 * products).clip(0))
        nearest = np.fmin.reduce([_median_with_others(distances, columns) for columns in self.groups.values()])
        if len(profiles) < 5 or not np.median(nearest):
            return []
        found = []
        for group, columns in self.groups.items():
            for column in columns if len(columns) > 1 else ():
                # Tumours may well differ more among themselves than normal tissues do.
                mates = nearest[columns[columns != column]]
                ratio = nearest[column] / max(np.quantile(mates, 0.5, method="lower"), np.median(nearest))
                found += [Outlier(self.samples[column], group, float(ratio))] * bool(ratio >= OUTLIER_RATIO)
        return sorted(found, key=lambda outlier: -outlier.ratio)

    def _misplaced(self, profiles: Floats, outliers: list[str]) -> list[Misplaced]:
        """Samples on the wrong side of a gap that all the others keep."""
        names = list(self.groups)[:2]
        sides = [np.array([at for at in self.groups[name] if self.samples[at] not in outliers], int) for name in names]
        if min(map(len, sides)) < 2:
            return []
        products = profiles @ profiles.T
        # Medians, and none of a sample with itself, so that a wrong label does not vouch for itself.
        leaning = _median_with_others(products, sides[1]) - _median_with_others(products, sides[0])
        low, high = (np.median(leaning[side]) for side in sides)
        if high <= low:
            return []
        way = [(leaning[sides[0]] - low) / (high - low), (high - leaning[sides[1]]) / (high - low)]
        doubted = [side[gone > PAST_HALFWAY] for side, gone in zip(sides, way, strict=True)]
        trusted = [np.setdiff1d(side, doubt) for side, doubt in zip(sides, doubted, strict=True)]
        doubts, sizes = sum(map(len, doubted)), np.array([len(rest) for rest in trusted])
        if not 0 < doubts <= max(2, sizes.sum() / 3) or sizes.min() < 2:
            return []

        likeness = [_median_with_others(products, rest) for rest in trusted]
        leaning = likeness[1] - likeness[0]
        centres = [leaning[rest].mean() for rest in trusted]
        gap = centres[1] - centres[0]
        spread = np.sqrt(sum(leaning[rest].var() * len(rest) for rest in trusted) / (sizes.sum() - 2))
        scatter = np.mean([(np.diag(products) - own)[rest].mean() for own, rest in zip(likeness, trusted, strict=True)])
        if gap <= CLEAR_GAP * spread or (sizes.sum() < FEW_SAMPLES and gap <= WIDE_GAP * scatter):
            return []
        return [
            Misplaced(self.samples[column], names[side], names[1 - side])
            for side, towards in enumerate((1, -1))
            for column in doubted[side]
            if towards * (leaning[column] - centres[side]) > PAST_HALFWAY * gap
        ]

    def _unequal_distributions(self) -> list[Finding]:
        """The lower quartile is left out: it lies in the background, where samples differ to no effect."""
        upper = self.quantiles[2:4]
        if np.isnan(upper).all():
            return []
        shifts = np.nan_to_num(np.abs(upper - np.nanmedian(upper, axis=1, keepdims=True)).max(axis=0))
        apart = [self.samples[column] for column in np.argsort(-shifts) if shifts[column] >= SHIFTED_LOG2]
        return [UnequalDistributions(tuple(apart), float(shifts.max()))] if apart else []


def _most_varied(profiles: Floats) -> Floats:
    return profiles[:, np.argsort(-np.einsum("ij,ij->j", profiles, profiles))[:VARIED_ROWS]]


def _median_with_others(pairs: Floats, columns: Ints) -> Floats:
    """Each sample's median with the samples of `columns`, itself aside. NaN where that leaves none."""
    among = pairs[:, columns]
    among[columns, np.arange(len(columns))] = np.nan
    return np.nanmedian(among, axis=1) if len(columns) > 1 else among[:, 0]
