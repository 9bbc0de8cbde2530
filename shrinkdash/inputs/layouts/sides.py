"""What a table itself says that "up" means."""

import re

from shrinkdash.inputs.layouts.columns import TableColumns
from shrinkdash.inputs.layouts.contrasts import TableContrast
from shrinkdash.inputs.layouts.names import ratio_sides
from shrinkdash.inputs.reading import Reading, column_or_none

_VERSUS = re.compile(r"(.+?)[\s_]+vs\.?[\s_]+(.+)", re.IGNORECASE)


def stated_sides(columns: TableColumns, reading: Reading, contrast: TableContrast) -> tuple[str, ...] | None:
    """Up means higher in the first than in the second. None where the file does not say."""
    sign, effect = column_or_none(reading.sign_column), column_or_none(reading.effect_column)
    if sign is not None and columns.names[sign].role == "higher" and len(groups := columns.groups_in(sign)) == 2:
        return groups
    if sign is None or effect is None:
        return None
    if columns.layout.side_columns is not None:
        sides = tuple(contrast.label(columns, name) for name in columns.layout.side_columns)
        return sides if all(sides) else None
    if columns.layout.versus and (versus := _VERSUS.fullmatch(columns.names[effect].qualifier)):
        return versus.groups()
    return ratio_sides(effect)
