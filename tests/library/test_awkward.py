"""Kinds of function that mislead a search: hidden NaN, limiting models, solvers, whole numbers."""

import math
from math import inf

import numpy as np
import pandas as pd
import pytest
from numpy import nansum
from scipy import optimize, stats
from scipy.integrate import solve_ivp
from scipy.special import gammaln, xlogy

import mllib as ml
from tests.library import more_textbook, textbook
from tests.library.awkward import CASES
from tests.library.by_hand import POSITIVE, assert_pieces

C = 1.96
MODELS = textbook.MODELS | more_textbook.MODELS


@pytest.mark.slow
@pytest.mark.parametrize("name", CASES)
def test_awkward_case(name):
    CASES[name]()


@pytest.mark.parametrize("name", MODELS)
def test_textbook_ends_are_on_the_cutoff_by_another_optimizer(name):
    (loglik, start, bounds), focus = MODELS[name](np.random.default_rng(1))
    profile = ml.Likelihood(loglik, start, bounds).profile(focus)
    others = [other for other in start if other != focus]
    for end in np.ravel(profile.interval(c=C).pieces):
        if end in profile.bounds[focus]:
            continue

        def loss(values, end=end):
            return -loglik(**{focus: end}, **dict(zip(others, values, strict=True)))

        best = [getattr(profile.ridge(end), other) for other in others]
        if others:
            limits = [bounds.get(other, (-inf, inf)) for other in others]
            with np.errstate(all="ignore"):
                best = optimize.minimize(loss, best, method="Nelder-Mead", bounds=limits).x
        assert profile.max_log + loss(best) == pytest.approx(C * C / 2, abs=1e-5)


WEIGHTS, COUNTS = pd.Series([3, 5, 8, 2]), np.arange(4)


@pytest.mark.parametrize(
    "add_up",
    [
        lambda terms: (WEIGHTS * terms).sum(),
        lambda terms: np.nansum(WEIGHTS.to_numpy() * terms),
        lambda terms: nansum(WEIGHTS.to_numpy() * terms),
        lambda terms: 4 * (WEIGHTS * terms).mean(),
        lambda terms: (WEIGHTS * terms).groupby(COUNTS % 2).sum().sum(),
        lambda terms: pd.concat([WEIGHTS * terms, pd.Series([np.nan])]).sum(),  # a missing value
    ],
)
def test_a_sum_that_skips_nan_hides_nothing(add_up):
    originals = pd.Series.sum, np.nansum, nansum
    own = ml.Likelihood(lambda p: add_up(stats.binom.logpmf(COUNTS, 5, p)), {"p": 0.5})
    exact = ml.Binomial(n=90).likelihood(WEIGHTS @ COUNTS).interval(c=C)
    assert_pieces(own.interval(c=C), exact.pieces, 1e-6)
    assert own.log(1.2) == -inf
    assert (pd.Series.sum, np.nansum, nansum) == originals


def test_a_nan_that_the_function_sets_aside_is_no_edge():
    x = np.linspace(1, 9, 12)
    y = 2 * np.sqrt(np.maximum(x - 3.3, 0))
    own = ml.Likelihood(
        lambda k: -np.sum((y - np.where(x > k, 2 * np.sqrt(x - k), 0)) ** 2), {"k": 0}
    )
    assert own.mle == pytest.approx(3.3)


def test_a_gamma_with_a_threshold_tends_to_the_normal():
    x = 30 - np.random.default_rng(2).gamma(20, 1, 40)
    own = ml.Likelihood(
        lambda k, loc, s: np.sum(
            (k - 1) * np.log((x - loc) / s) - (x - loc) / s - gammaln(k) - np.log(s)
        ),
        {"k": 4, "loc": x.min() - 3, "s": 2},
        {"k": (1, inf), "loc": (-inf, x.min()), "s": POSITIVE},
    )
    assert own.max_log == pytest.approx(ml.Normal().likelihood(x).max_log, abs=1e-4)
    assert own.profile("k").interval(c=C).upper == inf
    assert own.profile("loc").interval(c=C).lower == -inf
    assert own.maximizers == ()


