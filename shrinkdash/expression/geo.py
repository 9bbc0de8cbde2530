"""The sample annotations at the top of a GEO series matrix file."""

import re

from shrinkdash.inputs.table import Table

_PREFIX = "!Sample_"
_CLERICAL = ("contact_", "status", "submission_date", "last_update_date", "supplementary_file", "relation", "data_row")
_REPLICATE = re.compile(r"[\s,_.-]*((biological|technical|biol?)[\s_.]*)?(rep(licate)?[\s_.]*)?#?\d+$", re.IGNORECASE)


def geo_annotations(table: Table) -> dict[str, dict[str, str]]:
    """Annotation -> sample -> value; empty for any other kind of file."""
    rows = [(row[0].removeprefix(_PREFIX), row[1:]) for row in table.preamble if row and row[0].startswith(_PREFIX)]
    samples = dict(rows).get("geo_accession", table.cells.columns[1:])
    annotations: dict[str, dict[str, str]] = {}
    for tag, cells in rows:
        if tag.startswith(_CLERICAL):
            continue
        label = tag.removesuffix("_ch1")
        # A tag can fill several rows.
        while label in annotations:
            label += "+"
        for sample, cell in zip(samples, cells, strict=False):
            name, value = label, cell
            # A sample that lacks a characteristic has its later ones moved up, so each cell's own key is what counts.
            if tag.startswith("characteristics") and ":" in cell:
                name, value = cell.split(":", 1)
                name = name.strip() + (" (channel 2)" if tag.endswith("_ch2") else "")
            elif tag == "title":
                value = _REPLICATE.sub("", cell)
            if value.strip() and sample in table.cells:
                annotations.setdefault(name, {})[sample] = value.strip()
    return annotations
