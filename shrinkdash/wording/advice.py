"""The recommended list, and the advice on priors that it follows."""

from shrinkdash.analysis import Analysis
from shrinkdash.analysis.advice import FAVOURED
from shrinkdash.analysis.findings import distinct_genes, share_too_small
from shrinkdash.analysis.recommended import Outcome
from shrinkdash.analysis.rule import ADVISED, BH, BH_LABEL
from shrinkdash.common.text import counted, percent
from shrinkdash.model.priors import PRIORS
from shrinkdash.wording.summary import direction_text, headline, limitations, p_text, why_empty

ERROR_MEANING = (
    "The error says how far a prior's shrunken values are expected to lie from the true ones, squared and summed over "
    "all your genes."
)
ADVICE_RULE = (
    "The error is Stein's unbiased estimate, Σ (z − mean)² + 2 Σ sd² − n, and differences between priors are far more "
    f"precise than the totals. {PRIORS[FAVOURED].label} is advised unless another main prior is lower by one standard "
    "error; then the lowest is."
)


def named(key: str) -> str:
    """A prior's name within a sentence."""
    return PRIORS[key].name


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]


def answer(analysis: Analysis) -> tuple[str, str]:
    """A heading, and the sentences under it."""
    recommended, ranking = analysis.recommended, analysis.ranking
    rate = f"a false discovery rate of {100 * analysis.rule.recommended_fdr:g}%"
    if analysis.outcome is Outcome.NOTHING:
        return "Nothing passes so strict a rate" if analysis.bh.passing else "Nothing stands out from chance", (
            f"No list is advised: no {ranking.unit} passes {rate}. The best has p = {p_text(ranking.z[0])}, among "
            f"{counted(ranking.study.total_tests, 'test')}. The ranking still shows which come closest."
        )
    if analysis.outcome is Outcome.ONLY_BH:
        passing = counted(ranking.count_at_fdr(analysis.rule.recommended_fdr), ranking.unit)
        return f"{BH_LABEL} lists {passing}", (
            f"{_capital(named(analysis.recommended_prior))} recommends none. The usual correction for many tests, "
            f"{BH_LABEL}'s, passes {passing} at {rate}. You can use that list, and treat it as tentative."
        )
    if analysis.outcome is Outcome.TOO_SMALL:
        return "No change is large enough", why_empty(recommended)
    return f"Recommended: {headline(recommended)}", " ".join([_make_up(analysis), _error_rate(analysis)]).strip()


def _make_up(analysis: Analysis) -> str:
    genes = distinct_genes(analysis.recommended)
    parts = [direction_text(analysis.recommended), "" if genes is None else f"naming {counted(genes, 'gene')}"]
    return _capital(", ".join(filter(None, parts))) + "." if any(parts) else ""


def _error_rate(analysis: Analysis) -> str:
    recommended, unit = analysis.recommended, analysis.ranking.unit
    expected = round(recommended.by_chance)
    by_chance = f"about {counted(expected, unit)}" if expected else f"less than one {unit}"
    before = f"among the {recommended.passing:,} that pass before the fold-change filter"
    said = (
        f"Chance alone would put {by_chance} {before if recommended.is_filtered else 'on this list'}: "
        f"a false discovery rate of {percent(recommended.fdr or 0)}."
    )
    if (too_small := share_too_small(recommended, analysis.rule)) is not None:
        fold = analysis.rule.true_fold_change
        said += f" The share expected to change less than {fold:g}-fold is {percent(too_small)}."
    return said


def origin(analysis: Analysis) -> str:
    """Where a recommended list comes from."""
    rule, prior = analysis.rule, named(analysis.recommended_prior)
    rate = f"{100 * rule.recommended_fdr:g}%"
    if rule.recommended_prior == BH:
        return f"This is {BH_LABEL}'s list at {rate}, with effects shrunken by {prior}."
    why = "advised for your data" if rule.recommended_prior in (ADVISED, analysis.advice.prior) else "your choice"
    if analysis.recommended.passing == analysis.lists[analysis.recommended_prior].passing:
        return f"It comes from {prior}, {why}, whose whole list is within a false discovery rate of {rate}."
    return f"It comes from {prior}, {why}, and is cut at a false discovery rate of {rate}."


def answer_cautions(analysis: Analysis) -> list[str]:
    """Why a list is empty is in the answer itself."""
    return limitations(analysis.recommended)


def advice_text(analysis: Analysis) -> tuple[str, str]:
    """The finding, and what follows from it."""
    advice = analysis.advice
    prior = named(advice.prior)
    if advice.prior == advice.lowest:
        finding = f"Of the main priors, {prior} has the lowest estimated error on your data."
    elif advice.prior == FAVOURED:
        finding = f"On your data, no prior is clearly better than {prior}, which is the hardest for noise to fool."
    else:
        finding = f"On your data, {prior} is clearly better than {named(FAVOURED)}."
    if advice.is_partial:
        finding += " This is less sure than for a whole table, as the tests left out had to be inferred."
    if analysis.outcome is not Outcome.LISTED:
        return finding, f"Use {prior} for shrunken effects. No prior's list is recommended at these settings."
    if analysis.rule.recommended_prior in (ADVISED, advice.prior):
        return finding, f"Use {prior}. It gives the recommended list of {headline(analysis.recommended)}."
    return finding, f"{_capital(prior)} is advised, but you chose another source for the recommended list."


def error_text(total: float) -> str:
    return f"{round(total):,}".replace("-", "−")


def error_rows(analysis: Analysis) -> list[dict[str, str]]:
    advice, against = analysis.advice, f"Difference from {PRIORS[FAVOURED].label} (± standard error)"
    rows = [
        {
            "Prior": PRIORS[key].label + (" (advised)" if key == advice.prior else ""),
            "Estimated squared error": error_text(error.total),
            against: "" if key == FAVOURED else f"{error_text(error.excess)} ± {error_text(error.excess_se)}",
        }
        for key, error in advice.errors.items()
    ]
    return [*rows, {"Prior": "No shrinkage", "Estimated squared error": error_text(advice.unshrunken), against: ""}]


def error_note(analysis: Analysis) -> str:
    """What the figures mean, and how one can be negative."""
    said = f"{ERROR_MEANING} With no shrinkage it is {error_text(analysis.advice.unshrunken)}."
    if any(error.total < 0 for error in analysis.advice.errors.values()):
        said += " An estimate falls under 0 by chance, or when p-values are cautious; their order still holds."
    return said
