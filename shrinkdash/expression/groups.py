"""Which samples are the cases and which the controls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from shrinkdash.expression.columns import sample_columns
from shrinkdash.expression.geo import geo_annotations
from shrinkdash.expression.sheet import match_columns, sheet_annotations
from shrinkdash.inputs.choices import ask, choose, listed
from shrinkdash.inputs.design import Design
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

Groups = dict[str, tuple[str, ...]]

_ALLELES = re.compile(r"((\w)/?\2)+|\w")
_BY_COLUMNS = "name each sample with --case-columns and --control-columns"


@dataclass(frozen=True)
class Comparison:
    case_name: str
    control_name: str
    case: tuple[str, ...]
    control: tuple[str, ...]
    absent: tuple[str, ...] = ()  # in one of the groups on the sheet, but not in the matrix


def groupings(table: Table, sample_sheet: Table | None) -> dict[str, Groups]:
    """Annotation -> group -> sample columns, for the annotations that can give two groups."""
    samples = sample_columns(table)
    return _comparable(_all_groupings(table, sample_sheet, samples), samples)


def find_comparison(table: Table, samples: Sequence[str], design: Design, sample_sheet: Table | None) -> Comparison:
    if design.case_columns or design.control_columns:
        return _from_columns(design, samples)

    annotated = _all_groupings(table, sample_sheet, samples)
    offered = _narrow(_comparable(annotated, samples), design.group_column)
    annotation, case, control = _find_groups(offered, design.groups)
    absent = tuple(name for group in (case, control) for name in annotated[annotation][group] if name not in samples)
    unlisted = set(samples).difference(*annotated[annotation].values())
    if absent and unlisted:
        raise Refusal(
            f"The sample sheet lists {listed(absent)}, which the matrix lacks, and gives no group for "
            f"{listed(sorted(unlisted))}. A name may be misspelt.",
            flags=f"Mend the file given to --samples, or {_BY_COLUMNS}.",
        )
    return Comparison(case, control, offered[annotation][case], offered[annotation][control], absent)


def _all_groupings(table: Table, sheet: Table | None, samples: Sequence[str]) -> dict[str, Groups]:
    annotations = geo_annotations(table) if sheet is None else sheet_annotations(sheet, samples)
    return {name: _group(values) for name, values in annotations.items()}


def _group(values: dict[str, str]) -> Groups:
    first_spelling: dict[str, str] = {}
    groups: Groups = {}
    for sample, value in values.items():
        if value not in ("", "NA"):
            name = first_spelling.setdefault(_label(value), value)
            groups[name] = (*groups.get(name, ()), sample)
    return groups


def _label(value: str) -> str:
    """'Control' and 'control ' are one group, but the genotypes AA, Aa and aa are three."""
    tidy = " ".join(value.split())
    return tidy if _ALLELES.fullmatch(tidy.casefold()) else tidy.casefold()


def _comparable(annotated: dict[str, Groups], samples: Sequence[str]) -> dict[str, Groups]:
    present = set(samples)
    offered = {}
    for annotation, groups in annotated.items():
        kept = {name: tuple(filter(present.__contains__, members)) for name, members in groups.items()}
        kept = {name: members for name, members in kept.items() if members}
        if len(kept) > 1 and any(len(members) > 1 for members in kept.values()):
            offered[annotation] = kept
    return offered


def _narrow(offered: dict[str, Groups], group_column: str | None) -> dict[str, Groups]:
    if not offered:
        raise Refusal(
            "Nothing sorts the samples into two groups with replicates. Add a sample sheet, or pick the columns.",
            setting="case_columns",
            flags=f"Give the sheet with --samples, or {_BY_COLUMNS}.",
        )
    if group_column is None:
        return offered
    annotation = choose(group_column, list(offered), "group_column")
    return {annotation: offered[annotation]}


def _find_groups(offered: dict[str, Groups], wanted: Sequence[str] | None) -> tuple[str, str, str]:
    """The annotation that holds both groups, and their names as it spells them."""
    holders = []
    for annotation, groups in offered.items():
        names = {_label(name): name for name in groups}
        if wanted and all(_label(name) in names for name in wanted):
            holders.append((annotation, names[_label(wanted[0])], names[_label(wanted[1])]))
    if not holders or holders[0][1] == holders[0][2]:
        fault = "Choose two different groups to compare."
        if wanted and not holders:
            fault = f"No sample annotation has both {wanted[0]!r} and {wanted[1]!r}."
        on_offer = "; ".join(f"{listed(list(groups), 12)} (in {annotation})" for annotation, groups in offered.items())
        raise Refusal(
            f"{fault} The groups are {on_offer}.",
            setting="groups",
            flags="Name them with --groups CASE CONTROL.",
            choices=list(dict.fromkeys(name for groups in offered.values() for name in groups)),
        )
    if len({(offered[annotation][case], offered[annotation][control]) for annotation, case, control in holders}) > 1:
        raise ask(
            "More than one annotation has both groups. Choose one.", "group_column", [holder[0] for holder in holders]
        )
    return holders[0]


def _from_columns(design: Design, samples: Sequence[str]) -> Comparison:
    case = _picked("case", design.case_columns or (), samples)
    control = _picked("control", design.control_columns or (), samples)
    if both := [name for name in case if name in control]:
        raise Refusal(
            f"A sample cannot be both a case and a control: {listed(both)}.",
            setting="control_columns",
            flags="Drop it from --case-columns or --control-columns.",
            choices=samples,
        )
    case_name, control_name = design.groups or ("case", "control")
    return Comparison(case_name, control_name, case, control)


def _picked(role: str, names: Sequence[str], samples: Sequence[str]) -> tuple[str, ...]:
    matches = match_columns(names, samples)
    unknown = [name for name, match in zip(names, matches, strict=True) if match is None]
    if unknown or not names:
        fault = f"The matrix has no sample called {listed(unknown)}." if unknown else f"No {role} sample is picked."
        raise Refusal(
            f"{fault} The samples are {listed(samples, 12)}.",
            setting=f"{role}_columns",
            flags=f"Name each with --{role}-columns.",
            choices=samples,
        )
    return tuple(dict.fromkeys(filter(None, matches)))
