"""Filling in what the user left unsaid about a table."""

from dataclasses import dataclass, replace

from shrinkdash.inputs.choices import choose
from shrinkdash.inputs.layouts.columns import TableColumns
from shrinkdash.inputs.layouts.contrasts import Contrast, find_contrasts
from shrinkdash.inputs.layouts.labels import with_labels
from shrinkdash.inputs.layouts.names import P_ROLES, key
from shrinkdash.inputs.layouts.roles import with_measures
from shrinkdash.inputs.layouts.vocabulary import EFFECT_ROLES
from shrinkdash.inputs.reading import EFFECT_SCALES, NO_COLUMN, STATISTICS, UNSAID, Reading
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

_COLUMN_SETTINGS = ("id_column", "symbol_column", "statistic_column", "effect_column", "se_column", "sign_column")


@dataclass(frozen=True, eq=False)
class Guess:
    """How a table is to be read. It is worked out once, for both the form and the study."""

    reading: Reading  # every guess filled in: NO_COLUMN for no column, None where it cannot be told
    contrasts: tuple[str, ...]  # empty when there is one
    layout: str  # the tool that wrote the table, if that is plain
    is_matrix: bool
    columns: TableColumns
    contrast: Contrast
    obstacle: Refusal | None  # a setting that names nothing in the file, or a comparison yet to be chosen

    @property
    def guess(self) -> "Guess":
        return self


def likeness_to_results(table: Table) -> int:
    """How much a sheet looks like the one to read: 2 for named results, 1 for other numbers, 0 for neither."""
    columns = TableColumns(table)
    if any(
        columns.is_unit(name.column) or name.role != "p" for name in columns.having((*P_ROLES, "z", "t", "se"), None)
    ):
        return 2
    return int(len(table.cells) >= 20 and (_is_matrix(columns) or len(columns.measurements()) == 1))


def guess(table: Table, given: Reading = UNSAID) -> Guess:
    columns = TableColumns(table)
    reading, obstacles = _with_known_names(table, replace(given, sheet=table.sheet))
    contrasts = find_contrasts(columns, with_labels(columns, reading, ""))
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
        reading = with_measures(columns, with_labels(columns, reading, contrast.qualifier), contrast.qualifier)
    else:
        reading = with_labels(columns, reading, "")
    is_matrix = reading.statistic_column is None and _is_matrix(columns)
    offered = tuple(contrasts) if len(contrasts) > 1 and not is_matrix else ()
    obstacle = obstacles[0] if obstacles else None
    return Guess(reading, offered, columns.layout.name, is_matrix, columns, contrast, obstacle)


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


def _chosen_contrast(columns: TableColumns, contrasts: dict[str, Contrast], reading: Reading) -> str:
    offered = tuple(contrasts)
    if reading.contrast is None and reading.statistic_column is not None:
        qualifier = key(columns.names[reading.statistic_column].qualifier)
        offered = tuple(name for name in offered if key(contrasts[name].qualifier) == qualifier) or offered
    if reading.contrast is not None and offered == ("",):
        if key(reading.contrast) == key(contrasts[""].qualifier):
            return ""
        raise Refusal("The file holds one comparison, so there is none to choose.", flags="Leave out --contrast.")
    return choose(
        reading.contrast, offered, "contrast", f"The file holds {len(offered)} comparisons, which are never pooled."
    )


def _is_matrix(columns: TableColumns) -> bool:
    """Several columns of like measurements, and none that is named as a result."""
    if columns.table.samples or any(row[0].startswith("!Sample_") for row in columns.table.preamble):
        return True
    results = columns.having((*P_ROLES, "adjusted", *EFFECT_ROLES), None)
    # "Diff_1" and "P_2" may be samples.
    if any(not name.qualifier or (len(name.term) > 3 and name.role not in ("other", "fold")) for name in results):
        return False
    measured = columns.measurements()
    probabilities = sum(map(columns.is_unit, measured))
    alike = probabilities == 0 or probabilities > 2
    return alike and len(measured) >= (2 if all(map(columns.is_whole, measured)) else 3)


make_plan, promise = guess, likeness_to_results
