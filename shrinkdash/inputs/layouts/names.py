"""What a column's name says: its role, and the comparison that it belongs to."""

import re
import unicodedata
from collections.abc import Sequence, Set
from dataclasses import dataclass

from shrinkdash.inputs.layouts.vocabulary import (
    ADJUSTING,
    ADJUSTING_STEMS,
    DIVERTING,
    EFFECT_ROLES,
    FILLERS,
    NAMES,
    NEGATING,
    SIDING,
    UNSIGNING,
)

P_ROLES = ("p", "p-less", "log10p", "signed-log10p", "one-sided")
STATISTIC_ROLES = (*P_ROLES, "z", "t", "score")
LABEL_ROLES = ("id", "symbol", "contrast", "group")
_TERMS = {term: (role, rank) for role, terms in NAMES.items() for rank, term in enumerate(terms.split())}
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[^\W_A-Z]+")  # splits camelCase too
_ADJUSTED = re.compile("(?<!un)adj|fdr|bonf|qval|^p?bh|^corrected")
_LOGS = {"log": "log2", "log2": "log2", "ln": "ln", "log10": "log10"}
_IDLE = FILLERS | NEGATING | _LOGS.keys()
_MOST_WORDS = 40
# Proteome Discoverer's "(KO) / (WT)", the same once R has put a dot for each sign, and "log2(KO/WT)" or "Ratio H/L".
_BRACKETED_RATIO = re.compile(r"\(([^()]+)\) ?/ ?\(([^()]+)\)$")
_DOTTED_RATIO = re.compile(r"\.{3}(\w[\w.]*?)\.{5}(\w[\w.]*?)\.$")
_PLAIN_RATIO = re.compile(r"\(([^()/]+)/([^()/]+)\)$|[\s_]([^\s_()/]+) ?/ ?([^\s()/]+)$")
_LOG_LAST = re.compile(r"^([^\s()/]+/[^\s()/]+)[\s_(]+(log2|log10|log|ln)\)?$", re.IGNORECASE)  # "KO/WT (log2)"
_B = re.compile(r"b(?:[\W_]+(.+))?|(.+?)[\W_]+b", re.IGNORECASE)


@dataclass(frozen=True)
class Name:
    column: str
    role: str = ""
    term: str = ""  # the part of the name that gave the role
    rank: int = 0  # lower is preferred among a role's columns
    qualifier: str = ""  # the rest of the name, as in "logFC_KO_vs_WT"


def key(text: str) -> str:
    """Text without its case or punctuation."""
    return "".join(_WORD.findall(unicodedata.normalize("NFKC", text).lower()))


def words_of(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text[:500])]


def ratio_sides(column: str) -> tuple[str, ...] | None:
    """The numerator and the denominator, where a name ends by giving them."""
    text = _LOG_LAST.sub(lambda last: f"log({last[1]})", column[:500])
    found = _BRACKETED_RATIO.search(text) or _DOTTED_RATIO.search(text) or _PLAIN_RATIO.search(text)
    return found and tuple(side.strip() for side in found.groups() if side)


def parse(column: str, group_words: Set[str] = frozenset()) -> Name:
    """Find the run of words that is a known name, and hear what the other words add, `group_words` aside."""
    text = unicodedata.normalize("NFKC", re.sub(r"(?i)^[CNTM]: ", "", column[:500]))  # Perseus prefixes a column's type
    spans = list(_WORD.finditer(text))[:_MOST_WORDS]
    words = [span.group().lower() for span in spans]
    # Beside "vs" stand the names of groups, whatever else those words may mean.
    groups = {at + step for at, word in enumerate(words) if word in ("vs", "versus") for step in (-1, 1)}
    groups |= {at for at, word in enumerate(words) if word in group_words}
    if ratio := _BRACKETED_RATIO.search(text) or _DOTTED_RATIO.search(text):
        groups |= {at for at, span in enumerate(spans) if span.start() >= ratio.start()}
    runs = [
        (term, start, end)
        for start in range(len(words))
        for end in range(start + 1, min(start + 5, len(words)) + 1)
        if (term := "".join(words[start:end])) in _TERMS
        and (end - start == len(words) or _TERMS[term][0] not in LABEL_ROLES)
        and groups.isdisjoint(range(start, end))
        and not (term == "t" and words[end : end + 1] == ["test"])
        and not (term.endswith("by") and end < len(words))  # "p by ANOVA" is not Benjamini and Yekutieli's
    ]
    if not runs:
        return _without_term(column, words)
    term, start, end = max(runs, key=lambda run: _weight(run[0], whole=run[2] - run[1] == len(words)))
    role, rank = _TERMS[term]
    rest = [at for at in range(len(words)) if not start <= at < end]
    others = [words[at] for at in rest if at not in groups]
    adjusting = _adjusting_phrases(others) | ({"by"} if others == ["by"] and "BY" in text else set())
    role = _modified(role, set(others), is_adjusting=bool(adjusting))
    idle = _IDLE | adjusting
    if role in (*P_ROLES, "adjusted"):
        idle |= {"ratio"}  # the p-value of a ratio goes with that ratio
    kept = [at for at in rest if at in groups or not (words[at] in idle or words[at : at + 2] == ["t", "test"])]
    sides = ([spans[at] for at in kept if at < start], [spans[at] for at in kept if at >= end])
    qualifier = " ".join(text[side[0].start() : side[-1].end()] for side in sides if side)
    return Name(column, role, term, rank, re.sub(r"[()]", "", qualifier))


