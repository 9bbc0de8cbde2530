"""What is known about each sample, from the file itself and from a sample sheet."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shrinkdash.expression.sheet import sheet_annotations
from shrinkdash.inputs.table import Table

FROM_NAMES = "column names"

_ALLELES = re.compile(r"((\w)/?\2)+|\w")
_STRAY_MARKS = re.compile(r"""^[\s.,;:_"]+|[\s.,;:_"]+$|(?<=[^\W\d_])[ ._-](?=[^\W\d_])|(?<=,) """)
_REPLICATE = re.compile(r"[\s,_.-]*((biological|technical|biol?)[\s_.]*)?(rep(licate)?[\s_.]*)?#?\d+$", re.IGNORECASE)
_UNKNOWN = ("", "NA", "N/A", "#N/A", "NaN", "nan", "n/a", "<NA>")


@dataclass(frozen=True, eq=False)
class Annotations:
    values: dict[str, dict[str, str]]  # annotation -> sample -> value, as typed; an unknown value has no entry
    on_sheet: tuple[str, ...] | None  # those from a sample sheet, if there is one; they overrule the file's own
    same_name: dict[str, tuple[str, ...]]  # the columns that the file calls by one name


def read_annotations(table: Table, samples: Sequence[str], sheet: Table | None) -> Annotations:
    """A sample that is on the sheet but not in the matrix keeps the sheet's name for it."""
    own = dict(table.sample_annotations)
    if "title" in own:
        own["title"] = {sample: _REPLICATE.sub("", title) for sample, title in own["title"].items()}
    typed = {column: name for name, columns in table.repeated_names.items() for column in columns}
    stems = {sample: _REPLICATE.sub("", typed.get(sample, sample)) for sample in samples}
    if not own and sheet is None and all(len(stem) > 1 for stem in stems.values()):
        own[FROM_NAMES] = stems
    on_sheet = {} if sheet is None else sheet_annotations(sheet, samples)
    values = {
        name: {sample: value for sample, value in cells.items() if value not in _UNKNOWN}
        for name, cells in (on_sheet | own | on_sheet).items()
    }
    return Annotations(values, None if sheet is None else tuple(on_sheet), table.repeated_names)


def label(value: str) -> str:
    """'Wild type', 'wild-type' and 'wildtype.' are one label, but CD4+ and CD4-, or AA, Aa and aa, are not."""
    tidy = _STRAY_MARKS.sub("", " ".join(unicodedata.normalize("NFKC", value).split())) or value
    return tidy if _ALLELES.fullmatch(tidy.casefold()) else tidy.casefold()


def spelt_alike(values: Mapping[str, str]) -> dict[str, str]:
    """Each sample's value, in the commonest spelling of its label."""
    spellings: dict[str, list[str]] = {}
    for value in values.values():
        spellings.setdefault(label(value), []).append(value)
    commonest = {name: max(dict.fromkeys(typed), key=typed.count) for name, typed in spellings.items()}
    return {sample: commonest[label(value)] for sample, value in values.items()}
