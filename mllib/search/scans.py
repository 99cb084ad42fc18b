"""Look along a path for other hills: at a glance, or by a scan where that leaves any doubt."""

import math
from contextlib import suppress
from itertools import pairwise
from operator import ne

import numpy as np

from mllib.search.edges import NUDGE
from mllib.search.function import TooCostly
from mllib.search.hills import BUMP, DIP, Gaps, hills, refine
from mllib.search.paths import Line, Path
from mllib.search.space import Axis, Point
from mllib.search.walks import outwards, walk

RELEVANT = 15  # heights further than this below the best peak hardly matter
DISTANT = 3 * RELEVANT  # a hill lower than this is climbed, but is no sign of others
COLLAPSED = 1e3  # after a fall this large, only a heavy tail rises again
BOTTOMLESS = 10 * COLLAPSED  # and after this, no line does
FAR_PAST = 100  # times the distance at which the height became irrelevant, with no bounds
FAINT = 1e-3  # on a plateau, a rise or fall below this share of its depth is no sign of a hill
ABSURD = 3.5  # in factors of e: thirty times the value at which the height became irrelevant
# In standard errors. A parameter that is alone has no other axis to give a second look.
GLANCE, LONE_GLANCE = (2, 5, 14, 45), (0.7, 1.5, 2.6, 4, 6, 9, 20, 60, 180)
TAIL_HOPS = [4.0**n for n in (1, 2, 3, 5, 7, 9, 12, 15, 18)]  # ever longer, as ripples show afar
LEAST_TAIL = 0.5  # one observation in a heavy tail loses at least this for each factor of e
DRIFT = 1 / 8  # from one step to the next, a heavy tail's slope changes by less than this share
RIPPLE = 1 / 20  # of its slope: a larger bend in a heavy tail may be a cluster of data
TAIL_SPAN = 60  # in factors of e: no cluster is so far off, nor so tight, as to rise from deeper
GRID = 48  # even steps between two bounds
COARSEST = 0.4  # gap in a close scan, in the log of the distance from the peak
DOUBT = 0.05  # a gap whose middle is known better than this hides no hill
REACH, RIPPLE_REACH = 10, 200  # a hidden hill may be this many times the doubt; where it is convex
BULGE = 1 / 4  # near the top, doubt below this share of a gap's bulge is only its changing bend
SAME_SLOPE, SAME_BEND = 1e-6, 1e-3  # shares by which rounding can move a slope; and so a bend


def glance(peak: Point, lines: list[Line]) -> None:
    """A few ever longer steps each way along each line, until the likelihood has collapsed."""
    asked = []
    for line in lines:
        axis, u, spread = line.axis, line.x.item(line.i), peak.spread(line.i)
        steps = [spread * d for d in (LONE_GLANCE if len(peak.x) == 1 else GLANCE)]
        steps = [min(step, ABSURD) for step in steps] if axis.logged else steps
        asked += [(line, [axis.value(u + sign * step) for step in steps]) for sign in (-1, 1)]
        if axis.finite:  # its coordinate squeezes the middle of its range
            asked += [(line, [value]) for value in _grid(axis, len(steps))]
    if lines and lines[0].space.function.broadcasts and not lines[0].space.constrain:
        thetas = [line.theta(value) for line, values in asked for value in values]
        heights = iter(lines[0].space.function.many(thetas))
        for line, values in asked:
            line.heights.update(zip(values, heights, strict=False))
        return
    for line, values in asked:
        slope = 0.0
        for value in values:
            fall = peak.height - line.height(value)
            before, slope = slope, fall / (abs(value - line.centre) or 1)
            if fall > COLLAPSED or (fall > RELEVANT and slope < before and not line.axis.logged):
                break


def is_plain(line: Line, top: float) -> bool:
    """Whether the line is concave, and has fallen out of sight at both ends."""
    heights = line.heights
    return max(heights[min(heights)], heights[max(heights)]) < top - RELEVANT and is_concave(line)


def is_concave(line: Path, floor: float = -math.inf) -> bool:
    """Whether the samples above `floor` are concave, in the coordinate or in the parameter."""
    values = sorted([value for value, height in line.heights.items() if height > floor])
    heights = list(map(line.heights.__getitem__, values))
    if _is_concave(list(map(line.axis.coordinate, values)), heights):
        return True
    return line.axis.logged and _is_concave(values, heights)


def _is_concave(places: list[float], heights: list[float]) -> bool:
    middle = slope = bend = math.nan  # of the last gap; until there is one, comparisons are false
    rises = []
    for j in range(1, len(places)):
        u, v = places[j - 1], places[j]
        if not v > u:
            continue
        here, after = (u + v) / 2, (heights[j] - heights[j - 1]) / (v - u)
        slack = SAME_SLOPE * abs(slope)
        if after > slope + slack:
            return False
        if slope - after > slack and here > middle:
            last, bend = bend, (slope - after) / (here - middle)
            if abs(bend - last) > SAME_BEND * (last + bend):
                rises.append(bend > last)
        middle, slope = here, after
    # A hill between two samples can leave them concave, but makes the bend rise and fall.
    return sum(map(ne, rises, rises[1:])) < 2


