"""Walk outwards along a path, until it has fallen, is level, or plainly never stops rising."""

import math
from collections.abc import Iterator

from mllib.search.limits import (
    FLAT,
    GENTLE,
    KNOWN,
    LONG,
    ROUGHLY_KNOWN,
    Limit,
    creep,
    foreseen,
    is_sound,
)
from mllib.search.paths import Line, Path
from mllib.search.space import LARGEST_POWER, NOISE_MARGIN, TINY, rounding

GROWTH = 2.5  # of each step over the last, until it is a stride
STRIDE = 1.0  # the longest step, in factors of e: rounding noise is then met before it can mislead
ORDINARY, HASTE = 40, 1 / 8  # past so many factors of e lie no data, so strides lengthen this fast
RUNAWAY = 100  # a path that still rises this many factors of e from the start always will
LEVEL_SPAN = 4  # a path is level after it has been flat for this many factors of e
SHELF_SPAN = 30  # but where nothing has changed at all, the data's scale may be this far off
CLOSE_TO_LIMIT = 0.05  # any further off, the approach to a limit may yet change its course


def walk(
    path: Path,
    origin: float,
    step: float,
    depth: float,
    top: float = -math.inf,
    patient: bool = False,
    unimportant: float = -math.inf,
) -> Limit:
    """Go out from `origin`, until the path is `depth` below the highest point seen, or is level.

    To keep clear of noise, it stops as soon as the limit can be foreseen; or if `patient`, when
    that is all but reached. A limit below `unimportant` need only be roughly known.
    """
    trail, heights = [origin], [path.height(origin)]
    error, limit, flat_span = math.inf, math.nan, 0.0
    for value in outwards(path, origin, step):
        if not is_sound(path, trail, value, error):
            is_known = error < min(ROUGHLY_KNOWN, abs(limit - heights[-1]))
            return Limit(limit) if is_known else creep(path, trail, value)
        height = path.heights[value]
        if height < (top := max(top, heights[-1], height)) - depth:
            return Limit(-math.inf)
        is_flat = abs(height - heights[-1]) < FLAT + 2 * NOISE_MARGIN * rounding(height)
        is_leaving = path.axis.is_outwards(trail[-1], value) or not isinstance(path, Line)
        flat_span = flat_span + path.span(trail[-1], value) if is_flat and is_leaving else 0
        trail, heights = [*trail, value], [*heights, height]
        is_shelf = isinstance(path, Line) and abs(height - heights[0]) <= rounding(height)
        if flat_span > (SHELF_SPAN if is_shelf else LEVEL_SPAN):
            return Limit(height)
        error, limit = foreseen(heights, error, limit)
        close = KNOWN if patient and not path.space.function.is_labouring else CLOSE_TO_LIMIT
        if error < KNOWN and abs(limit - height) < close:
            return Limit(limit)
        if error < GENTLE and max(limit, height) < unimportant:
            return Limit(limit)
    is_rising = not path.axis.whole and heights[-1] - heights[-3:][0] > GENTLE
    return Limit(_without_pole(path, trail) if is_rising else heights[-1])


def outwards(path: Path, value: float, step: float) -> Iterator[float]:
    """Values at ever longer steps in the coordinate, up to a bound or to absurdity."""
    axis, sign = path.axis, math.copysign(1, step)
    u, home = axis.coordinate(value), axis.magnitude(axis.start)
    step = least = max(min(abs(step), STRIDE * axis.scale(u)), 2 * math.ulp(u))
    while (far := sign * (axis.magnitude(value) - home)) < RUNAWAY and sign * u < 1 / TINY:
        stride = STRIDE + HASTE * max(0, abs(far) - ORDINARY)
        if not axis.logged:
            power = min(sign * axis.magnitude(value) + stride, LARGEST_POWER)
            step = min(step, max(least, axis.size * math.sinh(power) - sign * u))
        u, last = u + sign * min(step, stride if axis.logged else math.inf), value
        value, growth = axis.value(u), GROWTH
        if value == axis.bound(sign) and (value == last or not axis.whole):
            return
        if sign * (value - last) > 0:
            yield value
            if (
                abs(path.heights[value] - path.heights[last]) < 1
            ):  # keep to a stride in all it drags
                growth = min(GROWTH, max(1 / 2, stride / (path.span(last, value) or LONG)))
        step = max(least / 4, min(step * growth, stride if axis.logged else math.inf))


def _without_pole(path: Path, trail: list[float]) -> float:
    """The walk rose without limit. If that was up to a pole at a bound, forget the slope."""
    if math.isfinite(path.axis.bound(trail[-1] - trail[0])):
        for value in trail[trail.index(min(trail, key=path.heights.__getitem__)) + 1 :]:
            del path.heights[value]
    return math.inf
