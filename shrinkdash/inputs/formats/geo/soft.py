"""SOFT files: a DataSet (GDS), a series with its family (GSE), or a platform (GPL, .annot, "full table")."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from shrinkdash.inputs.formats.geo.entities import Entity, read_entities
from shrinkdash.inputs.formats.geo.samples import NO_VALUES, describe
from shrinkdash.inputs.formats.grid import Grid, to_table, with_samples
from shrinkdash.inputs.formats.marked import cut_short
from shrinkdash.inputs.formats.text import FileText
from shrinkdash.inputs.limits import check_size
from shrinkdash.inputs.table import Table
from shrinkdash.refusal import Refusal

SIGNATURE = re.compile(
    r'^"?(\^(DATABASE|SERIES|DATASET|PLATFORM|SAMPLE) *=|\^Annotation[\s,;]*$|#ID =|!(platform|dataset)_table_begin)',
    re.IGNORECASE | re.MULTILINE,
)
_DATASET_SAMPLE = re.compile(r"Value for \w+: (?P<title>.*?)(; src1?: (?P<source_name>.*))?")

PlatformChooser = Callable[[dict[str, str]], str]  # from accession -> a few words about it


def read_soft(text: FileText, choose_platform: PlatformChooser) -> Table:
    entities = read_entities(text.whole())
    if "dataset" in entities:
        return _dataset(entities["dataset"], entities.get("subset", []))
    platforms = {each.name: each for kind in ("", "annotation", "platform") for each in entities.get(kind, [])}
    if "sample" in entities or "series" in entities:
        return _family(entities.get("series", []), entities.get("sample", []), platforms, choose_platform)
    offered = {name: each.value("platform_title") for name, each in platforms.items() if each.data}
    if not offered:
        raise Refusal("The GEO file has no table. Download the full file, and not the brief one.")
    chosen = choose_platform(offered) if any(offered) else ""
    return _as_one_of(_platform(platforms[chosen]), chosen, offered) if chosen else _platform(platforms[chosen])


def _as_one_of(table: Table, platform: str, offered: dict[str, str]) -> Table:
    return replace(table, platform=platform, sheet=platform or None, sheets=tuple(offered), sheet_kind="platform")


def _platform(entity: Entity) -> Table:
    accession = entity.name or entity.value("annotation_platform")
    return replace(to_table(entity.grid()), platform=accession, is_platform=True)


def _dataset(datasets: list[Entity], subsets: list[Entity]) -> Table:
    if len(datasets) > 1:
        raise Refusal("The file holds several GEO DataSets, one after another. Give one at a time.")
    dataset = datasets[0]
    if dataset.data is None:
        raise cut_short("it ends before its table begins")
    table = to_table(dataset.grid())
    annotations: dict[str, dict[str, str]] = {}
    for subset in subsets:
        values = annotations.setdefault(subset.value("subset_type") or "subset", {})
        for sample in re.findall(r"[^,\s]+", ",".join(subset.values("subset_sample_id"))):
            values[sample] = "; ".join(filter(None, [values.get(sample), subset.value("subset_description")]))
    for column, description in dataset.columns.items():
        if parts := _DATASET_SAMPLE.fullmatch(description):
            for name, value in parts.groupdict("").items():
                annotations.setdefault(name, {})[column] = value
    described = set().union(*annotations.values())
    samples = [name for name in table.cells if name in described or re.match(r"GSM\d+", name)]
    platform = dataset.value("dataset_platform")
    probes = table.cells.drop(columns=samples)
    return replace(
        with_samples(table, samples, annotations),
        sample_type=dataset.value("dataset_sample_type"),
        value_type=dataset.value("dataset_value_type"),
        platform=platform,
        platform_table=Table(platform, "", probes, platform=platform) if probes.shape[1] > 1 else None,
    )


def _family(
    series: list[Entity], samples: list[Entity], platforms: dict[str, Entity], choose_platform: PlatformChooser
) -> Table:
    _check_whole(series, samples)
    members: dict[str, list[Entity]] = {}
    for sample in samples:
        if sample.data:
            members.setdefault(sample.value("sample_platform_id"), []).append(sample)
    if not members:
        raise Refusal(NO_VALUES)
    titles = {name: platform.value("platform_title") for name, platform in platforms.items()}
    offered = {name: f"{titles.get(name, '')} with {len(each)} samples".strip() for name, each in members.items()}
    chosen = choose_platform(offered)
    table = describe(to_table(_side_by_side(members[chosen])), {each.name: each.attributes for each in members[chosen]})
    if chosen in platforms and platforms[chosen].data:
        table = replace(table, platform_table=replace(_platform(platforms[chosen]), name=chosen))
    if empty := [each.name for each in samples if not each.data and each.value("sample_platform_id") == chosen]:
        table = replace(table, remarks=(f"The file has no values for {', '.join(empty)}.",))
    return _as_one_of(table, chosen, offered)


def _check_whole(series: list[Entity], samples: list[Entity]) -> None:
    """A file that stops between two tables still shows it, because the series lists its samples."""
    present = {sample.name for sample in samples}
    if absent := [name for each in series for name in each.values("series_sample_id") if name not in present]:
        raise cut_short(f"it lists the sample {absent[0][:40]} but does not hold it")
    if (
        any(each.data for each in samples)
        and not samples[-1].data
        and samples[-1].value("sample_data_row_count") != "0"
    ):
        raise cut_short(f"the sample {samples[-1].name[:40]} has no table")


def _side_by_side(samples: Sequence[Entity]) -> Grid:
    """Each sample's values, matched by probe, since samples need not list the same probes or in one order."""
    tables = [_ids_and_values(sample) for sample in samples]
    ids = tables[0][0]
    if all(own.equals(ids) for own, _ in tables):
        columns = [values for _, values in tables]
    else:
        ids = pa.chunked_array([pc.unique(pa.chunked_array([chunk for own, _ in tables for chunk in own.chunks]))])
        check_size(rows=len(ids), columns=len(tables))
        for sample, (own, _) in zip(samples, tables, strict=True):
            if len(pc.unique(own)) < len(own):
                raise Refusal(f"The sample {sample.name[:40]} lists a probe twice, so it cannot be matched to others.")
        columns = [values.take(pc.index_in(ids, own)).fill_null("") for own, values in tables]
    return Grid([ids, *columns], ["ID_REF", *(sample.name for sample in samples)])


def _ids_and_values(sample: Entity) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    grid = sample.grid()
    columns = {name.strip().upper(): column for name, column in zip(grid.header, grid.columns, strict=True)}
    if not {"ID_REF", "VALUE"} <= columns.keys():
        raise Refusal(f"The table of the sample {sample.name[:40]} lacks the column ID_REF or VALUE.")
    filled = pc.not_equal(columns["ID_REF"], "")
    return columns["ID_REF"].filter(filled), columns["VALUE"].filter(filled)
