"""Common arrays, known by their probes' ids, and where their gene symbols are to be had."""

from dataclasses import dataclass

import pandas as pd

from shrinkdash.common.identifiers import ARRAY_PROBE
from shrinkdash.inputs.numbers import spread
from shrinkdash.inputs.study import Study

_SAMPLED_IDS = 400
_LEAST_SHARE = 0.95  # of the ids, since a table may hold a few of its author's own
_NUMBERED_SET, _NUMBER = r"^X?(\d{1,9})(?:_[a-z])?_at$", r"^X?(\d{1,9})$"  # R puts an X before a digit


@dataclass(frozen=True)
class Platform:
    accession: str
    name: str
    pattern: str  # of an id, with its number as the group
    numbers: tuple[tuple[int, int], ...]


# An array comes before any that holds it.
PLATFORMS = (
    Platform("GPL8300", "Human Genome U95Av2", _NUMBERED_SET, ((100, 2099), (31307, 41880))),
    Platform("GPL96", "Human Genome U133A", _NUMBERED_SET, ((117, 91952), (200000, 222384))),
    Platform("GPL97", "Human Genome U133B", _NUMBERED_SET, ((200000, 200099), (222385, 244899))),
    Platform(
        "GPL570", "Human Genome U133 Plus 2.0", _NUMBERED_SET, ((117, 91952), (200000, 244899), (1552256, 1570653))
    ),
    Platform("GPL1261", "Mouse Genome 430 2.0", _NUMBERED_SET, ((1415670, 1460746),)),
    Platform("GPL1355", "Rat Genome 230 2.0", _NUMBERED_SET, ((1367452, 1399167),)),
    Platform("GPL198", "Arabidopsis ATH1", _NUMBERED_SET, ((244901, 267646),)),
    Platform("GPL6244", "Human Gene 1.0 ST", _NUMBER, ((7892501, 8180418),)),
    Platform("GPL6246", "Mouse Gene 1.0 ST", _NUMBER, ((10338001, 10608724),)),
    Platform("GPL16686", "Human Gene 2.0 ST", _NUMBER, ((16650001, 17127721),)),
    Platform("GPL16570", "Mouse Gene 2.0 ST", _NUMBER, ((17200001, 17551302),)),
)


def _sample(ids: pd.Series) -> pd.Series:
    """Without Affymetrix's controls, which every one of its arrays has."""
    some = spread(ids, _SAMPLED_IDS).to_pandas().str.strip()
    return some[~some.str.startswith("AFFX")]


def likely_platform(ids: pd.Series) -> Platform | None:
    some = _sample(ids)
    if not some.str.contains(r"^X?\d").mean() >= _LEAST_SHARE:
        return None
    numbers = {pattern: some.str.extract(pattern)[0].astype(float) for pattern in (_NUMBERED_SET, _NUMBER)}
    for platform in PLATFORMS:
        held = sum(numbers[platform.pattern].between(*span).sum() for span in platform.numbers)
        if held >= _LEAST_SHARE * len(some):
            return platform
    return None


def file_to_fetch(study: Study, accession: str = "") -> str:
    """Which file names these probes' genes, or "" if they are not known to be probes."""
    if accession:
        return f"The array is GEO's {accession}. {_how_to_fetch(accession)}"
    if platform := likely_platform(study.ids):
        like = f"The ids look like those of Affymetrix's {platform.name} array, GEO's {platform.accession}."
        return f"{like} {_how_to_fetch(platform.accession)}"
    if _sample(study.ids).str.contains(ARRAY_PROBE).mean() >= _LEAST_SHARE:
        return f"The study's GEO page names its array under Platforms. {_how_to_fetch('that GPL number')}"
    return ""


def _how_to_fetch(accession: str) -> str:
    return f"Look up {accession} at ncbi.nlm.nih.gov/geo, download its full table, and add that as the annotation."


def why_no_symbols(study: Study, accession: str = "") -> str:
    """For a table of probe ids alone, what to do about it; otherwise ""."""
    advice = file_to_fetch(study, accession) if study.symbols is None else ""
    return advice and f"This table has probe ids but no gene symbols. {advice}"
