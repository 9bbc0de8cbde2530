"""What the whole set of tests looks like, and what that means for the result."""

import numpy as np

from shrinkdash.analysis.ranking import Ranking, log10_p
from shrinkdash.common.arrays import Floats, log_spaced
from shrinkdash.common.text import counted, percent
from shrinkdash.inputs.tails import z_from_log_p
from shrinkdash.model.null import MATERIAL_SHIFT
from shrinkdash.refusal import Refusal
from shrinkdash.wording.summary import p_text

FEW_TESTS = 200
_BINS = 20
_MEDIAN_NULL_Z = 0.67449
_CHANCE_SDS = 4


def p_histogram(ranking: Ranking) -> tuple[Floats, Floats]:
    edges = np.linspace(0, 1, _BINS + 1)
    below = [ranking.count_above(z) for z in z_from_log_p(np.log(edges[1:-1]))]
    return edges, np.diff([0, *below, ranking.used]).astype(float)


def quantile_pairs(ranking: Ranking, most: int = 500) -> tuple[Floats, Floats]:
    """Expected and observed −log10 p, at ranks that thin out away from the top."""
    ranks = log_spaced(ranking.used, most)
    return -np.log10((ranks - 0.5) / ranking.used), -log10_p(ranking.z[ranks - 1])


def histogram_meaning(ranking: Ranking) -> str:
    if ranking.used < FEW_TESTS:
        return (
            f"With only {counted(ranking.used, 'test')} there is little to learn the overall shrinkage (τ) from, "
            "so the lists lean on the priors."
        )
    counts = p_histogram(ranking)[1]
    usual = np.median(counts[_BINS // 2 :])
    if counts[-1] > 1.3 * usual + _CHANCE_SDS * np.sqrt(usual + 1):
        return (
            f"There is a pile near p = 1 ({percent(counts[-1] / ranking.used)} of tests), often from weakly expressed "
            "genes or one-sided tests, which makes the lists stricter than they need be."
        )
    chance = ranking.used / _BINS
    if counts[0] < chance + _CHANCE_SDS * np.sqrt(chance):
        return "Small p-values are hardly commoner than by chance, so expect a short list or none."
    return (
        f"{percent(counts[0] / ranking.used)} of p-values are under 0.05, where chance gives 5%, "
        "and that excess is what the priors learn from."
    )


def quantile_meaning(ranking: Ranking) -> str:
    best = abs(ranking.z[0])
    if tied := ranking.tied_at_top:
        return (
            f"p has a floor: {tied:,} tests share the smallest value, {p_text(best)}, so they cannot be ranked "
            "and a strict prior may miss them."
        )
    if ranking.used >= FEW_TESTS and abs(ranking.z[ranking.used // 2]) > 1.2 * _MEDIAN_NULL_Z:
        return "The points leave the line early, so the evidence is spread over many genes, not held by a few."
    if log10_p(best) < np.log10(0.05 / ranking.used):
        return "The points rise above the line at the end, and those genes are stronger than chance would give."
    return "Even the best gene is near the line of chance, so no single gene stands out."


def bulk_meaning(ranking: Ranking) -> str:
    bulk = ranking.bulk
    if isinstance(bulk, Refusal):
        return bulk.cause
    centre = f"centre {bulk.centre:.2f} and " if ranking.study.signed else ""
    found = f"The bulk of z has {centre}width {bulk.width:.2f}"
    if not bulk.clearly_off:
        return f"{found}, close enough to what the p-values assume."
    found += ", where the p-values assume " + ("0 and 1" if ranking.study.signed else "1")
    meanings = []
    if abs(bulk.centre) > MATERIAL_SHIFT:
        meanings.append("a shared shift, as from normalisation, favours one direction")
    if bulk.width > 1.05:
        meanings.append("either very many genes change or the p-values are too small")
    elif bulk.width < 0.95:
        meanings.append("either the p-values are too large or many genes were too weak to test")
    return f"{found}: {', and '.join(meanings)}."
