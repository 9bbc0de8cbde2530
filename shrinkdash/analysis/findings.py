"""What must be known about a list beside its length."""

from dataclasses import dataclass

import numpy as np

from shrinkdash.analysis.effects import chance_of_effect, least_effect
from shrinkdash.analysis.lists import BH_RATE, GeneList
from shrinkdash.analysis.rule import BH, Rule
from shrinkdash.genes.index import gene_index
from shrinkdash.inputs.tails import p_from_z

USUAL_P = 0.05
_ROUNDING = 0.005  # the share by which two counts at one rate can differ through a file's rounding


@dataclass(frozen=True)
class ListFindings:
    weakest_p: float | None  # only where it is past `USUAL_P`
    only_bounded: int  # tests under the cut-off whose p is a bound, so that they might pass
    own_count: int | None  # what the file's own adjusted p passes, where that is not Benjamini–Hochberg's count


def findings(gene_list: GeneList) -> ListFindings:
    ranking = gene_list.ranking
    weakest = float(p_from_z(ranking.z[gene_list.places[-1]])) if gene_list.size else 0.0
    bounded = ranking.places[ranking.study.at_least] if ranking.study.at_least.any() else np.empty(0)
    own_count = None
    if gene_list.key == BH and not ranking.null and ranking.own_adjusted is not None:
        own = int(np.count_nonzero(ranking.own_adjusted <= BH_RATE))
        own_count = own if abs(own - gene_list.passing) > _ROUNDING * own else None
    only_bounded = int(np.count_nonzero(bounded >= gene_list.passing))
    return ListFindings(weakest if weakest > USUAL_P else None, only_bounded, own_count)


def distinct_genes(gene_list: GeneList) -> int | None:
    """How many genes the list names, where its rows are not genes themselves."""
    study = gene_list.ranking.study
    if gene_list.ranking.unit == "gene" or study.symbols is None:
        return None
    return len(gene_index(study).first(gene_list.rows)[0])


def share_too_small(recommended: GeneList, rule: Rule) -> float | None:
    """The expected share of the list whose true fold change is under the one asked for, if one is."""
    if recommended.fit is None or recommended.large_enough is None or not recommended.size:
        return None
    least = least_effect(recommended.ranking, rule.true_fold_change, "true_fold_change")
    return float(1 - chance_of_effect(recommended.ranking, recommended.fit, recommended.rows, least).mean())
