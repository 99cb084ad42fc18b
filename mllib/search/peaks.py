"""Stage 3: find the other peaks, by looking further for as long as there is evidence of them.

1. Glance along each axis. In most textbook models that is smooth and concave, which is enough.
2. Scan each line that is bent, try mirror images and scattered points, and climb from each hill.
3. If that shows other hills, or the peak is not round or not smooth, scan whole profiles too.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mllib.errors import LikelihoodError
from mllib.search import leads, scans
from mllib.search.climb import climb
from mllib.search.function import TooCostly
from mllib.search.hills import BUMP, DIP, hills, summit
from mllib.search.paths import Line, Parameter, Path, Ridge, foothold
from mllib.search.roughness import rough_parameters
from mllib.search.scans import DISTANT, FAINT, RELEVANT
from mllib.search.space import NOISE_MARGIN, Point, Space, largest, rounding

TIE, LEVEL_TIE = 1e-8, 1e-5  # heights are equal within the error of a climb; or of a limit
MOST_TIES = 24  # more equal peaks than a mixture of four parts has: the function is periodic
MOST_HILLS = 30  # of those on one path, only the highest are climbed
MOST_SURVEYED = 4  # lower peaks are looked around only while there are this few
FEW = 3  # with no more parameters than this, mirror images cost next to nothing
TWIN = 2  # a start this close to the top in height may be on a peak too near for a dip to show
WAYPOINTS = 0, 0.01, 0.1, 0.27, 0.5, 0.73  # where to look for a dip; uneven, to miss no period
REAL_HILL = 100  # times the noise: among many noisy samples, some stand out by chance
NEAR_SUMMIT = 0.01  # this close to the top of a hill on a path, Newton's method stays on it
TRACE_CALLS = 600  # for each parameter: enough to follow a smooth profile one way
ROUGH_TRACE = 5  # times as many for a profile with kinks, which is sure to have hills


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
        noise = rounding(self.top) + best.noise
        return (TIE if best.far is None else LEVEL_TIE) + NOISE_MARGIN * noise

    def is_beaten(self, height: float) -> bool:
        """Whether a point this high shows that the best peak was not the best."""
        return height > self.top + LEVEL_TIE + 2 * NOISE_MARGIN * self.tie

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
        found, queue, peaks = self.found, list(starts), self.found.peaks
        while queue:
            start = self.space.start(queue.pop(0))
            peak = self._climb_again(start) if peaks else self._climb_first(start)
            if peak is None or self._is_known(peak):
                continue
            is_best = not peaks or found.is_beaten(peak.height)
            peaks[:] = [old for old in peaks if old.is_round or not self._leads_to(old, peak)]
            peaks.append(peak._replace(x=self.space.placed(peak.x)) if self.whole else peak)
            peaks.sort(key=lambda peak: -peak.height)
            if len(peaks) > MOST_TIES and len(found.tops) > MOST_TIES:
                raise LikelihoodError(
                    "the log-likelihood has too many peaks to list; if it is periodic, give "
                    "bounds= that hold one period"
                )
            is_tied = peak.is_round and peak.height > found.top - found.tie
            is_relevant = len(peaks) < MOST_SURVEYED and peak.height > found.top - RELEVANT
            if is_best or ((is_tied or is_relevant) and not self.whole and not found.rough):
                with suppress(TooCostly):
                    queue.extend(self._look_around(peak, is_best and not self.whole))

    def _climb_first(self, start: Point) -> Point | None:
        start = start if start.height > -math.inf else foothold(self.space, start)
        peak = climb(self.space, start) if start.height > -math.inf else start
        if peak.height == math.inf and not self.whole:
            raise unbounded(self.space, peak.x)
        return peak if math.isfinite(peak.height) else None

    def _climb_again(self, start: Point) -> Point | None:
        """Beside a true peak a pole is left out, as is usual when a threshold meets the data."""
        space, best = self.space, self.found.peaks[0]
        may_be_twin = best.is_round and start.height > best.height - TWIN
        if start.height == -math.inf or (not may_be_twin and self._is_known(start)):
            return None
        with suppress(TooCostly):
            peak = climb(space, start, floor=best.height - RELEVANT)
            is_endless = peak.height == math.inf and space.has_run_away(peak.x)
            if is_endless and start.height > best.height and not self.whole:
                raise unbounded(space, peak.x)
            is_given_up = not peak.is_round and peak.height < best.height - RELEVANT
            if peak.height < math.inf and not is_given_up and not self._is_noise(peak):
                return peak
        return None

    def _is_noise(self, peak: Point) -> bool:
        """Far out on a ridge, rounding makes hills of its own."""
        space, best = self.space, self.found.peaks[0]
        if largest((peak.x - best.x) / space.scales(best.x)) < 2:
            return False
        noise = space.noise_at(peak)
        is_noisy = noise > TIE + REAL_HILL * (best.noise + rounding(peak.height))
        return is_noisy and peak.height < best.height + 1 + REAL_HILL * noise

    def _is_known(self, point: Point) -> bool:
        return any(self._leads_to(point, peak) for peak in self.found.peaks)

    def _leads_to(self, point: Point, peak: Point) -> bool:
        """Whether the point is no higher than the peak, with no dip on the way there."""
        slack = self.found.tie + NOISE_MARGIN * point.noise
        if point.height > peak.height + slack:
            return False
        is_same_limit = (
            point.far is not None and peak.far is not None and point.height > peak.height - BUMP
        )
        if is_same_limit and np.dot(point.best - point.x, peak.best - peak.x) >= 0:
            return True
        way = (self.space.height(point.best + s * (peak.best - point.best)) for s in WAYPOINTS)
        return all(b > a - slack - DIP for a, b in pairwise(way))

    def _look_around(self, peak: Point, thoroughly: bool) -> Iterator[np.ndarray]:
        space, found = self.space, self.found
        free = [i for i in space.free if not self.whole or i in self.whole.bent | self.whole.rough]
        lines = [Line(space, peak.x, i, peak.height if peak.far is None else None) for i in free]
        scans.glance(peak, [line for line in lines if peak.spread(line.i)])
        found.paths.extend(lines)
        curved = {line.i: line for line in lines if not scans.is_plain(line, peak.height)}
        for i, line in curved.items():
            scans.scan(line, line.centre, peak.spread(i), found.top, len(space.free) == 1)
            yield from (tops := self._hills(line, line.centre))
            self.is_uneven |= any(space.height(x) > found.top - DISTANT for x in tops)
            # A rate or a spread levels off harmlessly; a place does so beside other data.
            floor = found.top - (RELEVANT if line.axis.logged else DISTANT)
            if tops or self._is_wide(peak, i) or not scans.is_concave(line, floor):
                found.bent.add(i)
        if len(space.axes) == 1 and not space.axes[0].lo < -space.values(peak.x)[0]:
            return
        if curved or len(space.axes) <= FEW or leads.hints_at_symmetry(space, peak):
            for x in [peak.x] if peak.far is None else [peak.x, peak.far]:
                yield from leads.mirror_images(space, x, peak.height - RELEVANT)
        if thoroughly and len(space.free) > 1:
            found.rough.update(rough_parameters(space, peak, lines))
            yield from self._look_far(peak, set(curved))
        elif found.bent and len(peak.basis) > 1:
            yield from leads.scatter(space, peak)

    def _look_far(self, peak: Point, curved: set[int]) -> Iterator[np.ndarray]:
        space, bent = self.space, self.found.bent
        yield from leads.exchanges(space, peak, curved)
        # Places, which have no bounds, can be reflected in any line; rates and spreads cannot.
        places = {i for i in space.free if not space.axes[i].logged}
        has_places = len(places) > 1 and len(space.free) <= FEW + 1 and peak.is_round
        if has_places and leads.is_banana(space, peak):
            bent.update(space.free)
            self.is_uneven = True
        if (bent or has_places) and len(peak.basis) > 1:
            yield from leads.scatter(space, peak)
        doubts = bent | curved if len(places) + 1 >= len(space.free) else bent
        if has_places and places & doubts:
            yield from (top.x for top in leads.reflections(space, peak) if not self._is_known(top))

    def _hills(self, path: Path, centre: float) -> list[np.ndarray]:
        """The tops of the hills on a path, but for the one that it was drawn through."""
        top, heights, is_line, places = self.found.top, path.heights, isinstance(path, Line), []
        dip = DIP + 2 * NOISE_MARGIN * self.found.tie
        # A profile shows how high its hills are; a line gives only a floor to that.
        floor = -math.inf if is_line else top - (1 if self.whole else RELEVANT)
        for value in sorted(hills(path, dip), key=lambda value: -heights[value])[:MOST_HILLS]:
            lo, hi = sorted((value, centre))
            between = [height for v, height in heights.items() if lo <= v <= hi]
            is_own = min(between) > heights[centre] - dip and max(between) < top + dip
            is_faint = heights[value] - min(between) < FAINT * (top - heights[value])
            if heights[value] > floor and not (is_own or is_faint):
                is_pole = not is_line and heights[value] > top + RELEVANT
                places.append(path.point(value if is_pole else summit(path, value, NEAR_SUMMIT)).x)
        return places

    def doubtful(self) -> list[int]:
        """The parameters whose whole profiles are worth scanning."""
        found, best = self.found, self.found.peaks[0]
        if found.rough or self.whole:
            return sorted(found.rough) if len(found.rough) <= 2 else []
        is_uneven = self.is_uneven or found.is_crowded
        return [
            i
            for i in sorted(found.bent)
            if is_uneven or not best.is_round or self._is_wide(best, i)
        ]

    def _is_wide(self, peak: Point, i: int) -> bool:
        """A standard error that is half the parameter's size reaches ground that lines miss."""
        return peak.far is not None or peak.spread(i) > self.space.axes[i].scale(peak.x[i]) / 2

    def trace(self, i: int) -> None:
        """Hills along a slanted ridge show on no line, but they do in a profile."""
        space, found, best = self.space, self.found, self.found.peaks[0]
        ridge = Ridge(Parameter(space, i), partial(climb, nested=1))
        centre, closely = ridge.add(best), self.is_uneven or found.is_crowded
        calls = TRACE_CALLS * len(space.free) * (ROUGH_TRACE if found.rough else 1)
        scans.scan(ridge, centre, best.spread(i), best.height, closely, calls)
        found.paths.append(ridge)
        starts, floor = self._hills(ridge, centre), best.height - RELEVANT
        # A ridge that runs off to +inf may come back from −inf, as a ratio's does.
        for end in (min(ridge.heights), max(ridge.heights)):
            if ridge.heights[end] > floor:
                starts += leads.mirror_images(space, ridge.point(end).x, floor)
        self.explore(starts)
