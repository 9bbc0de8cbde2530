"""The comparisons in one file, whether stacked in rows or side by side in columns."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.inputs.layouts.columns import TableColumns, same_numbers
from shrinkdash.inputs.layouts.labels import with_labels
from shrinkdash.inputs.layouts.names import P_ROLES, STATISTIC_ROLES, Name, key
from shrinkdash.inputs.layouts.vocabulary import EFFECT_ROLES
from shrinkdash.inputs.reading import NO_COLUMN, UNSAID, Reading, column_or_none

_MOST_STACKED = 2000


@dataclass(frozen=True, eq=False)
class TableContrast:
    qualifier: str = ""  # what its columns' names share
    stack: Ints | None = None  # each row's layer, where comparisons are stacked
    layer: int = 0

    def label(self, columns: TableColumns, name: str) -> str:
        """What the column of this name holds in all of the comparison's rows; "" if that is not one thing."""
        if (column := columns.called(name)) is None:
            return ""
        cells = columns.table.cells[column]
        held = (cells if self.stack is None else cells[self.stack == self.layer]).str.strip().unique()
        return str(held[0]) if len(held) == 1 else ""


def find_contrasts(columns: TableColumns, given: Reading) -> dict[str, TableContrast]:
    """Every comparison by name; there is always at least one."""
    beside = _side_by_side(columns)
    if given.statistic_column is not None:
        beside = _with_own_comparison(columns, beside, columns.names[given.statistic_column])
    # The table's own ids come first, so that a choice of other ids, or of none, pools nothing.
    for said in dict.fromkeys((UNSAID, Reading(id_column=given.id_column, symbol_column=given.symbol_column))):
        labelled = with_labels(columns, said, "")
        stack, layers = _stacked(columns, column_or_none(labelled.id_column), column_or_none(labelled.symbol_column))
        if stack is not None or given.id_column == NO_COLUMN:
            break
    return {
        " / ".join(filter(None, (layer_name, name if len(beside) > 1 else ""))): TableContrast(qualifier, stack, layer)
        for layer, layer_name in enumerate(layers)
        for name, qualifier in beside.items()
    }


def _side_by_side(columns: TableColumns) -> dict[str, str]:
    """Each set of columns that has a statistic of its own, as {name: qualifier}."""
    with_effect = {key(name.qualifier) for name in columns.having(EFFECT_ROLES, None)}
    for roles in (P_ROLES, ("z", "t", "se"), ("adjusted",)):
        heads = {key(name.qualifier): name for name in reversed(columns.having(roles, None))}
        heads = {
            qualifier: name
            for qualifier, name in heads.items()
            # A lone letter in a longer name, as in "T_1", is too little to go by.
            if not qualifier or qualifier in with_effect or name.role == "p" or len(name.term) > 2 or name.term == "z"
        }
        complete = {qualifier: name for qualifier, name in heads.items() if qualifier in with_effect}
        if "" in heads and len(complete) < 2:
            return {"": ""}
        if heads:
            order = list(columns.names)
            names = sorted((complete or heads).values(), key=lambda name: order.index(name.column))
            return {name.qualifier or name.column: name.qualifier for name in _once_each(columns, names)}
    return {"": ""}


def _once_each(columns: TableColumns, statistics: list[Name]) -> list[Name]:
    """Perseus writes a test again: with no name in a volcano plot, or with a number added when it is run twice."""

    def effects(name: Name) -> Floats:
        found = columns.having(EFFECT_ROLES, name.qualifier)
        return columns.sample_numbers(found[0].column) if found else np.array(np.nan)

    def may_repeat(name: Name, other: Name) -> bool:
        own, stem = key(name.qualifier), key(other.qualifier)
        return bool(stem) and (not own or (own.startswith(stem) and own[len(stem) :].isdigit()))

    def is_copy(name: Name) -> bool:
        return any(
            same_numbers(columns.p_values(name), columns.p_values(other))
            and same_numbers(effects(name), effects(other))
            for other in statistics
            if may_repeat(name, other)
        )

    return [name for name in statistics if not is_copy(name)]


def _with_own_comparison(columns: TableColumns, beside: dict[str, str], chosen: Name) -> dict[str, str]:
    """A chosen statistic that is named for some other comparison is one more, and borrows no effects."""
    if chosen.role not in STATISTIC_ROLES or key(chosen.qualifier) in map(key, beside.values()):
        return beside
    if "" in beside.values() and not columns.having(EFFECT_ROLES, chosen.qualifier):
        return beside  # "p_perm" beside "p" is another test of the same thing
    if beside == {"": ""}:
        beside = {name.column: "" for name in columns.having(STATISTIC_ROLES)[:1]}
    return beside | {chosen.qualifier or chosen.column: chosen.qualifier}


