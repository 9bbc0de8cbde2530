"""What the whole set of tests looks like, and what that means for the result."""

from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.analysis.shape import Bulk, Histogram, Quantiles, bulk_findings, histogram_finding, quantile_finding
from shrinkdash.common.text import counted, percent, probability
from shrinkdash.refusal import Refusal

_BULK_CAUSES = {
    Bulk.SHIFTED: "a shared shift, as from normalisation, favours one direction",
    Bulk.WIDE: "either very many genes change or the p-values are too small",
    Bulk.NARROW: "either the p-values are too large or many genes were too weak to test",
}
_BULK_FOR_THE_LIST = {
    Bulk.SHIFTED: "The genes that hardly change lean one way. That can be real, or come from uneven normalisation.",
    Bulk.WIDE: (
        "Even ordinary genes differ more than chance allows. Either very many genes change, or the groups also differ "
        "in something else, such as a batch. If that is possible, trust the top of the list most."
    ),
    Bulk.NARROW: "Ordinary genes differ less than chance allows, so the lists may be shorter than they need be.",
}


def histogram_meaning(ranking: Ranking) -> str:
    found = histogram_finding(ranking)
    return {
        Histogram.FEW_TESTS: (
            f"With only {counted(ranking.used, 'test')} there is little to learn from, "
            "so the lists lean on what each prior assumes."
        ),
        Histogram.PILE_AT_ONE: (
            f"There is a pile near p = 1 ({percent(found.last_share)} of tests), often from weakly expressed "
            "genes or one-sided tests, which makes the lists stricter than they need be."
        ),
        Histogram.FLAT: "Small p-values are hardly commoner than by chance, so expect a short list or none.",
        Histogram.EXCESS: (
            f"{percent(found.first_share)} of p-values are under 0.05, where chance gives 5%, "
            "and that excess is what the priors learn from."
        ),
    }[found.kind]


def quantile_meaning(ranking: Ranking) -> str:
    return {
        Quantiles.FLOOR: (
            f"p has a floor: {ranking.tied_at_top:,} tests share the smallest value, "
            f"{probability(float(log10_p(ranking.z[0])))}, so they cannot be ranked and a strict prior may miss them."
        ),
        Quantiles.LEAVE_EARLY: "The points leave the line early, so the evidence is spread over many genes, not a few.",
        Quantiles.RISE_AT_END: "The points rise above the line at the end: those genes are stronger than chance gives.",
        Quantiles.ON_THE_LINE: "Even the best gene is near the line of chance, so no single gene stands out.",
    }[quantile_finding(ranking)]


def bulk_meaning(ranking: Ranking) -> str:
    """For the statistician."""
    bulk = ranking.bulk
    if isinstance(bulk, Refusal):
        return bulk.cause
    centre = f"centre {bulk.centre:.2f} and " if ranking.study.signed else ""
    found = f"The bulk of z has {centre}width {bulk.width:.2f}"
    if not (causes := [_BULK_CAUSES[kind] for kind in bulk_findings(ranking)]):
        return f"{found}, close enough to what the p-values assume."
    assumed = "0 and 1" if ranking.study.signed else "1"
    return f"{found}, where the p-values assume {assumed}: {', and '.join(causes)}."


def bulk_for_the_list(ranking: Ranking) -> str:
    """The same for a biologist. Empty when the bulk is as assumed, or has been allowed for."""
    return "" if ranking.null else " ".join(_BULK_FOR_THE_LIST[kind] for kind in bulk_findings(ranking))


def doubts(ranking: Ranking) -> list[str]:
    """What she should hear about the p-values without asking. None when they look sound."""
    if ranking.is_partial:
        return []
    is_odd = histogram_finding(ranking).kind in (Histogram.FEW_TESTS, Histogram.PILE_AT_ONE)
    shape = histogram_meaning(ranking) if is_odd else bulk_for_the_list(ranking)
    return list(filter(None, [shape, quantile_meaning(ranking) if ranking.tied_at_top else ""]))
