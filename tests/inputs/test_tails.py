"""Conversions to z, against scipy.stats."""

import numpy as np
import pytest
from scipy import integrate, stats

from shrinkdash.inputs.tails import z_from_log_p, z_from_t


def test_z_from_log_p_inverts_the_normal_tail():
    z = np.geomspace(1e-3, 1e6, 200)
    np.testing.assert_allclose(z_from_log_p(np.log(2) + stats.norm.logsf(z)), z, rtol=1e-9)


@pytest.mark.parametrize(("t", "df"), [(2, 3), (-30, 8), (45, 1e5), (-200, 500), (1e9, 50)])
def test_z_from_t_agrees_with_the_integral_of_the_density(t, df):
    size = abs(t)
    step = (df + size**2) / ((df + 1) * size)
    area = integrate.quad(lambda u: np.exp(stats.t.logpdf(size + step * u, df) - stats.t.logpdf(size, df)), 0, np.inf)
    z = z_from_t(t, df)
    assert np.sign(z) == np.sign(t)
    assert stats.norm.logsf(abs(z)) == pytest.approx(stats.t.logpdf(size, df) + np.log(step * area[0]), rel=1e-8)
