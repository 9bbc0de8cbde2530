"""Which samples are the cases and which the controls."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass

from shrinkdash.common.options import flag
from shrinkdash.common.text import counted
from shrinkdash.expression.annotations import Annotations, label, spelt_alike
from shrinkdash.expression.sheet import match_columns
from shrinkdash.inputs.choices import ask, choose, listed
from shrinkdash.inputs.design import Design
from shrinkdash.refusal import Refusal

Groups = dict[str, tuple[str, ...]]

_CROSSED = ", "
_BY_COLUMNS = "name each sample with --case-columns and --control-columns"


@dataclass(frozen=True, eq=False)
class Grouping:
    """Groups go by their names after any renaming."""

    case: str
    control: str
    fitted: tuple[str, ...]  # those two and any others in the model
    given: dict[str, str]  # sample -> group, before any is moved or left out
    group_of: dict[str, str]  # and after; in the matrix's order
    moved: dict[str, str]
    left_out: tuple[str, ...]
    new_names: dict[str, str]  # of every group, by its name in the file
    annotations: tuple[str, ...]  # those that the groups come from
    remarks: tuple[str, ...]


def groupings(annotations: Annotations, samples: Sequence[str], cross: Sequence[str] = ()) -> dict[str, Groups]:
    """Annotation -> group -> samples, for the annotations that can give two groups."""
    offered = {}
    crossed = _crossed_with(annotations, cross)
    for name in annotations.values:
        groups = members(_labels(annotations, (name, *crossed)), set(samples))
        if name not in crossed and len(groups) > 1 and any(len(group) > 1 for group in groups.values()):
            offered[name] = groups
    return offered


def crossed_pairs(offered: Mapping[str, Groups], case: str, control: str) -> list[tuple[str, str]]:
    """("KO, cold", "WT, cold") and so on, for KO and WT among groups that were split further."""
    pairs = []
    for groups in offered.values():
        by_parts = {
            (label(group[: cut.start()]), group[cut.end() :]): group
            for group in groups
            for cut in re.finditer(_CROSSED, group)
        }
        pairs += [
            (group, other)
            for (first, condition), group in by_parts.items()
            if first == label(case) and (other := by_parts.get((label(control), condition)))
        ]
    return list(dict.fromkeys(pairs))


def members(group_of: Mapping[str, str], among: Container[str]) -> Groups:
    groups: dict[str, list[str]] = {}
    for sample, group in group_of.items():
        if sample in among:
            groups.setdefault(group, []).append(sample)
    return {group: tuple(samples) for group, samples in groups.items()}


def find_grouping(annotations: Annotations, samples: Sequence[str], design: Design) -> Grouping:
    used: tuple[str, ...] = ()
    if design.by_columns:
        labelled = _from_columns(design, samples)
    else:
        used = (_group_annotation(annotations, samples, design), *_crossed_with(annotations, design.cross))
        labelled = _labels(annotations, used)
    names = _Names(labelled.values(), design.rename)
    given = {sample: names.find(group, "groups") for sample, group in labelled.items()}
    case, control = (names.find(name, "groups") for name in design.groups or ("case", "control"))
    if case == control:
        raise Refusal("Choose two different groups to compare.", setting="groups", flags="Mend --groups or --rename.")
    fitted = tuple(dict.fromkeys([case, control, *(names.find(name, "other_groups") for name in design.other_groups)]))

    moves = dict(split_pair(text, samples) for text in design.move)
    moved = {_named([sample], samples, "move")[0]: names.find(group, "move") for sample, group in moves.items()}
    left_out = _named(design.leave_out, samples, "leave_out")
    placed = given | moved
    group_of = {sample: placed[sample] for sample in samples if sample in placed and sample not in left_out}
    for group in fitted:
        if group not in group_of.values():
            raise Refusal(f"No sample is left in {group!r}.", setting="leave_out", flags="Mend --leave-out or --move.")

    absent = [sample for sample, group in given.items() if group in fitted and sample not in samples]
    unplaced = [sample for sample in samples if sample not in placed and sample not in left_out]
    _check_unplaced(unplaced, absent, [sample for sample, group in group_of.items() if group in fitted], annotations)
    is_files_own = bool(used) and annotations.on_sheet is not None and used[0] not in annotations.on_sheet
    remarks = [
        f"The groups are from the file's own {used[0]!r}, not from the sample sheet." if is_files_own else "",
        *(_spellings(annotations.values[used[0]], group_of, fitted) if used else ()),
        *(f"Sample {sample!r} was moved to {group!r}." for sample, group in moved.items() if sample not in left_out),
        f"Left out at your wish: {listed(left_out, 12)}." if left_out else "",
        f"The sample sheet also lists {listed(absent)}, which the matrix lacks." if absent else "",
        _not_compared(group_of, fitted, unplaced),
    ]
    new_names = {labelled[sample]: group for sample, group in given.items()}
    return Grouping(
        case, control, fitted, given, group_of, moved, left_out, new_names, used, tuple(filter(None, remarks))
    )


def split_pair(text: str, known: Iterable[str]) -> tuple[str, str]:
    """OLD=NEW, where either name may itself hold an equals sign."""
    labels = set(map(label, known))
    cuts = [(text[:at].strip(), text[at + 1 :].strip()) for at, mark in enumerate(text) if mark == "="]
    return next((cut for cut in reversed(cuts) if label(cut[0]) in labels), cuts[0])


class _Names:
    """A group answers to its old name and to its new one."""

    def __init__(self, groups: Iterable[str], renames: Sequence[str]) -> None:
        old = list(dict.fromkeys(groups))
        new = {label(name): to for name, to in (split_pair(text, old) for text in renames)}
        self._by_label = spelt_alike({label(name): new.get(label(name), name) for name in old})
        self._by_label = {label(name): name for name in self._by_label.values()} | self._by_label
        self.unknown = [name for name in new if name not in self._by_label]

    def __contains__(self, name: str) -> bool:
        return label(name) in self._by_label

    def find(self, name: str, setting: str) -> str:
        groups = list(dict.fromkeys(self._by_label.values()))
        if self.unknown:
            raise ask(f"There is no group called {self.unknown[0]!r} to rename.", "rename", groups)
        if name not in self:
            raise ask(f"There is no group called {name!r}.", setting, groups)
        return self._by_label[label(name)]


def _crossed_with(annotations: Annotations, cross: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(choose(name, list(annotations.values), "cross") for name in cross))


def _labels(annotations: Annotations, names: Sequence[str]) -> dict[str, str]:
    parts = [spelt_alike(annotations.values[name]) for name in names]
    known = (sample for sample in parts[0] if all(sample in part for part in parts))
    return {sample: _CROSSED.join(part[sample] for part in parts) for sample in known}


def _group_annotation(annotations: Annotations, samples: Sequence[str], design: Design) -> str:
    """The annotation that holds both groups."""
    offered = groupings(annotations, samples, design.cross)
    if not offered:
        raise no_groups(annotations, samples)
    if design.group_column is not None:
        name = choose(design.group_column, list(offered), "group_column")
        offered = {name: offered[name]}
    wanted, holders = design.groups or (), {}
    for annotation, groups in offered.items():
        names = _Names(groups, design.rename)
        if wanted and all(name in names for name in wanted):
            holders[annotation] = tuple(
                frozenset(s for old in groups if names.find(old, "") == names.find(name, "") for s in groups[old])
                for name in wanted
            )
    if not holders:
        fault = "This is an expression matrix. Choose two different groups to compare."
        if wanted:
            split = f", once it is split by {listed(design.cross)}" if design.cross else ""
            fault = f"No sample annotation has both {wanted[0]!r} and {wanted[1]!r}{split}."
        on_offer = "; ".join(f"{listed(list(groups), 12)} (in {annotation})" for annotation, groups in offered.items())
        raise Refusal(
            f"{fault} The groups are {on_offer}.",
            setting="groups",
            flags="Name them with --groups CASE CONTROL.",
            choices=list(dict.fromkeys(name for groups in offered.values() for name in groups)),
        )
    holders = {name: groups for name, groups in holders.items() if name in (annotations.on_sheet or ())} or holders
    if len(set(holders.values())) > 1:
        raise ask("More than one annotation has both groups. Choose one.", "group_column", list(holders))
    return next(iter(holders))


def no_groups(annotations: Annotations, samples: Sequence[str]) -> Refusal:
    """Why no annotation gives two groups."""
    if annotations.on_sheet is None:
        return Refusal(
            "Nothing sorts this matrix's samples into two groups with replicates. Add a sample sheet, or pick the "
            "columns.",
            setting="case_columns",
            flags=f"Give the sheet with --samples, or {_BY_COLUMNS}.",
        )
    reasons = []
    for name in annotations.on_sheet[:8]:
        groups = members(_labels(annotations, (name,)), set(samples))
        reason = {0: "is empty", 1: f"says only {listed(list(groups))}"}.get(len(groups), "differs for every sample")
        reasons.append(f"{name!r} {reason}")
    return Refusal(
        "The sample sheet gives no two groups with replicates: "
        f"{'; '.join(reasons) or 'it holds nothing but the names of the samples'}. "
        "It needs a column that gives the samples of each group the same word.",
        setting="case_columns",
        flags=f"Mend the file given to --samples, or {_BY_COLUMNS}.",
    )


def _from_columns(design: Design, samples: Sequence[str]) -> dict[str, str]:
    case = _named(design.case_columns or (), samples, "case_columns")
    control = _named(design.control_columns or (), samples, "control_columns")
    for role, picked in (("case", case), ("control", control)):
        if not picked:
            raise ask(f"No {role} sample is picked.", f"{role}_columns", samples)
    if both := [name for name in case if name in control]:
        raise Refusal(
            f"A sample cannot be both a case and a control: {listed(both)}.",
            setting="control_columns",
            flags="Drop it from --case-columns or --control-columns.",
            choices=samples,
        )
    case_name, control_name = design.groups or ("case", "control")
    return dict.fromkeys(case, case_name) | dict.fromkeys(control, control_name)


def _named(names: Sequence[str], samples: Sequence[str], setting: str) -> tuple[str, ...]:
    matches = match_columns(names, samples)
    if unknown := [name for name, match in zip(names, matches, strict=True) if match is None]:
        raise Refusal(
            f"The matrix has no sample called {listed(unknown)}. The samples are {listed(samples, 12)}.",
            setting=setting,
            flags=f"Mend {flag(setting)}.",
            choices=samples,
        )
    return tuple(dict.fromkeys(filter(None, matches)))


def _check_unplaced(unplaced: list[str], absent: list[str], compared: list[str], annotations: Annotations) -> None:
    """A sample with no group may be one that was meant to be compared."""
    for name, columns in annotations.same_name.items():
        if (dropped := [column for column in columns if column in unplaced]) and set(columns) & set(compared):
            raise Refusal(
                f"{len(columns)} columns of the matrix are called {name!r}, so nothing says which is that sample. Give "
                f"each its own name, or put {dropped[0]!r} on the sample sheet too.",
                flags="Or name it with --move or --leave-out.",
            )
    if absent and unplaced:
        raise Refusal(
            f"The sample sheet lists {listed(absent)}, which the matrix lacks, and gives no group for "
            f"{listed(sorted(unplaced))}. A name may be misspelt.",
            flags=f"Mend the file given to --samples, or {_BY_COLUMNS}.",
        )


def _spellings(typed: Mapping[str, str], group_of: Mapping[str, str], fitted: Sequence[str]) -> list[str]:
    usual = spelt_alike(typed)
    odd = {typed[sample]: usual[sample] for sample in typed if group_of.get(sample) in fitted}
    return [f"The label {label!r} was taken to mean {meant!r}." for label, meant in odd.items() if label != meant]


def _not_compared(group_of: Mapping[str, str], fitted: Sequence[str], unplaced: Sequence[str]) -> str:
    others = {group: samples for group, samples in members(group_of, group_of).items() if group not in fitted}
    parts = [f"{counted(len(samples), 'sample')} labelled {group!r}" for group, samples in others.items()]
    parts = parts[:6] + [f"{len(parts) - 6} more groups"] * (len(parts) > 6)
    parts += [f"{listed(unplaced)} with no group"] * bool(unplaced)
    return f"Not in this comparison: {'; '.join(parts)}." if parts else ""
