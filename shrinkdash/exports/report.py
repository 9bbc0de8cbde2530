"""One HTML file that holds the whole analysis and opens offline."""

import base64
from pathlib import Path

import jinja2
import pandas as pd

from shrinkdash.analysis.comparison import Analysis
from shrinkdash.exports.gallery import result_charts
from shrinkdash.exports.provenance import provenance, settings_used
from shrinkdash.figures.chart import Chart
from shrinkdash.figures.diagnostics import diagnostic_charts
from shrinkdash.figures.printed import to_file
from shrinkdash.figures.volcano import REPORT
from shrinkdash.wording import summary
from shrinkdash.wording.advice import advise
from shrinkdash.wording.display import SCIENTIFIC_COLUMNS, display_table
from shrinkdash.wording.methods import methods
from shrinkdash.workspace.output import Output

MOST_ROWS = 10_000
_ROWS_WHEN_EMPTY = 20


def _image(chart: Chart) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(to_file(chart, "svg")).decode()


def _cell(column: str, value: object) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.2e}" if column in SCIENTIFIC_COLUMNS else f"{value:.2f}"
    return str(value)


def report(analysis: Analysis, output: Output) -> bytes:
    ranking, selected = analysis.ranking, analysis.broadest.places
    rows = ranking.rows[selected[:MOST_ROWS]] if len(selected) else ranking.rows[:_ROWS_WHEN_EMPTY]
    records = display_table(analysis, rows).to_dict("records")
    paragraph, references = methods(analysis)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    page = environment.get_template("report.html").render(
        analysis=analysis,
        summary=summary,
        advice=advise(ranking),
        charts=result_charts(analysis, output, REPORT),
        diagnostics=diagnostic_charts(ranking),
        image=_image,
        selected=len(selected),
        genes=[{column: _cell(column, value) for column, value in record.items()} for record in records],
        methods=paragraph,
        references=references,
        provenance=provenance(analysis, output),
        settings=settings_used(analysis),
    )
    return page.encode(errors="replace")
