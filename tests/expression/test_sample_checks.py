import numpy as np
import pytest

from shrinkdash.expression.sample_checks import Misplaced, UnequalDistributions
from shrinkdash.figures.samples import components_chart
from shrinkdash.wording.samples import design_methods, sample_warnings
from tests.expression.made_up import logs, source


def two_groups(samples=12, seed=0):
    values = logs(samples, 600, seed)
    values[:150, : samples // 2] += np.random.default_rng(seed).normal(0, 2, (150, 1))
    return values


def findings(*arguments, **design):
    return source(*arguments, **design).experiment.checks.findings


@pytest.mark.parametrize("samples", [4, 6, 12, 30])
def test_sound_samples_raise_nothing_whether_or_not_the_groups_differ(samples):
    assert not any(findings(make(samples, seed=seed)) for make in (two_groups, logs) for seed in range(4))


@pytest.mark.parametrize("samples", [6, 12])
def test_two_swapped_samples_are_named_and_moving_them_mends_it(samples):
    values, last = two_groups(samples), f"s{samples}"
    swapped = values[:, [samples - 1, *range(1, samples - 1), 0]]
    assert set(findings(swapped)) == {Misplaced("s1", "KO", "WT"), Misplaced(last, "WT", "KO")}
    mended = source(swapped, move=("s1=WT", f"{last}=KO"))
    assert mended.experiment.checks.findings == []
    np.testing.assert_allclose(mended.study.z, source(values).study.z, atol=1e-9)
    assert "Sample s1 was reassigned to WT." in design_methods(mended.experiment)[0]


def test_a_swap_is_seen_beneath_a_strong_batch():
    values = two_groups()[:, [11, *range(1, 11), 0]]
    values += np.random.default_rng(5).normal(0, 2, (600, 1)) * (np.arange(12) % 2)
    assert {one.sample for one in findings(values, {"batch": "12" * 6}, normalise=True)} == {"s1", "s12"}


def test_a_noisy_sample_is_an_outlier_and_is_labelled_in_the_chart():
    values = two_groups()
    values[:, 2] += np.random.default_rng(9).normal(0, 1, 600)
    values[::7, 5] = np.nan
    experiment = source(values).experiment
    (warning,) = sample_warnings(experiment, with_flags=True)
    assert warning.startswith("Sample s3 (KO) is an outlier")
    assert [label.text for label in components_chart(experiment).labels] == ["s3"]
    assert findings(values, leave_out=("s3",)) == []


def test_a_brighter_sample_is_no_outlier_and_normalising_mends_it():
    values = two_groups()
    values[:, 4] += 1.5
    (finding,) = findings(values)
    assert finding == UnequalDistributions(("s5",), pytest.approx(1.5, abs=0.2))
    assert findings(values, normalise=True) == []


def test_the_components_are_those_of_a_singular_value_decomposition():
    values = two_groups()
    left, sizes, _ = np.linalg.svd((values - values.mean(axis=1, keepdims=True)).T, full_matrices=False)
    components = source(values).experiment.checks.components
    np.testing.assert_allclose(np.abs(components.scores), np.abs(left * sizes)[:, :2], atol=1e-8)
    np.testing.assert_allclose(components.shares, sizes[:2] ** 2 / (sizes**2).sum())


@pytest.mark.parametrize("rows", [1, 3, 50])
def test_tiny_and_empty_samples_can_be_drawn(rows):
    values = logs(6, rows)
    values[:, 0] = np.nan
    experiment = source(values, matrix_scale="log2", case_columns=("s2",), control_columns=("s3", "s4")).experiment
    assert components_chart(experiment).layers
