"""Tables that limma, edgeR and DESeq2 wrote themselves; see written/write.R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from shrinkdash.inputs import Reading, build_study, guess, read_table

WRITTEN = Path(__file__).with_name("written")
EXPECTED = dict(list(pd.read_csv(WRITTEN / "expected.csv").fillna({"contrast": ""}).groupby(["file", "contrast"])))


@pytest.mark.parametrize(("file", "contrast"), EXPECTED)
def test_a_tool_s_own_table_gives_its_z_and_effects(file, contrast):
    guessed = guess(read_table(WRITTEN / file, file), Reading(contrast=contrast or None))
    study = build_study(guessed)
    expected = EXPECTED[file, contrast].set_index("id").loc[study.ids]
    assert guessed.layout.lower() == file.split("-")[0]
    assert len(study.z) == 40
    np.testing.assert_allclose(study.z, expected.z, rtol=1e-6, atol=1e-9)
    if expected.effect.isna().all():
        assert not study.signed
    else:
        np.testing.assert_allclose(study.effect.values, expected.effect, rtol=1e-6)
        assert study.effect.log_base == 2
