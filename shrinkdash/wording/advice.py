"""Which prior suits a data set, from the number and strength of its signals. No Bayes factor enters."""

from dataclasses import dataclass

from shrinkdash.analysis.lists import GeneList, select, yardstick
from shrinkdash.analysis.model_settings import Model
from shrinkdash.analysis.ranking import Ranking
from shrinkdash.analysis.rule import Rule
from shrinkdash.common.text import percent
from shrinkdash.wording.summary import headline

# Shares of all tests that pass 5% FDR.
_MANY = 0.10
_FEW = 0.01
# The t prior's loss comes from borderline genes, so it wins when its list is nearly all of the horseshoe's.
_STRONG = 0.88
_MIXED = 0.5  # under this share of the horseshoe's list, most signals are weak
_TOLERABLE_FDR = 0.10


@dataclass(frozen=True)
class Advice:
    prior: str  # a key of the registry
    finding: str
    suggestion: str


def _described(gene_list: GeneList) -> str:
    if gene_list.fdr is None:
        return "selects no gene here, though its estimates still stand"
    return f"selects {headline(gene_list)}, with an estimated false discovery rate of {percent(gene_list.fdr)}"


def advise(ranking: Ranking) -> Advice:
    """Judged at the default settings, so that the advice describes the data alone."""
    model, rule = Model(), Rule()
    strict, broad, mixture = (
        select(key, ranking.fit(model.prior(key)), ranking, rule)
        for key in ("student_t", "horseshoe", "adaptive_mixture")
    )
    familiar = yardstick(ranking, rule)
    share = familiar.size / ranking.study.total_tests
    passing = f"5% FDR passes {headline(familiar)}"
    use_mixture = f"Use the adaptive mixture, which learns the sizes of the effects: it {_described(mixture)}."
    if broad.size and not mixture.size:
        use_mixture = f"Use the adaptive mixture for estimates; for a list, the horseshoe {_described(broad)}."

    if ranking.is_partial and broad.runs_off_table:
        finding = "This partial table ends before the cut-offs do, so it cannot show how many signals are weak."
        return Advice(mixture.key, finding, use_mixture)
    if share >= _MANY and familiar.size >= 10:
        finding = f"Your signals are many: {passing}, {percent(share)} of all tests, where the paper expects few."
        return Advice(mixture.key, finding, use_mixture)
    if strict.size and strict.size >= _STRONG * broad.size:
        finding = f"Your signals are few and strong: {passing}, and hardly any is borderline."
        return Advice(
            strict.key, finding, f"Use the t prior, which estimates such signals best: it {_described(strict)}."
        )
    if strict.size > _MIXED * broad.size and share < _FEW and broad.fdr is not None and broad.fdr <= _TOLERABLE_FDR:
        finding = (
            f"Your signals are few and of mixed strength: {passing}, and the strict t prior keeps {strict.size:,}."
        )
        return Advice(broad.key, finding, f"Use the horseshoe, which keeps borderline genes: it {_described(broad)}.")
    if not familiar.size and not broad.size:
        return Advice(
            mixture.key, "Any signals are weak: no gene passes 5% FDR or stands out from chance.", use_mixture
        )
    if ranking.tied_at_top:
        finding = f"A floor on p hides how strong your best genes are, though {passing}."
        return Advice(mixture.key, finding, use_mixture)
    finding = f"Many of your signals are weak: {passing}, and the strict t prior keeps {strict.size:,}."
    return Advice(mixture.key, finding, use_mixture)
