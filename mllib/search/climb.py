"""Stage 2: climb to the top of one hill, whatever its shape.

Where Newton's method stalls, one parameter is to blame: it is a whole number, sits on a kink or an
edge, or runs off along level ground. That one is searched without derivatives, and at each of its
values the others are climbed in the same way.
"""

import math
from functools import partial

import numpy as np
from scipy.optimize import minimize

from mllib.numerics.crossings import HUGE
from mllib.search.hills import summit
from mllib.search.limits import FLAT
from mllib.search.newton import newton
from mllib.search.paths import IMPROVEMENT, Line, Parameter, Path, Ridge
from mllib.search.space import NOISE_MARGIN, SHORT, Point, Space, rounding
from mllib.search.walks import STRIDE, walk

MOST_NESTED = 2  # searches within searches: each makes a climb about thirty times dearer
MOST_TURNS = 4  # of Newton's method, between which lines lead off any shelf
SETBACK = 0.2  # a search stays on its hill if it turns back after this fall
NEAR_LIMIT = 1e-3  # this close to its limit, a line has no hill left but still has a slope
HOPELESS = 3  # where Newton's method stalls, the rest of the climb seldom adds more
VISIBLE = 1e-4  # the fall at which the shape of a top is judged: small, but well above noise
QUIET = 200  # times the noise, so that a sixteenth of that fall is still clear of it
PARABOLIC = 10, 40  # ratios of falls near enough to a parabola's 16; a kink's is 4
OVERSHOOT = 1e-8  # a path that passes its limit by more than this has a top of its own
SETTLED = FLAT / 10  # a search without derivatives ends when its heights agree so closely
SIMPLEX_SIZES = 0.3, 0.01, 0.1, 0.001  # a simplex collapses against a kink, so it starts again
SIMPLEX_CALLS = 300  # for each parameter that the simplex moves
POLE_STEP, POLE_FALL = 1e-12, 0.3  # only beside a pole does so small a step lose so much


def climb(space: Space, start: Point, nested: int = 0, floor: float = -math.inf) -> Point:
    """The top of the hill; unless the climb stalls far below `floor`, and is given up."""
    if not space.free:
        return Point(start.x, start.height, start.basis, True)
    if whole := [i for i in space.free if space.axes[i].whole]:
        return _along_ridge(space, start, whole[0], nested, SHORT)
    for _ in range(MOST_TURNS):
        top = newton(space, start)
        if top.is_round or top.height < floor - HOPELESS:
            return top
        if _is_pole(space, top) or (
            space.has_run_away(top.x) and top.height > start.height + SETBACK
        ):
            return top._replace(height=math.inf)
        start = _along_lines(space, top, nested, floor)
        if start.far is not None or start.height == math.inf:
            return start
        if start is top:
            break
    kinked = [i for i in space.free if _has_kink(Line(space, top.x, i, top.height), top.noise)]
    if len(space.free) > 1 and (len(kinked) > 1 or nested == MOST_NESTED):
        return _simplex(space, top) if kinked else top
    if kinked:
        top = _along_ridge(space, top, kinked[0], nested + 1, SHORT)
    else:
        loosest = int(abs(top.basis / space.scales(top.x)).max(0).argmax())
        top = _along_ridge(space, top, loosest, nested + 1, STRIDE / 2)
    if top.far is not None or top.height == math.inf:
        return top
    if _is_pole(space, top):
        return top._replace(height=math.inf)
    again = newton(space, space.start(top.x, top.height))  # it may only have been slow
    return again if again.is_round else top


def _along_lines(space: Space, top: Point, nested: int, floor: float) -> Point:
    """A parameter that runs off by itself, as to a bound, can be put there once and for all."""
    for i in space.free:
        found = _ascend(line := Line(space, top.x, i, top.height), line.centre, STRIDE, top.noise)
        if found.far is None or found.height == math.inf:
            if found.height > top.height + SETBACK:
                return found
            continue
        value = space.values(found.far)[i]
        if math.isfinite(bound := line.axis.bound(value - space.values(found.x)[i])):
            is_reached = (
                value != line.centre and abs(line.height(bound) - found.height) < IMPROVEMENT
            )
            value = bound if is_reached else value
        held = space.hold(i, value)
        rest = climb(held, held.start(line.place(value)), nested, floor)
        if rest.height == math.inf:
            return rest
        # The others have moved, so it may no longer be best there.
        line = Line(space, Line(space, rest.best, i, 0).place(space.values(found.x)[i]), i)
        again = _ascend(line, line.centre, STRIDE, top.noise)
        gain = again.height - line.height(value)
        if again.far is None and gain > FLAT + top.noise:
            return again
        x = rest.x.copy()
        x[i] = again.x[i]
        return Point(x, rest.height + max(0, gain), rest.basis, False, rest.noise, rest.best)
    return top


