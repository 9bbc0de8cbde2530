"""Joint calls on real samples: how long the false lists are when nothing differs, and the error on held-out samples."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.real_matrices import NULL_GROUPS, load
from shrinkdash import AdaptiveMixture, fit
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.expression import Contrast, LinearModel, Terms
from shrinkdash.joint.measurements import Measurements
from shrinkdash.joint.verdicts import Call, Verdicts

SPLITS = 25  # for each group of like samples, design and size
LONG = 20
# Each contrast as its case's letter and then its control's.
DESIGNS = {"two apart": ("ab", "cd"), "two share a control": ("ac", "bc"), "three share a control": ("ad", "bd", "cd")}
ROUTES = ("matrix", "tables of one fit", "tables of separate fits")
UNLIKE = {"golub": "AML", "chiaretti": "T NEG", "bladder": "Normal"}  # a group far from each study's null groups
HELD_OUT = {
    "Bladder tumours against normal": ("bladder", ("mTCC", "sTCC-CIS", "Normal")),
    "Bladder tumours against sTCC−CIS": ("bladder", ("mTCC", "sTCC+CIS", "sTCC-CIS")),
    "Chiaretti's fusions against NEG": ("chiaretti", ("B BCR/ABL", "B ALL1/AF4", "B NEG")),
}


def _contrasts(values: Floats, groups: dict[str, Ints], pairs: tuple[str, ...]) -> list[Contrast]:
    letters = tuple(sorted(set("".join(pairs))))
    columns = [groups[letter] for letter in letters]
    terms = Terms.unadjusted(letters, np.repeat(np.arange(len(letters)), list(map(len, columns))))
    model = LinearModel(values[:, np.concatenate(columns)], terms)
    return [Contrast(model, *pair) for pair in pairs]


def _routes(values: Floats, groups: dict[str, Ints], pairs: tuple[str, ...]) -> Iterator[Measurements]:
    together = _contrasts(values, groups, pairs)
    apart = [_contrasts(values, groups, (pair,))[0] for pair in pairs]
    for route, contrasts in zip(ROUTES, (together, together, apart), strict=True):
        z = np.column_stack([one.tests.z for one in contrasts])
        effects = np.column_stack([one.tests.effect for one in contrasts])
        per_z = np.divide(effects, z, out=np.full_like(z, np.nan), where=z != 0)
        rows = np.broadcast_to(np.arange(len(z))[:, None], z.shape)
        if route == "matrix":
            design, known = contrasts[0].model.correlation([one.weights for one in contrasts]), contrasts
        else:
            design, known = np.where(np.eye(len(pairs)), 1, np.nan), [None] * len(pairs)
        yield Measurements(z, per_z, effects, "log2 fold change", design, known, rows, np.ones_like(rows))


def null_lists(splits: int = SPLITS) -> pd.DataFrame:
    """For every split and route, the genes called in any comparison, and those said to differ."""
    found = []
    for number, (study, group) in enumerate(NULL_GROUPS.values()):
        matrix, rng = load(study), np.random.default_rng(number)
        like = matrix.columns(group)
        for design, pairs in DESIGNS.items():
            letters = sorted(set("".join(pairs)))
            for size in (size for size in (3, 4, 8) for _ in range(splits) if size * len(letters) <= len(like)):
                groups = dict(zip(letters, rng.choice(like, (len(letters), size), replace=False), strict=True))
                for route, measured in zip(ROUTES, _routes(matrix.values, groups, pairs), strict=True):
                    result = Verdicts(measured)
                    called = (result.calls <= Call.DOWN).any(axis=1).sum()
                    found.append((route, design, size, called, result.differs.sum()))
    return pd.DataFrame(found, columns=["route", "design", "size", "called", "differ"])


def null_beside_real(splits: int = SPLITS) -> pd.DataFrame:
    """For every split and route, the calls in a null comparison that is shrunk together with a strong real one."""
    found = []
    for number, (study, group) in enumerate(NULL_GROUPS.values()):
        matrix, rng = load(study), np.random.default_rng(number)
        for pairs, size, _ in product((("ab", "cd"), ("ab", "cb")), (3, 4, 5), range(splits)):
            groups = dict(zip("bcd", rng.choice(matrix.columns(group), (3, size), replace=False), strict=True))
            groups["a"] = rng.choice(matrix.columns(UNLIKE[study]), size, replace=False)
            found.append(
                [(Verdicts(one).calls[:, 1] <= Call.DOWN).sum() for one in _routes(matrix.values, groups, pairs)]
            )
    return pd.DataFrame(found, columns=ROUTES)


def held_out_errors(study: str, names: tuple[str, ...], size: int = 4, repeats: int = 10) -> pd.Series:
    """Squared error in predicting the other samples' fold changes, as a share of that of fitting each alone."""
    matrix, rng, pairs = load(study), np.random.default_rng(0), DESIGNS["two share a control"]
    errors = []
    for _ in range(repeats):
        drawn = {letter: rng.permutation(matrix.columns(name)) for letter, name in zip("abc", names, strict=True)}
        rest = {letter: matrix.values[:, columns[size:]].mean(axis=1) for letter, columns in drawn.items()}
        truth = np.column_stack([rest[case] - rest[control] for case, control in pairs])
        by_design, table, _ = _routes(matrix.values, {key: some[:size] for key, some in drawn.items()}, pairs)
        effects = {
            "alone": np.column_stack([fit(z, AdaptiveMixture()).mean for z in table.z.T]) * table.per_z,
            "from the design": Verdicts(by_design).effects,
            "estimated": Verdicts(table).effects,
            "ignored": Verdicts(table, independent=True).effects,
        }
        errors.append({name: np.nanmean((values - truth) ** 2) for name, values in effects.items()})
    total = pd.DataFrame(errors).sum()
    return (total / total["alone"]).drop("alone")


def _lengths(sizes: pd.Series) -> str:
    return f"any in {(sizes > 0).mean():.1%}, {LONG} or more in {(sizes >= LONG).mean():.1%}, at most {sizes.max():,}"


def measure() -> pd.DataFrame:
    rows = {}
    for route, lists in null_lists().groupby("route", sort=False):
        for column, words in (("called", "genes called"), ("differ", "genes said to differ")):
            rows[f"{len(lists):,} null splits, {route}: {words}"] = _lengths(lists[column])
    for route, sizes in null_beside_real().items():
        rows[f"{len(sizes):,} null splits beside a real comparison, {route}: genes called in the null"] = _lengths(
            sizes
        )
    for name, (study, groups) in HELD_OUT.items():
        shares = ", ".join(f"{kind} {share:.2f}" for kind, share in held_out_errors(study, groups).items())
        rows[f"{name}: held-out error against each alone, by correlation"] = shares
    return pd.DataFrame({"Result": rows})
