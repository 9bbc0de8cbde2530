"""simulations.csv holds both studies as computed by brute-force quadrature, with other random numbers."""

import math
from argparse import ArgumentParser
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shrinkdash import fit
from shrinkdash.common.options import add_flags, from_flags, to_flags
from shrinkdash.figures.paper_studies import MEASURES
from shrinkdash.paper.contenders import CONTENDERS
from shrinkdash.paper.plan import PRESETS, Cell, Plan, whole_number
from shrinkdash.paper.scores import exact_scores, outside_ball
from shrinkdash.paper.simulation import simulate, steps
from shrinkdash.refusal import Refusal


@pytest.mark.parametrize(("n", "replications"), [(100, 50), (1000, 16)])
def test_both_studies_agree_with_the_reference(n, replications):
    reference = pd.read_csv(Path(__file__).with_name("simulations.csv"))
    both = simulate(Plan(n=(n,), replications=replications, draws=40)).merge(reference, on=["prior", "n", "t"])
    assert len(both) == 32
    for score in ("outside_ball", "l2_over_minimax", "l1_over_minimax"):
        # A few replications can all miss a rare event, and so understate their own error.
        ours = np.maximum(both[f"{score}_se_x"], both[f"{score}_se_y"] * math.sqrt(100 / replications))
        misses = (both[f"{score}_x"] - both[f"{score}_y"]) / np.hypot(ours, both[f"{score}_se_y"] + 0.002)
        assert misses.abs().max() < 4
        assert (misses**2).mean() < 2.5


@pytest.mark.parametrize("key", ["t1.1", "t3.1_low_c", "student_t", "horseshoe", "adaptive_mixture", "spike_and_slab"])
def test_exact_scores_are_what_draws_and_intervals_give(key):
    cell = Cell(80, 12, 6.0, "", varying=True)
    fitted = fit(cell.observe(3, 0), CONTENDERS[key].prior_for(cell.s))
    truth, scores = np.append(cell.signals, np.zeros(68)), exact_scores(fitted, cell)
    error = fitted.sample(20_000, rng=1) - truth
    for norm, terms, minimax in (("l2", error**2, cell.minimax_l2), ("l1", np.abs(error), cell.minimax_l1)):
        for name, totals in (
            (norm, terms.sum(axis=1)),
            (f"{norm}_signals", terms[:, :12].sum(axis=1) / minimax),
            (f"{norm}_zeros", terms[:, 12:].sum(axis=1) / minimax),
        ):
            assert scores[name] == pytest.approx(totals.mean(), abs=4.5 * totals.std() / math.sqrt(20_000))
    beyond = ((error**2).sum(axis=1) >= 2.2 * 12 * math.log(80 / 12)).mean()
    assert outside_ball(fitted, cell, 5000, np.random.default_rng(2)) == pytest.approx(beyond, abs=0.035)

    lower, upper = fitted.interval(0.95)
    covered, excludes_zero = (lower <= truth) & (truth <= upper), (lower > 0) | (upper < 0)
    if key == "spike_and_slab":
        selected = fitted.local_fdr < 0.5
    else:
        selected = fitted.wrong_sign < 0.05 if key == "adaptive_mixture" else fitted.mean / fitted.z > 0.5
    assert (scores["coverage_signals"], scores["coverage_zeros"]) == (covered[:12].mean(), covered[12:].mean())
    assert (scores["true_selected"], scores["false_selected"]) == (selected[:12].sum(), selected[12:].sum())
    assert scores["true_by_interval"] == excludes_zero[:12].sum()
    assert scores["false_by_interval"] == excludes_zero[12:].sum()


def test_replications_that_share_a_fit_score_as_they_do_alone():
    plan = Plan(("horseshoe_known_s",), (60,), t=(4.2,), replications=5, draws=0)
    prior = replace(CONTENDERS["horseshoe"].prior, signals=8)
    alone = [exact_scores(fit(plan.cells[0].observe(0, one), prior), plan.cells[0])["l1"][0] for one in range(5)]
    row = simulate(plan).iloc[0]
    assert (row["l1"], row["l1_se"]) == pytest.approx((np.mean(alone), np.std(alone, ddof=1) / math.sqrt(5)), rel=1e-4)


