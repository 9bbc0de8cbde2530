"""The joint results table, for any of the matched genes."""

import numpy as np
import pyarrow as pa

from shrinkdash.analysis.results import trimmed
from shrinkdash.common.arrays import Floats, Ints
from shrinkdash.inputs.numbers import arrow
from shrinkdash.joint.analysis import JointAnalysis
from shrinkdash.joint.verdicts import Call, Verdict

CALLS = {Call.UP: "up", Call.DOWN: "down", Call.CANNOT_TELL: "cannot tell", Call.NOT_TESTED: "not tested"}
VERDICTS = {
    Verdict.DIFFERS: "differs",
    Verdict.SHARED: "shared",
    Verdict.CANNOT_TELL: "cannot tell",
    Verdict.NOTHING: "nothing found",
    Verdict.NOT_TESTED: "not tested",
}


def _numbers(values: Floats) -> pa.Array:
    return pa.array(trimmed(np.ascontiguousarray(values)), from_pandas=True)


def _words(words: list[str], codes: Ints) -> pa.Array:
    return pa.array(words).take(pa.array(codes, mask=codes < 0))


def joint_table(joint: JointAnalysis, genes: Ints | None = None) -> pa.Table:
    """An empty cell is null. A comparison's name ends its columns' names, so it can start no formula."""
    match, result, measured, differences = joint.match, joint.result, joint.measured, joint.result.differences
    genes = np.arange(len(match.names)) if genes is None else genes
    pairs = [f"{joint.names[first]} − {joint.names[second]}" for first, second in differences.pairs]
    columns = {"id": match.names.take(genes), "differs": pa.array(result.differs[genes])}
    if joint.symbols is not None:
        columns["symbol"] = joint.symbols.take(genes)
    columns["verdict"] = _words(list(VERDICTS.values()), result.verdicts[genes])
    columns |= {f"call_{n}": _words(list(CALLS.values()), result.calls[genes, at]) for at, n in enumerate(joint.names)}

    def add_for_each(prefix: str, values: Floats) -> None:
        columns.update({f"{prefix}_{name}": _numbers(values[genes, at]) for at, name in enumerate(joint.names)})

    if measured.per_z is not None:
        add_for_each("effect", result.effects)
        add_for_each("raw_effect", measured.raw_effects)
    columns["difference_of"] = _words(pairs, differences.pair[genes])
    tests = {
        "difference": differences.effect,
        "difference_statistic": differences.statistic,
        "difference_p": differences.p,
        "difference_q": result.difference_q,
        "change_p": result.change_p,
        "change_q": result.change_q,
    }
    columns |= {name: _numbers(values[genes]) for name, values in tests.items()}
    for prefix, values in {"z": measured.z, "mean": result.mean, "sd": result.sd, "lfsr": result.wrong_sign}.items():
        add_for_each(prefix, values)
    if match.by == "symbol":
        for name, study, rows in zip(joint.names, match.studies, match.rows[genes].T, strict=True):
            columns[f"id_{name}"] = arrow(study.ids).take(pa.array(rows, mask=rows < 0))
    return pa.table(columns)
