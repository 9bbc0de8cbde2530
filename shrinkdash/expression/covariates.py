"""A sample annotation as something to allow for: an individual, a batch, another category or a number."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression.annotations import spelt_alike
from shrinkdash.expression.terms import codes, indicators
from shrinkdash.inputs.layouts.names import key
from shrinkdash.inputs.numbers import fractions, numbers

Kind = Literal["individual", "batch", "category", "number"]

_INDIVIDUAL = (
    "patient|subject|subj|individual|indiv|donor|participant|person|volunteer|animal|mouse|rat|pig|twin|pair(ing|ed)?"
    "|sibship|family|litter"
)
_BATCH = "run|plate|(bead)?chip|slide|lane|flowcell|date|site|cent(re|er)|lab(oratory)?|block|plex|operator|sentrix"
# Words that leave the meaning as it is: "patient id" and "scan date", but not "patient age" or "tumour site".
_QUALIFIER = (
    r"id(entifier)?|no|nr|num(ber)?|name|code|barcode|label|of|matched|unique|sample|study|scan(ning|ned)?|array"
    r"|microarray|hyb(e|ridi[sz]ation)?|process(ing|ed)?|seq(uencing)?|extraction|isolation|label+ing|prep(aration)?"
    r"|library|rna|dna|experiment(al)?|exp|assay|analysis|acquisition|measurement|collection|recruitment|recruiting"
    r"|clinical|technical|ms|tmt|pcr|chip|characteristics|ch|channel|\d"
)
_NAMED: dict[Kind, re.Pattern[str]] = {
    "individual": re.compile(rf"({_QUALIFIER})*({_INDIVIDUAL})s?({_QUALIFIER}|{_INDIVIDUAL})*"),
    "batch": re.compile(rf".*batch.*|({_QUALIFIER})*({_BATCH})s?({_QUALIFIER}|{_BATCH})*"),
}
_LONGEST_NAME = 40
_WITH_UNIT = re.compile(r"([-+]?[\d.,]+) ?([^\d\s.,]\D{0,20})")


@dataclass(frozen=True, eq=False)
class Covariate:
    name: str
    kind: Kind
    labels: tuple[str, ...]  # for each sample; "" where unknown
    numbers: Floats | None = None  # where it is a number; NaN where unknown

    @property
    def is_by_default(self) -> bool:
        return self.kind in _NAMED

    @property
    def levels(self) -> Ints:
        """Samples of unknown batch are one more batch, but each of an unknown individual is its own."""
        alone = self.kind == "individual"
        return codes([name or "\n" + str(place) * alone for place, name in enumerate(self.labels)])

    @property
    def columns(self) -> Floats:
        if self.numbers is None:
            return indicators(self.levels)
        return ((self.numbers - self.numbers.mean()) / (self.numbers.std() or 1))[:, None]


def named_kind(name: str) -> Kind | None:
    """Whether an annotation's name says that it holds individuals or batches."""
    return next((kind for kind, pattern in _NAMED.items() if pattern.fullmatch(key(name)[:_LONGEST_NAME])), None)


def read_covariate(name: str, values: Mapping[str, str], samples: Sequence[str]) -> Covariate:
    alike = spelt_alike(values)
    labels = tuple(alike.get(sample, "") for sample in samples)
    if kind := named_kind(name):
        return Covariate(name, kind, labels)
    found = _numbers(labels)
    return Covariate(name, "category" if found is None else "number", labels, found)


def _numbers(labels: Sequence[str]) -> Floats | None:
    """Measurements, all in the same unit if they have one. A repeated 1, 2, 3 is a code and no measurement."""
    if len(set(labels) - {""}) < 3:
        return None
    split = [match.groups() if (match := _WITH_UNIT.fullmatch(name)) else (name, "") for name in labels]
    units = {unit.lower().removesuffix("s") for number, unit in split if number}
    cells = [number for number, _ in split] if len(units) == 1 else list(labels)
    marks = fractions(cells)
    found = numbers(pd.Series(cells, dtype=str), max(marks, key=marks.__getitem__))
    found[np.isinf(found)] = np.nan
    levels, counts = np.unique(found[~np.isnan(found)], return_counts=True)
    # Stray text among numbers is an unknown number, which is asked about. It must not make each number a category.
    if len(levels) < 3 or counts.sum() < 0.75 * np.count_nonzero(labels):
        return None
    is_code = levels[0] in (0, 1) and np.all(np.diff(levels) == 1) and counts.min() > 1
    return None if is_code else found
