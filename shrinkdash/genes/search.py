"""Finding genes by id or symbol."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import encodable, printable
from shrinkdash.genes.naming import split_symbols
from shrinkdash.inputs.numbers import arrow, as_mask
from shrinkdash.inputs.study import Study

_BETWEEN_NAMES = r'[,;\t\r\n"]'
_BETWEEN_WORDS = r"[^\pL\pN_-]+"  # a hyphen is part of a name: TP53-AS1 is not TP53


@dataclass(frozen=True, eq=False)
class Found:
    by_term: dict[str, Ints]  # each name asked for, in the order given, with its rows
    is_exact: bool = True

    @cached_property
    def rows(self) -> Ints:
        return np.unique(np.concatenate([np.empty(0, np.intp), *self.by_term.values()]))

    @property
    def missing(self) -> tuple[str, ...]:
        return tuple(term for term, rows in self.by_term.items() if not len(rows))


def _name_columns(study: Study) -> list[pd.Series]:
    return [study.ids] if study.symbols is None else [study.ids, study.symbols]


def _tidy(terms: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(printable(encodable(term)).strip() for term in terms))


def _lowered(terms: Sequence[str]) -> pa.Array:
    return pc.utf8_lower(pa.array(terms, pa.large_string()))


def look_up(study: Study, terms: Sequence[str]) -> Found:
    """Rows whose id or symbol is one of `terms`, in any letter case."""
    terms = _tidy(terms)
    wanted, rows = _lowered(terms), defaultdict(list)
    for column in _name_columns(study) if terms else []:
        spellings = [split_symbols(column)]
        if len(spellings[0][0]) > len(column):  # a cell of several genes is also found whole
            spellings.append((pc.utf8_trim_whitespace(arrow(column)), np.arange(len(column))))
        for names, positions in spellings:
            lowered = pc.utf8_lower(names)
            hit = pc.is_in(lowered, wanted)
            for name, row in zip(lowered.filter(hit).to_pylist(), positions[as_mask(hit)].tolist(), strict=True):
                rows[name].append(row)
    pairs = zip(terms, wanted.to_pylist(), strict=True)
    return Found({term: np.unique(np.array(rows[name] if name else [], np.intp)) for term, name in pairs})


def _spaced(text: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Words in lower case, with one space before and after each."""
    padded = pc.utf8_replace_slice(pc.utf8_replace_slice(pc.utf8_lower(text), 2**31, 2**31, " "), 0, 0, " ")
    return pc.replace_substring_regex(padded, _BETWEEN_WORDS, " ")


def _in_descriptions(study: Study, terms: Sequence[str]) -> dict[str, Ints]:
    """Some tables have a description, such as "CST3 Cystatin C", for a symbol. A term is found there as whole words."""
    column = _name_columns(study)[-1]
    rows = np.flatnonzero(column.str.contains(r"\w [\w(]").to_numpy()) if terms else np.empty(0, np.intp)
    descriptions = _spaced(arrow(column).take(rows))
    vocabulary = set(pc.unique(pc.list_flatten(pc.split_pattern(descriptions, " "))).to_pylist())
    return {
        term: rows[as_mask(pc.match_substring(descriptions, words))]
        for term, words in zip(terms, _spaced(_lowered(terms)).to_pylist(), strict=True)
        if words.strip() and vocabulary.issuperset(words.split())
    }


def _containing(study: Study, text: str) -> Ints:
    within = [column.str.contains(text, case=False, regex=False).to_numpy() for column in _name_columns(study)]
    return np.flatnonzero(np.any(within, axis=0))


def search(study: Study, query: str) -> Found:
    """A name, or a pasted list of names. One name that is nowhere whole is looked for as a part of others."""
    [whole] = _tidy([query])
    phrases = list(filter(None, _tidy(re.split(_BETWEEN_NAMES, query))))
    exact = look_up(study, [whole, *phrases, *(word for phrase in phrases for word in phrase.split())])
    rows = exact.by_term if len(exact.by_term[whole]) else exact.by_term | _in_descriptions(study, exact.missing)
    # A list can also be the words of one description, so only a whole name outranks its parts.
    if len(exact.by_term[whole]) or (phrases == [whole] and len(rows[whole])):
        return Found({whole: rows[whole]}, is_exact=bool(len(exact.by_term[whole])))
    if phrases == [whole] and len(partly := _containing(study, whole)):
        return Found({whole: partly}, is_exact=False)
    terms = [term for phrase in phrases for term in _terms_of(phrase, rows)]
    return Found({term: rows[term] for term in terms}, all(len(rows[t]) == len(exact.by_term[t]) for t in terms))


def _terms_of(phrase: str, rows: dict[str, Ints]) -> list[str]:
    """A column pasted into one line is parted by spaces alone."""
    return [phrase] if len(rows[phrase]) else phrase.split()
