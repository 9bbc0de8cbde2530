"""The summary that the command prints."""

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.recommended import Outcome
from shrinkdash.analysis.rule import BH
from shrinkdash.common.options import flag
from shrinkdash.common.text import shortened
from shrinkdash.genes.naming import row_names
from shrinkdash.wording.advice import advice_text, answer, answer_cautions, error_text, origin
from shrinkdash.wording.diagnostics import bulk_for_the_list
from shrinkdash.wording.summary import (
    cautions,
    columns_taken,
    cut_off_text,
    facts,
    general_notes,
    headline,
    overview,
    up_means,
)

_NAMED = 8


def _answer_lines(analysis: Analysis) -> list[str]:
    heading, detail = answer(analysis)
    lines, recommended = [detail], analysis.recommended
    if analysis.outcome is Outcome.ONLY_BH:
        lines.append(f"To make it the recommended list, add {flag('recommended_prior')} {BH}.")
    if recommended.size:
        lines += [origin(analysis), f"Cut-off: {cut_off_text(recommended.cut_off)}"]
    rows = recommended.rows if recommended.size else analysis.ranking.rows
    names = dict.fromkeys(shortened(name, 24) for name in row_names(analysis.study, rows[:_NAMED]))
    lines.append(f"{'Strongest' if recommended.size else 'Top of the ranking'}: {', '.join(names)}")
    lines += [*answer_cautions(analysis), up_means(analysis.study), *general_notes(analysis)]
    return [heading, *(f"  {line}" for line in [*lines, bulk_for_the_list(analysis.ranking)] if line)]


def summary_lines(analysis: Analysis) -> list[str]:
    """For the command: what was read, the recommended list, then every other. They hold the user's text."""
    errors = (f"{analysis.fit(key).prior.label} {error_text(one.total)}" for key, one in analysis.advice.errors.items())
    lines = [f"{analysis.source.title}: {overview(analysis.ranking)}", "", *_answer_lines(analysis)]
    remarks = [columns_taken(analysis.study), *analysis.study.remarks]
    if experiment := analysis.source.experiment:
        from shrinkdash.wording import samples  # a table of results needs none of its imports

        remarks += samples.variance_prior(analysis.source.contrast)
        if warnings := samples.sample_warnings(experiment, with_flags=True):
            lines += ["", "Check the samples", *(f"  {warning}" for warning in warnings)]
    lines += ["", *remarks]
    lines += ["", advice_text(analysis)[0], f"  Estimated squared error: {'; '.join(errors)}"]
    for gene_list in analysis.all_lists:
        lines += ["", f"{gene_list.label}: {headline(gene_list)} with {gene_list.criterion}"]
        lines += [f"  {name}: {value}" for name, value in facts(gene_list).items()]
        lines += [f"  {caution}" for caution in cautions(gene_list)]
    return lines
