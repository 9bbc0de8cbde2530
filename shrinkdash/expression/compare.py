"""Two groups of a matrix's samples to a study."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from shrinkdash.common.arrays import Floats
from shrinkdash.common.options import to_flags
from shrinkdash.expression import ttests
from shrinkdash.expression.columns import read_values, samples_among
from shrinkdash.expression.groups import Comparison, find_comparison
from shrinkdash.expression.scale import refuse_count_matrix, to_log2
from shrinkdash.inputs.choices import listed
from shrinkdash.inputs.design import TESTS, Design
from shrinkdash.inputs.effects import to_effect
from shrinkdash.inputs.layouts.guessing import make_plan
from shrinkdash.inputs.layouts.labels import read_labels, with_labels
from shrinkdash.inputs.ledger import Ledger, count
from shrinkdash.inputs.reading import Reading, column_or_none
from shrinkdash.inputs.study import Expression, Study
from shrinkdash.inputs.table import Table
from shrinkdash.inputs.tails import z_from_t
from shrinkdash.refusal import Refusal


def compare_groups(table: Table, reading: Reading, design: Design, sample_sheet: Table | None) -> Study:
    """Test every row between the design's two groups. Of `reading`, only the id and symbol columns apply."""
    if idle := to_flags(reading, without=("sheet", "id_column", "symbol_column")):
        raise Refusal("A matrix is tested whole, from its samples.", flags=f"Leave out {idle[0]}.")
    plan = make_plan(table, Reading(id_column=reading.id_column, symbol_column=reading.symbol_column))
    if plan.obstacle is not None and plan.obstacle.setting in ("id_column", "symbol_column"):
        raise plan.obstacle
    # A detection p-value beside each sample looks like many comparisons, and then the plan leaves the ids open.
    guessed = with_labels(plan.columns, plan.guess.reading, "")
    samples = [name for name in samples_among(plan.columns) if name not in (guessed.id_column, guessed.symbol_column)]
    if len(samples) < 2:
        raise Refusal("This is no expression matrix, which has a row for each gene and a column for each sample.")
    refuse_count_matrix(plan.columns, samples, column_or_none(guessed.id_column))
    comparison = find_comparison(table, samples, design, sample_sheet)
    _check_sizes(comparison, design.test)

    with ThreadPoolExecutor(2) as pool:
        ledger = Ledger(table.cells, table.decimal, pool)
        ledger.remarks += _describe(comparison)
        values, how_logged = to_log2(read_values(ledger, comparison.case + comparison.control))
    ledger.remarks.append(how_logged)
    case, control = np.hsplit(values, [len(comparison.case)])
    tests = _test_rows(case, control, design.test, ledger)
    se = np.where(ledger.unused, np.nan, tests.se)
    df = np.where(ledger.unused, np.nan, tests.df)
    t = tests.difference / se
    ids, symbols, label_remarks = read_labels(plan.columns, table.cells, guessed)
    return Study(
        rows=table.cells,
        ids=ids,
        symbols=symbols,
        z=z_from_t(t, df),
        signed=True,
        effect=to_effect(tests.difference, se, "log2"),
        notes=ledger.notes(),
        at_least=ledger.at_least,
        total_tests=int(np.count_nonzero(~ledger.unused)),
        reading=replace(reading, sheet=table.sheet, id_column=guessed.id_column, symbol_column=guessed.symbol_column),
        remarks=(*ledger.remarks, *label_remarks),
        decimal=table.decimal,
        expression=Expression(comparison.case_name, comparison.control_name, case, control, {"t": t, "df": df}),
    )


def _check_sizes(comparison: Comparison, test: str) -> None:
    sizes = len(comparison.case), len(comparison.control)
    if max(sizes) < 2:
        raise Refusal(
            "Each group has one sample, so nothing shows how much samples vary. At least one group needs replicates.",
            setting="groups",
            flags="Choose others with --groups.",
        )
    if min(sizes) < 2 and test == "welch":
        raise Refusal(
            "Welch's t needs two samples in each group. The moderated and pooled tests can use a group of one.",
            setting="test",
            flags="Give --test moderated.",
            choices=("moderated", "pooled"),
        )


def _describe(comparison: Comparison) -> list[str]:
    remarks = [
        f"Up means higher in {comparison.case_name!r} (n = {len(comparison.case)}) "
        f"than in {comparison.control_name!r} (n = {len(comparison.control)})."
    ]
    if comparison.absent:
        remarks.append(f"The sample sheet also lists {listed(comparison.absent)}, which the matrix lacks.")
    return remarks


def _test_rows(case_values: Floats, control_values: Floats, test: str, ledger: Ledger) -> ttests.TTests:
    """Run the test, and enter in the ledger what it could not do."""
    case, control = ttests.summarise(case_values), ttests.summarise(control_values)
    tests = ttests.BY_NAME[test](case, control)
    ledger.leave_out((case.size == 0) | (control.size == 0), "a group has no values")
    ledger.leave_out(np.isnan(tests.se), "too few values for this test")
    ledger.leave_out(tests.se == 0, "no variation within the groups")
    if ledger.unused.all():
        raise Refusal(f"No row can be tested: {ledger.notes()[0]}.")

    complete = case_values.shape[1] + control_values.shape[1]
    ledger.note(case.size + control.size < complete, "tested without its missing values")
    constant = (case.squares + control.squares == 0) & (case.df + control.df > 0) & ~ledger.unused
    ledger.note(constant, "no variation within the groups; its variance is borrowed from other genes")
    prior = "" if tests.prior_df is None else f", with {tests.prior_df:.4f} prior degrees of freedom"
    ledger.remarks.append(f"Test: {TESTS[test]}{prior}.".replace("with inf ", "with infinite "))
    if constant.mean() > 0.01:
        ledger.remarks.append(
            f"The values do not vary within the groups in {count(constant)}. Removing unexpressed genes first "
            "makes the test more reliable."
        )
    return tests
