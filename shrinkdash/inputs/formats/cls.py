"""CLS: a class, or a number, for each sample, in the order of the matrix's columns."""

import re

import pandas as pd

from shrinkdash.inputs.formats.header import numbered
from shrinkdash.inputs.formats.text import FileText
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

SIGNATURE = re.compile(r"\A\s*(?:[0-9]{1,9}[ \t]+[0-9]{1,9}[ \t]+1[ \t]*\n\s*#|#numeric[ \t]*\n)", re.IGNORECASE)
_BYTES_A_SAMPLE = 1000


def read_cls(text: FileText) -> Table:
    content = text.whole()
    check_size(columns=len(content) // _BYTES_A_SAMPLE)
    first, _, rest = content.decode().strip().partition("\n")
    columns = _profiles(rest) if first.startswith("#") else {"class": _classes(first, rest.strip())}
    return Table("", "", pd.DataFrame(columns, dtype="str"), by_position=True)


def _classes(sizes: str, rest: str) -> list[str]:
    samples, classes = map(int, sizes.split()[:2])
    check_size(columns=samples)
    named, _, labelled = rest.removeprefix("#").partition("\n")
    names, labels = named.split(), labelled.split()
    if len(names) != classes:  # names with spaces in them, between tabs
        names = [name.strip() for name in named.split("\t") if name.strip()]
    exact, spelt = set(names), {name.casefold(): name for name in names}
    labels = [label if label in exact else spelt.get(label.casefold(), label) for label in labels]
    used = list(dict.fromkeys(labels))
    if len(labels) != samples or len(names) != classes or len(used) > classes:
        raise Refusal(
            f"The CLS file's first line calls for {samples:,} samples in {classes:,} classes, but it has "
            f"{len(named.split()):,} class names, and {len(labels):,} labels of {len(used):,} kinds. Mend the file."
        )
    if used and exact.issuperset(used):
        return labels
    # GSEA gives the first name to the label that comes first, and GenePattern gives it to the label 0.
    is_numbered = all(re.fullmatch("[0-9]{1,9}", label) for label in used)
    if len(used) < classes or (is_numbered and used != sorted(used, key=int)):
        raise Refusal(
            f"The CLS file does not show which class its label {used[0][:40]!r} stands for: GSEA takes the names in "
            "the order in which the labels first appear, and GenePattern counts them from 0. "
            "Write the class names themselves in its third line."
            if used
            else "The CLS file has no samples."
        )
    return list(map(dict(zip(used, names, strict=True)).__getitem__, labels))


def _profiles(rest: str) -> dict[str, list[str]]:
    """Each is a line `#name`, and then its numbers."""
    parts = [part.partition("\n") for part in re.split(r"(?m)^[ \t]*#", rest)[1:]]
    profiles = [values.split() for _, _, values in parts]
    if len({len(values) for values in profiles}) != 1 or not profiles[0]:
        raise Refusal("Each profile of a numeric CLS file needs a line #name, and then a number for every sample.")
    check_size(columns=max(len(profiles), len(profiles[0])))
    return dict(zip(numbered([name.strip() for name, _, _ in parts]), profiles, strict=True))
