"""Stage 4: follow a profile outwards from each peak, and solve for where it crosses a cutoff."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, groupby, pairwise, product

from mllib.numerics.crossings import Pieces, regions
from mllib.numerics.elementwise import Values, one_by_one
from mllib.search.climb import climb
from mllib.search.function import TooCostly
from mllib.search.hills import BUMP, DIP, hills, summit
from mllib.search.limits import LONG
from mllib.search.paths import IMPROVEMENT, Parameter, Ridge
from mllib.search.peaks import Survey, unbounded
from mllib.search.scans import fill_in
from mllib.search.space import Point
from mllib.search.walks import walk

USUAL = 2  # the depth of the usual cutoff: a profile is always followed this far
MARGIN = 8  # a walk goes this much deeper than the cutoff, in case the profile rises again
WALK_CALLS = 3000  # for each parameter: several times what a smooth or a kinked walk takes
VALLEYS = 0.2, 0.5, 0.8  # shares of the way between two small hills: a valley lies nearer the lower
LAST_HILLS = 3  # further in, the hills of neighbouring whole numbers overlap above the cutoff
CLEAR = 1  # a limit this far below the cutoff is plainly below it
HAIRLINE = 1e-5  # a gap this narrow, as a share of the piece beside it, is only noise at an end


class Profile:
    """The highest log-likelihood at each value of a quantity, sampled as it is needed."""

    def __init__(self, quantity: Parameter, survey: Survey, seeds: Sequence[Point] = ()) -> None:
        """It is followed from each peak, and from any other `seeds` that it does not cover."""
        self.quantity, self.survey, self.axis = quantity, survey, quantity.axis
        self.ridge = Ridge(quantity, climb, forks=survey.is_crowded)
        self.centre = self.ridge.add(survey.peaks[0], self._value(survey.peaks[0]))
        self.seeds = [p for p in (*survey.peaks, *seeds) if math.isfinite(quantity.value(p.x))]
        self._rests: dict[int, float] = {}  # by direction, on level ground: how much is to come
        self._doubts: dict[int, float] = {}  # and how much more there might be
        self._depth, self._followed = 0.0, 0  # how deep, and from how many seeds
        self._exhausted: set[int] = set()  # the directions in which no more can be learnt

    def _value(self, point: Point) -> float:
        """The quantity at a point's best place, unless it is what runs off to get there."""
        near, far = self.quantity.value(point.x), self.quantity.value(point.best)
        return far if abs(self.axis.magnitude(far) - self.axis.magnitude(near)) < LONG else near

    def spread(self, peak: Point) -> float:
        """The standard error at a peak, in the quantity's coordinate; 0 if it has none."""
        return math.hypot(*peak.basis.dot(self.quantity.gradient(peak.x)).tolist())

    def width(self) -> float:
        """A rough standard error, in the quantity's own units."""
        u, spread = self.axis.coordinate(self.centre), self.spread(self.survey.peaks[0])
        return spread * self.axis.slope(u) or abs(self.centre) or 1.0

    def last(self, sign: int) -> float:
        return (max if sign > 0 else min)(self.ridge.heights)

    @property
    def limits(self) -> dict[int, float]:
        """The height that it tends to, in each direction in which it is level."""
        return {s: self.ridge.heights[self.last(s)] + rest for s, rest in self._rests.items()}

    def may_cross(self, sign: int, level: float) -> bool:
        """Whether a level profile may yet cross `level`, beyond its last sample."""
        last = self.ridge.heights[self.last(sign)]
        return (last < level) != (last + self._rests[sign] + self._doubts[sign] < level)

    def point(self, value: float) -> Point:
        """The best point at `value`; or on level ground, as near to it as floats allow."""
        self.outline(USUAL)
        for sign in self.limits:
            if sign * (value - self.last(sign)) > 0:
                self._go_on(sign)
                value = min(value, self.last(sign), key=lambda v: sign * v)
        return self.ridge.point(value)

    def include(self, seeds: Iterable[Point]) -> None:
        known = {point.x.tobytes() for point in self.seeds}
        self.seeds += [seed for seed in seeds if seed.x.tobytes() not in known]

    def last_hills(self, depths: Sequence[float]) -> Iterator[Point]:
        """For a whole number: the points just inside each end, which barely reach the cutoff."""
        for lo, hi in chain(*self.crossings(depths)):
            for value in {end for j in range(LAST_HILLS) for end in (lo + j, hi - j)}:
                if lo <= value <= hi and math.isfinite(value):
                    yield self.quantity.space.start(self.ridge.point(int(value)).x)

    def crossings(self, depths: Sequence[float]) -> list[Pieces]:
        """Where the profile, as known so far, is within each depth of the top."""
        self.outline(max(depths))
        top, axis, ridge = self.survey.top, self.axis, self.ridge
        for sign in self.limits:
            if any(self.may_cross(sign, top - depth) for depth in depths):
                self._go_on(sign)
        if axis.whole:
            return [self._whole_pieces(top - depth) for depth in depths]
        marks = [(v, max(0.0, top - h)) for v, h in ridge.samples() if axis.lo < v < axis.hi]
        # On level ground, the last sample stands for all that lies beyond it.
        lo, hi = (marks[j][1] if s in self.limits else math.inf for s, j in ((-1, 0), (1, -1)))
        least = self.quantity.least * self.width()

        def height(value: float) -> float:
            return ridge.height(math.copysign(max(abs(value), least), value))

        def drop(values: Values) -> Values:
            return top - one_by_one(height, values)

        cutoffs = [math.sqrt(2 * depth) for depth in depths]
        found = regions(drop, [(axis.lo, lo), *marks, (axis.hi, hi)], cutoffs, self.width())
        return list(map(_joined, found))

    def outline(self, depth: float) -> None:
        """Sample the profile so that it crosses any cutoff at most once between two samples."""
        if depth > self._depth:
            self._depth, self._followed = max(depth, USUAL), 0
        if self._followed == len(self.seeds):
            return
        ridge, floor = self.ridge, self.survey.top - self._depth
        for seed in self.seeds[self._followed :]:
            if seed.height > floor - MARGIN and not self._covers(seed):
                self._follow(seed)
        self._followed = len(self.seeds)
        step = self.axis.first_step(self.centre, self.spread(self.survey.peaks[0]))
        tops = sorted(self._value(peak) for peak in self.seeds if peak.height > floor)
        for (a, b), share in product(pairwise(tops), VALLEYS if self.survey.rough else [1 / 2]):
            if (middle := self.axis.between(a, b, share)) is not None:
                ridge.height(middle)
        fill_in(ridge, self.centre, step, floor, self.survey.is_crowded)
        self._close_in(floor, tops)

    def _close_in(self, floor: float, tops: Sequence[float]) -> None:
        """Find the top of each hill but the known `tops`, and the bottom of each valley that might
        reach below `floor`."""
        ridge, space = self.ridge, self.quantity.space
        for value in set(hills(ridge, BUMP)).difference(tops):
            if ridge.heights[value] > floor - MARGIN:
                with space.function.allowance(WALK_CALLS * len(space.free)):
                    summit(ridge, value, DIP)
        for value in hills(ridge, BUMP, -1):
            if ridge.heights[value] > floor and value not in tops:
                summit(ridge, value, DIP, -1)

    def _covers(self, seed: Point) -> bool:
        """Whether a seed, unless it is a round peak, lies under what is known of the profile."""
        if seed.is_round or seed is self.survey.peaks[0]:
            return False
        value = self._value(seed)
        for sign in (-1, 1):
            if sign * (value - self.last(sign)) >= 0:
                return seed.height < self.limits.get(sign, -math.inf) + IMPROVEMENT
        return seed.height < self.ridge.height(value) + IMPROVEMENT

    def _follow(self, seed: Point) -> None:
        """Walk both ways from a seed, until the profile is well below the cutoff or is level."""
        ridge, top, origin = self.ridge, self.survey.top, self.ridge.add(seed, self._value(seed))
        space, is_peak = self.quantity.space, any(seed is peak for peak in self.survey.peaks)
        step, floor = self.axis.first_step(origin, is_peak * self.spread(seed)), top - self._depth
        for sign in (-1, 1):
            go = partial(
                walk,
                ridge,
                origin,
                sign * step,
                self._depth + MARGIN,
                top,
                unimportant=floor - CLEAR,
            )
            found = None
            with space.function.allowance(WALK_CALLS * len(space.free)):
                found = go()
            # Hard ground may be left unexplored, but only once the profile is below the cutoff.
            if found is None and ridge.heights[self.last(sign)] < floor:
                continue
            limit, doubt = found or go()
            if limit == math.inf and ridge.heights[self.last(sign)] > floor:
                raise unbounded(space, ridge.point(self.last(sign)).x)
            if math.isfinite(limit):
                self._rests[sign] = limit - ridge.heights[self.last(sign)]
                self._doubts[sign] = doubt

    def _go_on(self, sign: int) -> None:
        """Follow level ground for as long as that tells anything more."""
        if sign not in self._exhausted:
            self._exhausted.add(sign)
            last, limit = self.last(sign), self.limits[sign]
            step = sign * self.axis.scale(self.axis.coordinate(last))
            with suppress(TooCostly):
                doubt = walk(self.ridge, last, step, MARGIN, patient=True).doubt
                self._doubts[sign] = self._doubts[sign] if self.last(sign) == last else doubt
            rest = limit - self.ridge.heights[self.last(sign)]
            self._rests[sign] = rest if abs(rest) < abs(self._rests[sign]) else 0.0

    def _whole_pieces(self, level: float) -> Pieces:
        """The runs of whole numbers that reach `level`."""
        while middles := [
            (a + b) // 2
            for (a, g), (b, h) in pairwise(self.ridge.samples())
            if (g < level) != (h < level) and b - a > 1
        ]:
            for middle in middles:
                self.ridge.height(middle)
        ends = {self.last(sign): self.axis.bound(sign) for sign in self.limits}
        samples = groupby(self.ridge.samples(), lambda sample: sample[1] >= level)
        runs = [[ends.get(value, value) for value, _ in run] for inside, run in samples if inside]
        return tuple((float(run[0]), float(run[-1])) for run in runs)


def _joined(pieces: Pieces) -> Pieces:
    """The pieces, with hairline gaps closed."""
    joined = list(pieces[:1])
    for lo, hi in pieces[1:]:
        first, last = joined[-1]
        widths = [width for width in (hi - lo, last - first) if width < math.inf]
        if lo - last <= HAIRLINE * min(max(widths, default=math.inf), abs(lo) + abs(last)):
            joined[-1] = first, hi
        else:
            joined.append((lo, hi))
    return tuple(joined)
