"""`shrinkdash simulate`: the paper's simulation studies, curves and Gibbs sampler."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas as pd

from shrinkdash.analysis import Model, Source, analyse
from shrinkdash.cli.files import Writer, check_targets, write_all, writer
from shrinkdash.common.options import add_flags, from_flags, given_flags
from shrinkdash.common.samples import SAMPLES
from shrinkdash.common.text import printable
from shrinkdash.figures import paper_priors
from shrinkdash.figures.chart import Chart
from shrinkdash.figures.paper_studies import MEASURES, PAPER_MEASURES, families_in, study_charts
from shrinkdash.inputs import Reading
from shrinkdash.paper import curves
from shrinkdash.paper.chains import Length, Run, require_runnable, run_chains
from shrinkdash.paper.gibbs import STARTS
from shrinkdash.paper.plan import PRESETS, Plan
from shrinkdash.paper.simulation import Results, steps
from shrinkdash.refusal import Refusal
from shrinkdash.wording import chains

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_PROSTATE = next(sample for sample in SAMPLES if sample.file_name == "prostate.csv")

Step = TypeVar("Step", Results, Run)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="shrinkdash simulate", epilog="With no STUDY it runs 'paper'. Add --help after a STUDY for its flags."
    )
    studies = parser.add_subparsers(dest="study", metavar="STUDY")
    figures = argparse.ArgumentParser(add_help=False)
    figures.add_argument("--figures", type=Path, metavar="FOLDER", help="the charts, as SVG and PNG")
    for name, preset in PRESETS.items():
        about = "A flag changes that one setting of the study. The defaults listed are those of 'paper'."
        study = studies.add_parser(name, help=preset.title, description=about, parents=[figures])
        study.add_argument(
            "--out", type=Path, metavar="FILE", help="every score, with its standard error: .csv or .tsv"
        )
        about = f"those to print and draw, of {', '.join(MEASURES)} (default: {' '.join(PAPER_MEASURES)})"
        study.add_argument("--scores", nargs="+", choices=MEASURES, metavar="SCORE", help=about)
        add_flags(study, Plan, "the study")
        study.set_defaults(action=_study)
    priors = studies.add_parser("priors", help="Figures 3 and 4: the priors, with no data", parents=[figures])
    add_flags(priors, curves.Sparsity, "the priors")
    priors.set_defaults(action=_priors)
    gibbs = studies.add_parser("gibbs", help="The paper's Gibbs sampler, against the exact answer")
    gibbs.add_argument(
        "file",
        type=Path,
        nargs="?",
        default=_PROSTATE.path,
        metavar="FILE",
        help="a table (default: the prostate data)",
    )
    for settings, title in ((Length, "the chains"), (Model, "the priors"), (Reading, "reading the table")):
        add_flags(gibbs, settings, title)
    gibbs.set_defaults(action=_gibbs)
    return parser


def run(arguments: list[str]) -> int:
    names_study = arguments and (not arguments[0].startswith("-") or arguments[0] in ("-h", "--help"))
    parsed = _parser().parse_args(arguments if names_study else ["paper", *arguments])
    parsed.action(parsed)
    return 0


def _last(progress: Iterator[Step]) -> Step:
    for step in progress:
        if sys.stderr.isatty():
            print(f"{step.share_done:4.0%}" if step.share_done < 1 else "    ", end="\r", file=sys.stderr)
    return step


def _save(writers: dict[Path, Writer], folder: Path | None, charts: Iterable[Chart]) -> None:
    written = [*writers, *filter(None, [folder])]
    if folder:
        from shrinkdash.figures.printed import chart_files  # matplotlib is slow to import

        writers |= {folder / name: writer(make) for name, make in chart_files(charts).items()}
    check_targets(writers)
    write_all(writers)
    for path in written:
        print(printable(f"Wrote {path}"))


def _study(parsed: argparse.Namespace) -> None:
    plan = replace(PRESETS[parsed.study].plan, **given_flags(Plan, parsed))
    if parsed.out and parsed.out.suffix.lower() not in _SEPARATORS:
        raise Refusal(f"The name given to --out must end in .csv or .tsv; got {parsed.out.name}.")
    if not plan.draws and "outside_ball" in (parsed.scores or ()):
        raise Refusal("The probability outside the ball needs draws.", flags="Add --draws 20, or more.")
    if parsed.figures and parsed.figures.exists() and not parsed.figures.is_dir():
        raise Refusal(f"{parsed.figures} is a file. Give --figures a folder's name.")
    check_targets(filter(None, [parsed.out]))

    results = _last(steps(plan))
    table = results.table
    scores = [name for name in parsed.scores or PAPER_MEASURES if name in table]
    for name in scores:
        cells = table[name].map("{:.3f}".format) + " ± " + table[f"{name}_se"].map("{:.3f}".format)
        by_n = table.assign(cell=cells).pivot(index=["strength", "prior"], columns="n", values="cell")
        in_order = by_n.reindex(pd.MultiIndex.from_frame(table[["strength", "prior"]].drop_duplicates()))
        print(f"{MEASURES[name].title} (mean ± standard error)\n{in_order.to_string()}\n")
    writers: dict[Path, Writer] = {}
    if parsed.out:
        writers[parsed.out] = writer(partial(results.delimited, _SEPARATORS[parsed.out.suffix.lower()]))
    charts = (chart for family in families_in(table) for name in scores for chart in study_charts(table, family, name))
    _save(writers, parsed.figures, charts)


def _priors(parsed: argparse.Namespace) -> None:
    sparsity = from_flags(curves.Sparsity, parsed)
    for title, summary in (
        ("Figure 3: P(θ is nearer y than 0), at y = √(3.2 log(n/s))", curves.far_mode_share),
        ("Figure 4: the y²/log(n/s) at which the coefficient passes ½", curves.half_point),
    ):
        rows = [
            {"n/s": f"1e{power}"} | {prior.label: summary(prior, 10.0**power) for prior in sparsity.shown}
            for power in curves.POWERS
        ]
        print(title, pd.DataFrame(rows).to_string(index=False, float_format="%.3f"), "", sep="\n")
    groups = (paper_priors.shapes, paper_priors.figure_3, paper_priors.figure_4)
    _save({}, parsed.figures, (chart for group in groups for chart in group(sparsity)))


def _gibbs(parsed: argparse.Namespace) -> None:
    length = from_flags(Length, parsed)
    analysis = analyse(Source.open(parsed.file, from_flags(Reading, parsed)), from_flags(Model, parsed))
    fits = [analysis.fit(key) for key in analysis.model.priors]
    for exact in fits:
        require_runnable(exact, length, partial_table=analysis.ranking.is_partial)
    for exact in fits:
        result = _last(run_chains(exact, length))
        marks = [step * 10**power for power in range(2, 6) for step in (1, 2, 5)]
        shown = np.unique(result.reported_at.searchsorted(np.minimum([*marks, length.iterations], length.iterations)))
        counts = pd.DataFrame(result.selected[:, shown], [start.label for start in STARTS], result.reported_at[shown])
        print(f"{exact.prior.label}: genes with {result.rule.words}, by iteration", counts.to_string(), sep="\n")
        checks = pd.DataFrame(chains.check_rows(result)).to_string(index=False)
        print("", checks, chains.CONVERGENCE, chains.verdict(result), chains.counts(result), "", sep="\n")
