"""The files that every analysing command can write."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from shrinkdash.cli.files import Writer, check_targets, write_all, writer
from shrinkdash.common.text import shortened
from shrinkdash.exports.tables import FORMATS
from shrinkdash.refusal import Refusal
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.input_file import SAVED_ENDING

_FILES = ("out", "enrichment", "report", "save")
_FOLDERS = ("lists", "figures")


def add_output_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="FILE", help="the results table: .csv, .tsv or .xlsx")
    parser.add_argument("--report", type=Path, metavar="FILE", help="an HTML report that opens offline")
    parser.add_argument("--figures", type=Path, metavar="FOLDER", help="the charts, as SVG and PNG")
    parser.add_argument("--enrichment", type=Path, metavar="FILE", help="the gene sets' table: .csv, .tsv or .xlsx")
    parser.add_argument("--save", type=Path, metavar="FILE", help=f"the inputs and every setting: NAME{SAVED_ENDING}")


def table_kind(path: Path) -> str:
    return path.suffix.lower().lstrip(".")


def _named(parsed: argparse.Namespace, flags: Sequence[str]) -> list[Path]:
    return [path for name in flags if (path := getattr(parsed, name, None))]


def check_outputs(parsed: argparse.Namespace, inputs: Sequence[Path]) -> None:
    """What can be refused before any work is done."""
    check_targets(_named(parsed, _FILES), inputs)
    for name in ("out", "enrichment"):
        if (path := getattr(parsed, name)) and table_kind(path) not in FORMATS:
            raise Refusal(f"The name given to --{name} must end in .csv, .tsv or .xlsx; got {path.name}.")
    if parsed.save and parsed.save.suffix.lower() != SAVED_ENDING:
        raise Refusal(f"The name given to --save must end in {SAVED_ENDING}; got {parsed.save.name}.")


def _shared_writers(parsed: argparse.Namespace, workspace: Workspace) -> list[tuple[Path, Writer]]:
    """matplotlib, scipy.sparse and pydantic are slow to import, so each waits until its file is asked for."""
    writers: list[tuple[Path, Writer]] = []
    if parsed.figures:
        from shrinkdash.exports.gallery import figure_files

        files = figure_files(workspace)
        writers += [(parsed.figures / name, writer(make)) for name, make in files.items()]
    if parsed.report:
        from shrinkdash.exports.report import report

        writers.append((parsed.report, writer(partial(report, workspace))))
    if parsed.enrichment:
        from shrinkdash.exports.gene_sets import write_enrichment

        kind = table_kind(parsed.enrichment)
        writers.append((parsed.enrichment, partial(write_enrichment, workspace=workspace, kind=kind)))
    if parsed.save:
        from shrinkdash.workspace.saved import save

        writers.append((parsed.save, partial(save, workspace)))
    return writers


def _gene_set_lines(workspace: Workspace) -> list[str]:
    if not workspace.gene_sets:
        return []
    from shrinkdash.wording.gene_sets import summary_lines
    from shrinkdash.workspace.gene_sets import gene_set_rows

    gene_set_rows(workspace)  # a mistyped --gene-set is refused even when no figure is asked for
    return [*summary_lines(workspace), ""]


def write_outputs(
    parsed: argparse.Namespace, workspace: Workspace, own: Sequence[tuple[Path, Writer]], inputs: Sequence[Path]
) -> list[str]:
    """Write the command's `own` files and the shared ones, all or none. Gives the summary's last lines."""
    lines = _gene_set_lines(workspace)
    writers = [*own, *_shared_writers(parsed, workspace)]
    check_targets((path for path, _ in writers), inputs)
    write_all(made := dict(writers))
    written = [f"Wrote {path}" for path in _named(parsed, _FILES + _FOLDERS)]
    lines += written or ["Add --out results.csv to save the table."]
    for folder in dict.fromkeys(path.parent for path in made if set(path.parents) & set(_named(parsed, _FOLDERS))):
        kinds = {path.suffix for path in made if path.parent == folder}
        if older := sorted(path.name for path in folder.iterdir() if path.suffix in kinds and path not in made):
            lines.append(f"Also in {folder}, and not from this run: {shortened(', '.join(older), 300)}")
    return lines
