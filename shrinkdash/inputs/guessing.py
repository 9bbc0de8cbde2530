"""Filling in what the user left unsaid about a table."""

from dataclasses import dataclass, replace

import numpy as np

from shrinkdash.arrays import Floats
from shrinkdash.inputs.choices import choose
from shrinkdash.inputs.columns import Columns
from shrinkdash.inputs.contrasts import Contrast, find_contrasts
from shrinkdash.inputs.effects import centred
from shrinkdash.inputs.names import P_ROLES, key
from shrinkdash.inputs.numbers import numbers
from shrinkdash.inputs.reading import EFFECT_SCALES, NO_COLUMN, STATISTICS, Reading
from shrinkdash.inputs.table import Table
from shrinkdash.inputs.vocabulary import EFFECT_ROLES
from shrinkdash.refusal import Refusal

_COLUMN_SETTINGS = ("id_column", "symbol_column", "statistic_column", "effect_column", "se_column", "sign_column")
_NAMES_OF_RANKS = ("rank", "ranks", "metric", "rankmetric")


@dataclass(frozen=True)
class Guess:
    reading: Reading  # every guess filled in: NO_COLUMN for no column, None where it cannot be told
    contrasts: tuple[str, ...] = ()  # empty when there is one
    layout: str = ""
    is_matrix: bool = False


@dataclass(frozen=True, eq=False)
class Plan:
    """A guess, with what is needed to carry it out."""

    guess: Guess
    columns: Columns
    contrast: Contrast
    obstacle: Refusal | None  # a setting that names nothing in the file, or a comparison yet to be chosen


def guess(table: Table, reading: Reading = Reading()) -> Guess:  # noqa: B008
    return make_plan(table, reading).guess


def promise(table: Table) -> int:
    """How much a sheet looks like the one to read: 2 for named results, 1 for other numbers, 0 for neither."""
    columns = Columns(table)
    if any(
        columns.is_unit(name.column) or name.role != "p" for name in columns.having((*P_ROLES, "z", "t", "se"), None)
    ):
        return 2
    return int(len(table.cells) >= 20 and (_is_matrix(columns) or len(columns.measurements()) == 1))


def make_plan(table: Table, given: Reading) -> Plan:
    columns = Columns(table)
    reading, obstacles = _with_known_names(table, replace(given, sheet=table.sheet))
    reading = _with_labels(columns, reading)
    contrasts = find_contrasts(columns, column_or_none(reading.id_column))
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
        reading = _with_statistic(columns, _with_effect(columns, reading, contrast.qualifier), contrast.qualifier)
        reading = _with_sign(columns, reading, contrast.qualifier)
    is_matrix = reading.statistic_column is None and _is_matrix(columns)
    offered = tuple(contrasts) if len(contrasts) > 1 and not is_matrix else ()
    found = Guess(reading, offered, columns.layout.name, is_matrix)
    return Plan(found, columns, contrast, obstacles[0] if obstacles else None)


def column_or_none(setting: str | None) -> str | None:
    return None if setting == NO_COLUMN else setting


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


def _chosen_contrast(columns: Columns, contrasts: dict[str, Contrast], reading: Reading) -> str:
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


def _with_labels(columns: Columns, reading: Reading) -> Reading:
    first = next(iter(columns.names))
    named = columns.having(("id",))
    symbols = [name.column for name in columns.having(("symbol",))]
    has_row_names = len(columns.names) > 1 and not columns.names[first].role
    has_row_names = has_row_names and (columns.is_whole(first) or not columns.is_numeric(first))
    row_names = [first] if has_row_names and not columns.is_counter(first) else []
    texts = (name.column for name in columns.names.values() if not name.role and not columns.is_numeric(name.column))
    ids = [
        *(name.column for name in named if name.rank < 0),
        *(column for column in row_names if columns.is_unnamed(column) and not columns.is_numeric(column)),
        *(name.column for name in named),
        *(column for column in row_names if columns.is_unnamed(column) or _is_varied(columns, column)),
        *symbols,
    ]
    fallback = next(
        (column for column in texts if _is_varied(columns, column)),
        first if has_row_names and columns.is_counter(first) else NO_COLUMN,
    )
    id_column = reading.id_column or (ids[0] if ids else fallback)
    symbol_column = next((column for column in symbols if column != id_column), NO_COLUMN)
    return replace(reading, id_column=id_column, symbol_column=reading.symbol_column or symbol_column)


def _is_varied(columns: Columns, column: str) -> bool:
    """Whether a column has enough different values to be ids, even if several comparisons are stacked."""
    sample = columns.sample(column)
    return sample.nunique() > min(len(sample) / 5, 100) and not (columns.is_numeric(column) and not sample.is_unique)


def _with_effect(columns: Columns, reading: Reading, qualifier: str) -> Reading:
    effects = columns.having(EFFECT_ROLES, qualifier)
    # With one p-value in the table, an effect is its own even if the names are worded differently.
    if not effects and len(columns.having(P_ROLES, None)) == 1:
        effects = [name for name in columns.having(EFFECT_ROLES, None) if len(name.term) > 2 or name.term == "fc"]
        effects = [name for name in effects if name.role != "other" or not name.qualifier]
        effects = effects if len({key(name.qualifier) for name in effects}) == 1 else []
    column = reading.effect_column or (effects[0].column if effects else NO_COLUMN)
    errors = columns.having(("se",), qualifier)
    se_column = errors[0].column if errors and effects and column == effects[0].column else NO_COLUMN
    scale = None if column == NO_COLUMN else _scale(columns.names[column].role, columns.values(column))
    return replace(
        reading,
        effect_column=column,
        effect_scale=reading.effect_scale or scale,
        se_column=reading.se_column or se_column,
    )


