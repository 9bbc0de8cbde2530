"""The samples that a design compares, with their log2 values and what is allowed for. Nothing is fitted yet."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression.adjustments import Adjustments, adjust
from shrinkdash.expression.annotations import FROM_NAMES, Annotations, label
from shrinkdash.expression.covariates import Covariate, named_kind, read_covariate
from shrinkdash.expression.groups import Grouping, find_grouping
from shrinkdash.expression.matrix import Matrix
from shrinkdash.expression.offers import Offer, offers
from shrinkdash.expression.sample_checks import SampleChecks
from shrinkdash.expression.scale import judge_scale, quantile_normalised, to_log2
from shrinkdash.inputs.choices import ask, choose
from shrinkdash.inputs.design import MATRIX_SCALES, NO_ADJUSTMENT, Design
from shrinkdash.inputs.row_notes import count_rows
from shrinkdash.refusal import Refusal

_LOOKS = {
    "log2": "The values look logged already, and are taken to be log2.",
    "linear": "The values look unlogged.",
}


@dataclass(frozen=True, eq=False)
class Logged:
    values: Floats
    scale: str  # of the values in the file
    offset: float  # added to them before they were logged
    remarks: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Experiment:
    matrix: Matrix
    design: Design
    grouping: Grouping
    samples: tuple[str, ...]  # in the matrix's order
    logged: Logged
    known: Annotations  # of all the matrix's samples
    annotations: dict[str, Covariate]  # all but those that give the groups

    @property
    def values(self) -> Floats:
        """Log2, as rows × samples, with NaN where missing."""
        return self.logged.values

    @property
    def case(self) -> str:
        return self.grouping.case

    @property
    def control(self) -> str:
        return self.grouping.control

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Each sample's group."""
        return tuple(self.grouping.group_of[sample] for sample in self.samples)

    @cached_property
    def groups(self) -> dict[str, Ints]:
        """Each group's columns of `values`: the control's, the case's, then any other's."""
        order = (self.control, self.case, *self.grouping.fitted[2:])
        return {group: np.flatnonzero([own == group for own in self.labels]) for group in order}

    def by_group(self, row: int) -> dict[str, tuple[list[str], Floats]]:
        return {
            group: ([self.samples[column] for column in columns], self.values[row, columns])
            for group, columns in self.groups.items()
        }

    @cached_property
    def wanted(self) -> list[Covariate]:
        """What she asked to allow for, or else whatever is named like a batch or a pair."""
        names = self.design.adjust
        if names is None:
            return [covariate for covariate in self.annotations.values() if covariate.is_by_default]
        if tuple(name.lower() for name in names) == NO_ADJUSTMENT:
            return []
        if set(NO_ADJUSTMENT) <= {name.lower() for name in names}:
            raise ask(
                "Allow either for nothing or for some annotations.", "adjust", [*self.annotations, *NO_ADJUSTMENT]
            )
        return list(dict.fromkeys(map(self._annotation, names)))

    def _annotation(self, name: str) -> Covariate:
        try:
            return self.annotations[choose(name, list(self.annotations), "adjust")]
        except Refusal:
            is_groups = label(name) in map(label, self.grouping.annotations)
            cause = (
                f"{name!r} holds the groups themselves." if is_groups else f"No sample annotation is called {name!r}."
            )
            raise ask(cause, "adjust", [*self.annotations, *NO_ADJUSTMENT]) from None

    @cached_property
    def adjustments(self) -> Adjustments:
        return self._adjusted_for(self.wanted)

    @cached_property
    def checks(self) -> SampleChecks:
        batches = [one.columns for one in self.adjustments.kept if one.kind != "individual"]
        return SampleChecks(
            self.values, self.samples, self.groups, np.hstack([np.empty((len(self.samples), 0)), *batches])
        )

    @cached_property
    def offers(self) -> list[Offer]:
        return offers(self.values, list(self.annotations.values()), self.wanted, self._adjusted_for)

    def _adjusted_for(self, covariates: list[Covariate]) -> Adjustments:
        groups = tuple(dict.fromkeys(self.labels))
        weights = np.array([(group == self.case) - (group == self.control) for group in groups], float)
        return adjust(covariates, groups, np.array(list(map(groups.index, self.labels))), weights)


def set_up(matrix: Matrix, annotations: Annotations, design: Design) -> Experiment:
    grouping = find_grouping(annotations, matrix.samples, design)
    samples = tuple(sample for sample, group in grouping.group_of.items() if group in grouping.fitted)
    logged = matrix.shared((samples, design.matrix_scale, design.normalise), lambda: _logged(matrix, samples, design))
    # A GEO file often has the groups twice, under two names. A batch that repeats them is kept, to stop the fit.
    taken = [annotations.values[name] for name in grouping.annotations]
    covariates = {
        name: read_covariate(name, values, samples)
        for name, values in annotations.values.items()
        if name not in (FROM_NAMES, *grouping.annotations) and (values not in taken or named_kind(name) == "batch")
    }
    return Experiment(matrix, design, grouping, samples, logged, annotations, covariates)


def _logged(matrix: Matrix, samples: tuple[str, ...], design: Design) -> Logged:
    typed, has_text = matrix.values(samples)
    stated = design.matrix_scale or matrix.stated_scale
    scale = stated or judge_scale(typed, samples)
    values, offset, done = to_log2(typed, scale)
    said = f"Scale, as stated: {MATRIX_SCALES[scale]}." if stated else _LOOKS[scale]
    remarks = [f"{said} {done}".strip()]
    if has_text.any():
        remarks.append(f"There is text in place of a number in {count_rows(has_text)}, which was taken as missing.")
    if design.normalise:
        values = quantile_normalised(values)
        remarks.append("The samples were quantile normalised.")
    return Logged(values, scale, offset, tuple(remarks))