def test_a_seed_fixes_each_row_whatever_else_is_run():
    plan = Plan(("t2.1", "horseshoe"), (30, 50), t=(4.2,), replications=3, draws=20)
    alone = replace(plan, priors=("horseshoe",), n=(50,))
    assert simulate(plan).iloc[-1].equals(simulate(alone).iloc[0])
    assert simulate(replace(alone, seed=1))["l2"][0] != simulate(alone)["l2"][0]


def test_own_settings_give_the_signals_asked_for():
    equal, varying = (Plan(n=(200,), s=7, size=(5,), signals=kind).cells[0].signals for kind in ("equal", "varying"))
    assert equal == pytest.approx([5] * 7)
    assert np.mean(varying**2) == pytest.approx(25)
    assert len(set(varying)) == 7


@pytest.mark.parametrize("seed", range(6))
def test_any_small_plan_gives_every_score(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(4, 60))
    size = (0.01, 1000, float(rng.uniform(1, 9)))[seed % 3]
    plan = Plan(tuple(CONTENDERS), (n,), int(rng.integers(1, n // 2 + 1)), size=(size,), replications=2, draws=3)
    table = simulate(plan)
    assert list(table["prior"]) == list(CONTENDERS)
    assert np.isfinite(table[list(MEASURES)]).all(axis=None)
    assert table["l2_over_minimax"].to_numpy() == pytest.approx(table["l2_zeros"] + table["l2_signals"])


def test_a_stopped_study_keeps_what_has_run():
    first, second = islice(steps(Plan()), 2)
    assert 0 < first.share_done < second.share_done < 1
    assert (list(first.table["prior"]), list(second.table["prior"])) == (["t1.1"], ["t1.1", "t2.1"])
    assert first.table["replications"][0] < 100


def test_the_papers_grid_is_the_default():
    assert PRESETS["paper"].plan.fits == 12_800
    assert [cell.s for cell in Plan(t=(1.2,)).cells] == [7, 10, 22, 32]


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({"n": (2_000_000,)}, "1,000,000"),
        ({"n": (1_000_000,)}, "20,000,000,000"),
        ({"n": ()}, "from 1 to 8"),
        ({"s": 40}, "from 1 to 25"),
        ({"t": (math.nan,)}, "from 0.01 to 1,000"),
        ({"replications": 1}, "from 2 to 1,000"),
        ({"draws": 5000}, "from 0 to 1,000"),
        ({"seed": -1}, "from 0"),
        ({"priors": ()}, "at least one"),
    ],
)
def test_a_request_past_a_limit_is_refused_with_it(settings, limit):
    with pytest.raises(Refusal, match=limit):
        Plan(**settings)


@pytest.mark.parametrize("strengths", [{"t": (4.2, 1.2)}, {"t": (), "size": (5.0, 3.0)}])
def test_the_finished_part_of_a_stopped_study_is_what_its_own_flags_give(strengths, monkeypatch):
    monkeypatch.setattr("shrinkdash.paper.simulation._STEP_WORK", 500_000)  # two replications to a step
    parser = ArgumentParser()
    add_flags(parser, Plan, "")
    plan = Plan(("t1.1", "horseshoe"), (80, 40), replications=5, draws=10, **strengths)
    so_far = [results.finished_part for results in steps(plan)]
    assert (so_far[0], so_far[-1].plan) == (None, plan)
    parts = {part.plan: part for part in so_far[1:]}
    assert len(parts) == 5
    for part in parts.values():
        *_, again = steps(from_flags(Plan, parser.parse_args(to_flags(part.plan))))
        assert part.delimited() == again.delimited()


def test_n_is_read_as_people_write_it():
    assert [whole_number(text) for text in ("50", "1,000", "1,000,000", "1e4")] == [50, 1000, 10**6, 10**4]
    for text in ("1,5", "2.5", "inf", "many"):
        with pytest.raises(ValueError, match=text):
            whole_number(text)
