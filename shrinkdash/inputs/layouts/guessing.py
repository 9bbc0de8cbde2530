"""Filling in what the user left unsaid about a table."""

from dataclasses import dataclass, replace

import numpy as np

from shrinkdash.inputs.choices import choose
from shrinkdash.inputs.layouts.columns import TableColumns
from shrinkdash.inputs.layouts.contrasts import TableContrast, find_contrasts
from shrinkdash.inputs.layouts.labels import with_labels
from shrinkdash.inputs.layouts.names import P_ROLES, Name, key, words_of
from shrinkdash.inputs.layouts.roles import SHORT_SHEET, with_measures
from shrinkdash.inputs.layouts.sides import stated_sides
from shrinkdash.inputs.layouts.vocabulary import EFFECT_ROLES, SUMMARISING
from shrinkdash.inputs.reading import EFFECT_SCALES, NO_COLUMN, STATISTICS, UNSAID, Reading
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

_COLUMN_SETTINGS = ("id_column", "symbol_column", "statistic_column", "effect_column", "se_column", "sign_column")


@dataclass(frozen=True, eq=False)
class Guess:
    """How a table is to be read. It is worked out once, for both the form and the study."""

    given: Reading
    reading: Reading  # every guess filled in: NO_COLUMN for no column, None where it cannot be told
    columns: TableColumns
    offered: dict[str, TableContrast]
    contrast: TableContrast  # the first, until one is chosen
    is_matrix: bool
    obstacle: Refusal | None  # a setting that does not fit the file, or a comparison yet to be chosen

    @property
    def contrasts(self) -> tuple[str, ...]:
        """The comparisons to choose from; none when there is one."""
        return tuple(self.offered) if len(self.offered) > 1 and not self.is_matrix else ()

    @property
    def adjusted_column(self) -> str | None:
        """The comparison's own adjusted p-values."""
        return next((name.column for name in self.columns.having(("adjusted",), self.contrast.qualifier)), None)

    @property
    def layout(self) -> str:
        """The tool that wrote the table, if that is plain."""
        return self.columns.layout.tool


def guess(table: Table, given: Reading = UNSAID, columns: TableColumns | None = None) -> Guess:
    """`columns` are those of an earlier guess with the same table and layout."""
    columns = columns or TableColumns(table, given.layout)
    reading, obstacles = _with_known_names(table, replace(given, sheet=table.sheet))
    contrasts = find_contrasts(columns, reading)
    name = next(iter(contrasts))
    try:
        name = _chosen_contrast(columns, contrasts, reading)
        reading = replace(reading, contrast=name if len(contrasts) > 1 else None)
    except Refusal as refusal:
        obstacles.append(refusal)
        reading = replace(reading, contrast=None)
    contrast = contrasts[name]
    # Until one is chosen, no side-by-side comparison's columns are filled in.
    if reading.contrast is not None or len({each.qualifier for each in contrasts.values()}) == 1:
        reading = with_measures(columns, with_labels(columns, reading, contrast.qualifier), contrast)
    else:
        reading = with_labels(columns, reading, "")
    if not obstacles and (stated := stated_sides(columns, reading, contrast)):
        if reading.sides and list(map(key, reading.sides)) == list(map(key, stated[::-1])):
            cause = f"The file itself says that up means higher in {stated[0]!r}. To turn it round, swap up and down."
            obstacles.append(Refusal(cause, setting="sides", flags="Give --flip in place of --sides."))
        reading = replace(reading, sides=reading.sides or stated)
    is_matrix = reading.statistic_column is None and _is_matrix(columns)
    return Guess(given, reading, columns, contrasts, contrast, is_matrix, obstacles[0] if obstacles else None)


