"""The sentences that only the report has."""

from shrinkdash.analysis import Analysis
from shrinkdash.common.text import counted, joined
from shrinkdash.expression import Experiment
from shrinkdash.wording.advice import answer
from shrinkdash.wording.samples import group_sizes
from shrinkdash.wording.summary import about, cautions, direction_text, rate_text, up_means
from shrinkdash.wording.top_genes import top_gene_columns
from shrinkdash.workspace import Workspace

PRIORS_SIDE_BY_SIDE = (
    "Noise makes the largest measured changes look larger than they are, so each is shrunk towards zero. How far "
    "depends on a prior: an assumption about how many genes change, and by how much. All priors rank the genes alike, "
    "and differ in where their lists stop."
)
TIERS = "A tier is the genes between two lists' cut-offs. The surest come first."
EVIDENCE = "The log Bayes factor measures fit to the histogram of z only. It does not say which prior estimates better."
NO_BULK = "A partial table has no ordinary genes to check against chance."
_WHERE = "in the folder that holds the input, with the Python environment that has shrinkdash active"
_NAMED = 6


def question(analysis: Analysis) -> str:
    ranking, sides = analysis.ranking, analysis.study.sides
    tests = f"the {counted(analysis.study.total_tests, ranking.unit)} tested"
    change = "differ between {} and {}".format(*sides) if sides else "change"
    way = up_means(analysis.study) or "The table gives no direction, so nothing here is called up or down."
    return f"Which of {tests} really {change}, and by how much? {way}"


def scope(workspace: Workspace) -> str:
    """Empty with one comparison."""
    if len(workspace.comparisons) < 2:
        return ""
    return (
        f"This is {workspace.names[workspace.position]}, one of {len(workspace.comparisons)} comparisons. What they "
        "share, and where they differ, is under Several comparisons."
    )


def comparison_rows(workspace: Workspace) -> list[dict[str, str]]:
    analyses = {name: workspace.analysis(one) for name, one in workspace.ready.items()}
    return [
        {"Comparison": name, "Answer": answer(one)[0], "Direction": up_means(one.study) or "None"}
        for name, one in analyses.items()
    ]


def rerun(workspace: Workspace) -> str:
    if len(workspace.comparisons) > 1 or workspace.gene_sets:
        return f"A saved analysis makes all of this again. For this comparison's table alone, run this {_WHERE}:"
    return f"Run this {_WHERE}:"


def design(experiment: Experiment) -> str:
    allowed = joined([one.name for one in experiment.adjustments.kept])
    return f"The comparison is {group_sizes(experiment)}{f', allowing for {allowed}' * bool(allowed)}."


def leading_genes(analysis: Analysis) -> str:
    names = joined(list(top_gene_columns(analysis, _NAMED)[0].cells))
    return f"Strongest evidence: {names}." if analysis.recommended.size else f"Top of the ranking: {names}."


def list_rows(analysis: Analysis) -> list[dict[str, str]]:
    unit = analysis.ranking.unit
    return [
        {
            "List": one.label,
            unit.capitalize() + "s": "at least " * one.runs_off_table + f"{one.size:,}",
            "False discoveries": rate_text(one) if one.size else "",
            "About it": " ".join([f"{direction_text(one)}.".lstrip("."), about(one), *cautions(one)]).strip(),
        }
        for one in analysis.all_lists
    ]


def gene_table_caption(analysis: Analysis, shown: int) -> str:
    listed, unit = analysis.recommended.size, analysis.ranking.unit
    if not listed:
        which = f"Nothing is recommended. The top {shown:,} of the ranking are shown all the same."
    elif shown < listed:
        which = f"The first {shown:,} of the {counted(listed, f'recommended {unit}')}, strongest first."
    else:
        which = "The recommended list, strongest first."
    return f"{which} Shrunken is the best estimate of the true value. {up_means(analysis.study)}".strip()


def rest_caption(analysis: Analysis, first: int, last: int) -> str:
    more = " (the results table has the rest)" if last < analysis.recommended.size else ""
    return f"Recommended {analysis.ranking.unit}s {first:,} to {last:,}{more}"
