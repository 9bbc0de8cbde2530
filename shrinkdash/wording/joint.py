"""Several comparisons together, in words. Their names are the user's text."""

from itertools import combinations

import numpy as np

from shrinkdash.common.text import counted, joined, percent
from shrinkdash.genes.matching import OppositeSigns
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.verdicts import MOST_GAIN, RATE, Verdict
from shrinkdash.model.joint import REFERENCE
from shrinkdash.wording.joint_tables import pattern_rows
from shrinkdash.wording.summary import up_means

MEANINGS = {
    Verdict.DIFFERS: f"The size or direction of the change differs between comparisons, at a {RATE:.0%} false "
    "discovery rate.",
    Verdict.SHARED: "Changes in the same direction in every comparison that tested it, and no difference was found.",
    Verdict.CANNOT_TELL: "Changes somewhere, but the data show neither that the others do too nor that they differ. "
    "Being on one list and not on another is no evidence of a difference.",
}
HOW_TO_FILTER = "Tick patterns to see only their genes below. Unclear does not mean unchanged."
NOISE_KEY = "It is 0 with no samples in common, and about 0.5 with a shared control group."
_PATTERNS_PRINTED = 8
_SIMES = "Simes RJ (1986). An improved Bonferroni procedure for multiple tests of significance. Biometrika 73, 751–754."


def _quoted(names: list[str]) -> str:
    return joined([repr(name) for name in names])


def matching(joint: JointAnalysis) -> str:
    """How many genes matched, and what was done with the rest."""
    match, unit = joint.match, joint.unit
    every = "both comparisons" if len(joint.names) == 2 else f"all {len(joint.names)} comparisons"
    parts = [f"Matched by {'id' if match.by == 'id' else 'gene symbol'}: {counted(match.in_all, unit)} in {every}."]
    if rest := len(match.names) - match.in_all:
        parts.append(f"Another {rest:,} missing from some {'is' if rest == 1 else 'are'} kept.")
    if repeated := int((match.tests > 1).any(axis=1).sum()):
        parts.append(
            f"Where {'a' if repeated == 1 else 'each of'} {counted(repeated, unit).removeprefix('1 ')} has several "
            "rows, the strongest stands for it, with its p-value raised to allow for that choice."
        )
    if nameless := sum(match.nameless):
        parts.append(f"{counted(nameless, 'row')} with no {match.by} could not be matched.")
    return " ".join(parts)


def left_out(name: str, cause: str) -> str:
    return f"{name!r} is left out: {cause[:1].lower()}{cause[1:]}"


def opposite_signs(joint: JointAnalysis, finding: OppositeSigns) -> str:
    first, second = (joint.sources[at].study.sides for at in (finding.first, finding.second))
    remedy = (
        "Both name the same two sides, so they really disagree, unless one is mislabelled."
        if first and first == second
        else "If one file has its two sides the other way round, flip it."
    )
    return (
        f"{_quoted([joint.names[finding.first], joint.names[finding.second]])} run opposite ways: of "
        f"{counted(finding.clear, joint.unit)} that clearly change in both, "
        f"{percent(finding.opposite / finding.clear)} go up in one and down in the other. {remedy}"
    )


def directions(joint: JointAnalysis, comparisons: list[int] | None = None) -> str:
    """What up means in each of these comparisons, or in all."""
    meanings: dict[str, list[str]] = {}
    for at in range(len(joint.names)) if comparisons is None else comparisons:
        study = joint.sources[at].study
        meanings.setdefault(up_means(study).replace("your file", "the file"), []).append(joint.names[at])
    if len(meanings) == 1:
        return next(iter(meanings))
    return " ".join(f"In {_quoted(names)}, u{meaning[1:]}" for meaning, names in meanings.items())


def answer(joint: JointAnalysis) -> tuple[str, str]:
    """A headline, and the rest of the counts."""
    counts = joint.result.counts
    differ, shared, unsure = (counts[verdict] for verdict in MEANINGS)
    if not len(joint.result.found):
        return (
            "Nothing stands out from chance",
            f"No {joint.unit} changes or differs at a {RATE:.0%} false discovery rate.",
        )
    heading = (
        f"{counted(differ, joint.unit)} differ{'s' * (differ == 1)}" if differ else f"No {joint.unit} clearly differs"
    )
    return (
        f"{heading} between the comparisons",
        f"Shared, with the same direction in all and no difference found: {shared:,}. Changing somewhere, with no "
        f"telling whether the comparisons differ: {unsure:,}.",
    )


