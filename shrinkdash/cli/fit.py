"""`shrinkdash fit`: a table in, the results out."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from shrinkdash.analysis import Analysis, Model, Rule, Source, analyse
from shrinkdash.analysis.rule import idle_settings
from shrinkdash.cli.files import Writer, check_targets, write_all, writer
from shrinkdash.common.options import add_flags, flag, from_flags
from shrinkdash.common.text import printable, shortened
from shrinkdash.exports import tables
from shrinkdash.exports.gene_lists import gene_list_files
from shrinkdash.inputs import Design, Reading
from shrinkdash.refusal import Refusal
from shrinkdash.wording import summary
from shrinkdash.wording.diagnostics import bulk_meaning
from shrinkdash.workspace.output import Output

_LARGE_BYTES = 50_000_000  # progress is shown for larger inputs
_GROUPS = {
    Reading: "reading the table (each is guessed unless given)",
    Design: "an expression matrix",
    Model: "the priors",
    Rule: "choosing a list",
    Output: "what the files hold",
}


def _parser() -> argparse.ArgumentParser:
    about = "Fit a table of p-values or z-scores, or an expression matrix, and print a summary."
    parser = argparse.ArgumentParser(
        prog="shrinkdash fit", usage="%(prog)s FILE --out results.csv [flags]", description=about
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="delimited text, gzip, Excel or Parquet")
    parser.add_argument("--samples", type=Path, metavar="SHEET", help="a sample sheet, when FILE is a matrix")
    parser.add_argument("--out", type=Path, metavar="FILE", help="the results table: .csv, .tsv or .xlsx")
    parser.add_argument("--report", type=Path, metavar="FILE", help="an HTML report that opens offline")
    parser.add_argument("--lists", type=Path, metavar="FOLDER", help="up, down and background lists, and a .rnk file")
    parser.add_argument("--figures", type=Path, metavar="FOLDER", help="every chart, as SVG and PNG")
    for settings, title in _GROUPS.items():
        add_flags(parser, settings, title)
    return parser


def run(arguments: list[str]) -> int:
    parsed = _parser().parse_args(arguments)
    parsed.rule = parsed.rule or next((name for name in ("fdr", "top") if getattr(parsed, name) is not None), None)
    model, rule, output = from_flags(Model, parsed), from_flags(Rule, parsed), from_flags(Output, parsed)
    for name, needed in idle_settings(model, rule).items():
        if getattr(parsed, name) is not None:
            raise Refusal(f"{flag(name)} would have no effect here: it needs {needed}.", setting=name)
    inputs = [path for path in (parsed.file, parsed.samples) if path]
    check_targets(filter(None, (parsed.out, parsed.report)), inputs)
    if parsed.out and _kind(parsed.out) not in tables.FORMATS:
        raise Refusal(f"The name given to --out must end in .csv, .tsv or .xlsx; got {parsed.out.name}.")

    progress = _Progress(shown=parsed.file.stat().st_size > _LARGE_BYTES)
    progress.say("Reading the table")
    source = Source.open(parsed.file, from_flags(Reading, parsed), from_flags(Design, parsed), parsed.samples)
    progress.say(f"Fitting {len(source.study.z):,} rows")
    analysis = analyse(source, model, rule)
    output.chosen_rows(analysis)  # a mistyped --gene is refused even when no figure is asked for

    writers = _writers(parsed, analysis, output, progress)
    check_targets((path for path, _ in writers), inputs)
    write_all(dict(writers))
    written = [f"Wrote {path}" for path in (parsed.out, parsed.report, parsed.lists, parsed.figures) if path]
    for folder in {parsed.lists, parsed.figures} - {None}:
        kinds, made = {path.suffix for path, _ in writers if path.parent == folder}, dict(writers)
        if older := sorted(path.name for path in folder.iterdir() if path.suffix in kinds and path not in made):
            written.append(f"Also in {folder}, and not from this run: {shortened(', '.join(older), 300)}")
    print(
        *map(printable, [*_summary(analysis), "", *(written or ["Add --out results.csv to save the table."])]), sep="\n"
    )
    return 0


def _kind(path: Path) -> str:
    return path.suffix.lower().lstrip(".")


class _Progress:
    def __init__(self, *, shown: bool) -> None:
        self._shown, self._tenths = shown, -1

    def say(self, stage: str) -> None:
        if self._shown:
            print(f"{stage}...", file=sys.stderr)

    def __call__(self, share: float) -> None:
        if int(10 * share) > self._tenths:
            self._tenths = int(10 * share)
            self.say(f"Writing, {10 * self._tenths}%")


def _writers(
    parsed: argparse.Namespace, analysis: Analysis, output: Output, progress: _Progress
) -> list[tuple[Path, Writer]]:
    made: list[tuple[Path, Callable[[], bytes]]] = []
    if parsed.lists:
        made += [
            (parsed.lists / file.name, file.make) for files in gene_list_files(analysis).values() for file in files
        ]
    if parsed.figures or parsed.report:
        from shrinkdash.exports import gallery, report  # matplotlib is slow to import

        if parsed.figures:
            made += [(parsed.figures / name, make) for name, make in gallery.figure_files(analysis, output).items()]
        if parsed.report:
            made.append((parsed.report, partial(report.report, analysis, output)))
    writers: list[tuple[Path, Writer]] = [(path, writer(make)) for path, make in made]
    if parsed.out:
        table = partial(tables.write_table, analysis=analysis, output=output, kind=_kind(parsed.out), progress=progress)
        writers.insert(0, (parsed.out, table))
    return writers


def _summary(analysis: Analysis) -> list[str]:
    ranking = analysis.ranking
    lines = [f"{analysis.source.title}: {summary.overview(ranking)}", summary.columns_taken(analysis.study)]
    lines += [*analysis.study.remarks, *summary.general_notes(analysis)]
    if ranking.null is None and ranking.null_is_off:
        lines.append(f"{bulk_meaning(ranking)} To allow for it, add --null empirical.")
    for gene_list in analysis.all_lists:
        lines += ["", f"{gene_list.label}: {summary.headline(gene_list)} with {gene_list.criterion}"]
        lines += [f"  {name}: {value}" for name, value in summary.facts(gene_list).items()]
        lines += [f"  {caution}" for caution in summary.cautions(gene_list)]
    return lines
