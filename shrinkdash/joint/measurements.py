"""What the comparisons measured, gene by gene and on one scale."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from shrinkdash.analysis import Source
from shrinkdash.analysis.effects import LEAST_Z_FOR_SCALE
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression import Contrast
from shrinkdash.genes.matching import Match
from shrinkdash.inputs.study import Effect, Study
from shrinkdash.model.joint import LARGEST_JOINT_Z
from shrinkdash.refusal import Refusal


@dataclass(frozen=True, eq=False)
class Measurements:
    """Arrays are genes × comparisons, with NaN where a comparison has no test of a gene."""

    z: Floats
    per_z: Floats | None  # the effect for each unit of z; None unless every comparison has effects of one kind
    raw_effects: Floats  # z, where there is no `per_z`
    effect_label: str
    by_design: Floats  # the noise's correlation, or NaN for two comparisons that are not from one matrix
    contrasts: Sequence[Contrast | None]
    rows: Ints  # as in Match
    tests: Ints

    def in_one_model(self, comparisons: Sequence[int]) -> list[Contrast]:
        """These comparisons' contrasts if they share a fit and each gene's row, so that exact tests apply."""
        contrasts = [one for column in comparisons if (one := self.contrasts[column])]
        models, rows = {one.model for one in contrasts}, self.rows[:, list(comparisons)]
        is_one = len(contrasts) == len(comparisons) and len(models) == 1 and (rows == rows[:, :1]).all()
        return contrasts if is_one else []

    @property
    def has_f_test(self) -> bool:
        contrasts = self.in_one_model(range(self.z.shape[1]))
        return bool(contrasts) and contrasts[0].model.test != "welch"


def obstacle(study: Study) -> str:
    """Why a comparison cannot be set beside others, or "" if it can."""
    if study.total_tests > np.isfinite(study.z).sum():
        return "it lists only its top genes, and the others would all look untested. The whole table is needed."
    return "" if study.signed else "it does not say which genes go up and which down. A signed effect is needed."


def _matrix_key(source: Source) -> tuple[object, ...]:
    return source.table.sha256, source.table.sheet


def fitted_together(sources: Sequence[Source]) -> list[Source]:
    """Comparisons of one matrix that differ only in their groups, each with all of those groups in its model."""
    families: dict[object, dict[int, tuple[str, ...]]] = {}
    for at, source in enumerate(sources):
        if (experiment := source.experiment) and not source.design.by_columns:
            sheet, rest = source.sample_sheet, replace(source.design, groups=None, other_groups=(), group_column=None)
            key = _matrix_key(source), sheet and sheet.sha256, rest, experiment.grouping.annotations
            families.setdefault(key, {})[at] = experiment.grouping.fitted
    pooled = dict(enumerate(sources))
    for family in families.values():
        groups = list(dict.fromkeys(name for fitted in family.values() for name in fitted))
        with suppress(Refusal):  # such as a batch that is unknown in one group; each then keeps its own model
            pooled |= {at: _with_groups(sources[at], fitted, groups) for at, fitted in family.items()}
    return list(pooled.values())


def _with_groups(source: Source, fitted: tuple[str, ...], groups: list[str]) -> Source:
    if len(groups) == len(fitted):
        return source
    others = tuple(group for group in groups if group not in fitted[:2])
    wider = replace(source, design=replace(source.design, other_groups=others))
    wider.study  # noqa: B018
    return wider


def measure(sources: Sequence[Source], match: Match) -> Measurements:
    studies = match.studies
    z = np.clip(match.fair_z([_directed(study) for study in studies]), -LARGEST_JOINT_Z, LARGEST_JOINT_Z)
    label, factors = _common_scale(studies)
    per_z, raw = None, z
    if factors:
        per_z = match.across([_per_z(study.effect, study.z) for study in studies if study.effect]) * factors
        raw = match.across([study.effect.values for study in studies if study.effect]) * factors
    contrasts = [source.contrast for source in sources]
    return Measurements(z, per_z, raw, label, _design_correlation(sources), contrasts, match.rows, match.tests)


def _directed(study: Study) -> Floats:
    """A row whose direction is unknown cannot be pooled, unless it has none."""
    return study.z if study.undirected is None else np.where(study.undirected & (study.z != 0), np.nan, study.z)


def _common_scale(studies: Sequence[Study]) -> tuple[str, list[float]]:
    """The effects' name, and what each comparison's are multiplied by; no factors if they cannot be compared."""
    effects = [study.effect for study in studies if study.effect and _mostly_known(study.effect, study.z)]
    labels = {effect.label for effect in effects}
    if len(effects) == len(studies):
        if len(labels) == 1:
            return labels.pop(), [1.0] * len(studies)
        if all(label.endswith("fold change") for label in labels):
            return "log2 fold change", [math.log2(effect.log_base or 2) for effect in effects]
    return "z", []


def _mostly_known(effect: Effect, z: Floats) -> bool:
    return bool(np.isfinite(effect.values[~np.isnan(z)]).mean() > 0.5)


def _per_z(effect: Effect, z: Floats) -> Floats:
    """The standard error that z implies, which unlike the file's allows for a t statistic's degrees of freedom."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        implied = np.abs(effect.values / z)
    implied[~((implied > 0) & (implied < 1e100))] = np.nan
    # Near zero, effect/z is mostly rounding. Such a gene is taken to be no more precise than is usual.
    near = np.abs(z) < LEAST_Z_FOR_SCALE
    usual = implied[~near & ~np.isnan(implied)]
    floor = np.maximum(implied, np.median(usual) if len(usual) else np.nan)
    return np.where(near, floor if effect.se is None else np.where(effect.se > 0, effect.se, floor), implied)


def _design_correlation(sources: Sequence[Source]) -> Floats:
    """Each contrast is a weighted sum of samples, whatever its model, and their noise is shared as those are."""
    correlation = np.where(np.eye(len(sources)), 1, np.nan)
    weights = {at: some for at, source in enumerate(sources) if (some := _sample_weights(source))}
    for first, ours in weights.items():
        for second, theirs in weights.items():
            if first != second and _matrix_key(sources[first]) == _matrix_key(sources[second]):
                correlation[first, second] = round(sum(ours[name] * theirs.get(name, 0) for name in ours), 12) + 0.0
    return correlation


def _sample_weights(source: Source) -> dict[str, float]:
    if not (source.contrast and source.experiment):
        return {}
    contrast, unit = source.contrast, source.experiment.adjustments.unit
    weights = (contrast.vector @ np.linalg.pinv(contrast.model.terms.design_matrix) / np.bincount(unit))[unit]
    return dict(zip(source.experiment.samples, weights / np.linalg.norm(weights), strict=True))