def _along_ridge(space: Space, top: Point, i: int, nested: int, step: float) -> Point:
    ridge = Ridge(Parameter(space, i), partial(climb, nested=nested))
    origin = ridge.add(top._replace(is_round=False))
    if ridge.heights[origin] == -math.inf:
        return ridge.point(origin)
    return _ascend(ridge, origin, step, top.noise)._replace(is_round=False)


def _ascend(path: Path, origin: float, step: float, noise: float) -> Point:
    """The highest point within reach of `origin`. The first `step` is a share of its size."""
    step *= path.axis.scale(path.axis.coordinate(origin))
    is_line = isinstance(path, Line)
    limits = {
        sign: walk(path, origin, sign * step, SETBACK, patient=is_line).height for sign in (-1, 1)
    }
    best, sign = (
        max(path.heights, key=path.heights.__getitem__),
        max(limits, key=limits.__getitem__),
    )
    if limits[sign] == math.inf:
        return path.point(best)._replace(height=math.inf)
    if path.axis.whole and math.isfinite(path.axis.bound(sign)):
        limits[sign] = -math.inf
    if limits[sign] < path.heights[best] - OVERSHOOT - NOISE_MARGIN * noise:
        tolerance = SETTLED + rounding(path.heights[best]) + noise
        return path.point(best if is_line else summit(path, best, tolerance))
    values = sorted(path.heights)[::sign]
    floor = path.heights[best] - (NEAR_LIMIT if is_line else SETBACK)
    near = next(value for value in values if path.heights[value] >= floor)
    if min(limits.values()) > limits[sign] - FLAT:
        near = values[-1] = origin  # it is level both ways
    far = path.point(values[-1])
    return far._replace(x=path.point(near).x, height=limits[sign], far=far.best)


def _has_kink(line: Line, noise: float) -> bool:
    """Quartering a step divides the fall by 16 on a parabola, but not at a kink or an edge."""
    axis, u, top = line.axis, line.x[line.i], line.heights[line.centre]

    def fall(step: float) -> float:
        return 2 * top - line.height(axis.value(u + step)) - line.height(axis.value(u - step))

    step, visible = SHORT * axis.scale(u), VISIBLE + NOISE_MARGIN * QUIET * (noise + rounding(top))
    while abs(fall(step)) < visible:
        if (step := 4 * step) > axis.scale(u):
            return False
    while abs(fall(step / 4)) > visible and step > POLE_STEP * axis.scale(u):
        step /= 4
    whole, quarter = abs(fall(step)), abs(fall(step / 4))
    return not PARABOLIC[0] * quarter < whole < PARABOLIC[1] * quarter


def _is_pole(space: Space, top: Point) -> bool:
    """Whether only the spacing of floats stopped the climb."""
    for i in space.free:
        line = Line(space, top.x, i, top.height)
        axis, centre = line.axis, line.centre
        nudge = POLE_STEP * (abs(centre) + POLE_STEP * axis.size * (not axis.logged))
        beside = [line.height(v) for v in (centre - nudge, centre + nudge) if axis.lo < v < axis.hi]
        if -math.inf < max(beside, default=-math.inf) < top.height - POLE_FALL:
            return True
    return False


def _simplex(space: Space, top: Point) -> Point:
    """Nelder and Mead's search: less exact, but its cost does not multiply with each kink."""
    for size in SIMPLEX_SIZES:
        sides, k = size * space.start(top.x, 0).basis, len(space.free)

        def loss(y: np.ndarray, top: Point = top, sides: np.ndarray = sides) -> float:
            return min(top.height - space.height(top.x + y.dot(sides)), HUGE)  # never inf − inf

        options = {
            "xatol": math.inf,
            "fatol": SETTLED + top.noise,
            "maxfev": SIMPLEX_CALLS * k,
            "initial_simplex": np.vstack([np.zeros(k), np.eye(k)]),
            "adaptive": True,
        }
        found = minimize(loss, np.zeros(k), method="Nelder-Mead", options=options)
        top = Point(top.x + found.x.dot(sides), top.height - found.fun, sides[:0])
    return top
