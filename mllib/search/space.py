"""Coordinates in which no step can leave the bounds, and the points that climbs find in them."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from operator import call
from typing import NamedTuple

import numpy as np

from mllib.search.function import Function

LARGEST_POWER = 700  # e to any higher power overflows, or nearly
TINY = 1e-300  # about the smallest float
RUN_AWAY = 1e30  # a parameter that has grown this many times over is on its way to infinity
SHORT = 0.01  # a share of a parameter's size that is clear of rounding, yet seldom leaves a hill
AT_ZERO = 1e-6  # a value that has shrunk to this share of its start says nothing of its scale
CRUMB, UNMOVED = 1e-3, 1e-4  # a start this small may be a rounding error, if it matters so little
FIRST_WIDTH = 0.3  # a guess at a standard error, as a share of the parameter's size
SUM_ROUNDING = 2e-15  # a long sum is out by about ten of its last places
NOISE_MARGIN = 5  # heights that differ by this many times their noise really differ
NOISE_SPACINGS = 1e-4, 2e-6, 4e-8  # shares of a step too short for true third differences
NOISE_REACH = 1e-3  # a share of a parameter's size that stays on all but the narrowest ridge
NOISE_PLACES = np.arange(1, 11)[:, None]  # two stretches, each with two third differences
SMOOTH_CHANGE = 50  # heights that change by this many times their third differences are smooth


class Axis:
    """A parameter's coordinate: the log of its distance to a bound, its log odds, or itself."""

    def __init__(self, lo: float, hi: float, start: float, whole: bool = False) -> None:
        if whole:
            lo, hi = np.ceil(lo).item(), np.floor(hi).item()
        self.lo, self.hi, self.whole = lo, hi, whole
        self.start, self.size = self.inside(start), abs(start) or 1.0
        self.logged, self.finite = lo > -math.inf or hi < math.inf, hi - lo < math.inf
        self._lo, self._hi = lo - whole / 2, hi + whole / 2
        unrounded = self.unrounded if self.logged else float  # the same, without a Python call
        self.value: Callable[[float], float] = self._rounded if whole else unrounded

    def inside(self, value: float) -> float:
        """A climb cannot begin exactly on a bound."""
        if self.whole:
            return round(min(max(value, self.lo), self.hi))
        nudge = SHORT * min(self.hi - self.lo, abs(value) or 1)
        return float(value + nudge * ((value == self.lo) - (value == self.hi)))

    def allowed(self, value: float) -> float | None:
        """The value as the function takes it, unless it is out of bounds."""
        if not self.lo <= value <= self.hi:
            return None
        return round(value) if self.whole and math.isfinite(value) else float(value)

    def unrounded(self, u: float) -> float:
        if not self.logged:
            return u
        if self.hi == math.inf:
            return self._lo + math.exp(LARGEST_POWER if u > LARGEST_POWER else u)
        if self.lo == -math.inf:
            return self._hi - math.exp(LARGEST_POWER if u < -LARGEST_POWER else -u)
        odds = math.exp(-abs(u))
        gap = (self._hi - self._lo) * odds / (1 + odds)
        return self._lo + gap if u < 0 else self._hi - gap

    def _rounded(self, u: float) -> float:
        return self.inside(self.unrounded(u)) if u == u else u

    def coordinate(self, value: float) -> float:
        if not self.logged:
            return value
        above = value - self._lo if self.lo > -math.inf else 1.0
        below = self._hi - value if self.hi < math.inf else 1.0
        return math.log(TINY if above < TINY else above) - math.log(TINY if below < TINY else below)

    def slope(self, u: float) -> float:
        """How fast the parameter changes with the coordinate."""
        if self.finite:
            return (self._hi - self._lo) / (2 * math.cosh(min(abs(u), LARGEST_POWER) / 2)) ** 2
        power = u if self.hi == math.inf else -u
        return math.exp(min(power, LARGEST_POWER)) if self.logged else 1.0

    def scale(self, u: float) -> float:
        """The change in the coordinate that changes the parameter by about its own size."""
        return 1.0 if self.logged else max(abs(u), self.size)

    def unit(self, u: float) -> float:
        """Like `scale`, but it shrinks with a parameter that ends far smaller than its start."""
        return abs(u) if not self.logged and abs(u) > AT_ZERO * self.size else self.scale(u)

    def first_step(self, value: float, spread: float) -> float:
        """A standard error, within reason; or a short step if there is none."""
        scale = self.scale(self.coordinate(value))
        return min(spread, scale) or SHORT * scale

    def magnitude(self, value: float) -> float:
        """The order of magnitude, in factors of e."""
        return self.coordinate(value) if self.logged else math.asinh(value / self.size)

    def is_outwards(self, a: float, b: float) -> bool:
        """Whether a step from a to b leads away from the start."""
        return (b - a) * (b - self.start) >= 0

    def bound(self, sign: float) -> float:
        return self.hi if sign > 0 else self.lo

    def between(self, a: float, b: float, share: float = 0.5) -> float | None:
        """A value part of the way from a to b, unless there is none between them."""
        u, v = self.coordinate(a), self.coordinate(b)
        for value in (self.value(u + share * (v - u)), (a + b) // 2 if self.whole else (a + b) / 2):
            if a < value < b or b < value < a:
                return value
        return None


class Point(NamedTuple):
    """Where a climb starts or ends. Its height is +inf if the climb found no end to the rise."""

    x: np.ndarray
    height: float
    basis: np.ndarray  # its rows are steps over which the height falls by about 1/2
    is_round: bool = False  # whether it is a top that falls away like a parabola in every direction
    noise: float = 0.0
    # On ground that rises to a limit, `height` is that limit, and this is the best place reached.
    # Then x is further back, where there is still a slope to start another climb from.
    far: np.ndarray | None = None

    @property
    def best(self) -> np.ndarray:
        return self.x if self.far is None else self.far

    def spread(self, i: int) -> float:
        """The standard error of coordinate i; 0 if it has none."""
        return math.hypot(*self.basis[:, i].tolist())

    def tangents(self) -> np.ndarray:
        """For each parameter of a round top, a step of a standard error along its profile."""
        return (self.basis / np.sqrt((self.basis * self.basis).sum(0))).T.dot(self.basis)


class Space:
    """The log-likelihood as a function of coordinates, of which those in `free` may move."""

    def __init__(self, function: Function, axes: Sequence[Axis]) -> None:
        self.function, self.axes, self.free = function, axes, tuple(range(len(axes)))
        self.to_value = [axis.value for axis in axes]
        # With a derived quantity held, this moves one coordinate to keep it so; None if it cannot.
        self.constrain: Callable[[np.ndarray], np.ndarray | None] | None = None

    def size_up(self, start: Sequence[float]) -> None:
        """A tiny start that might as well be twice as large says nothing of a parameter's size."""
        for i, axis in enumerate(self.axes):
            if axis.size < CRUMB and not axis.logged:
                doubled = self.function([*start[:i], 2 * start[i], *start[i + 1 :]])
                axis.size = 1 if abs(doubled - self.function(start)) < UNMOVED else axis.size

    def without(self, i: int) -> "Space":
        space = Space.__new__(Space)
        space.__dict__ = {**vars(self), "free": tuple(j for j in self.free if j != i)}
        return space

    def hold(self, i: int, value: float) -> "Space":
        """The slice in which parameter i has exactly this value."""
        space = self.without(i)
        space.to_value = [*self.to_value[:i], lambda _: value, *self.to_value[i + 1 :]]
        return space

    def coordinates(self, theta: Sequence[float]) -> np.ndarray:
        return np.array(list(map(Axis.coordinate, self.axes, theta)), float)

    def values(self, x: np.ndarray) -> list[float]:
        return list(map(call, self.to_value, x.tolist()))

    def scales(self, x: np.ndarray) -> np.ndarray:
        return np.array(list(map(Axis.scale, self.axes, x.tolist())))

    def shortened(self, x: np.ndarray, step: np.ndarray, share: float) -> np.ndarray:
        """The step from x, cut so that it changes no parameter by over this share of its size."""
        return step / max(1, largest(step / self.scales(x)) / share)

    def has_run_away(self, x: np.ndarray) -> bool:
        theta = self.values(x)
        return any(abs(theta[i]) > RUN_AWAY * self.axes[i].size for i in self.free)

    def placed(self, x: np.ndarray) -> np.ndarray:
        place = self.constrain(x) if self.constrain else x
        return x if place is None else place

    def height(self, x: np.ndarray) -> float:
        place = self.constrain(x) if self.constrain else x
        return -math.inf if place is None else self.function(self.values(place))

    def heights(self, points: np.ndarray) -> list[float]:
        if self.constrain:
            return list(map(self.height, points))
        return self.function.many(zip(*map(map, self.to_value, points.T.tolist()), strict=True))

    def start(self, x: np.ndarray, height: float | None = None) -> Point:
        """A point of which nothing is known but its height."""
        basis = np.zeros((len(self.free), len(x)))
        for row, i in enumerate(self.free):
            basis[row, i] = FIRST_WIDTH * self.axes[i].unit(x[i])
        return Point(x, self.height(x) if height is None else height, basis)

    def noise(self, x: np.ndarray, step: np.ndarray) -> float:
        """The rounding noise near x, from third differences in the direction of `step`.

        The quieter of two stretches counts, so that one kink or jump is not taken for noise.
        """
        noise = 0.0
        for spacing in NOISE_SPACINGS:
            heights = self.heights(x + spacing * NOISE_PLACES * step)
            if not (change := max(heights) - min(heights)):
                break
            if math.isfinite(change):
                noise = float(abs(np.diff(np.reshape(heights, (2, -1)), 3)).max(1).min()) / 2
                # A step across a narrow ridge has true third differences, so try a shorter.
                if noise < rounding(heights[0]) or change < SMOOTH_CHANGE * noise:
                    break
        return noise

    def noise_at(self, top: Point) -> float:
        """The rounding noise at the end of a climb."""
        reach = NOISE_REACH * self.scales(top.x)
        return self.noise(top.x, top.basis.sum(0).clip(-reach, reach) if top.is_round else reach)


def rounding(height: float) -> float:
    """The least noise that a sum of this size can have."""
    return SUM_ROUNDING * (abs(height) + 1)


def largest(values: np.ndarray) -> float:
    """The largest size; on so few numbers this is several times quicker than `.max()`."""
    sizes = abs(values)
    return sizes.item(sizes.argmax())


@cache
def directions(dimension: int) -> np.ndarray:
    """Unit steps spread all round, the same each time."""
    steps = np.random.default_rng(0).normal(size=(2 * dimension, dimension))
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    return np.vstack([steps, -steps])


def split(basis: np.ndarray, rises: np.ndarray) -> np.ndarray:
    """Reflect a basis so that only its first row changes a quantity, which `rises` along each."""
    mirror = rises / math.hypot(*rises.tolist())
    sign = math.copysign(1, mirror[0])
    mirror[0] += sign
    return mirror[:, None] * (mirror.dot(basis) / mirror[0]) - sign * basis
