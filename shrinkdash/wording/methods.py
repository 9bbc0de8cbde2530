"""A methods paragraph for a paper, with its references."""

from shrinkdash import __version__
from shrinkdash.analysis.comparison import Analysis
from shrinkdash.common.text import percent
from shrinkdash.inputs.reading import STATISTICS
from shrinkdash.model.priors.student_t import StudentT
from shrinkdash.wording.summary import headline

_BH = (
    "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical and powerful approach to "
    "multiple testing. Journal of the Royal Statistical Society B 57(1), 289–300."
)
_EFRON = "Efron B (2007). Size, power and false discovery rates. Annals of Statistics 35(4), 1351–1377."
_SMYTH = (
    "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in microarray "
    "experiments. Statistical Applications in Genetics and Molecular Biology 3(1), article 3."
)
_TESTS = {"moderated": "moderated t-tests (Smyth 2004)", "pooled": "pooled t-tests", "welch": "Welch's t-tests"}


def _lowered(label: str) -> str:
    return label[0].lower() + label[1:]


def methods(analysis: Analysis) -> tuple[str, list[str]]:
    study, ranking = analysis.study, analysis.ranking
    references = {StudentT.reference, _BH}
    if groups := study.expression:
        test = analysis.source.design.test
        origin = f"{_TESTS[test]} of {groups.case_name} against {groups.control_name}"
        references |= {_SMYTH} if test == "moderated" else set()
    else:
        layout = analysis.source.guess.layout
        origin = f"the {layout or 'input'} table's statistic ({_lowered(STATISTICS[study.reading.statistic or 'p'])})"
    sentences = [f"z-scores for {ranking.used:,} tests were derived from {origin}."]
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
        rate = "" if gene_list.fdr is None else f" (estimated false discovery rate {percent(gene_list.fdr)})"
        sentences.append(f"Under {prior.description}, {headline(gene_list)} had {gene_list.criterion}{rate}.")
    if analysis.rule.min_fold_change > 1:
        sentences.append(
            f"These counts also required a raw fold change of at least {analysis.rule.min_fold_change:g}; "
            "the rates are those before that filter."
        )
    sentences.append(
        "A list's false discovery rate was estimated as its largest q-value (Benjamini and Hochberg 1995)."
    )
    return " ".join(sentences), sorted(references)
