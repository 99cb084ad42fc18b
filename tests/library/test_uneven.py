"""The search for other peaks, against a grid."""

import numpy as np
import pytest

import mllib as ml
from tests.library import uneven

# Samples whose second peak is especially hard to see.
HARD = {
    uneven.positive_cauchy_location: [51, 128, 176, 498],
    uneven.distant_clusters: [8, 13, 15, 21, 23, 28],
    uneven.nearly_merged_peaks: [15, 31, 67, 75],
    uneven.normal_with_outliers: [4, 6, 23, 31, 37, 316, 599, 1080, 2118, 20000455],
    uneven.squared_mean: [14, 18, 25, 31, 2039],
    uneven.frequency: [3, 5, 12, 20],
    uneven.direction: [11, 133],
    uneven.cauchy_regression: [57, 101],
    uneven.t_location_and_scale: [76, 82, 118, 634],
    uneven.mixture_of_two_means: [4, 16, 42, 54, 184, 373, 610],
    uneven.amplitude_and_frequency: [150, 160],
    uneven.random_effects: [19, 96, 121, 129, 316],
    uneven.beacons: [2014, 3005, 4016, 4063, 4102, 4149],
    uneven.rise_to_a_plateau: [9, 11, 22, 40, 57, 1000017],
}


@pytest.mark.parametrize("family", uneven.ONE_PARAMETER + uneven.TWO_PARAMETERS)
def test_no_grid_value_is_missed(family):
    for seed in [0, 1, 2, *HARD.get(family, [])]:
        assert uneven.missed(family, seed) == [], seed


@pytest.mark.parametrize("gap", [2.2, 30, 2e4, 1e6, 1e9])
@pytest.mark.parametrize("bounds", [{}, {"a": (-50, None)}])
def test_two_cauchy_observations_give_two_mles_however_far_apart(gap, bounds):
    x = np.array([3, 3 + gap])
    own = ml.Likelihood(lambda a: -np.log1p((x - a) ** 2).sum(), {"a": 0}, bounds)
    half = np.sqrt(gap**2 / 4 - 1)
    assert own.maximizers == pytest.approx(x.mean() + np.array([-half, half]), rel=0, abs=1e-4)


def test_the_grid_sees_a_peak_too_narrow_for_the_search():
    def loglik(a):
        return np.atleast_1d(-a * a / 2 + 9 * (abs(a - 3.21) < 0.004)).sum(-1)

    wrong = uneven.missed(lambda _: (loglik, ([0], {}, uneven.fine(-5, 5))), seed=0)
    assert wrong and all(value == pytest.approx(3.21, abs=0.005) for _, value in wrong)


@pytest.mark.parametrize("pieces", [[(-np.inf, np.inf)], [(-2, 2.2)], [(-2, 1.8)], [(-2, 2)]])
def test_the_grid_sees_a_region_too_wide_or_too_narrow_in_two_parameters(pieces):
    def loglik(a, b):
        return -(a * a + (b - a) ** 2) / 2

    grid, other = uneven.coarse(-5, 5), np.linspace(-5, 5, 100)
    profile = ml.Likelihood(loglik, {"a": 1, "b": 0}).profile("a")
    floors = loglik(grid[:, None], other).max(1)
    wrong = uneven.misplaced(loglik, profile, pieces, 2, grid, floors)
    assert bool(wrong) == (pieces != [(-2, 2)])
