"""Finding genes by id or symbol."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Ints
from shrinkdash.genes.naming import split_symbols
from shrinkdash.inputs.numbers import arrow
from shrinkdash.inputs.study import Study


@dataclass(frozen=True, eq=False)
class Found:
    rows: Ints
    missing: tuple[str, ...]
    is_exact: bool = True


def _name_columns(study: Study) -> list[pd.Series]:
    return [study.ids] if study.symbols is None else [study.ids, study.symbols]


def look_up(study: Study, terms: Sequence[str]) -> Found:
    """Rows whose id or symbol is one of `terms`, in any letter case."""
    wanted = pc.utf8_lower(pc.utf8_trim_whitespace(pa.array(terms, pa.large_string())))
    rows, seen = [], set()
    for column in _name_columns(study) if terms else []:
        spellings = [split_symbols(column)]
        if len(spellings[0][0]) > len(column):  # a cell of several genes is also found whole
            spellings.append((pc.utf8_trim_whitespace(arrow(column)), np.arange(len(column))))
        for names, positions in spellings:
            lowered = pc.utf8_lower(names)
            hit = pc.is_in(lowered, wanted)
            rows.append(positions[hit.to_numpy()])
            seen.update(pc.unique(lowered.filter(hit)).to_pylist())
    missing = (term for term, lowered in zip(terms, wanted.to_pylist(), strict=True) if lowered not in seen)
    return Found(np.unique(np.concatenate([np.empty(0, np.intp), *rows])), tuple(dict.fromkeys(missing)))


def search(study: Study, query: str) -> Found:
    """A name, a pasted list of names or, failing those, a part of a name."""
    query = query.strip()
    terms = re.findall(r"""[^\s,;"]+""", query)
    listed = look_up(study, [query, *terms])
    if query not in listed.missing:  # one name, which may have spaces in it
        return listed if terms == [query] else look_up(study, [query])
    listed = Found(listed.rows, tuple(term for term in listed.missing if term != query or terms == [query]))
    if len(listed.rows):
        return listed
    within = [column.str.contains(query, case=False, regex=False).to_numpy() for column in _name_columns(study)]
    rows = np.flatnonzero(np.any(within, axis=0))
    return Found(rows, (), is_exact=False) if len(rows) else listed
