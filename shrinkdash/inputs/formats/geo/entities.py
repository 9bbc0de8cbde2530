"""SOFT's syntax: `^` opens an entity, `!` gives it an attribute, `#` describes a column, and other lines are data."""

import re
from dataclasses import dataclass, field

from shrinkdash.inputs.formats.grid import Grid
from shrinkdash.inputs.formats.marked import cut_short, read_marked
from shrinkdash.inputs.formats.text import text_of
from shrinkdash.inputs.limits import check_size

_LINE = re.compile(rb'"?([\^!#])([^=\n]*)=?(.*)\n?|[ \t,;]*(?:\n|\Z)')
_TABLE_END = re.compile(rb'\n"?(?:!\w+_table_end|(\^[A-Za-z]+ *=))', re.IGNORECASE)
_LINES_A_COLUMN = 100  # of attributes, for each sample that the limits allow


@dataclass
class Entity:
    name: str
    attributes: list[tuple[str, str]] = field(default_factory=list)  # tags are in lower case
    columns: dict[str, str] = field(default_factory=dict)  # each one's description
    data: memoryview | None = None

    def values(self, tag: str) -> list[str]:
        return [value for each, value in self.attributes if each == tag]

    def value(self, tag: str) -> str:
        return next(iter(self.values(tag)), "")

    def grid(self) -> Grid:
        return read_marked(text_of(self.data or b""))


def read_entities(content: bytes) -> dict[str, list[Entity]]:
    """By kind, in lower case. What stands before the first entity has the kind "". Tables are not parsed yet."""
    entity = Entity("")
    found = {("", ""): entity}
    position = lines = 0
    while position < len(content):
        line = _LINE.match(content, position)
        if line is None:  # a table without its marks
            entity.data, position = _table(content, position, None)
            continue
        position, lines = line.end(), lines + 1
        check_size(columns=max(len(found), lines // _LINES_A_COLUMN))
        mark, label, value = (part.decode().strip(' \t",;') for part in line.groups(b""))
        if mark == "^":  # a DataSet opens twice: for its attributes, and again for its table
            entity = found.setdefault((label.lower(), value), Entity(value))
        elif mark == "#":
            entity.columns[label] = value
        elif label.lower().endswith("_table_begin"):
            entity.data, position = _table(content, position, entity.name or "the platform")
        elif mark:
            entity.attributes.append((label.lower(), value))
    kinds: dict[str, list[Entity]] = {}
    for (kind, _), entity in found.items():
        kinds.setdefault(kind, []).append(entity)
    return kinds


def _table(content: bytes, start: int, marked_owner: str | None) -> tuple[memoryview, int]:
    """The table that starts here, and where it stops. One that opened with a mark must close with one."""
    end = _TABLE_END.search(content, start - 1 if marked_owner else start)
    if marked_owner and (not end or end[1]):
        raise cut_short(f"the table of {marked_owner[:40]} has no closing line")
    stop = end.start() + 1 if end else len(content)
    return memoryview(content)[start:stop], stop