def scale_note(joint: JointAnalysis) -> str:
    if joint.measured.per_z is not None:
        return ""
    return (
        "These tables give no effects on one scale, so a difference here is one of z-scores: the change against its "
        "own noise. It counts only if it holds whether or not one study is more precise throughout."
    )


def _pairs(joint: JointAnalysis) -> list[tuple[int, int]]:
    return list(combinations(range(len(joint.names)), 2))


def no_estimate(joint: JointAnalysis) -> str:
    """Why "share no samples" does not apply, or "" if it does."""
    return "" if np.isnan(joint.measured.by_design).any() else "The matrix's design shows which samples are shared."


def noise_in_brief(joint: JointAnalysis) -> str:
    found, by_design = joint.result.noise, joint.measured.by_design
    values = [found.correlation[pair] for pair in _pairs(joint)]
    low, high = (f"{value:.2f}".replace("-", "−") for value in (min(values), max(values)))
    origins = ["from the matrix's design"] if any(np.isfinite(by_design[pair]) for pair in _pairs(joint)) else []
    if np.isnan(by_design).any():
        origins.append(
            f"estimated from the {joint.unit}s that hardly change"
            if found.estimated.any()
            else "as they were declared to share no samples"
        )
    size = low if low == high else f"{low} to {high}"
    return f"The correlation of the comparisons' noise is {size}, {' or else '.join(origins)}."


def noise(joint: JointAnalysis) -> str:
    found, parts = joint.result.noise, [noise_in_brief(joint)]
    if len(found.sets) > 1:
        apart = [joint.names[at] for some in found.sets[1:] for at in some]
        parts.append(f"Shrunk apart, as all but following from the other comparisons: {_quoted(apart)}.")
    if any(joint.refitted):
        parts.append(
            "All the compared groups of a matrix are fitted in one model here, so p-values differ a little from those "
            "of each comparison alone."
        )
    return " ".join(parts)


def methods(joint: JointAnalysis) -> tuple[str, list[str]]:
    """A paragraph and its references."""
    measured, unit = joint.measured, joint.unit
    exact = [bool(measured.in_one_model(pair)) for pair in _pairs(joint)]
    uses_f = measured.has_f_test
    from_tables = (
        f"a z test of the difference of the {measured.effect_label}s, with the standard errors that the p-values imply"
        if measured.per_z is not None
        else "a z test of the difference of the z-scores, both as given and scaled to equal signal"
    ) + ", whose p was taken as no smaller than the lesser of the two comparisons' own"
    tests = ["the t test of the difference of contrasts in one linear model"] * any(exact) + [from_tables] * (
        not all(exact)
    )
    sentences = [
        f"The z-scores of {_quoted(joint.names)} were shrunk jointly by multivariate adaptive shrinkage, with the "
        "canonical covariance matrices (Urbut et al. 2019).",
        matching(joint),
        noise(joint),
        f"A {unit} was called up or down in a comparison when its local false sign rate was under {RATE:.0%} and the "
        f"{'F' if uses_f else 'Simes'} test of any change passed a false discovery rate of {RATE:.0%}.",
        f"A comparison's calls were held to {MOST_GAIN} times the length of its own list at that rate.",
        f"Each pair of comparisons was compared by {' or else '.join(tests)}.",
        f"A {unit} was said to differ when its least p, times its number of pairs, passed a false discovery rate of "
        f"{RATE:.0%} (Benjamini–Hochberg).",
    ]
    return " ".join(sentences), [REFERENCE] if uses_f else [REFERENCE, _SIMES]


def summary_lines(joint: JointAnalysis) -> list[str]:
    """The command's."""
    lines = [f"{at + 1}. {name}" for at, name in enumerate(joint.names)]
    lines += [directions(joint), "", matching(joint), noise(joint), *filter(None, [scale_note(joint)])]
    lines += [f"{opposite_signs(joint, one)} Give --flip {joint.names[one.second]!r}." for one in joint.opposite_signs]
    heading, detail = answer(joint)
    lines += ["", f"{heading}.", detail]
    rows = pattern_rows(joint)
    for verdict, count, *calls in (row.values() for row in rows[:_PATTERNS_PRINTED]):
        lines.append(f"{count:>9,}  {verdict:<12} {' | '.join(calls)}")
    if len(rows) > _PATTERNS_PRINTED:
        lines.append(f"  and {counted(len(rows) - _PATTERNS_PRINTED, 'rarer pattern')}")
    return lines
