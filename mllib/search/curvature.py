"""Accurate slopes and curvatures, for the MLE, the score and the observed information."""

import math
from collections.abc import Callable

import numpy as np

from mllib.errors import LikelihoodError
from mllib.search.space import SHORT, Point, Space

ACCURATE = 1e-9  # a derivative with this relative error needs no more halvings
USABLE = 1e-4  # a curvature with a larger relative error belongs to no parabola
FIRST_STEP = 0.2  # in standard errors: long enough to drown noise, short enough to extrapolate
MOST_HALVINGS = 40  # of a step, to bring it inside an edge as near as 1e-12 of it
MOST_ORDERS = 8  # of extrapolation; more would only magnify rounding
POLISH = 1e-3  # in standard errors: a converged climb ends nearer the top than this


def derivative(
    f: Callable[[float], float], step: float, order: int, least: float = 0
) -> tuple[float, float]:
    """The first or second derivative of f at 0, and an estimate of its error.

    Central differences at shrinking steps are extrapolated to a step of zero (Ridders' method).
    The error is judged beside the result's size, or beside `least` if that is larger.
    """
    twice_centre, best, error = 2 * f(0.0), math.nan, math.inf
    above: list[float] = []
    for _ in range(MOST_HALVINGS):
        up, down = f(step), f(-step)
        row = [(up - down) / (2 * step) if order == 1 else (up + down - twice_centre) / step**2]
        step /= 2
        if not math.isfinite(row[0]):
            continue  # still past an edge
        for k, coarse in enumerate(above, 1):
            row.append(row[-1] + (row[-1] - coarse) / (4**k - 1))
            change = abs(row[-1] - coarse)
            if change < error:
                best, error = row[-1], change
        if error <= ACCURATE * max(abs(best), least) or len(row) == MOST_ORDERS:
            break
        above = row
    return best, error


def rise(function: Callable[..., float], centre: np.ndarray, step: np.ndarray) -> float:
    """The slope along a standard error of a function that may bend within it."""
    return derivative(lambda s: function(*(centre + s * step).tolist()), SHORT, 1)[0]


def curvature(height: Callable[[float], float], step: float) -> float:
    """Minus the second derivative at 0, where the height is at its top."""
    second, error = derivative(height, step, 2) if step > 0 else (math.nan, math.nan)
    if not (error < -USABLE * second and -second * step * step > USABLE):
        raise no_curvature()
    return -second


def no_curvature() -> LikelihoodError:
    return LikelihoodError(
        "the log-likelihood has a jump, a corner or a flat top at its MLE, so the observed "
        "information and the quadratic approximation do not apply; use .interval()"
    )


def polished(space: Space, peak: Point) -> np.ndarray:
    """A peak's place, after one more Newton step with differences wide enough to beat noise."""
    x = peak.best

    def along(row: np.ndarray) -> tuple[float, float]:
        return derivative(lambda s: space.height(x + s * row), FIRST_STEP, 1, least=1)

    slope = list(map(along, peak.basis))
    is_sound = slope and all(max(abs(value), error) < POLISH for value, error in slope)
    return x + np.dot([value for value, _ in slope], peak.basis) if is_sound else x


def information(height: Callable[[np.ndarray], float], basis: np.ndarray) -> np.ndarray:
    """The information along the rows of `basis`. `height` takes a step from the MLE."""

    def along(direction: np.ndarray) -> float:
        return curvature(lambda s: height(s * direction), FIRST_STEP)

    matrix = np.diag([along(row) for row in basis])
    for i, j in zip(*np.triu_indices(len(basis), 1), strict=True):
        matrix[i, j] = matrix[j, i] = (along(basis[i] + basis[j]) - matrix[i, i] - matrix[j, j]) / 2
    return matrix
