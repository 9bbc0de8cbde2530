from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shrinkdash.inputs import Design
from shrinkdash.joint.table import joint_table
from shrinkdash.workspace import Workspace
from shrinkdash.workspace.together import flip, joint_analysis

FOLDER = Path(__file__).parent / "limma"
LIMMA = pd.read_csv(FOLDER / "tests.csv")


def opened(*designs):
    workspace = Workspace()
    for design in designs:
        if isinstance(design, str):
            workspace.open(FOLDER / "matrix.csv", samples=FOLDER / "samples.csv", design=Design(groups=tuple(design)))
        else:
            workspace.open(FOLDER / "matrix.csv", design=design)
    return workspace


def test_the_difference_is_limmas_interaction():
    table = joint_table(joint_analysis(opened("ab", "cd"))).to_pandas()
    ours = table[["difference", "difference_statistic", "difference_p", "difference_q", "change_p"]]
    np.testing.assert_allclose(ours, LIMMA[["logFC", "t", "P.Value", "adj.P.Val", "any_apart"]], rtol=1e-6)
    assert table["differs"].tolist() == (LIMMA["adj.P.Val"] <= 0.05).tolist()
    assert table["differs"].sum() > 5


def test_a_shared_control_gives_its_correlation_and_a_redundant_contrast_goes_apart():
    result = joint_analysis(opened("ad", "bd", "cd", "ab")).result
    assert result.noise.correlation[0, 1] == pytest.approx(1 / 5 / np.sqrt((1 / 3 + 1 / 5) * (1 / 4 + 1 / 5)))
    assert result.noise.sets == [[0, 1, 2], [3]]
    np.testing.assert_allclose(result.change_p, LIMMA["any_shared"], rtol=1e-6)


def test_comparisons_under_different_models_still_share_their_samples_noise():
    by_hand = Design(case_columns=("c_1", "c_2"), control_columns=("d_1", "d_2"))
    noise = joint_analysis(opened("ad", by_hand)).result.noise
    assert noise.correlation[0, 1] == pytest.approx(2 / 5 / 2 / np.sqrt(1 / 3 + 1 / 5))
    assert not noise.estimated.any()


def test_a_flip_swaps_the_groups():
    workspace = opened("ad", "bd")
    before = joint_analysis(workspace)
    flip(workspace, "b vs d")
    after = joint_analysis(workspace)
    assert after.names == ["a vs d", "d vs b"]
    np.testing.assert_allclose(after.measured.z, before.measured.z * [1, -1])
    assert after.result.noise.correlation[0, 1] == pytest.approx(-before.result.noise.correlation[0, 1])


def test_a_comparison_against_itself_differs_nowhere():
    assert not joint_analysis(opened("ab", "ab")).result.differs.any()
