"""Which tool's layout a header has, and what its names mean there."""

from collections.abc import Sequence
from dataclasses import replace

from shrinkdash.inputs.layouts.names import Name, key, parse_all
from shrinkdash.inputs.layouts.tools import LAYOUTS, NO_LAYOUT, Layout


def recognise(header: Sequence[str], chosen: str | None) -> tuple[Layout, list[Name]]:
    """The layout, which names its tool only if that is `chosen` or proven, and each column's name as it is meant."""
    names = parse_all(header)
    present = {part for name in names for part in (key(name.column), name.term, _ending(name.column))}
    if chosen is not None:
        variants = (layout for layout in LAYOUTS if layout.key == chosen)
        layout = max(variants, key=lambda layout: _fit(layout, present), default=NO_LAYOUT)
    else:
        matching = (
            layout
            for layout in LAYOUTS
            if present.issuperset(signature := layout.signature.split())
            and (not layout.leads or list(map(key, header[: len(signature)])) == signature)
        )
        layout = max(matching, key=lambda layout: _fit(layout, present), default=NO_LAYOUT)
        if not present.issuperset(layout.proof.split()):
            layout = replace(layout, tool="")
    return layout, [_as_meant(name, layout) for name in names]


def _fit(layout: Layout, present: set[str]) -> tuple[float, int]:
    """The share of the signature that is there, and then its length."""
    found = [name in present for name in layout.signature.split()]
    return sum(found) / len(found), sum(found)


def _as_meant(name: Name, layout: Layout) -> Name:
    if (whole := key(name.column)) in layout.roles:
        return Name(name.column, layout.roles[whole], whole, -1)
    if (ending := _ending(name.column)) in layout.roles:
        return Name(name.column, layout.roles[ending], ending, -1, name.column[: -len(ending)])
    return replace(name, role=layout.roles[name.term]) if name.term in layout.roles else name


def _ending(column: str) -> str:
    return "".join(column.rpartition("_")[1:])
