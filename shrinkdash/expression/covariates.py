"""A sample annotation as something to allow for: an individual, a batch, another category or a number."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression.annotations import spelt_alike
from shrinkdash.expression.terms import codes, indicators
from shrinkdash.inputs.layouts.names import key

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
_MEASURE = re.compile(r"([-+]?\d{0,15}[.,]?\d{1,20}(?:[eE][-+]?\d\d?)?) ?([^\d\s].{0,20})?")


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
    numbers = _numbers(labels)
    return Covariate(name, "category" if numbers is None else "number", labels, numbers)


def _numbers(labels: Sequence[str]) -> Floats | None:
    """Measurements, all in the same unit if they have one. A repeated 1, 2, 3 is a code and no measurement."""
    found = {name: _MEASURE.fullmatch(name) for name in labels if name}
    measures = {name: match for name, match in found.items() if match}
    if len(found) < 3 or len(measures) < len(found) or len({(m[2] or "").rstrip("s") for m in measures.values()}) > 1:
        return None
    numbers = np.array([float(measures[name][1].replace(",", ".")) if name else np.nan for name in labels])
    levels, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    is_code = levels[0] in (0, 1) and np.all(np.diff(levels) == 1) and counts.min() > 1
    return None if is_code else numbers
