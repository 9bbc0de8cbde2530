"""An experiment to its fitted contrast, and that to a study."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from shrinkdash.common.text import counted, joined
from shrinkdash.expression.covariates import Covariate
from shrinkdash.expression.experiment import Experiment
from shrinkdash.expression.linear_model import Contrast, LinearModel
from shrinkdash.inputs.choices import listed
from shrinkdash.inputs.design import TESTS
from shrinkdash.inputs.effects import to_effect
from shrinkdash.inputs.row_notes import RowNotes, count_rows
from shrinkdash.inputs.study import Effect, Study
from shrinkdash.refusal import Refusal

OBSTACLES = {
    "constant": "is the same for every sample",
    "unique": "differs for every sample",
    "repeats": "adds nothing to what is allowed for already",
    "incomplete": "is unknown for some samples",
    "confounded": "cannot be told from the groups",
}
_MOST_LEVELS_LISTED = 6


def fit_contrast(experiment: Experiment) -> Contrast:
    """Comparisons of the same samples under the same terms share one fit."""
    _check_adjustments(experiment)
    _check_sizes(experiment)
    adjustments, test = experiment.adjustments, experiment.design.test
    model = experiment.matrix.shared(
        (experiment.logged, adjustments.unit.tobytes(), adjustments.terms.key, test),
        lambda: LinearModel(adjustments.by_unit(experiment.values), adjustments.terms, test),
    )
    return Contrast(model, experiment.case, experiment.control)


def _check_adjustments(experiment: Experiment) -> None:
    adjustments, design = experiment.adjustments, experiment.design
    for covariate, obstacle in adjustments.set_aside:
        if obstacle == "incomplete" and covariate.numbers is not None:
            unknown = [experiment.samples[at] for at in np.flatnonzero(np.isnan(covariate.numbers))]
            raise Refusal(
                f"{covariate.name!r} is unknown for {listed(unknown)}. Fill it in, leave those samples out, or do not "
                "allow for it.",
                setting="adjust",
                flags="Give --leave-out, or mend --adjust.",
            )
    if adjustments.confounded and not design.accept_confounding:
        covariate = adjustments.confounded[0]
        raise Refusal(
            f"{covariate.name!r} cannot be told from the groups, so any difference between {experiment.case!r} and "
            f"{experiment.control!r} may come from it: {_who_is_where(experiment, covariate)}",
            setting="accept_confounding",
            flags="To go on all the same, give --accept-confounding. If it is no batch, leave it out with --adjust.",
        )
    if adjustments.kept and design.test == "welch":
        raise Refusal(
            f"Welch's t cannot allow for {_names(adjustments.kept)}. The moderated and pooled tests can.",
            setting="test",
            flags="Give --test moderated, or --adjust none.",
            choices=("moderated", "pooled"),
        )


def _who_is_where(experiment: Experiment, covariate: Covariate) -> str:
    cells: dict[tuple[str, str], list[str]] = {}
    for sample, level, group in zip(experiment.samples, covariate.labels, experiment.labels, strict=True):
        cells.setdefault((level or "unknown", group), []).append(sample)
    parts = [
        f"{covariate.name} {level} has {counted(len(samples), f'{group} sample')} ({listed(samples, 8)})"
        for (level, group), samples in sorted(cells.items())
    ]
    return "; ".join(parts[:_MOST_LEVELS_LISTED]) + ("; and so on." if len(parts) > _MOST_LEVELS_LISTED else ".")


def _check_sizes(experiment: Experiment) -> None:
    adjustments = experiment.adjustments
    sizes = np.bincount(adjustments.terms.group)
    if sizes.max() < 2:
        by = adjustments.averaged_by
        raise Refusal(
            f"Each group has one {'individual' if by else 'sample'}, so nothing shows how much they vary. At least one "
            "group needs replicates.",
            setting="adjust" if by else "groups",
            flags="To count every sample as independent, give --adjust none." if by else "Choose others with --groups.",
        )
    if adjustments.residual_df < 1:
        raise Refusal(
            f"After allowing for {_names(adjustments.kept)}, no samples are left to show how much they vary. "
            "Allow for less.",
            setting="adjust",
            flags="Mend --adjust, or give --adjust none.",
        )
    if sizes.min() < 2 and experiment.design.test == "welch":
        raise Refusal(
            "Welch's t needs two samples in each group. The moderated and pooled tests can use a group of one.",
            setting="test",
            flags="Give --test moderated.",
            choices=("moderated", "pooled"),
        )


def contrast_study(experiment: Experiment, contrast: Contrast) -> Study:
    matrix, tests = experiment.matrix, contrast.tests
    notes = _row_notes(experiment, contrast)
    case, control = (experiment.groups[group] for group in (contrast.case, contrast.control))
    direction = (
        f"Up means higher in {contrast.case!r} (n = {len(case)}) than in {contrast.control!r} (n = {len(control)})."
    )
    effect = to_effect(tests.effect, tests.se, "log2")
    if experiment.logged.scale == "fraction":
        effect = Effect(tests.effect, tests.se, "log2 odds ratio", 2.0)
    return Study(
        rows=matrix.cells,
        ids=matrix.ids,
        symbols=matrix.symbols,
        z=tests.z,
        signed=True,
        effect=effect,
        notes=notes.by_row(),
        at_least=notes.at_least,
        total_tests=int(np.count_nonzero(~notes.unused)),
        reading=matrix.reading,
        remarks=(
            direction,
            *experiment.grouping.remarks,
            *experiment.logged.remarks,
            *adjustment_remarks(experiment),
            *notes.remarks,
            *matrix.remarks,
        ),
        decimal=matrix.decimal,
        extra_columns={"t": tests.t, "df": tests.df},
        sides=(contrast.case, contrast.control),
    )


def _row_notes(experiment: Experiment, contrast: Contrast) -> RowNotes:
    """What the test could not do."""
    matrix, model, tests = experiment.matrix, contrast.model, contrast.tests
    notes = RowNotes(matrix.cells, matrix.decimal, ThreadPoolExecutor())
    notes.leave_out(matrix.totals, "a row of totals")
    if matrix.totals.any():
        notes.remarks.append(
            f"A row of totals is no gene, and was not tested: {listed(list(matrix.ids[matrix.totals]))}."
        )
    lost = np.isnan(tests.effect)
    for group in (contrast.case, contrast.control):
        is_empty = lost.copy()
        is_empty[lost] = np.isnan(experiment.values[lost][:, experiment.groups[group]]).all(axis=1)
        notes.leave_out(is_empty, "a group has no values")
    notes.leave_out(lost, "its values cannot tell the groups from the pairs or batches")
    constant = (model.fit.squares == 0) & (model.fit.df > 0)
    notes.leave_out(np.isnan(tests.se) & constant, "no variation within the groups")
    notes.leave_out(np.isnan(tests.se), "too few values for this test")
    if notes.unused.all():
        raise Refusal(f"No row can be tested: {notes.by_row()[0]}.")

    notes.note(np.isnan(experiment.values.sum(axis=1)), "tested without its missing values")
    constant &= ~notes.unused
    notes.note(constant, "no variation within the groups; its variance is borrowed from other genes")
    notes.remarks.append(f"Test: {TESTS[model.test]}.")
    if constant.mean() > 0.01:
        notes.remarks.append(
            f"The values do not vary within the groups in {count_rows(constant)}. Removing unexpressed genes first "
            "makes the test more reliable."
        )
    return notes


def adjustment_remarks(experiment: Experiment) -> list[str]:
    """How the sample annotations were read, and what the model does with them."""
    adjustments, by_default = experiment.adjustments, experiment.design.adjust is None
    remarks = []
    if adjustments.kept:
        reason = ", as the name suggests a batch or pairs" if by_default else ""
        remarks.append(f"The test allows for {joined(list(map(_described, adjustments.kept)))}{reason}.")
    remarks += filter(None, (_unmatched(experiment, one) for one in adjustments.kept if one.numbers is None))
    if by := adjustments.averaged_by:
        remarks.append(
            f"Samples with the same {by.name!r} in one group are not independent, so they were averaged: "
            f"{len(experiment.samples)} samples count as {len(adjustments.terms.group)}."
        )
    for covariate, obstacle in adjustments.set_aside:
        if obstacle == "confounded":
            remarks.append(f"{covariate.name!r} {OBSTACLES[obstacle]}, so any difference found may come from it.")
        elif obstacle != "averaged" and not (by_default and obstacle == "constant"):
            remarks.append(f"{covariate.name!r} {OBSTACLES[obstacle]}, so it is not in the model.")
    return remarks


def _unmatched(experiment: Experiment, covariate: Covariate) -> str:
    """Allowing for a batch costs the samples whose batch holds no other group."""
    levels, group = covariate.levels, np.array(experiment.labels)
    alone = [name for at, name in enumerate(experiment.samples) if (group[levels == levels[at]] == group[at]).all()]
    return (
        f"Samples that share their {covariate.name!r} with no other group do not help to measure the difference "
        f"({len(alone)} of {len(levels)}): {listed(alone)}."
        if alone
        else ""
    )


def _described(covariate: Covariate) -> str:
    if covariate.numbers is not None:
        return f"{covariate.name!r} (as a number)"
    unknown = covariate.labels.count("")
    known = counted(len(set(covariate.labels) - {""}), "value")
    gaps = f"; unknown for {counted(unknown, 'sample')}" if unknown else ""
    return f"{covariate.name!r} ({known}{gaps})"


def _names(covariates: tuple[Covariate, ...]) -> str:
    return joined([repr(covariate.name) for covariate in covariates])
