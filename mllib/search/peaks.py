"""Stage 3: find the other peaks, by looking further for as long as there is evidence of them.

1. Glance along each axis. In most textbook models that is smooth and concave, which is enough.
2. Scan each line that is bent, try mirror images and scattered points, and climb from each hill.
3. If that shows other hills, or the peak is not round or not smooth, scan whole profiles too.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, pairwise
from typing import NamedTuple

import numpy as np

from mllib.errors import LikelihoodError
from mllib.search import evidence
from mllib.search.climb import climb
from mllib.search.evidence import DISTANT, FAINT, RELEVANT
from mllib.search.function import TooCostly
from mllib.search.newton import newton
from mllib.search.noise import has_dent, roughness
from mllib.search.paths import Line, Parameter, Path, Ridge, foothold
from mllib.search.space import Point, Space, rounding
from mllib.search.walks import DIP, hills, summit

TIE, LEVEL_TIE = 1e-8, 1e-5  # heights are equal within the error of a climb; or of a limit
MOST_TIES = 24  # more equal peaks than a mixture of four parts has: the function is periodic
MOST_HILLS = 30  # of those on one path, only the highest are climbed
MOST_SURVEYED = 4  # lower peaks are looked around only while there are this few
SCATTER = 5, 12, 30  # distances in standard errors, each well past the last
TRACE_CALLS = 600  # for each parameter: enough to follow a smooth profile one way
ROUGH_TRACE = 5  # times as many for a profile with kinks, which is sure to have hills
SOLVER_NOISE = 1e-3  # jumps above this, in every parameter, move an end in its fourth digit
WAYPOINTS = 0.01, 0.1, 0.27, 0.5, 0.73  # where to look for a dip; uneven, so as to miss no period
MOST_PAIRS = 6  # every pair of four parameters
FEW = 3  # with no more parameters than this, mirror images cost next to nothing


class Survey(NamedTuple):
    peaks: list[Point]  # highest first
    bent: set[int]  # the parameters in which the log-likelihood is not concave while it is high
    rough: set[int]  # those in which it has kinks or jumps
    paths: list[Path]  # every sample taken, for the check

    @property
    def top(self) -> float:
        return self.peaks[0].height

    @property
    def tie(self) -> float:
        """Peaks that differ in height by less than this are equally high."""
        best = self.peaks[0]
        return (TIE if best.far is None else LEVEL_TIE) + 5 * (rounding(self.top) + best.noise)

    @property
    def tops(self) -> list[Point]:
        return [peak for peak in self.peaks if peak.height >= self.top - self.tie]

    @property
    def is_crowded(self) -> bool:
        return bool(self.rough) or any(p.height > self.top - DISTANT for p in self.peaks[1:])

    @property
    def is_regular(self) -> bool:
        """Whether there is one round hill, with no sign that a profile could fork."""
        best = self.peaks[0]
        return best.is_round and not self.is_crowded and (not self.bent or len(best.x) == 1)


def find_peaks(space: Space, starts: Iterable[np.ndarray], whole: Survey | None = None) -> Survey:
    """Climb from each start, and from every sign of another hill.

    For a slice, `whole` is the survey of the whole space, which says where to look.
    """
    surveyor = _Surveyor(space, whole)
    surveyor.explore(starts)
    if surveyor.found.peaks and len(space.free) > 1:
        for i in surveyor.doubtful():
            surveyor.trace(i)
    return surveyor.found


def unbounded(space: Space, x: np.ndarray) -> LikelihoodError:
    theta = space.values(x)
    return LikelihoodError(
        f"the log-likelihood seems unbounded: it is still rising at "
        f"{space.function.describe(theta)}, where it is {space.function(theta):.6g}. Check the "
        "sign (give the log-likelihood, not its negative). If those values are impossible, or a "
        "spread is shrinking to 0, rule them out with bounds="
    )


class _Surveyor:
    def __init__(self, space: Space, whole: Survey | None) -> None:
        self.space, self.whole = space, whole
        self.found = Survey([], set(), {*space.free} & whole.rough if whole else set(), [])
        self.is_uneven = False  # whether anything was seen to rise again after falling

    def explore(self, starts: Iterable[np.ndarray]) -> None:
        queue, peaks = list(starts), self.found.peaks
        while queue:
            start = self.space.start(queue.pop(0))
            peak = self._climb_again(start) if peaks else self._climb_first(start)
            if peak is None or self._is_known(peak):
                continue
            is_best = not peaks or peak.height > self.found.top + 10 * self.found.tie
            peaks[:] = [old for old in peaks if old.is_round or not self._leads_to(old, peak)]
            peaks.append(peak._replace(x=self.space.placed(peak.x)) if self.whole else peak)
            peaks.sort(key=lambda peak: -peak.height)
            if len(peaks) > MOST_TIES and len(self.found.tops) > MOST_TIES:
                raise LikelihoodError(
                    "the log-likelihood has too many peaks to list; if it is periodic, give "
                    "bounds= that hold one period"
                )
            is_relevant = len(peaks) < MOST_SURVEYED and peak.height > self.found.top - RELEVANT
            is_relevant |= peak.is_round and peak.height > self.found.top - self.found.tie
            if is_best or (is_relevant and not self.whole and not self.found.rough):
                with suppress(TooCostly):
                    queue += self._look_around(peak, is_best and not self.whole)

    def _climb_first(self, start: Point) -> Point | None:
        start = start if start.height > -math.inf else foothold(self.space, start)
        peak = climb(self.space, start) if start.height > -math.inf else start
        if peak.height == math.inf and not self.whole:
            raise unbounded(self.space, peak.x)
        return peak if math.isfinite(peak.height) else None

    def _climb_again(self, start: Point) -> Point | None:
        """Beside a true peak a pole is left out, as is usual when a threshold meets the data."""
        space, best = self.space, self.found.peaks[0]
        # A peak's twin can be too close for any dip to show on the way to it.
        may_be_twin = best.is_round and start.height > best.height - 2
        if start.height == -math.inf or (not may_be_twin and self._is_known(start)):
            return None
        with suppress(TooCostly):
            peak = climb(space, start, floor=best.height - RELEVANT)
            if peak.height == math.inf and not self.whole and space.has_run_away(peak.x):
                raise unbounded(space, peak.x)
            is_given_up = not peak.is_round and peak.height < best.height - RELEVANT
            if peak.height < math.inf and not is_given_up and not self._is_noise(peak):
                return peak
        return None

    def _is_noise(self, peak: Point) -> bool:
        """Far out on a ridge, rounding makes hills of its own."""
        space, best = self.space, self.found.peaks[0]
        if abs((peak.x - best.x) / space.scales(best.x)).max() < 2:
            return False
        reach = 1e-3 * space.scales(peak.x)
        noise = space.noise(
            peak.x, peak.basis.sum(0).clip(-reach, reach) if peak.is_round else reach
        )
        is_noisy = noise > 1e-8 + 100 * (best.noise + rounding(peak.height))
        return is_noisy and peak.height < best.height + 1 + 100 * noise

    def _is_known(self, point: Point) -> bool:
        return any(self._leads_to(point, peak) for peak in self.found.peaks)

    def _leads_to(self, point: Point, peak: Point) -> bool:
        """Whether the point is no higher than the peak, with no dip on the way there."""
        space, slack = self.space, self.found.tie + 5 * point.noise
        if point.height > peak.height + slack:
            return False
        if point.far is not None and peak.far is not None and point.height > peak.height - 1e-4:
            if np.dot(point.far - point.x, peak.far - peak.x) >= 0:
                return True  # the same limit, reached the same way
        way = (space.height(point.best + s * (peak.best - point.best)) for s in (0, *WAYPOINTS))
        return all(b > a - slack - DIP for a, b in pairwise(way))

    def _look_around(self, peak: Point, thoroughly: bool) -> list[np.ndarray]:
        space, found, leads = self.space, self.found, []
        free = [i for i in space.free if not self.whole or i in self.whole.bent | self.whole.rough]
        lines = [Line(space, peak.x, i, peak.height if peak.far is None else None) for i in free]
        evidence.glance(peak, [line for line in lines if peak.spread(line.i)])
        found.paths.extend(lines)
        curved = [line for line in lines if not evidence.is_plain(line, peak.height)]
        for line in curved:
            evidence.scan(line, line.centre, peak.spread(line.i), found.top, len(space.free) == 1)
            hills = self._hills(line, line.centre)
            self.is_uneven |= any(space.height(x) > found.top - DISTANT for x in hills)
            leads += hills
            if hills or peak.far is not None or not evidence.is_concave(line, found.top - RELEVANT):
                found.bent.add(line.i)
        if len(space.axes) == 1 and not space.axes[0].lo < -space.values(peak.x)[0]:
            return leads
        if curved or len(space.axes) <= FEW:
            for x in (peak.x, *([] if peak.far is None else [peak.far])):
                images = list(evidence.mirror_images(space, x))
                heights = space.heights(np.array(images)) if images else []
                floor = peak.height - RELEVANT
                leads += [x for x, h in zip(images, heights, strict=True) if h > floor]
        if thoroughly and len(space.free) > 1:
            self._find_rough(peak, lines)
            leads += self._far_leads(peak, [line.i for line in curved])
        elif found.bent and len(peak.basis) > 1:
            leads += self._scatter(peak)
        return leads

    def _far_leads(self, peak: Point, curved: list[int]) -> Iterator[np.ndarray]:
        """Leads off the axes. The way to a mirror image may show no dip, so these are climbed."""
        space, found, starts = self.space, self.found, []
        for i, j in evidence.alike(space)[
            :MOST_PAIRS
        ]:  # two rates change places, if a third adapts
            is_absurd = abs(peak.x[i] - peak.x[j]) > 2 * evidence.ABSURD
            if {i, j} <= {*curved} or (
                space.axes[i].logged and not is_absurd and len(space.free) > 2
            ):
                swapped = peak.x.copy()
                swapped[[i, j]] = peak.x[[j, i]]
                rest, aim = space.without(i).without(j), peak.height - RELEVANT
                top = newton(rest, rest.start(swapped), aim) if rest.free else rest.start(swapped)
                if top.height > aim:
                    yield top.x
        # Places, which have no bounds, can be reflected in any line; rates and spreads cannot.
        places = {i for i in space.free if not space.axes[i].logged}
        has_places = len(places) > 1 and len(space.free) <= FEW + 1 and peak.is_round
        if has_places:
            steps = 2 * evidence.profile_directions(peak)
            heights = space.heights(peak.x + np.vstack([steps, -steps]))
            if not all(1 < peak.height - height < 4 for height in heights):  # a parabola falls by 2
                found.bent.update(space.free)
                self.is_uneven = True
            if places & found.bent:
                starts += list(map(space.start, evidence.ring(space, peak, SCATTER[-1])))
        if (found.bent or has_places) and len(peak.basis) > 1:
            yield from self._scatter(peak)
        tops = [
            newton(space, start, peak.height - RELEVANT)
            for start in starts
            if start.height > -math.inf
        ]
        yield from (top.x for top in tops if top.is_round and not self._is_known(top))

    def _scatter(self, peak: Point) -> Iterator[np.ndarray]:
        """The best of a few points thrown at each of several distances, if it is oddly high."""
        for distance in SCATTER:
            heights = self.space.heights(points := evidence.ring(self.space, peak, distance))
            if max(heights) > peak.height - distance**2 / 8:  # a quarter of the parabola's fall
                yield points[np.argmax(heights)]

    def _find_rough(self, peak: Point, lines: list[Line]) -> None:
        space, jumps = self.space, []
        if peak.is_round:  # one line that moves every parameter will do
            along, *others = evidence.profile_directions(peak)
            spreads = np.array([peak.spread(i) for i in space.free])
            for other in others:
                along = along + math.copysign(1, (along / spreads).dot(other / spreads)) * other
            if roughness(space, peak.x, 0.6 * along / abs(along / spreads).max()) is None:
                return
        for line in lines:
            i, step = line.i, np.zeros(len(peak.x))
            step[i] = 0.6 * max(evidence.width(line, peak.height), peak.spread(i) * peak.is_round)
            jump = 0.0 if space.axes[i].whole else roughness(space, peak.x, step)
            if jump is not None and (jump or space.axes[i].whole or has_dent(space, peak.x, step)):
                self.found.rough.add(i)
                # A change point jumps too, but between its jumps nothing changes.
                is_tread = space.height(peak.x + 1e-4 * step) == space.height(peak.x - 1e-4 * step)
                jumps += [jump] if jump and not is_tread else []
        if len(jumps) > 1 and max(jumps) > SOLVER_NOISE and peak.far is None:
            raise LikelihoodError(
                f"near its peak the function jumps by as much as {max(jumps):.1g} for a tiny "
                "change in the parameters. If it solves an equation or integrates, tighten the "
                "solver's tolerance, as with rtol=1e-8, atol=1e-10; if large terms cancel, that "
                "is rounding, so rewrite it, as with sf for 1 - cdf"
            )

    def _hills(self, path: Path, centre: float) -> list[np.ndarray]:
        """The tops of the hills on a path, but for the one that it was drawn through."""
        found, leads = self.found, []
        dip = DIP + 10 * found.tie
        # A profile shows how high its hills are; a line gives only a floor to that.
        floor = -math.inf if isinstance(path, Line) else found.top - (1 if self.whole else RELEVANT)
        for value in sorted(hills(path, dip), key=lambda value: -path.heights[value])[:MOST_HILLS]:
            lo, hi = sorted((value, centre))
            between = [height for v, height in path.heights.items() if lo <= v <= hi]
            is_own = min(between) > path.heights[centre] - dip and max(between) < found.top + dip
            is_faint = path.heights[value] - min(between) < FAINT * (
                found.top - path.heights[value]
            )
            if path.heights[value] > floor and not (is_own or is_faint):
                if path.heights[value] < found.top + 10 or isinstance(path, Line):
                    value = summit(path, value, 0.01)  # so that Newton's method stays on it
                leads.append(path.point(value).x)
        return leads

    def doubtful(self) -> list[int]:
        """The parameters whose whole profiles are worth scanning."""
        found, best = self.found, self.found.peaks[0]
        if found.rough or self.whole:
            return sorted(found.rough) if len(found.rough) <= 2 else []
        is_uneven, scales = self.is_uneven or found.is_crowded, self.space.scales(best.x)
        # A standard error that is half the parameter's size reaches ground that lines do not see.
        wide = {i for i in found.bent if is_uneven or not 0 < best.spread(i) < scales[i] / 2}
        return sorted(wide)

    def trace(self, i: int) -> None:
        space, best = self.space, self.found.peaks[0]
        ridge = Ridge(Parameter(space, i), partial(climb, nested=1))
        centre = ridge.add(best)
        closely = self.is_uneven or self.found.is_crowded
        calls = TRACE_CALLS * len(space.free) * (ROUGH_TRACE if self.found.rough else 1)
        evidence.scan(ridge, centre, best.spread(i), best.height, closely, calls)
        self.found.paths.append(ridge)
        # A ridge that runs off to +inf may come back from −inf, as a ratio's does.
        samples = ridge.samples()
        ends = [v for v, height in (samples[0], samples[-1]) if height > best.height - RELEVANT]
        images = (x for v in ends for x in evidence.mirror_images(space, ridge.point(v).x))
        high = [x for x in images if space.height(x) > best.height - RELEVANT]
        self.explore(chain(self._hills(ridge, centre), high))