@pytest.mark.slow
def test_a_solver_is_not_taken_far_along_a_deep_plateau():
    t, rates = np.arange(1, 9.0), []
    y = np.random.default_rng(0).normal(10 * np.exp(-t / 3), 0.7)

    def loglik(log_rate):
        rates.append(log_rate)
        decay = solve_ivp(lambda _, z: -np.exp(log_rate) * z, (0, 8), [10], t_eval=t, rtol=1e-8)
        return -np.sum((y - decay.y[0]) ** 2)

    exact = ml.Likelihood(lambda r: -np.sum((y - 10 * np.exp(-np.exp(r) * t)) ** 2), {"r": 0})
    assert_pieces(
        ml.Likelihood(loglik, {"log_rate": 0}).interval(c=C), exact.interval(c=C).pieces, 1e-4
    )
    assert max(rates) < math.log(1e3)


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_number_change_point_can_index(seed):
    y = np.random.default_rng(seed).poisson(np.repeat([4, 2], [17, 23]))

    def loglik(k, a, b):
        return np.sum(y[:k] * np.log(a) - a) + np.sum(y[k:] * np.log(b) - b)

    problem = loglik, {"k": 20, "a": 2, "b": 2}, {"k": (2, 38), "a": POSITIVE, "b": POSITIVE}
    with pytest.raises(ml.LikelihoodError, match="integers="):
        ml.Likelihood(*problem)
    region = ml.Likelihood(*problem, integers=["k"]).profile("k").interval(c=C)
    heights = np.array(
        [sum(xlogy(z.sum(), z.mean()) for z in np.split(y, [k])) for k in range(2, 39)]
    )
    assert [k in region for k in range(2, 39)] == list(heights >= heights.max() - C * C / 2)


def test_a_peak_in_the_corner_of_two_edges():
    x = np.random.default_rng(9).uniform(3, 8, 12)
    own = ml.Likelihood(
        lambda m, h: -12 * np.log(h) if abs(x - m).max() <= h else -inf,
        {"m": 5, "h": 5},
        {"h": POSITIVE},
    )
    half = np.ptp(x) / 2 * np.exp(C * C / 24)
    assert_pieces(own.profile("m").interval(c=C), [(x.max() - half, x.min() + half)], 1e-6)


def test_a_second_peak_that_only_the_profile_shows():
    a = np.array([1.1, 1.4, 0.8, 1.2, 1.0])

    def loglik(mu, s, t):
        return stats.norm.logpdf(a, mu, s).sum() + stats.norm.logpdf(6 - a, mu, t).sum()

    own = ml.Likelihood(loglik, {"mu": 1, "s": 1, "t": 1}, {"s": POSITIVE, "t": POSITIVE})
    (first, last) = own.profile("mu").interval(c=C).pieces
    assert first == pytest.approx((6 - last[1], 6 - last[0]))


def test_a_start_that_is_a_rounding_error_says_nothing_of_scale():
    own = ml.Likelihood(lambda m: -m * m / 2, {"m": 1e-19})
    assert own.mle == pytest.approx(0, abs=1e-7)
    assert_pieces(own.interval(c=2), [(-2, 2)], 1e-6)


@pytest.mark.parametrize("function", [lambda a, b: a * a, lambda a, b: math.hypot(a, b)])
def test_a_derived_region_ends_at_the_edge_of_the_range(function):
    own = ml.Likelihood(lambda a, b: -((a - 0.5) ** 2 + b * b) / 2, {"a": 1, "b": 1})
    lower, upper = own.profile(function).interval(c=2)
    assert (lower, upper) == (0, pytest.approx(function(2.5, 0)))


def test_two_rates_change_places_when_a_volume_adapts():
    t = np.array([0.5, 1, 2, 3, 4, 6, 8, 12, 24])

    def curve(a, e, v):
        return 100 * a / v / (a - e) * (np.exp(-e * t) - np.exp(-a * t))

    y = np.random.default_rng(1).normal(curve(1.2, 0.15, 10), 0.4)
    own = ml.Likelihood(
        lambda a, e, v: -3 * np.sum((y - curve(a, e, v)) ** 2),
        {"a": 1, "e": 0.1, "v": 8},
        dict.fromkeys("aev", POSITIVE),
    )
    one, other = own.maximizers
    assert (one.a, one.e) == pytest.approx((other.e, other.a), rel=1e-5)


def test_a_tail_probability_with_no_digits_left_is_refused():
    x = np.tile([9.8, 10.1, 10.4, 9.9, 10.2, 10.0, 9.7], 30)

    def loglik(m, s):
        return stats.norm.logpdf(x, m, s).sum() + np.log(1 - stats.norm.cdf(11.9, m, s))

    with pytest.raises(ml.LikelihoodError, match="rounding"):
        ml.Likelihood(loglik, {"m": 10, "s": 1}, {"s": POSITIVE})


@pytest.mark.slow
@pytest.mark.parametrize("seed", [9, 10, 11])
def test_a_uniform_with_a_free_start_and_width(seed):
    x = np.random.default_rng(seed).uniform(3, 8, 12)
    region = ml.Distribution(stats.uniform).likelihood(x).profile("scale").interval(c=C)
    assert_pieces(region, [(np.ptp(x), np.ptp(x) * np.exp(C * C / 24))], 1e-6)
