"""A path that runs out to a limit: foreseeing it, and telling where floating point gives out.

Far out, terms that cancel turn a level path into noise, which can be higher than the true peak.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mllib.search.edges import gives_out
from mllib.search.function import TooCostly
from mllib.search.paths import Path, Ridge, weights
from mllib.search.roughness import roughness
from mllib.search.space import NOISE_MARGIN, rounding

FLAT = 1e-9  # a smaller change may be only the error in the heights
GENTLE = 0.02  # a stride that changes the height by less may be running out to a limit
LONG = 0.25  # in factors of e: shorter steps say nothing of what happens far away
KNOWN, ROUGHLY_KNOWN = 1e-6, 1e-3  # how closely two estimates of a limit agree
CHANGES = 5  # the last few, from which a limit is foreseen; more would magnify their errors
SHRINKING = 0.9  # changes that shrink more slowly than this may add up to anything
SAME_RATIO = 1e-3  # ratios of changes that differ by less are equal, but for error
STEADY = 0.02  # changes whose ratio is this nearly constant are not noise
SUDDEN = 10  # times the last change, or its error: no path that is levelling off does that
RAGGED = 2e-8  # more noise than this spoils an estimate of a limit
STAIRS = 1e-4  # jumps this large stall a climb, and mark the end of what floats can show
STAIR_STEP = 0.1  # in standard errors: short, since the ridge may have narrowed since
CREEPS = 3  # halvings of the last stride, to get as far as floating point allows


class Limit(NamedTuple):
    """The height that a path tends to: −inf if it has fallen, +inf if it never stops rising."""

    height: float
    doubt: float = 0.0  # how much further it might go, where floating point hides the rest


def foreseen(heights: list[float], error: float, limit: float) -> tuple[float, float]:
    """The better of an estimate of the limit and a new one, with its error.

    On the way to a limit the height is a smooth function of its own last change, so it can be
    extrapolated to a change of 0. An estimate that the path has passed or turned from is dropped.
    """
    last = heights[-CHANGES - 1 :]
    changes = [b - a for a, b in pairwise(last)]
    if (limit - last[-1]) * changes[-1] < 0 and abs(changes[-1]) > SUDDEN * error + FLAT:
        error, limit = math.inf, math.nan
    ratios = [b / a for a, b in pairwise(changes) if a]
    if len(ratios) < CHANGES - 1 or not all(0 < ratio < SHRINKING for ratio in ratios):
        return error, limit
    if abs(ratios[-1] - ratios[-2]) > abs(ratios[-2] - ratios[-3]) + SAME_RATIO:
        return error, limit  # as on the way up to an ordinary top
    rests = [height - last[-1] for height in last[1:]]
    fine, coarse = (float(np.dot(weights(changes[j:], 0), rests[j:])) for j in (0, 1))
    return min((error, limit), (abs(fine - coarse), last[-1] + fine), key=lambda pair: pair[0])


def creep(path: Path, trail: list[float], wall: float) -> Limit:
    """Floating point gives out before `wall`. Unless the path is nearly level, get closer first."""
    change = path.heights[trail[-1]] - path.heights[trail[-2:][0]]
    if abs(change) < GENTLE:
        return Limit(path.heights[trail[-1]], 2 * change)  # as if each change were 2/3 of the last
    for _ in range(CREEPS):
        if (middle := path.axis.between(trail[-1], wall)) is None:
            break
        if is_sound(path, trail, middle, math.inf):
            trail = [*trail, middle]
        else:
            wall = middle
    return Limit(path.heights[trail[-1]], change * math.inf)


def is_sound(path: Path, trail: list[float], value: float, error: float) -> bool:
    """Take one more sample. If it is not to be trusted, forget it and all that led to it.

    `error` is that of the limit foreseen from the `trail` of samples so far.
    """
    known = len(path.heights)
    try:
        path.height(value)
    except TooCostly:
        if error > ROUGHLY_KNOWN:
            raise
        return False
    if not (_is_staircase(path, trail, value) or _is_noise(path, trail, value, error)):
        return True
    for spurious in list(path.heights)[known:]:
        del path.heights[spurious]
    return False


def _is_staircase(path: Path, trail: list[float], value: float) -> bool:
    """Whether a ridge that was smooth now has jumps, as 1 − cdf does far out in a tail."""
    if not isinstance(path, Ridge) or path.heights[value] == -math.inf:
        return False
    outer = path.point(value)
    smooth = [point for point in map(path.point, trail) if point.is_round]
    if not smooth or (outer.is_round and not outer.noise):
        return False
    space, x = path.quantity.slice(value, outer.best)
    return (roughness(space, x, STAIR_STEP * smooth[-1].basis.sum(0)) or 0) > STAIRS


def _is_noise(path: Path, trail: list[float], value: float, error: float) -> bool:
    """Whether a step on level ground shows floating point giving out, and not the likelihood."""
    last, heights = trail[-1], path.heights
    change = heights[value] - heights[last]
    before = [heights[b] - heights[a] for a, b in pairwise(trail[-3:])]
    is_gentle = min(map(abs, [change, *before[-1:]])) < GENTLE or error < ROUGHLY_KNOWN
    if not (is_gentle or (change == -math.inf and not before)) or abs(change) < FLAT:
        return False
    if not path.axis.is_outwards(last, value):
        return False  # floating point gives out only on the way out
    if len(before) == 2 and abs(change * before[0] - before[1] ** 2) < STEADY * before[1] ** 2:
        return False  # it is going on just as it was
    if (
        not isinstance(path, Ridge)
        and before
        and 1 / SUDDEN < change / (before[-1] or math.inf) < SHRINKING
    ):
        return False  # a line's heights have no error but noise, which does not shrink like this
    inner, outer = path.point(last), path.point(value)
    has_plunged = change < -max(KNOWN, SUDDEN * abs(sum(before[-1:])))
    was_level = bool(before) and abs(before[-1]) < KNOWN
    if has_plunged and gives_out(path.space, inner.best, outer.best, was_level):
        return True
    if change == -math.inf or path.span(last, value) < LONG:
        return False
    noise = max(outer.noise, path.space.noise(outer.best, inner.best - outer.best))
    is_ragged = noise > RAGGED + 2 * NOISE_MARGIN * rounding(outer.height)
    is_lost = inner.is_round and not outer.is_round and change < 0
    return abs(change) < NOISE_MARGIN * noise or (error < ROUGHLY_KNOWN and (is_ragged or is_lost))
