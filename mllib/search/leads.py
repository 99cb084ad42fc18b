"""Places off the axes from which a climb may reach another peak."""

import math
from collections.abc import Collection, Iterator
from itertools import combinations

import numpy as np

from mllib.search.newton import newton
from mllib.search.scans import ABSURD, RELEVANT
from mllib.search.space import Point, Space, directions

MOST_ORDERS = 300  # of the parameters: their number grows as the fourth power of theirs
MOST_PAIRS = 6  # that are swapped and climbed from: every pair of four parameters
SCATTER = 5, 12, 30  # distances in standard errors, each well past the last
ODDLY_HIGH = 1 / 4  # a point there that has fallen only this share of the parabola's fall is a lead
FAR = 10  # times its size: the furthest that a parameter with no bounds is thrown
BANANA = 2  # the factor by which the fall to an end may differ from the parabola's


def mirror_images(space: Space, x: np.ndarray, floor: float) -> list[np.ndarray]:
    """Those above `floor`. Mixtures and sums of curves look the same with parameters swapped or
    signs changed."""
    axes, theta = space.axes, space.values(x)
    flips = [*combinations(space.free, 1), *combinations(space.free, 2)]
    trials = [[-t if j in flip else t for j, t in enumerate(theta)] for flip in flips]
    swaps = _alike(space)
    orders = [[s] for s in swaps] + [[s, t] for s, t in combinations(swaps, 2) if not {*s} & {*t}]
    for order in orders[:MOST_ORDERS]:
        trial = list(theta)
        for i, j in order:
            trial[i], trial[j] = trial[j], trial[i]
        trials.append(trial)
        for j in set(space.free).difference(*order):  # a weight, or its log odds, is reversed too
            totals = {axes[j].lo + axes[j].hi} if axes[j].finite else {0, int(0 < trial[j] < 1)}
            trials += [[*trial[:j], total - trial[j], *trial[j + 1 :]] for total in totals]
    images = [
        space.coordinates(trial)
        for trial in trials
        if all(axis.lo < t < axis.hi for axis, t in zip(axes, trial, strict=True))
    ]
    heights = space.heights(np.array(images)) if images else []
    return [image for image, height in zip(images, heights, strict=True) if height > floor]


def hints_at_symmetry(space: Space, peak: Point) -> bool:
    """Whether swapping any two parameters loses far less than the parabola would."""
    if not peak.is_round or space.constrain or not (pairs := _alike(space)):
        return False
    places = np.array([_swapped(peak.x, i, j) for i, j in pairs])
    free = list(space.free)
    distances = np.linalg.solve(peak.basis[:, free].T, (places - peak.x)[:, free].T)
    falls = peak.height - np.array(space.heights(places))
    return bool((falls < ODDLY_HIGH * (distances**2).sum(0) / 2).any())


def exchanges(space: Space, peak: Point, curved: Collection[int]) -> Iterator[np.ndarray]:
    """Two rates can change places if the other parameters adapt, as a drug's volume does."""
    floor = peak.height - RELEVANT
    for i, j in _alike(space)[:MOST_PAIRS] if len(space.free) > 2 else []:
        are_rates = space.axes[i].logged and abs(peak.x[i] - peak.x[j]) < 2 * ABSURD
        if are_rates or (i in curved and j in curved):
            rest = space.without(i).without(j)
            if (top := newton(rest, rest.start(_swapped(peak.x, i, j)), floor)).height > floor:
                yield top.x


def scatter(space: Space, peak: Point) -> Iterator[np.ndarray]:
    """The best of a few points thrown at each of several distances, if it is oddly high."""
    for distance in SCATTER:
        heights = space.heights(points := _ring(space, peak, distance))
        if max(heights) > peak.height - ODDLY_HIGH * distance**2 / 2:
            yield points[np.argmax(heights)]


def reflections(space: Space, peak: Point) -> Iterator[Point]:
    """The tops reached from all round the peak. A place can be reflected in any line, and the way
    to its image may show no dip, so these are climbed however low they start."""
    for start in map(space.start, _ring(space, peak, SCATTER[-1])):
        if (
            start.height > -math.inf
            and (top := newton(space, start, peak.height - RELEVANT)).is_round
        ):
            yield top


def is_banana(space: Space, peak: Point) -> bool:
    """Whether the ridge curves away from its tangent within two standard errors."""
    steps = 2 * peak.tangents()
    heights = space.heights(peak.x + np.vstack([steps, -steps]))
    return not all(1 / BANANA < (peak.height - height) / 2 < BANANA for height in heights)


def _alike(space: Space) -> list[tuple[int, int]]:
    """The pairs of parameters that have the same bounds, and so might change places."""
    bounds = [(axis.lo, axis.hi) for axis in space.axes]
    return [(i, j) for i, j in combinations(space.free, 2) if bounds[i] == bounds[j]]


def _swapped(x: np.ndarray, i: int, j: int) -> np.ndarray:
    swapped = x.copy()
    swapped[[i, j]] = x[[j, i]]
    return swapped


def _ring(space: Space, peak: Point, distance: float) -> np.ndarray:
    """Points all round the peak, this many standard errors from it, but none absurdly far."""
    reach = space.scales(peak.x) * [ABSURD if axis.logged else FAR for axis in space.axes]
    return peak.x + (distance * directions(len(peak.basis)).dot(peak.basis)).clip(-reach, reach)
