"""Which stretch of a parameter to draw, and where to evaluate the likelihood along it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mllib.errors import LikelihoodError
from mllib.region import Region

Limits = tuple[float, float]
MAX_DOTS = 100  # any more whole numbers across a panel would run together into a line


def finite_ends(regions: Sequence[Region]) -> NDArray:
    ends = np.array([end for region in regions for piece in region.pieces for end in piece])
    return np.unique(ends[np.isfinite(ends)])


def checked(limits: Limits) -> Limits:
    try:
        lo, hi = map(float, limits)
    except (TypeError, ValueError):
        lo = hi = math.nan
    if not -math.inf < lo < hi < math.inf:
        raise LikelihoodError(f"limits are {limits!r}; give (lower, upper), finite and in order")
    return lo, hi


def around(regions: Sequence[Region], margin: float) -> Limits:
    """Limits that hold these nested regions, with more room on a side where they never end."""
    widest, ends = regions[-1], finite_ends(regions)
    lo, hi = (ends[0], ends[-1]) if len(ends) else (0.0, 0.0)
    width = hi - lo or abs(hi) or 1.0  # a flat likelihood has no scale of its own
    lo -= width * (margin if math.isfinite(widest.lower) else 1)
    hi += width * (margin if math.isfinite(widest.upper) else 1)
    return max(lo, widest.bounds[0]), min(hi, widest.bounds[1])


def needs_log_scale(regions: Sequence[Region]) -> bool:
    """Would a positive parameter's long tail squeeze the peak against the axis?"""
    narrowest, widest = regions[0], regions[-1]
    positive = widest.bounds[0] >= 0 and widest.lower > 0
    return positive and 50 * narrowest.upper < widest.upper < math.inf


def grid(limits: Limits, regions: Sequence[Region], log_scale: bool) -> NDArray:
    """Points across the limits, with more in each piece of a region, however narrow it is."""
    space: Any = np.geomspace if log_scale else np.linspace
    lo, hi = np.clip(limits, *regions[0].bounds)
    pieces = [np.clip(piece, lo, hi) for region in regions for piece in region.pieces]
    # A region may end at a jump, which is drawn upright only if there is a point just beyond it.
    beyond = finite_ends(regions)[:, None] + (hi - lo) * np.array([-1e-7, 1e-7])
    points = [space(lo, hi, 101), beyond.ravel(), *(space(a, b, 15) for a, b in pieces)]
    return np.unique(np.concatenate(points).clip(lo, hi))


def whole_numbers(points: NDArray) -> NDArray:
    """The whole numbers that these points span: all of them, unless they are too many to see."""
    first, last = math.ceil(points[0]), math.floor(points[-1])
    if last < first:
        raise LikelihoodError(f"there is no whole number from {points[0]:g} to {points[-1]:g}")
    if last - first < MAX_DOTS:
        return np.arange(first, last + 1.0)
    return np.unique(points.round().clip(first, last))
