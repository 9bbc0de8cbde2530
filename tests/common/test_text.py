import math

import numpy as np
import pytest

from shrinkdash.common.text import file_word, probability, scientific


@pytest.mark.parametrize(("p", "text"), [(0.0417, "0.042"), (1, "1"), (0.999, "1"), (0.5, "0.50"), (9.96e-6, "1.0e-5")])
def test_probabilities_read_plainly(p, text):
    assert probability(math.log10(p)) == text


def test_scientific_agrees_with_python_and_goes_past_a_float():
    for value in 10 ** np.random.default_rng(0).uniform(-300, 300, 200):
        assert float(scientific(math.log10(value))) == float(f"{value:.2e}")
    assert scientific(-400.5) == "3.16e-401"


def test_a_file_word_holds_nothing_that_a_shell_or_a_path_acts_on():
    assert file_word('../-a b/"c"; $(d)\n−é.') == "a_b_c_d_-é"
