"""The analysis as a short paper, in one HTML file that opens offline and prints on A4."""

import hashlib

import pandas as pd

from shrinkdash import __version__
from shrinkdash.analysis import Analysis
from shrinkdash.common.arrays import Ints
from shrinkdash.common.text import shortened
from shrinkdash.exports import gallery
from shrinkdash.exports.document import Bullets, Facts, Figure, Methods, Part, Rows, Text, to_html
from shrinkdash.exports.provenance import provenance, settings_used
from shrinkdash.figures.diagnostics import diagnostic_charts
from shrinkdash.figures.samples import sample_charts
from shrinkdash.figures.volcano import REPORT
from shrinkdash.refusal import Refusal
from shrinkdash.wording import advice, samples, summary
from shrinkdash.wording import report as wording
from shrinkdash.wording.diagnostics import bulk_for_the_list
from shrinkdash.wording.display import as_frame, report_columns
from shrinkdash.wording.methods import methods
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.gene_sets import enrichment

MOST_ROWS = 10_000
_ROWS_PRINTED, _ROWS_WHEN_EMPTY = 40, 20
_SAMPLES_PRINTED = 60
_SETS_PRINTED = 10


def report(workspace: Workspace) -> bytes:
    """Of the current comparison, with what the others add to it."""
    analysis = workspace.analysis()
    gene_sets, gene_set_methods = _gene_sets(workspace)
    several, joint_methods = _several_comparisons(workspace)
    sections: dict[str, list[Part]] = {
        "The question": [
            Text(wording.question(analysis)),
            Text(wording.scope(workspace)),
            Text(workspace.notes, "notes"),
        ],
        "The samples": _samples(analysis),
        "The answer": _answer(analysis),
        "Figures": _figures(workspace),
        "The genes": _genes(workspace),
        "Gene sets": gene_sets,
        "Several comparisons": several,
        "Methods": _methods([methods(analysis), *gene_set_methods, *joint_methods], analysis),
        "Diagnostics, for the statistician": _diagnostics(workspace),
        "To make it again": _to_make_it_again(workspace),
    }
    title = workspace.title or workspace.current.name or analysis.source.title
    read = f"{analysis.source.title}: " * (title != analysis.source.title) + summary.overview(analysis.ranking)
    return to_html(title, f"{read}. A report by shrinkdash {__version__}.", sections)


def _rows(rows: list[dict[str, str]], caption: str = "", *, folded: bool = False) -> Rows:
    return Rows(pd.DataFrame(rows), caption, folded)


def _cautions(texts: list[str]) -> list[Text]:
    return [Text(text, "caution") for text in texts]


def _samples(analysis: Analysis) -> list[Part]:
    if (experiment := analysis.source.experiment) is None:
        return []
    warnings = samples.sample_warnings(experiment)
    return [
        Text(f"{wording.design(experiment)} {'' if warnings else samples.ALL_IS_WELL}"),
        *_cautions(warnings),
        *(Figure(chart, narrow=True) for chart in sample_charts(experiment)),
    ]


def _answer(analysis: Analysis) -> list[Part]:
    heading, detail = advice.answer(analysis)
    return [
        Text(heading, "lead"),
        Text(f"{detail} {advice.origin(analysis) if analysis.recommended.size else ''}"),
        Text(wording.leading_genes(analysis)),
        *_cautions([*advice.answer_cautions(analysis), *summary.general_notes(analysis)]),
        Text(bulk_for_the_list(analysis.ranking)),
        Text("Which prior?", "heading"),
        Text(wording.PRIORS_SIDE_BY_SIDE),
        Text(" ".join(advice.advice_text(analysis))),
        _rows(wording.list_rows(analysis)),
    ]


def _figures(workspace: Workspace) -> list[Part]:
    return [
        *map(Figure, gallery.result_charts(workspace, REPORT)),
        *(Figure(chart, narrow=True) for chart in gallery.chosen_genes_samples(workspace)),
    ]


