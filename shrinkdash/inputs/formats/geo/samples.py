"""What GEO says about samples, which is the same in a series matrix and in a SOFT file."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from shrinkdash.inputs.formats.grid import with_samples
from shrinkdash.inputs.formats.header import numbered
from shrinkdash.inputs.table import Table

Attributes = Sequence[tuple[str, str]]  # (tag in lower case, value), in the file's order; a tag may repeat

NO_VALUES = (
    "The file describes its samples but has no rows of data. GEO leaves the values out for sequencing studies. "
    "Bring the full table of results from GEO2R."
)
_PREFIX = "sample_"
_CHARACTERISTICS = "characteristics"
_CLERICAL = ("contact_", "status", "submission_date", "last_update_date", "supplementary_file", "relation", "data_row")


def describe(table: Table, samples: Mapping[str, Attributes]) -> Table:
    """The table with its samples, given by column."""
    split = {column: _split(attributes) for column, attributes in samples.items()}
    keys = {key for characteristics, _ in split.values() for key, _ in characteristics}
    annotations: dict[str, dict[str, str]] = {}
    for column, (characteristics, others) in split.items():
        pairs = [(f"sample {tag}" if tag in keys else tag, value) for tag, value in others] + characteristics
        for name, (_, value) in zip(numbered([name for name, _ in pairs]), pairs, strict=True):
            annotations.setdefault(name, {})[column] = value
    return replace(
        with_samples(table, list(samples), annotations),
        sample_type=_shared(samples, "sample_type"),
        platform=_shared(samples, "sample_platform_id"),
    )


def _split(attributes: Attributes) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The characteristics under their own keys, and the other attributes under their tags."""
    characteristics, others = [], []
    for full_tag, value in attributes:
        tag = full_tag.removeprefix(_PREFIX).removesuffix("_ch1")
        key, colon, rest = value.partition(":")
        # A sample that lacks a characteristic has its later ones moved up, so each cell's own key is what counts.
        if tag.startswith(_CHARACTERISTICS) and colon and key.strip():
            characteristics.append((key.strip() + (" (channel 2)" if tag.endswith("_ch2") else ""), rest))
        elif full_tag.startswith(_PREFIX) and not tag.startswith(_CLERICAL):
            others.append((tag, value))
    return characteristics, others


def _shared(samples: Mapping[str, Attributes], tag: str) -> str:
    values = {dict(attributes).get(tag, "").strip() for attributes in samples.values()}
    return values.pop() if len(values) == 1 else ""
