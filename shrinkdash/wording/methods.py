"""A methods paragraph for a paper, with its references."""

from shrinkdash import __version__
from shrinkdash.analysis import Analysis
from shrinkdash.analysis.advice import FAVOURED
from shrinkdash.analysis.lists import GeneList
from shrinkdash.analysis.rule import BH, BH_LABEL
from shrinkdash.common.text import joined, percent
from shrinkdash.inputs.reading import STATISTICS
from shrinkdash.model.priors import MAIN_PRIORS
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.wording.advice import named
from shrinkdash.wording.summary import headline, up_means

_BH = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to "
    "multiple testing. Journal of the Royal Statistical Society B 57(1), 289–300."
)
_EFRON = "Efron B (2007). Size, power and false discovery rates. Annals of Statistics 35(4), 1351–1377."
_STEIN = (
    "Stein CM (1981). Estimation of the mean of a multivariate normal distribution. Annals of Statistics 9(6), "
    "1135–1151."
)


def _lowered(label: str) -> str:
    return label[0].lower() + label[1:]


def methods(analysis: Analysis) -> tuple[str, list[str]]:
    study, ranking = analysis.study, analysis.ranking
    references = {StudentT.reference, _BH, _STEIN}
    sentences: list[str] = []
    if experiment := analysis.source.experiment:
        from shrinkdash.wording.samples import design_methods  # a table of results needs none of its imports

        sentences, cited = design_methods(experiment)
        references |= cited
        origin = "these t statistics"
    else:
        layout = analysis.source.guess.layout
        origin = f"the {layout or 'input'} table's statistic ({_lowered(STATISTICS[study.reading.statistic or 'p'])})"
    sentences.append(f"z-scores for {ranking.used:,} tests were derived from {origin}.")
    if ranking.is_partial:
        sentences.append(f"These were the largest of {study.total_tests:,} tests; the rest were treated as censored.")
    if null := ranking.null:
        references.add(_EFRON)
        sentences.append(
            f"They were standardised by an empirical null with centre {null.centre:.3f} and width {null.width:.3f} "
            "(Efron 2007)."
        )
    sentences.append(
        "Each was modelled as a true mean plus standard normal noise (Song 2020), and posteriors were computed by "
        f"quadrature in shrinkdash {__version__}."
    )
    for key, gene_list in analysis.lists.items():
        prior = analysis.fits[key].prior
        references.add(prior.reference)
        sentences.append(f"Under {prior.description}, {_outcome(gene_list)}.")
    sentences += [*_recommendation(analysis), *_filters(analysis), up_means(study) if study.sides else ""]
    sentences.append(
        "A list's false discovery rate was estimated as the number of tests expected to pass its cut-off by chance, "
        "divided by its length (Benjamini and Hochberg 1995)."
    )
    if ranking.unit != "gene":
        sentences.append(f"Counts and rates are of {ranking.unit}s.")
    return " ".join(filter(None, sentences)), sorted(references)


def _outcome(gene_list: GeneList) -> str:
    rate = "" if gene_list.fdr is None else f" (estimated false discovery rate {percent(gene_list.fdr)})"
    return f"{headline(gene_list)} had {gene_list.criterion}{rate}"


def _recommendation(analysis: Analysis) -> list[str]:
    advised, used = named(analysis.advice.prior), named(analysis.recommended_prior)
    candidates = joined([named(key) for key in MAIN_PRIORS])
    advice = (
        f"Stein's unbiased estimate of squared error (Stein 1981) was used to compare {candidates}, "
        f"keeping {named(FAVOURED)} unless another was lower by one standard error; this favoured {advised}."
    )
    source = f"{BH_LABEL}'s procedure" if analysis.rule.recommended_prior == BH else used
    return [
        advice,
        f"The reported list is that of {source}, in which {_outcome(analysis.recommended)}.",
        f"Reported effects are posterior means under {used}.",
    ]


def _filters(analysis: Analysis) -> list[str]:
    rule, said = analysis.rule, []
    if rule.min_fold_change > 1:
        said.append(f"These counts also required a raw fold change of at least {rule.min_fold_change:g}.")
    if rule.true_fold_change > 1:
        said.append(
            f"The reported list also required a posterior probability of at least {rule.true_fold_chance:g} that the "
            f"true fold change was at least {rule.true_fold_change:g}."
        )
    return [*said, "The rates are those before filtering on fold change."] if said else []