def _genes(workspace: Workspace) -> list[Part]:
    analysis = workspace.analysis()

    def table(rows: Ints, caption: str, *, folded: bool = False) -> Rows:
        return Rows(as_frame(report_columns(analysis, rows, each_prior=workspace.output.tiers)), caption, folded)

    rows = (
        analysis.recommended.rows[:MOST_ROWS] if analysis.recommended.size else analysis.ranking.rows[:_ROWS_WHEN_EMPTY]
    )
    first, rest = rows[:_ROWS_PRINTED], rows[_ROWS_PRINTED:]
    parts: list[Part] = [table(first, wording.gene_table_caption(analysis, len(first)))]
    if len(rest):
        parts.append(table(rest, wording.rest_caption(analysis, len(first) + 1, len(rows)), folded=True))
    if len(chosen := analysis.ranking.strongest_first(workspace.output.chosen_rows(analysis))[:MOST_ROWS]):
        parts += [
            Text("Genes of interest", "heading"),
            table(chosen, "These were chosen by hand.", folded=len(chosen) > 2 * _ROWS_PRINTED),
        ]
    return parts


def _gene_sets(workspace: Workspace) -> tuple[list[Part], list[Methods]]:
    if workspace.gene_sets is None:
        return [], []
    from shrinkdash.wording import gene_sets  # scipy.sparse is slow to import

    figures = map(Figure, gallery.gene_set_charts(workspace))
    try:
        result = enrichment(workspace)
    except Refusal as refusal:
        return [Text(refusal.cause), *figures], []
    heading, detail = gene_sets.answer(result)
    table = gene_sets.as_text(gene_sets.set_table(result, result.standing.order[:_SETS_PRINTED], drivers=3))
    parts: list[Part] = [
        Text(heading, "lead"),
        Text(f"{detail} {gene_sets.matching(result)}"),
        Rows(table, gene_sets.table_key(result)),
    ]
    return [*parts, *figures], [gene_sets.methods(result, workspace.gene_sets.name)]


def _several_comparisons(workspace: Workspace) -> tuple[list[Part], list[Methods]]:
    if len(workspace.comparisons) < 2:
        return [], []
    from shrinkdash.exports.report_joint import several_comparisons  # most reports need none of what this imports

    return several_comparisons(workspace)


def _methods(paragraphs: list[Methods], analysis: Analysis) -> list[Part]:
    who = samples.sample_rows(experiment) if (experiment := analysis.source.experiment) else []
    return [
        *(Text(paragraph) for paragraph, _ in paragraphs),
        _rows(who, "Every sample, with its group.", folded=len(who) > _SAMPLES_PRINTED),
        Text("How the file was read", "heading"),
        Bullets([summary.columns_taken(analysis.study), *analysis.study.remarks]),
        Text("References", "heading"),
        Bullets(sorted({reference for _, references in paragraphs for reference in references})),
    ]


def _diagnostics(workspace: Workspace) -> list[Part]:
    analysis = workspace.analysis()
    checks: list[Part] = [Figure(chart, meaning, narrow=True) for chart, meaning in diagnostic_charts(analysis.ranking)]
    charts = [*gallery.prior_charts(analysis), *gallery.chosen_genes_posteriors(workspace)]
    return [
        *map(Text, samples.variance_prior(analysis.source.contrast)),
        _rows(summary.criterion_rows(analysis)),
        _rows(advice.error_rows(analysis), f"{advice.error_note(analysis)} {advice.ADVICE_RULE}"),
        _rows(summary.tier_rows(analysis), wording.TIERS),
        _rows(summary.evidence_rows(analysis), wording.EVIDENCE),
        *(checks or [Text(wording.NO_BULK)]),
        *(Figure(chart, narrow=True) for chart in charts),
    ]


def _to_make_it_again(workspace: Workspace) -> list[Part]:
    analysis = workspace.analysis()
    facts = provenance(analysis, workspace.output)
    for file in workspace.files:
        if file not in workspace.current.files:
            facts[f"SHA-256 of {shortened(file.name, 30)}"] = hashlib.sha256(file.read()).hexdigest()
    settings = [f"{flag} {value}" for flag, value in settings_used(analysis).items() if value]
    return [
        Text(wording.rerun(workspace)),
        Text(facts.pop("Command"), "command"),
        Facts(facts),
        Bullets(settings, inline=True),
    ]