def scan(
    path: Path, centre: float, spread: float, top: float, closely: bool, calls: float = math.inf
) -> None:
    """Walk each way until the path is irrelevant, and fill in wherever a hill might hide.

    Each of those three is given up after this many `calls`.
    """
    axis, function, is_line = path.axis, path.space.function, isinstance(path, Line)
    step, tail = axis.first_step(centre, spread), 0.0
    for sign in (-1, 1):
        with function.allowance(calls):
            fallen = any(sign * (v - centre) > 0 and h < top - RELEVANT for v, h in path.samples())
            fallen = (
                fallen or walk(path, centre, sign * 2 * step, RELEVANT, top).height == -math.inf
            )
            if fallen and isinstance(path, Line):
                tail = max(tail, _look_beyond(path, sign, top))
    with function.allowance(calls):
        if axis.finite and (closely or is_line):
            for value in sorted(_grid(axis, GRID), key=lambda value: abs(value - centre)):
                path.height(value)
        is_simple = is_line and is_concave(path, top - DISTANT) and len(hills(path, DIP)) == 1
        if closely or tail or not is_simple:
            fill_in(path, centre, step, top - RELEVANT, closely, tail)


def _grid(axis: Axis, count: int) -> list[float]:
    return [axis.inside(axis.lo + (axis.hi - axis.lo) * (j + 0.5) / count) for j in range(count)]


def fill_in(
    path: Path, centre: float, step: float, floor: float, closely: bool, tail: float = 0
) -> None:
    """Sample wherever the path could pass above `floor`. `step` is about a standard error, and
    `tail` is the slope of a heavy tail, if there is one."""
    axis = path.axis
    has_ripples = isinstance(path, Line) and closely and not tail

    def may_hide_a_hill(gaps: Gaps) -> np.ndarray:
        height, span, doubt, sag, curve = gaps
        # On a convex line a distant cluster of data shows only as a ripple, however high its peak.
        reach = np.where(sag > 0, RIPPLE_REACH, REACH) if has_ripples else REACH
        least = DOUBT if closely else np.maximum(DOUBT, -sag)
        may = (doubt > least) & (height + reach * doubt > floor)
        if tail:
            may |= (curve > RIPPLE * tail) & (height < floor) & (height > floor - TAIL_SPAN * tail)
        if closely:  # near the top, the smallest hill may be the highest
            may |= (span > COARSEST) & (height > floor - RELEVANT * has_ripples) & (doubt > BUMP)
            may |= (doubt > np.maximum(DIP, -BULGE * sag)) & (height + REACH * doubt > height.max())
        return may

    with suppress(TooCostly):
        width = step * axis.slope(axis.coordinate(centre)) or axis.size
        refine(path, centre, width, may_hide_a_hill)


def _look_beyond(line: Line, sign: int, top: float) -> float:
    """Go on past the fall, in case the line rises again, but not to absurd values.

    A tail such as Cauchy's falls steadily against the log of the distance. Then a cluster of data
    at any distance can raise a peak, so it is followed much further. Gives its slope, or else 0.
    """
    axis, centre, slope = line.axis, line.centre, math.nan
    side = [(v, h) for v, h in line.samples()[::sign] if sign * (v - centre) > 0]
    fallen = next((value for value, height in side if height < top - RELEVANT), side[-1][0])
    last, height = fallen, line.heights[fallen]
    for value in outwards(line, last, axis.coordinate(last) - axis.coordinate(centre)):
        fall, before = height - line.height(value), slope
        slope = fall / (math.log(abs((value - centre) / (last - centre))) or 1)
        last, height = value, height - fall
        if LEAST_TAIL < slope < (top - height) / 2 and abs(slope - before) < DRIFT * slope:
            return slope if _follow_tail(line, last, slope, top) else 0
        is_far = abs(value - centre) > FAR_PAST * abs(fallen - centre)
        is_absurd = line.span(fallen, value) > ABSURD if axis.logged else is_far
        is_flat = abs(fall) < FAINT * (top - height) and not axis.logged
        is_hopeless = not height > top - BOTTOMLESS or line.space.function.is_labouring
        if is_hopeless or is_flat or (is_absurd and fall > -FAINT):
            break
    return 0


def _follow_tail(line: Line, value: float, slope: float, top: float) -> bool:
    """Hop far out, or close in on a bound. False if it was only the way down to a plateau."""
    axis, distance, height = line.axis, value - line.centre, line.heights[value]
    for last, hop in pairwise([1, *TAIL_HOPS]):
        if not axis.lo < (there := line.centre + hop * distance) < axis.hi:
            for j in range(GRID):
                line.height(axis.value(axis.coordinate(value) + math.copysign(j / 2, distance)))
            break
        fall, height = height - line.height(there), line.height(there)
        if line.space.function.is_labouring or 0 <= fall < FAINT * (top - height):
            return False
        if abs(fall / math.log(hop / last) - slope) > DRIFT * slope and _is_rounding(
            line, there, slope
        ):
            del line.heights[there]
            break
    return True


def _is_rounding(line: Line, value: float, slope: float) -> bool:
    """Whether a tiny step along a tail changes it by nothing, or by far too much."""
    change = abs(line.space.height(line.place(value * (1 + NUDGE))) - line.heights[value])
    return change == 0 or change > FAINT * slope