def likeness_to_results(table: Table) -> int:
    """How much a sheet looks like the one to read.

    3 for named statistics, 2 for other results or a matrix, 1 for a bare column, and 0 for settings or notes.
    A few rows under the name of a statistic may be cut-offs, so they count as 2.
    """
    columns = TableColumns(table)

    def has(roles: tuple[str, ...]) -> bool:
        named = columns.having(roles, None)
        return any(
            columns.is_mostly_numbers(name.column) and (name.role != "p" or columns.is_unit(name.column))
            for name in named
        )

    if has((*P_ROLES, "z", "t", "se")):
        return 3 if len(table.cells) > 5 else 2
    if len(table.cells) < SHORT_SHEET:
        return 0
    if has(("score", "adjusted", *EFFECT_ROLES)) or _is_matrix(columns):
        return 2
    return int(len(measured := columns.measurements()) == 1 and columns.is_mostly_numbers(measured[0]))


def _with_known_names(table: Table, reading: Reading) -> tuple[Reading, list[Refusal]]:
    """The reading with its names spelled as the file spells them; one that matches nothing is left to be guessed."""
    offers = dict.fromkeys(_COLUMN_SETTINGS, (*table.cells, NO_COLUMN))
    offers |= {
        "statistic_column": tuple(table.cells),
        "statistic": tuple(STATISTICS),
        "effect_scale": tuple(EFFECT_SCALES),
    }
    obstacles, known = [], {}
    for setting, offered in offers.items():
        if (wanted := getattr(reading, setting)) is not None:
            try:
                known[setting] = choose(wanted, offered, setting)
            except Refusal as refusal:
                obstacles.append(refusal)
    return replace(reading, **dict.fromkeys(offers) | known), obstacles  # type: ignore[arg-type]


def _chosen_contrast(columns: TableColumns, contrasts: dict[str, TableContrast], reading: Reading) -> str:
    offered = own = tuple(contrasts)
    if reading.statistic_column is not None and (name := columns.names[reading.statistic_column]).role:
        own = tuple(each for each in offered if key(contrasts[each].qualifier) == key(name.qualifier)) or offered
    if reading.contrast is None:
        return choose(None, own, "contrast", f"The file holds {len(own)} comparisons, which are never pooled.")
    if offered == ("",):
        if key(reading.contrast) == key(contrasts[""].qualifier):
            return ""
        raise Refusal("The file holds one comparison, so there is none to choose.", flags="Leave out --contrast.")
    if (chosen := choose(reading.contrast, offered, "contrast")) not in own:
        raise Refusal(
            f"Column {reading.statistic_column!r} belongs to another comparison than {chosen!r}.",
            setting="contrast",
            flags="Leave out --contrast or --statistic-column.",
        )
    return chosen


def _is_matrix(columns: TableColumns) -> bool:
    """The format's own samples, or else several columns of like measurements and none that is named as a result."""
    if columns.table.samples:
        return True
    results = columns.having((*P_ROLES, "adjusted", *EFFECT_ROLES, "size"), None)
    if not all(_may_be_sample(name, results) for name in results):
        return False
    if columns.table.is_platform or columns.table.by_position:
        return False
    measured = [column for column in columns.measurements() if not _is_summary(columns.names[column])]
    # Samples are all centred on 0, or none is. A difference between two of them is the odd one out.
    signed = [column for column in measured if np.mean(columns.values(column) < 0) > 0.25]
    if len(signed) == 1:
        measured.remove(signed[0])
    probabilities = sum(map(columns.is_unit, measured))
    alike = probabilities == 0 or probabilities > 2
    return alike and len(measured) >= (2 if all(map(columns.is_whole, measured)) else 3)


def _may_be_sample(name: Name, results: list[Name]) -> bool:
    """Such as "P_2" or "Diff_1": a short or everyday word, which is numbered or comes more than once."""
    is_everyday = len(name.term) <= 3 or name.role in ("other", "fold")
    is_one_of_many = name.qualifier[-1:].isdigit() or sum(other.term == name.term for other in results) > 1
    return bool(name.qualifier) and is_everyday and is_one_of_many


def _is_summary(name: Name) -> bool:
    """Such as "Mean KO" or "LR", but not "AVG_Signal 12" or the sample "F"."""
    if name.role and not name.qualifier and len(name.term) > 1:
        return True
    return not name.column[-1].isdigit() and not SUMMARISING.isdisjoint(words_of(name.column))
