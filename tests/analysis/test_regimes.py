"""A short run of the checks in docs/choosing.md."""

import numpy as np
import pytest

from benchmarks.regimes import CONDITIONS, REGIMES, advice_errors, data_sets, shown_and_true_rates

WITH_SIGNALS = [name for name in REGIMES if name != "No signal"]


@pytest.mark.parametrize("regime", WITH_SIGNALS)
def test_the_advice_is_near_the_best_prior(regime):
    errors, _ = advice_errors(REGIMES[regime], 12)
    assert errors["Advice"] < 1.25 * errors.drop(["Advice", "Partial"]).min()
    assert errors["Partial"] < 1.25 * errors.drop(["Advice", "Partial"]).min()


@pytest.mark.parametrize("condition", ["Whole table", "Top 250 only", "Wide null, estimated"])
@pytest.mark.parametrize("regime", WITH_SIGNALS[1::2])
def test_no_error_rate_is_much_understated(condition, regime):
    runs = [shown_and_true_rates(*CONDITIONS[condition](*pair)) for pair in data_sets(REGIMES[regime], 15)]
    for name in runs[0]:
        shown, true = np.mean([run[name] for run in runs], axis=0)
        assert true < shown + 0.02, name
