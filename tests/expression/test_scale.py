import numpy as np
import pytest

from shrinkdash.expression.scale import judge_scale
from shrinkdash.refusal import Refusal
from tests.expression.made_up import logs, source

LOG2 = logs(rows=600)
EFFECT = LOG2[:, :4].mean(axis=1) - LOG2[:, 4:].mean(axis=1)
FRACTIONS = 1 / (1 + 2 ** (9 - LOG2))


@pytest.mark.parametrize("typical", [0.05, 0.3, 1, 4, 500])
def test_unlogged_values_are_known_by_their_shape_however_small(typical):
    np.testing.assert_allclose(source(typical * 2 ** (LOG2 - 9)).study.effect.values, EFFECT, atol=1e-9)


@pytest.mark.parametrize("values", [LOG2, LOG2 + 15, LOG2 - 9, LOG2 - 5])
def test_logs_are_left_alone(values):
    np.testing.assert_allclose(source(values).study.effect.values, EFFECT, atol=1e-9)


@pytest.mark.parametrize(
    ("scale", "values"),
    [
        ("log10", LOG2 * np.log10(2)),
        ("ln", (LOG2 - 4.5) * np.log(2)),
        ("linear", 2 ** (LOG2 - LOG2.mean(axis=1, keepdims=True))),
        ("fraction", FRACTIONS),
    ],
)
def test_an_unsure_scale_is_asked_for_and_then_gives_log2(scale, values):
    with pytest.raises(Refusal, match="--matrix-scale") as refusal:
        source(values).study  # noqa: B018
    assert scale in refusal.value.choices
    np.testing.assert_allclose(source(values, matrix_scale=scale).study.effect.values, EFFECT, atol=1e-9)


def test_logs_that_spread_more_as_they_rise_from_a_floor_are_not_logged_again():
    rng = np.random.default_rng(0)
    level = 2.2 + rng.gamma(1.5, 1.6, (2000, 1))
    values = level + 0.05 * level * rng.normal(size=(2000, 8))
    assert source(values).experiment.logged.scale == "log2"


@pytest.mark.parametrize("rows", [30, 80])
def test_a_small_panel_of_small_unlogged_values_is_asked_about(rows):
    with pytest.raises(Refusal, match="may or may not be logged"):
        source(3 * 2 ** (LOG2[:rows] - 9)).study  # noqa: B018
    np.testing.assert_allclose(source(LOG2[:rows]).study.effect.values, EFFECT[:rows], atol=1e-9)


def test_percentages_are_not_taken_for_intensities_or_fractions():
    with pytest.raises(Refusal, match="percentages"):
        source(100 * FRACTIONS).study  # noqa: B018
    with pytest.raises(Refusal, match="outside 0 to 1"):
        source(100 * FRACTIONS, matrix_scale="fraction").study  # noqa: B018


def test_a_zero_among_small_values_does_not_flatten_the_fold_changes():
    values = 2 ** (LOG2 - 11)
    values[0, 0] = 0
    effects = source(values).study.effect.values
    assert np.median(effects[1:] / EFFECT[1:]) > 0.85


def test_widely_spread_ratios_are_not_taken_for_logs():
    ratios = 2 ** np.random.default_rng(0).normal(0, 1.4, (2000, 8))
    with pytest.raises(Refusal, match="ratios"):
        judge_scale(ratios, list("abcdefgh"))
