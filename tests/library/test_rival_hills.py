"""Hills that no line through the first peak shows, and ground where a profile is easily lost."""

from math import inf

import numpy as np
import pytest
from scipy import optimize, stats
from scipy.special import expit, log_ndtr

import mllib as ml
from tests.library.by_hand import POSITIVE

C = 1.96
DROP = C * C / 2


def highest(f, lo, hi):
    found = optimize.minimize_scalar(lambda t: -f(t), bounds=(lo, hi), options={"xatol": 1e-11})
    return -found.fun


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("weight", [float, expit], ids=["share", "log odds"])
def test_a_mixture_of_distant_parts_has_its_labels_both_ways_round(weight, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(8 * (rng.random(300) < 0.3))

    def loglik(w, a, b, s):
        first, second = np.exp(-(((x - [[a], [b]]) / s) ** 2) / 2) / s
        return np.log(weight(w) * first + (1 - weight(w)) * second).sum()

    bounds = {"s": POSITIVE} | ({"w": (0, 1)} if weight is float else {})
    one, other = ml.Likelihood(loglik, {"w": 0.5, "a": 1, "b": 6, "s": 1}, bounds).maximizers
    assert (weight(one.w), one.a) == pytest.approx((1 - weight(other.w), other.b), abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_two_rates_change_places_however_precise_the_data(seed):
    t, rng = np.geomspace(0.25, 24, 30), np.random.default_rng(seed)

    def curve(a, e, v):
        return 100 * a / v / (a - e) * (np.exp(-e * t) - np.exp(-a * t))

    y = rng.normal(curve(rng.uniform(0.6, 2), 0.15, 10), 0.2)
    one, other = ml.Likelihood(
        lambda a, e, v, s: np.sum(-np.log(s) - ((y - curve(a, e, v)) / s) ** 2 / 2),
        {"a": 1, "e": 0.1, "v": 8, "s": 1},
        dict.fromkeys("aevs", POSITIVE),
    ).maximizers
    assert (one.a, one.v * one.e) == pytest.approx((other.e, other.v * other.e), rel=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_each_whole_number_is_a_hill_of_its_own(seed):
    y, sizes = np.random.default_rng(seed).binomial(30, 0.6, 200), np.arange(20, 200)
    own = ml.Likelihood(
        lambda N, p: stats.binom.logpmf(y, N, p).sum(),
        {"N": 40, "p": 0.5},
        {"N": (y.max(), inf), "p": (0, 1)},
        integers=["N"],
    )
    region = own.profile("p").interval(c=C)
    grid = np.linspace(region.lower - 0.02, region.upper + 0.02, 1500)
    constants = stats.binom.logpmf(y[:, None], sizes, 0.5).sum(0) + len(y) * sizes * np.log(2)
    heights = constants + np.outer(np.log1p(-grid), len(y) * sizes - y.sum())
    heights = heights.max(1) + y.sum() * np.log(grid)
    assert [p in region for p in grid] == list(heights >= own.max_log - DROP)


@pytest.mark.parametrize("seed", range(6))
def test_the_staircase_far_out_in_one_minus_cdf_is_no_hill(seed):
    x = np.random.default_rng(seed).normal(0, 1.5, 400)
    x = x[x > 0][:120]

    def density(mu, s):
        return np.sum(-np.log(s) - ((x - mu) / s) ** 2 / 2)

    own = ml.Likelihood(
        lambda mu, s: density(mu, s) - 120 * np.log(1 - stats.norm.cdf(0, mu, s)),
        {"mu": 1, "s": 1},
        {"s": POSITIVE},
    )
    for s in own.profile("s").interval(c=1):
        height = highest(lambda mu, s=s: density(mu, s) - 120 * log_ndtr(mu / s), -40, 5)
        assert own.max_log - height == pytest.approx(0.5, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_a_variance_comes_back_from_its_bound(seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(rng.normal(0, 0.6, (4, 1)), 1, (4, 4))
    means, within = y.mean(1), y.var(1).sum() * 4

    def loglik(vb, vw):
        total = vb + vw / 4
        return -2 * (np.log(total) + means.var() / total) - 6 * np.log(vw) - within / vw / 2

    own = ml.Likelihood(loglik, {"vb": 1, "vw": 1}, {"vb": POSITIVE, "vw": POSITIVE})
    for vw in own.profile("vw").interval(c=C):
        height = loglik(max(0, means.var() - vw / 4), vw)
        assert own.max_log - height == pytest.approx(DROP, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_a_false_plateau_beyond_a_limit_is_not_reached(seed):
    t = np.random.default_rng(seed).exponential(4, 25)
    own = ml.Likelihood(  # for tiny b, exp(b·t) − 1 is exactly 0, and the function is far too high
        lambda a, b: np.sum(np.log(a) + b * t - a / b * (np.exp(b * t) - 1)),
        {"a": 0.1, "b": 0.1},
        {"a": POSITIVE, "b": POSITIVE},
    )
    for a in own.profile("a").interval(c=C):
        height = highest(lambda b, a=a: np.sum(np.log(a) + b * t - a / b * np.expm1(b * t)), 0, 2)
        assert own.max_log - height == pytest.approx(DROP, abs=1e-5)
