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
    "patient|subject|u?subj|individual|indiv|donor|participant|person|volunteer|pair(ing|ed)?|match(ed)?set"
    "|sib(ling|ship)?|family|litter|animal|mouse|rat|pig|cow|sheep|dog|horse|monkey|macaque"
    "|(pt?|pat|case|ind|match|twin)(id|no|nr|num(ber)?|code)"  # alone, pT is a tumour's stage and "case" a group
)
_STEP = (
    "scan(ning|ned)?|hyb(e|ridi[sz]ation)?|process(ing|ed)?|seq(uencing)?|extraction|isolation|label+ing|prep(aration)?"
    "|experiment(al)?|exp|assay|analysis|acquisition|measurement"
)
_BATCH = (
    "run|plate|(bead)?chip|slide|lane|flowcell|date|lot|block|plex|sentrix|operator|technician|scanner|instrument"
    f"|site|cent(re|er)|lab(oratory)?|hospital|clinic|institution|({_STEP}|run)day|dayof({_STEP}|run)"
)
# Words that leave the meaning as it is: "patient id" and "scan date", but not "patient age" or "tumour site".
_QUALIFIER = (
    rf"{_STEP}|id(entifier)?|no|nr|num(ber)?|name|code|barcode|label|of|matched|twin|unique|sample|study|(micro)?array"
    r"|library|rna|dna|kit|reagent|collection|recruitment|recruiting|clinical|technical|ms|tmt|pcr|chip|bcr"
    r"|characteristics|factorvalue|comment|ch|channel|\d"
)
_NAMED: dict[Kind, re.Pattern[str]] = {
    "individual": re.compile(rf"({_QUALIFIER})*({_INDIVIDUAL})s?({_QUALIFIER}|{_INDIVIDUAL})*"),
    "batch": re.compile(rf".*batch.*|({_QUALIFIER})*({_BATCH})s?({_QUALIFIER}|{_BATCH})*"),
}
_LONGEST_NAME = 40
_WITH_UNIT = re.compile(r"([-+]?[\d.,]+) ?([^\d\s.,]\D{0,20})")
_NAMES_CODES = re.compile(r"(?<![a-z])(id|ID|Id|[Cc]ode|CODE)\W*$|[a-z](ID|Id|Code)$")
_COMPACT_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d")
_TIME_OF_DAY = re.compile(r"(?<=\d)[ T]\d\d?:\d\d.*")
_NOBODY = re.compile(
    r"[-–—?.\s]*|n\.?[ad]\.?|none|null|missing|unknown|un(paired|matched)|not ?(available|applicable|known|paired)",
    re.IGNORECASE,
)
_YES_AND_NO = {"yes", "no", "true", "false", "y", "n", "paired", "matched"}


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
    """What it holds is judged on all the samples, so that it does not depend on which are compared."""
    kind = named_kind(name)
    if kind:
        # Samples of patient "unknown" are not of one patient, and arrays scanned on one day are of one batch.
        values = {sample: _TIME_OF_DAY.sub("", cell) for sample, cell in values.items() if not _NOBODY.fullmatch(cell)}
    alike = spelt_alike(values)
    labels = tuple(alike.get(sample, "") for sample in samples)
    if kind == "individual" and {cell.casefold() for cell in alike.values()} <= _YES_AND_NO:
        return Covariate(name, "category", labels)  # whether a sample has a pair, and not which
    if kind:
        return Covariate(name, kind, labels)
    found = None if _NAMES_CODES.search(name) else _numbers(list(alike.values()))
    if found is None:
        return Covariate(name, "category", labels)
    by_sample = dict(zip(alike, found, strict=True))
    return Covariate(name, "number", labels, np.array([by_sample.get(sample, np.nan) for sample in samples]))


def _numbers(labels: Sequence[str]) -> Floats | None:
    """Measurements, all in the same unit if they have one. A repeated 1, 2, 3 is a code, and so is 20190304."""
    if len(set(labels)) < 3 or all(map(_COMPACT_DATE.fullmatch, labels)):
        return None
    split = [match.groups() if (match := _WITH_UNIT.fullmatch(name)) else (name, "") for name in labels]
    units = {unit.lower().removesuffix("s") for number, unit in split if number}
    cells = [number for number, _ in split] if len(units) == 1 else list(labels)
    marks = fractions(cells)
    found = numbers(pd.Series(cells, dtype=str), max(marks, key=marks.__getitem__))
    found[np.isinf(found)] = np.nan
    levels, counts = np.unique(found[~np.isnan(found)], return_counts=True)
    # Stray text among numbers is an unknown number, which is asked about. It must not make each number a category.
    if len(levels) < 3 or counts.sum() < 0.75 * len(labels):
        return None
    is_code = levels[0] in (0, 1) and np.all(np.diff(levels) == 1) and np.median(counts) > 1
    return None if is_code else found
