"""Ways of sampling a path: outwards to its end, wherever a hill might hide, and up to a top."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mllib.search.edges import gives_out
from mllib.search.function import TooCostly
from mllib.search.paths import IMPROVEMENT, Line, Path, Ridge, weights
from mllib.search.noise import roughness
from mllib.search.space import LARGEST_POWER, rounding

GROWTH = 2.5  # of each step over the last, until it is a stride
STRIDE = 1.0  # the longest step, in factors of e: rounding noise is then met before it can mislead
LONG = 0.25  # in factors of e: shorter steps say nothing of what happens far away
ORDINARY = 40  # factors of e from the start: beyond lie no data, so strides may lengthen
RUNAWAY = 100  # a path that still rises this many factors of e from the start always will
FLAT = 1e-9  # a smaller change may be only the error in the heights
LEVEL_SPAN = 4  # a path is level after it has been flat for this many factors of e
SHELF_SPAN = 30  # but where nothing has changed at all, the data's scale may be this far off
GENTLE = 0.02  # a stride that changes the height by less may be running out to a limit
KNOWN, ROUGHLY_KNOWN = 1e-6, 1e-3  # how closely two estimates of a limit agree
CLOSE_TO_LIMIT = 0.05  # any further off, the approach to a limit may yet change its course
RAGGED = 2e-8  # more noise than this spoils an estimate of a limit
STAIRS = 1e-4  # jumps this large stall a climb, and mark the end of what floats can show
CREEPS = 3  # halvings of the last stride, to get as far as floating point allows
STEADY = 0.02  # changes whose ratio is this nearly constant are not noise
BUMP = 1e-4  # the least rise in a profile that counts as a hill
DIP = 1e-6  # the least dip that parts two peaks
FINEST = 0.02  # in standard errors: a narrower hill holds no piece worth listing
MOST_SAMPLES = 1500  # of one path, when it is refined
MOST_SECTIONS = 120  # enough to come down to the spacing of floats


class Limit(NamedTuple):
    """The height that a path tends to: −inf if it has fallen, +inf if it never stops rising."""

    height: float
    doubt: float = 0.0  # how much further it might go, where floating point hides the rest


def walk(
    path: Path,
    origin: float,
    step: float,
    depth: float,
    top: float = -math.inf,
    patient: bool = False,
) -> Limit:
    """Go out from `origin`, until the path is `depth` below the highest point seen, or is level.

    Far out, terms that cancel turn a level path into noise, which can be higher than the true peak.
    So the walk stops as soon as the limit can be foreseen; or if `patient`, all but reached.
    """
    trail, heights = [origin], [path.height(origin)]
    error, limit, flat_span = math.inf, math.nan, 0.0
    for value in outwards(path, origin, step):
        if not _is_sound(path, trail, value, error):
            break
        height = path.heights[value]
        if height < (top := max(top, *heights[-1:], height)) - depth:
            return Limit(-math.inf)
        is_flat = abs(height - heights[-1]) < FLAT + 10 * rounding(height)
        is_leaving = path.axis.is_outwards(trail[-1], value) or not isinstance(path, Line)
        flat_span = flat_span + path.span(trail[-1], value) if is_flat and is_leaving else 0
        trail, heights = [*trail, value], [*heights, height]
        error, limit = _foreseen(heights, error, limit)
        is_shelf = isinstance(path, Line) and abs(height - heights[0]) <= rounding(height)
        if flat_span > (SHELF_SPAN if is_shelf else LEVEL_SPAN):
            return Limit(height)
        close = KNOWN if patient and not path.space.function.is_labouring else CLOSE_TO_LIMIT
        if error < KNOWN and abs(limit - height) < close:
            return Limit(limit)
    else:
        is_rising = not path.axis.whole and heights[-1] - heights[-3:][0] > GENTLE
        return Limit(_without_pole(path, trail) if is_rising else heights[-1])
    if error < min(ROUGHLY_KNOWN, abs(limit - heights[-1])):
        return Limit(limit)
    return _creep(path, trail, value)


def _creep(path: Path, trail: list[float], wall: float) -> Limit:
    """Floating point gives out before `wall`. Unless the path is nearly level, get closer first."""
    change = path.heights[trail[-1]] - path.heights[trail[-2:][0]]
    if abs(change) < GENTLE:
        return Limit(path.heights[trail[-1]], change)
    for _ in range(CREEPS):
        if (middle := path.axis.between(trail[-1], wall)) is None:
            break
        is_sound = _is_sound(path, trail, middle, math.inf)
        trail, wall = ([*trail, middle], wall) if is_sound else (trail, middle)
    return Limit(path.heights[trail[-1]], change * math.inf)


def _is_sound(path: Path, trail: list[float], value: float, error: float) -> bool:
    """Take one more sample. If it is not to be trusted, forget it and all that led to it."""
    known = len(path.heights)
    try:
        path.height(value)
    except TooCostly:
        if error > ROUGHLY_KNOWN:
            raise
        return False
    if not (_is_ragged(path, trail, value) or _is_spurious(path, trail, value, error)):
        return True
    for spurious in list(path.heights)[known:]:
        del path.heights[spurious]
    return False


def _is_ragged(path: Path, trail: list[float], value: float) -> bool:
    """Whether a smooth ridge has turned into a staircase, as 1 − cdf does far out in a tail."""
    if not isinstance(path, Ridge) or path.heights[value] == -math.inf:
        return False
    outer = path.point(value)
    smooth = [point for point in map(path.point, trail) if point.is_round]
    if not smooth or (outer.is_round and not outer.noise):
        return False
    space, x = path.quantity.slice(value, outer.best)
    return (roughness(space, x, smooth[-1].basis.sum(0) / 10) or 0) > STAIRS


def outwards(path: Path, value: float, step: float) -> Iterator[float]:
    """Values at ever longer steps in the coordinate, up to a bound or to absurdity."""
    axis, sign = path.axis, math.copysign(1, step)
    u, home = axis.coordinate(value), axis.magnitude(axis.start)
    step = least = max(min(abs(step), STRIDE * axis.scale(u)), 4 * math.ulp(u))
    while (far := sign * (axis.magnitude(value) - home)) < RUNAWAY and sign * u < 1e300:
        stride = STRIDE + max(0, abs(far) - ORDINARY) / 8
        if not axis.logged:
            power = min(sign * axis.magnitude(value) + stride, LARGEST_POWER)
            step = min(step, max(least, axis.size * math.sinh(power) - sign * u))
        u, last = u + sign * min(step, stride if axis.logged else math.inf), value
        value, growth = axis.value(u), GROWTH
        if value == axis.bound(sign) and (value == last or not axis.whole):
            return
        if sign * (value - last) > 0:
            yield value
            if abs(path.heights[value] - path.heights[last]) < 1:
                growth = min(GROWTH, max(0.5, stride / (path.span(last, value) or LONG)))
        step = max(least / 4, min(step * growth, stride if axis.logged else math.inf))


def _foreseen(heights: list[float], error: float, limit: float) -> tuple[float, float]:
    """The better of an estimate of the limit and a new one, with its error.

    On the way to a limit the height is a smooth function of its own last change, so it can be
    extrapolated to a change of 0. An estimate that the path has passed or turned from is dropped.
    """
    last = heights[-6:]
    changes = [b - a for a, b in pairwise(last)]
    if (limit - last[-1]) * changes[-1] < 0 and abs(changes[-1]) > 10 * error + FLAT:
        error, limit = math.inf, math.nan
    ratios = [b / a for a, b in pairwise(changes) if a]
    if len(ratios) < 4 or not all(0 < ratio < 0.9 for ratio in ratios):
        return error, limit
    if abs(ratios[3] - ratios[2]) > abs(ratios[2] - ratios[1]) + 1e-3:
        return error, limit  # as on the way up to an ordinary top
    rests = [height - last[-1] for height in last[1:]]
    fine, coarse = (np.dot(weights(changes[j:], 0), rests[j:]) for j in (0, 1))
    return min((error, limit), (abs(fine - coarse), last[-1] + fine), key=lambda pair: pair[0])


def _is_spurious(path: Path, trail: list[float], value: float, error: float) -> bool:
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
    inner, outer = path.point(last), path.point(value)
    if change < -10 * max(map(abs, [*before[-1:], KNOWN / 10])):
        if gives_out(path.space, inner.best, outer.best, bool(before) and abs(before[-1]) < KNOWN):
            return True
    if change == -math.inf or path.span(last, value) < LONG:
        return False
    noise = max(outer.noise, path.space.noise(outer.best, inner.best - outer.best))
    is_ragged = noise > RAGGED + 10 * rounding(outer.height)
    is_lost = inner.is_round and not outer.is_round and change < 0
    return abs(change) < 5 * noise or (error < ROUGHLY_KNOWN and (is_ragged or is_lost))


def _without_pole(path: Path, trail: list[float]) -> float:
    """The walk rose without limit. If that was up to a pole at a bound, forget the slope."""
    if math.isfinite(path.axis.bound(trail[-1] - trail[0])):
        for value in trail[trail.index(min(trail, key=path.heights.__getitem__)) + 1 :]:
            del path.heights[value]
    return math.inf


def summit(path: Path, value: float, tolerance: float = IMPROVEMENT, sign: int = 1) -> float:
    """Close in on the top (with sign −1, the bottom) between the samples beside `value`.

    Golden sections need no derivatives, so they find a kink or an edge too.
    """
    values, ties = sorted(path.heights), 0
    if not 0 < (place := values.index(value)) < len(values) - 1:
        return value
    near, far = values[place - 1], values[place + 1]
    for _ in range(MOST_SECTIONS):
        near, far = sorted((near, far), key=lambda end: abs(end - value))
        if (trial := path.axis.between(value, far, 0.382)) is None:
            near, far, trial = far, near, path.axis.between(value, near, 0.382)
        if trial is None or ties == 2:
            break
        gain = sign * (path.height(trial) - path.heights[value])
        ties = ties + 1 if abs(gain) <= tolerance else 0
        near, value, far = (value, trial, far) if gain > 0 else (near, value, trial)
    return value


def hills(path: Path, least: float, sign: int = 1) -> list[float]:
    """The best sample of each hill (or with sign −1, valley) that stands out by over `least`."""
    tops, best, best_height, lowest = [], None, -math.inf, -math.inf
    for value, height in [*((v, sign * h) for v, h in path.samples()), (math.inf, -math.inf)]:
        if best is not None and height < best_height - least:
            tops.append(best)
            best, lowest = None, height
        elif height > (lowest + least if best is None else best_height):
            best, best_height = value, height
        elif best is None:
            lowest = min(lowest, height)
    return tops


class Gaps(NamedTuple):
    """The gaps between the samples of a path."""

    height: np.ndarray  # of the higher end
    span: np.ndarray  # in the log of the distance from the centre
    doubt: np.ndarray  # how far the parabolas through it from each side disagree
    sag: np.ndarray  # below the chord; negative where the path is concave
    curve: np.ndarray  # how far it is from straight, against the log of the distance


def refine(path: Path, centre: float, width: float, matters: Callable[[Gaps], np.ndarray]) -> None:
    """Halve each gap between samples that `matters`, down to a small share of `width`."""
    while 2 < len(path.heights) < MOST_SAMPLES:
        values = sorted(path.heights)
        heights = np.array([path.heights[value] for value in values])
        offsets = (np.array(values) - centre) / width
        # Near a peak the path is a parabola in the coordinate; a tail may be straight in the log.
        places = np.array([list(map(path.axis.coordinate, values)), np.arcsinh(offsets)])
        widths, rises = places[:, 1:] - places[:, :-1], heights[1:] - heights[:-1]
        slopes, bends = rises / widths, np.zeros(places.shape)
        bends[:, 1:-1] = (slopes[:, 1:] - slopes[:, :-1]) / (places[:, 2:] - places[:, :-2])
        bends[:, 0], bends[:, -1] = bends[:, 1], bends[:, -2]
        # A parabola lies a quarter of bend × width² from the middle of its chord.
        left, right = bends[:, :-1] * widths**2 / 4, bends[:, 1:] * widths**2 / 4
        doubt, sag = np.fmin(*abs(left - right)), np.maximum(left[0], right[0])
        # A tread of a staircase hides nothing, and neither does a plateau.
        is_open = (abs(rises) > IMPROVEMENT) & (offsets[1:] - offsets[:-1] > FINEST)
        higher = np.maximum(heights[1:], heights[:-1])
        gaps = Gaps(higher, widths[1], doubt, sag, np.maximum(abs(left[1]), abs(right[1])))
        chosen = is_open & np.isfinite(doubt) & matters(gaps)
        middles = [path.axis.between(*values[j : j + 2]) for j in chosen.nonzero()[0].tolist()]
        if not [path.height(value) for value in middles if value is not None]:
            return
