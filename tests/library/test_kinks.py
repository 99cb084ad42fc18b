"""A broken-stick regression has a small hill between each two observations."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

import mllib as ml
from mllib.numerics.crossings import regions
from mllib.search.function import Function
from mllib.search.roughness import roughness
from mllib.search.space import Axis, Space


def best_fit(x, y, columns):
    """Least squares with the knot free: the best of a search between each two observations."""

    def misfit(knot):
        design = np.column_stack([*columns, np.maximum(x - knot, 0)])
        return ((y - design @ np.linalg.lstsq(design, y)[0]) ** 2).sum() / 2

    edges = np.unique(x.clip(2, 8))
    gaps = np.column_stack([edges[:-1], edges[1:]])
    inner = [minimize_scalar(misfit, bounds=gap, options={"xatol": 1e-9}).fun for gap in gaps]
    return -min(*inner, *map(misfit, edges))


@pytest.mark.parametrize("seed", [0, 4, 19])
def test_the_slope_is_profiled_over_every_place_of_the_knot(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 25)
    y = rng.normal(1 + x / 2 + 1.5 * np.maximum(x - 5, 0))
    own = ml.Likelihood(
        lambda a, b, turn, knot: -((y - a - b * x - turn * np.maximum(x - knot, 0)) ** 2).sum() / 2,
        {"a": 0, "b": 1, "turn": 0.5, "knot": 5},
        {"knot": (2, 8)},
    )
    top = best_fit(x, y, [x**0, x])
    assert own.max_log == pytest.approx(top, abs=1e-7)
    (ends,) = own.profile("b").interval(c=2).pieces
    assert [top - best_fit(x, y - b * x, [x**0]) for b in ends] == pytest.approx([2, 2], abs=1e-6)


@pytest.mark.parametrize(
    ("term", "jump"),
    [
        (lambda b: 0.3 * abs(b - 0.7), pytest.approx(0, abs=1e-3)),
        (lambda b: 0.3 * (b > 0.7), pytest.approx(0.3)),
        (lambda b: 0.3 * np.cos(4 * b), None),
        (lambda b: 0, None),
    ],
)
def test_a_kink_and_a_jump_are_told_from_a_smooth_bend(term, jump):
    f = Function(lambda a, b: term(b) - (a * a + b * b) / 2, "ab", [0, 0], False, ())
    space = Space(f, [Axis(-np.inf, np.inf, 0)] * 2)
    assert [roughness(space, np.zeros(2), step) for step in np.eye(2) / 2] == [None, jump]


def test_a_landmark_from_a_lower_hill_does_not_split_the_region():
    landmarks = [(-3, 4.5), (0, 0), (1, 300), (1.5, 1.125), (3, 4.5)]
    (pieces,) = regions(lambda x: x * x / 2, landmarks, [2], spread=1)
    assert list(pieces) == [pytest.approx((-2, 2))]
