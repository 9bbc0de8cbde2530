"""Illumina's array manifests (.bgx, .txt, .csv): sections under bracketed titles, of which one lists the probes."""

import re
from dataclasses import replace

from shrinkdash.inputs.formats.grid import to_table
from shrinkdash.inputs.formats.marked import read_marked
from shrinkdash.inputs.formats.text import FileText, text_of
from shrinkdash.inputs.table import Table

_PROBES = r"^\[(Probes|Assay)\][\t, ]*\n"
SIGNATURE = re.compile(_PROBES, re.MULTILINE)
_NEXT_SECTION = re.compile(rb"\n\[\w+\][\t, ]*(\n|$)")


def read_manifest(text: FileText) -> Table:
    content = text.whole()
    start = next(re.finditer(_PROBES.encode(), content, re.MULTILINE)).end()
    end = _NEXT_SECTION.search(content, start)
    probes = text_of(memoryview(content)[start : end.start() if end else None])
    return replace(to_table(read_marked(probes)), is_platform=True)
