"""What is said about a matrix's samples and its design."""

import math

from shrinkdash.common.text import counted, joined, percent, shortened
from shrinkdash.expression import Contrast, Experiment
from shrinkdash.expression.offers import Offer
from shrinkdash.expression.sample_checks import Finding, Misplaced, Outlier, UnequalDistributions
from shrinkdash.expression.study import OBSTACLES

ALL_IS_WELL = "No sample stands out, none lies clearly with the other group, and their distributions are alike."
LEFT_OUT, NO_GROUP = "(left out)", "(none)"

_SMYTH = (
    "Smyth GK (2004). Linear models and empirical Bayes methods for assessing differential expression in microarray "
    "experiments. Statistical Applications in Genetics and Molecular Biology 3(1), article 3."
)
_BOLSTAD = (
    "Bolstad BM, Irizarry RA, Åstrand M, Speed TP (2003). A comparison of normalization methods for high density "
    "oligonucleotide array data based on variance and bias. Bioinformatics 19(2), 185–193."
)
_TESTS = {"moderated": "moderated t-tests (Smyth 2004)", "pooled": "pooled t-tests", "welch": "Welch's t-tests"}
_SCALES = {
    "log2": "were taken as log2",
    "log10": "were converted from log10 to log2",
    "ln": "were converted from natural logs to log2",
    "linear": "were log2-transformed",
    "fraction": "were converted from fractions to log2 odds",
}
_MOST_NAMED = 6
_MOST_ANNOTATIONS = 8


def _some(names: list[str] | tuple[str, ...]) -> str:
    more = len(names) - _MOST_NAMED
    return joined([*names[:_MOST_NAMED], f"{more} more"] if more > 1 else names)


def group_sizes(experiment: Experiment) -> str:
    case, control = (
        f"{group} ({counted(len(experiment.groups[group]), 'sample')})"
        for group in (experiment.case, experiment.control)
    )
    return f"{case} against {control}"


def finding_text(finding: Finding) -> str:
    match finding:
        case Misplaced(sample, group, lies_with):
            return f"Sample {sample} is labelled {group}, but lies with the {lies_with} samples. Was it mislabelled?"
        case Outlier(sample, group, ratio):
            return (
                f"Sample {sample} ({group}) is an outlier: {ratio:.1f} times as far from the others as is usual here. "
                "Check its quality."
            )
        case UnequalDistributions(samples, shift):
            return (
                f"The samples' distributions differ: the values of {_some(samples)} lie up to {2**shift:.1f}-fold "
                "above or below the others'. If the matrix was never normalised, use quantile normalisation."
            )


def offer_text(offer: Offer) -> str:
    """What follows the annotation's name."""
    if offer.obstacle == "averaged":
        return "shows that some samples come from one individual, and should count once"
    if offer.obstacle:
        return OBSTACLES[offer.obstacle]
    if offer.explained is None:
        return "would leave no samples to show the noise"
    if offer.explained < 0.01:
        return "explains no more than chance would"
    return f"explains {percent(round(offer.explained, 2))} of the variation within the groups"


def sample_warnings(experiment: Experiment | None, *, with_flags: bool = False) -> list[str]:
    """Samples that look wrong, and annotations that are not allowed for although they seem to matter."""
    if experiment is None:
        return []
    flags = {Misplaced: "--move or --leave-out", Outlier: "--leave-out", UnequalDistributions: "--normalise"}
    findings = experiment.checks.findings
    said = [(finding_text(finding), flags[type(finding)]) for finding in findings]
    said += [(_missed_text(offer), "--adjust") for offer in experiment.offers if offer.is_missed]
    if not with_flags:
        return [text for text, _ in said]
    unasked = [one.name for one in experiment.adjustments.kept if experiment.design.adjust is None]
    undoing = [f"The test allows for {joined(unasked)}. To undo that, give --adjust none."] if unasked else []
    return [f"{text} See {flag}." for text, flag in said] + undoing


def _missed_text(offer: Offer) -> str:
    if offer.obstacle == "averaged":
        return f"Some samples in a group have the same {offer.name}, and are wrongly counted as independent."
    # A batch that follows the groups explains little within them, and does the most harm.
    risk = " Its name suggests a batch or pairs, which can mimic or hide a difference." if offer.is_by_default else ""
    return f"{offer.name} is not allowed for, and {offer_text(offer)}.{risk}"


def variance_prior(contrast: Contrast | None) -> list[str]:
    """For the statistician. Empty unless the test is the moderated t."""
    if contrast is None or (df := contrast.model.prior_df) is None:
        return []
    return [
        f"The variances are moderated with {f'{df:.4f}' if df < math.inf else 'infinite'} prior degrees of freedom."
    ]


def sample_rows(experiment: Experiment) -> list[dict[str, str]]:
    """Every sample of the matrix, the compared ones first, with the annotations that tell samples apart."""
    grouping = experiment.grouping
    known = {name: cells for name, cells in experiment.known.values.items() if len(set(cells.values())) > 1}
    shown = [name for name in known if name in experiment.annotations and list(known[name]) != [*known[name].values()]]
    shown.sort(key=lambda name: experiment.annotations[name] not in experiment.wanted)
    order = {group: place for place, group in enumerate(grouping.fitted)}

    def row(sample: str) -> dict[str, str]:
        group = grouping.group_of.get(sample, LEFT_OUT if sample in grouping.left_out else NO_GROUP)
        if sample in grouping.moved and sample not in grouping.left_out:
            group += " (moved)"
        notes = {name: shortened(known[name].get(sample, ""), 60) for name in shown[:_MOST_ANNOTATIONS]}
        return {"Sample": sample, "Group": group} | {
            name + " " * (name in ("Sample", "Group")): note for name, note in notes.items()
        }

    samples = sorted(experiment.matrix.samples, key=lambda one: order.get(grouping.group_of.get(one, ""), len(order)))
    return list(map(row, samples))


def design_methods(experiment: Experiment) -> tuple[list[str], set[str]]:
    """Sentences for a methods paragraph, and their references."""
    design, grouping, adjustments = experiment.design, experiment.grouping, experiment.adjustments
    offset = f" after adding {experiment.logged.offset:g}" if experiment.logged.offset else ""
    normalised = " and quantile normalised (Bolstad et al. 2003)" if design.normalise else ""
    said = [f"Expression values {_SCALES[experiment.logged.scale]}{offset}{normalised}."]
    if grouping.left_out:
        said.append(f"These samples were excluded: {joined(grouping.left_out)}.")
    said += [f"Sample {sample} was reassigned to {group}." for sample, group in grouping.moved.items()]
    if adjustments.averaged_by:
        said.append(f"Samples with the same {adjustments.averaged_by.name} in one group were averaged.")
    terms = [one.name + (" (numeric)" if one.numbers is not None else "") for one in adjustments.kept]
    others = list(grouping.fitted[2:])
    model = [f"also held the groups {joined(others)}"] * bool(others) + [f"adjusted for {joined(terms)}"] * bool(terms)
    within = f", in a linear model that {' and '.join(model)}" if model else ""
    said.append(f"Each row was tested for {group_sizes(experiment)} by {_TESTS[design.test]}{within}.")
    said += [
        f"{one.name} was confounded with the groups and could not be adjusted for." for one in adjustments.confounded
    ]
    used = {_SMYTH: design.test == "moderated", _BOLSTAD: design.normalise}
    return said, {reference for reference, is_used in used.items() if is_used}
