"""The comparisons in one file, whether stacked in rows or side by side in columns."""

import unicodedata
from dataclasses import dataclass

import numpy as np
import pandas as pd

from shrinkdash.arrays import Ints
from shrinkdash.inputs.columns import Columns
from shrinkdash.inputs.names import P_ROLES, key
from shrinkdash.inputs.vocabulary import EFFECT_ROLES

_MOST_STACKED = 2000


@dataclass(frozen=True, eq=False)
class Contrast:
    qualifier: str = ""  # what its columns' names share
    stack: Ints | None = None  # each row's layer, where comparisons are stacked
    layer: int = 0


def find_contrasts(columns: Columns, id_column: str | None) -> dict[str, Contrast]:
    """Every comparison by name; there is always at least one."""
    beside = _side_by_side(columns)
    stack, layers = _stacked(columns, id_column)
    return {
        " / ".join(filter(None, (layer_name, name if len(beside) > 1 else ""))): Contrast(qualifier, stack, layer)
        for layer, layer_name in enumerate(layers)
        for name, qualifier in beside.items()
    }


def _side_by_side(columns: Columns) -> dict[str, str]:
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
            return {name.qualifier or name.column: name.qualifier for name in names}
    return {"": ""}


def _stacked(columns: Columns, id_column: str | None) -> tuple[Ints | None, list[str]]:
    cells = columns.table.cells
    labels = [name.column for name in columns.having(("contrast",)) if name.column != id_column]
    labels.sort(key=list(cells).index)
    if id_column is None:
        labels += [name.column for name in columns.having(("group",)) if 5 * cells[name.column].nunique() <= len(cells)]
    else:
        labels += _explaining_repeats(columns, id_column, labels)
    if not labels:
        return None, [""]
    text = _spelled_alike(cells[labels[0]])
    for label in labels[1:]:
        text = text + (" vs " if key(label) == "sample2" else " / ") + _spelled_alike(cells[label])
    stack, layers = pd.factorize(text)
    names = list(layers)
    if sum(map(bool, map(key, names))) < 2 and len(names) <= 2 and not all(names):
        return None, [""]
    return (stack if len(names) > 1 else None), [name or "(blank)" for name in names]


def _explaining_repeats(columns: Columns, id_column: str, labels: list[str]) -> list[str]:
    """Columns of labels within which the repeated ids no longer repeat."""
    cells = columns.table.cells
    repeats = columns.repeats(id_column)
    if 10 * (repeats.field("counts").to_numpy().sum() - len(repeats)) < len(cells):
        return []
    cells = cells[cells[id_column].isin(repeats.field("values").to_pandas())]

    def surplus(by: list[str]) -> int:
        return int(cells.duplicated([id_column, *by]).sum())

    before = surplus(labels)
    groups = [name.column for name in columns.having(("group",)) if name.column != id_column]
    options = [[column] for column in groups] + [groups]
    if 5 * before >= 2 * len(columns.table.cells):
        others = [name.column for name in columns.names.values() if not name.role and name.column != id_column]
        few = min(_MOST_STACKED, len(cells) // 5)
        options += [[column] for column in others if 1 < columns.sample(column).nunique() <= few // 4 + 2]
    if 10 * before < len(columns.table.cells):
        return []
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