def _adjusting_phrases(words: list[str]) -> Set[str]:
    """Such as "adjusted", "B-H", "F.D.R.", "false discovery" and "FWER5"."""
    joined = ("".join(words[at : at + length]) for at in range(len(words)) for length in (1, 2, 3))
    phrases = {word.rstrip("0123456789") if len(word) > 3 else word for word in joined} & {*ADJUSTING, "fdr"}
    return phrases | {word for word in words if re.match(ADJUSTING_STEMS, word)}


def _without_term(column: str, words: list[str]) -> Name:
    if _ADJUSTED.search(key(column)) or _adjusting_phrases(words):
        return Name(column, "adjusted", qualifier=column)
    if words and (scale := _LOGS.get(words[0]) or _LOGS.get(words[-1])):
        if sides := ratio_sides(column):
            return Name(column, scale, f"{scale}ratio", len(_TERMS), " / ".join(sides))
        if "vs" in words:
            return Name(column, scale, f"{scale}ratio", len(_TERMS), " ".join(w for w in words if w not in _LOGS))
    return Name(column)


def _weight(term: str, *, whole: bool) -> tuple[bool, bool, int, bool]:
    """The whole name outranks a part, a p-value's name outranks others, and then the longest wins."""
    if term == "ttest":
        return whole, False, 0, False
    return whole, _TERMS[term][0] in (*P_ROLES, "adjusted") and len(term) > 2, len(term), term == "p"


def _modified(role: str, others: set[str], *, is_adjusting: bool) -> str:
    """The role once the name's other words are heard, as in "p-value (BH)" or "Ratio (log2)"."""
    logs = sorted(others & _LOGS.keys())
    if role in P_ROLES and others & DIVERTING:
        return ""
    if role in P_ROLES and is_adjusting and not others & NEGATING:
        return "adjusted"
    if role == "adjusted" and others & NEGATING and not is_adjusting:
        return "p"
    says_one_sided = {"one", "1"} & others and {"sided", "tailed", "tail"} & others
    if role == "p" and (says_one_sided or (others and others <= SIDING)):
        return "one-sided"
    if role == "log10p" or (role == "p" and logs):
        if {"ln", "log2"} & others:
            return ""
        return "signed-log10p" if "signed" in others else "log10p"
    if role in EFFECT_ROLES and others & UNSIGNING:
        return ""
    if role in ("fold", "ratio", "odds-ratio") and logs:
        return _LOGS[logs[0]] if role == "fold" else "other"
    if role == "size" and logs:
        return ""
    return role


def parse_all(header: Sequence[str]) -> list[Name]:
    names = [parse(column) for column in header]
    # Beside "logFC_het", "p_het" is that of heterozygotes and no test of heterogeneity.
    qualifying = (word for name in names if name.role in EFFECT_ROLES for word in words_of(name.qualifier))
    if group_words := DIVERTING.intersection(qualifying):
        names = [parse(column, group_words) for column in header]
    with_errors = {key(name.qualifier) for name in names if name.role == "se"}
    return [_as_slope(name, with_errors) for name in names] if with_errors else names


def _as_slope(name: Name, with_errors: Set[str]) -> Name:
    """Beside "se_KO", "b_KO" is an effect. With no error, "B" is limma's log odds of change, or a sample."""
    found = None if name.role else _B.fullmatch(name.column[:500])
    if found and key(qualifier := found[1] or found[2] or "") in with_errors:
        return Name(name.column, "other", "b", len(_TERMS), qualifier)
    return name


def heads_results(cell: str) -> bool:
    """Whether a cell is the name of a column of statistics or effects."""
    name = parse(cell)
    return name.role in (*STATISTIC_ROLES, *EFFECT_ROLES, "adjusted") and len(name.term) > 3 * bool(name.qualifier)
