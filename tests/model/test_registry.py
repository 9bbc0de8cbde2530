"""A prior is one file."""

import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pandas as pd
import pytest

import shrinkdash
from shrinkdash.analysis import Model
from shrinkdash.common.options import options_of
from shrinkdash.model.priors import PRIORS
from shrinkdash.model.selection import criterion_for

NEW_PRIOR = """
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from shrinkdash.common.options import option
from shrinkdash.model.prior import Learned, Prior, VarianceGrid
from shrinkdash.model.selection import FALSE_SIGN, INCLUSION


@dataclass(frozen=True)
class TwoGroups(Prior):
    label, name, about, colour, reference = "Two groups", "the two-groups prior", "Half change.", "#000000", "None."
    selections, point_mass, description = (INCLUSION, FALSE_SIGN), True, "two groups"
    spread: float = option(1.0, "the sd of a change", label="Spread", type=float)

    def learn(self, likelihood):
        grid = VarianceGrid(np.array([-np.inf, 2 * np.log(self.spread)]), np.log([[0.5, 0.5]]))
        rows = logsumexp(likelihood.log_rows(grid.log_variances) + grid.log_weights, axis=1)
        return Learned(grid, likelihood.counts @ rows, point_mass=True)
"""


def test_a_new_file_gives_a_prior_with_its_flag_its_rule_and_its_columns(tmp_path):
    shutil.copytree(Path(shrinkdash.__file__).parent, tmp_path / "shrinkdash")
    (tmp_path / "shrinkdash/model/priors/two_groups.py").write_text(NEW_PRIOR)
    pd.DataFrame({"z": [0.0, 0.2, -0.5, 0.9, -1.1, 1.4, -2.0, 9.0]}).to_csv(tmp_path / "z.csv", index=False)
    flags = ["--priors", "two_groups", "--spread", "3", "--lfsr", "0.01", "--out", "out.csv"]
    command = [sys.executable, "-m", "shrinkdash", "fit", "z.csv", *flags]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True).stdout
    assert "Two groups: 1 gene with a local false sign rate under 1%" in said
    assert pd.read_csv(tmp_path / "out.csv")["two_groups_mean"].iloc[-1] == pytest.approx(9 * 9 / (1 + 9))


@pytest.mark.parametrize("key", PRIORS)
def test_a_prior_declares_its_words_and_labels_its_options(key):
    kind = PRIORS[key]
    assert all([kind.label, kind.name, kind.about, kind.reference, kind().description])
    assert [prior.colour for prior in PRIORS.values()].count(kind.colour) == 1
    assert getattr(shrinkdash, kind.__name__) is kind
    assert Model(priors=(key,)).prior(key) == kind()
    # Priors that share an option's name share its flag, so they must declare the same option.
    assert all(declared.label and declared == options_of(Model)[name] for name, declared in options_of(kind).items())
    assert all(each.default == getattr(Model, each.name) for each in fields(kind))


def test_a_setting_reaches_each_prior_that_takes_it_and_is_idle_otherwise():
    model = Model(("student_t", "horseshoe", "double_pareto"), alpha=2.0, tau=1e-6, horseshoe_tau=0.1)
    assert [model.prior(key).tau for key in model.priors] == [1e-6, 0.1, 1e-6]
    assert (model.prior("double_pareto").alpha, model.idle) == (2, {})
    idle = Model(priors=("spike_and_slab",)).idle
    assert (set(idle), idle["horseshoe_tau"]) == ({"alpha", "c", "tau", "horseshoe_tau"}, ("horseshoe",))


@pytest.mark.parametrize(
    ("key", "given", "words"),
    [
        ("horseshoe", {"lfsr": 0.1}, "a shrinkage coefficient above 0.5"),
        ("adaptive_mixture", {"coefficient": 0.9}, "a local false sign rate under 5%"),
        ("spike_and_slab", {"lfsr": None}, "a chance of a real change above 50%"),
        ("spike_and_slab", {"lfsr": 0.05}, "a local false sign rate under 5%"),
        ("spike_and_slab", {"lfsr": 0.05, "inclusion": 0.9}, "a chance of a real change above 90%"),
    ],
)
def test_a_prior_selects_by_its_own_rule_unless_a_setting_asks_for_another_that_it_has(key, given, words):
    assert criterion_for(PRIORS[key](), given).words == words