def _labels(columns: TableColumns, role: str, id_column: str | None) -> list[str]:
    """The columns that may name comparisons. Up, Down and NS are calls on the genes of one."""
    named = (name.column for name in columns.having((role,)) if name.column != id_column)
    return [column for column in named if not _holds_calls(columns, column, id_column)]


def _holds_calls(columns: TableColumns, column: str, id_column: str | None) -> bool:
    """By its words, or, in any words, because each gene is there once and all the weak ones have one label."""
    if not columns.is_numeric(column) and columns.holds_calls(column):
        return True
    if id_column is None or not (tests := columns.having(P_ROLES)):
        return False
    labels = columns.sample(column)
    weak = labels[columns.p_values(tests[0]) < np.log10(2)]
    return len(weak) >= 5 and weak.nunique() == 1 < labels.nunique() <= 5 and not len(columns.repeats(id_column))


def _stacked(columns: TableColumns, id_column: str | None, symbol_column: str | None) -> tuple[Ints | None, list[str]]:
    cells = columns.table.cells
    labels = sorted(_labels(columns, "contrast", id_column), key=list(cells).index)
    if id_column is None:
        # With no ids to repeat, only layers of one size show that the same tests were run again.
        sizes = {column: cells[column].value_counts() for column in _labels(columns, "group", None)}
        labels += [column for column, size in sizes.items() if size.min() == size.max() >= 5]
    else:
        labels += _explaining_repeats(columns, id_column, labels)
        # R makes stacked row names unique, and then only the symbols repeat.
        if not labels and symbol_column is not None and columns.having(("group",)):
            labels = _explaining_repeats(columns, symbol_column, [])
    if not labels:
        return (None, [""]) if id_column is None else _joined_parts(columns, id_column)
    text = _spelled_alike(cells[labels[0]])
    for label in labels[1:]:
        text = text + (" vs " if key(label) == "sample2" else " / ") + _spelled_alike(cells[label])
    stack, layers = pd.factorize(text)
    names = list(layers)
    if len(names) <= 2 and not all(names):
        return None, [""]
    return (stack if len(names) > 1 else None), [name or "(blank)" for name in names]


def _joined_parts(columns: TableColumns, id_column: str) -> tuple[Ints | None, list[str]]:
    """Tables of the same ids that were put one below the other, with no label."""
    ids, repeats = columns.table.cells[id_column], columns.repeats(id_column)
    if len(repeats) >= 10 and repeats.field("counts").to_numpy().sum() == len(ids):
        occurrence = ids.groupby(ids, sort=False).cumcount()
        if occurrence.is_monotonic_increasing and occurrence.max() < _MOST_STACKED:
            return occurrence.to_numpy(), [f"part {number + 1}" for number in range(occurrence.max() + 1)]
    return None, [""]


def _explaining_repeats(columns: TableColumns, id_column: str, labels: list[str]) -> list[str]:
    """Further columns of labels within which repeated ids no longer repeat. A label such as up/down explains few."""
    cells = columns.table.cells
    repeats = columns.repeats(id_column)
    if 10 * (repeats.field("counts").to_numpy().sum() - len(repeats)) < len(cells):
        return []
    is_repeated = cells[id_column].isin(repeats.field("values").to_pandas()).to_numpy()

    def surplus(by: list[str]) -> int:
        return int(np.count_nonzero(cells.duplicated([id_column, *by]) & is_repeated))

    before = surplus(labels)
    if 10 * before < len(cells):
        return []
    groups = _labels(columns, "group", id_column)
    options = [[column] for column in groups] + [groups]
    if 5 * before >= 2 * len(cells):  # so many repeats that a column of any name may be the reason
        free = [name.column for name in columns.names.values() if not name.role and name.column != id_column]
        few = [column for column in free if 1 < columns.sample(column).nunique() <= 2 * len(cells) / len(repeats)]
        options += [[column] for column in few] + [
            groups + [column for column in few if not columns.is_numeric(column)]
        ]
    return next((option for option in options if 10 * surplus(labels + option) <= before), [])


def _spelled_alike(labels: pd.Series) -> pd.Series:
    """A rare slip in a label's case or spacing joins the usual spelling. "AA" and "Aa", both common, stay apart."""
    codes, spellings = pd.factorize(labels.str.strip())
    if len(spellings) > _MOST_STACKED:
        return pd.Series("", index=labels.index, dtype="str")
    counts = np.bincount(codes)
    usual: dict[str, int] = {}
    meant = np.arange(len(spellings))
    for code in np.argsort(-counts, kind="stable"):
        common = usual.setdefault(unicodedata.normalize("NFKC", spellings[code]).casefold().rstrip("."), code)
        if 10 * counts[code] <= counts[common]:
            meant[code] = common
    return pd.Series(spellings.take(meant[codes]), index=labels.index)