def _scale(role: str, values: Floats) -> str:
    if role != "fold":
        return role if role in EFFECT_SCALES else "other"
    if not np.any(values < 0):
        return "ratio"
    return "log2" if np.mean((np.abs(values) < 1) & (values != 0)) > 0.02 else "signed-fold"


def _with_statistic(columns: Columns, reading: Reading, qualifier: str) -> Reading:
    has_errors = NO_COLUMN not in (reading.effect_column, reading.se_column)
    has_df = reading.df is not None or bool(columns.having(("df",), qualifier))
    column = reading.statistic_column
    if column is None and reading.statistic == "effect-se":
        column = column_or_none(reading.effect_column)
    if column is None:
        roles = {
            None: (*P_ROLES, "z", "t", *(() if has_errors else ("score",))),
            "z": ("z", "score", "t"),
            "t": ("t", "score", "z"),
            "log10p": ("log10p", "signed-log10p"),
            "signed-log10p": ("signed-log10p", "log10p", "score"),
            "p-greater": ("p-greater", "p"),
            "p-less": ("p-less", "p"),
        }.get(reading.statistic, ("p", "p-less"))
        named = [name.column for name in columns.having(roles, qualifier)]
        if not named and has_errors and reading.statistic is None:
            return replace(reading, statistic="effect-se", statistic_column=reading.effect_column)
        bare = columns.measurements() if not named else []
        is_bare = len(bare) == 1 and (
            reading.statistic or columns.names[bare[0]].role not in (*EFFECT_ROLES, "adjusted")
        )
        column = named[0] if named else bare[0] if is_bare else None
    statistic = reading.statistic or (column and _kind(columns, column, has_df=has_df))
    if reading.statistic is None and column == reading.effect_column and has_errors:
        statistic = "effect-se"
    return replace(reading, statistic=statistic, statistic_column=column)


def _kind(columns: Columns, column: str, *, has_df: bool) -> str | None:
    """What a column holds, if its name or its being alone settles that."""
    role, values = columns.names[column].role, columns.values(column)
    if role == "log10p" and np.any(values < 0) and np.any(values > 0):
        return "signed-log10p"
    if role in ("p-less", "adjusted"):
        return "p"
    if role in STATISTICS:
        return role
    if role == "score":
        return "t" if has_df and np.any(values < 0) else None
    if columns.table.name.lower().endswith((".rnk", ".rnk.gz")) or key(column) in _NAMES_OF_RANKS:
        return None
    if columns.is_unit(column):
        return "p"
    is_alone = all(other == column or columns.is_counter(other) for other in list(columns.names)[:3])
    return "z" if is_alone and np.any(values < 0) else None


def _with_sign(columns: Columns, reading: Reading, qualifier: str) -> Reading:
    """A signed statistic gives the direction, unless it runs against the effect: some tools subtract the other way."""
    if reading.sign_column is not None:
        return reading
    effect, own = column_or_none(reading.effect_column), reading.statistic_column
    if own is not None and (columns.names[own].role == "p-less" or reading.statistic in ("p-less", "p-greater")):
        return replace(reading, sign_column=own)
    statistics = [name.column for name in columns.having(("t", "z", "score"), qualifier)]
    if own is not None and reading.statistic in ("z", "t", "signed-log10p"):
        statistics.insert(0, own)
    signed = [
        column for column in statistics if np.any(columns.values(column) < 0) and np.any(columns.values(column) > 0)
    ]
    if effect is not None:
        signed = [
            column for column in signed if column == own or _agrees(columns, column, effect, reading.effect_scale)
        ]
    words = [name.column for name in columns.having(("direction",), qualifier)]
    if effect is not None and np.any(columns.values(effect) < (reading.effect_scale in ("ratio", "odds-ratio"))):
        words = []
    return replace(reading, sign_column=next(iter(signed + words), effect or NO_COLUMN))


def _agrees(columns: Columns, statistic: str, effect: str, scale: str | None) -> bool:
    if columns.names[statistic].rank < 0:  # the layout vouches for it
        return True
    first, second = (numbers(columns.sample(column), columns.table.decimal) for column in (statistic, effect))
    products = np.sign(first) * np.sign(centred(second, scale))
    return bool(np.count_nonzero(products < 0) <= np.count_nonzero(products > 0) / 2)


def _is_matrix(columns: Columns) -> bool:
    """Several columns of like measurements, and none that is named as a result."""
    if any(row[0].startswith("!Sample_") for row in columns.table.preamble):
        return True
    results = columns.having((*P_ROLES, "adjusted", *EFFECT_ROLES), None)
    if any(len(name.term) > 3 or not name.qualifier for name in results if name.role not in ("other", "fold")):
        return False
    if any(not name.qualifier for name in results):
        return False
    measured = columns.measurements()
    probabilities = sum(map(columns.is_unit, measured))
    alike = probabilities == 0 or probabilities > 2
    return alike and len(measured) >= (2 if all(map(columns.is_whole, measured)) else 3)
