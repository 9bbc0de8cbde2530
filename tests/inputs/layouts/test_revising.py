"""One setting changes, and the other guesses hold still."""

import numpy as np
import pandas as pd
import pytest

from shrinkdash.inputs import NO_COLUMN, Reading, build_study, guess
from shrinkdash.inputs.layouts.revising import revised
from tests.inputs.made_up import csv, refusal_of, results, table_of

DATA, OTHER = results(), results(seed=1)
LIMMA = csv(DATA, ID="id", Symbol="symbol", logFC="lfc", SE="se", t="t", z="z", pvalue="p")
BESIDE = csv(DATA.assign(a=OTHER.lfc, b=OTHER.p), gene="id", logFC_KO="lfc", p_KO="p", logFC_OE="a", p_OE="b")


def after(content, *changes, **settings):
    guessed = guess(table := table_of(content), Reading(**settings))
    for setting, value in changes:
        guessed = guess(table, revised(guessed, setting, value))
    return guessed


@pytest.mark.parametrize(
    ("setting", "value"),
    [("statistic", "z"), ("statistic", "t"), ("id_column", "Symbol"), ("id_column", NO_COLUMN), ("flip", True)],
)
def test_no_other_column_moves(setting, value):
    before, now = after(LIMMA).reading, after(LIMMA, (setting, value)).reading
    moved = {name for name, was in vars(before).items() if getattr(now, name) != was}
    assert moved - {"sign_column"} == {setting}


def test_p_values_are_not_read_as_z_nor_t_in_their_place():
    assert refusal_of(csv(DATA, ID="id", t="t", pvalue="p"), statistic="z").setting == "statistic_column"
    study = build_study(after(LIMMA, ("statistic", "z"), ("statistic_column", "z")))
    np.testing.assert_allclose(study.z, DATA.z)


def test_an_effect_becomes_the_statistic_and_stops_being_it():
    assert after(LIMMA, ("statistic", "effect-se")).reading.statistic_column == "logFC"
    assert after(LIMMA, ("statistic", "effect-se"), ("statistic", "p")).reading.statistic_column == "pvalue"


def test_another_comparison_s_p_brings_its_own_title_and_effects():
    study = build_study(after(BESIDE, ("statistic_column", "p_OE"), contrast="KO", effect_column="logFC_KO"))
    assert study.reading.contrast == "OE"
    np.testing.assert_allclose(study.effect.values, OTHER.lfc)
    assert "another comparison" in refusal_of(BESIDE, contrast="KO", statistic_column="p_OE").cause


def test_a_p_with_no_effect_of_its_own_borrows_none():
    content = csv(DATA.assign(b=OTHER.p), gene="id", logFC_KO="lfc", p_KO="p", p_OE="b")
    study = build_study(after(content, ("statistic_column", "p_OE")))
    assert (study.reading.contrast, study.effect) == ("OE", None)
    assert after(content, ("statistic_column", "p_OE"), ("contrast", "KO")).reading.effect_column == "logFC_KO"


def test_what_was_typed_for_one_comparison_does_not_carry_over():
    given = after(BESIDE, ("contrast", "OE"), contrast="KO", df=4, total_tests=99, sides=("a", "b"), flip=True).given
    assert given == Reading(contrast="OE")


@pytest.mark.parametrize("id_column", [NO_COLUMN, "serial", "which"])
def test_no_choice_of_ids_pools_stacked_comparisons(id_column):
    both = pd.concat([DATA.assign(which="A"), OTHER[:50].assign(which="B")], ignore_index=True)
    content = csv(
        both.assign(serial=[f"row {row}" for row in both.index]), gene="id", which="which", serial="serial", p="p"
    )
    assert refusal_of(content, id_column=id_column).choices == ("A", "B")
