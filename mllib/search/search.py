"""The questions that a likelihood asks, answered by search. See surface.py for what each means."""

import math
from collections.abc import Callable, Collection, Sequence
from functools import wraps
from typing import Any, Concatenate

import numpy as np

from mllib.errors import LikelihoodError
from mllib.numerics.crossings import Pieces
from mllib.numerics.elementwise import Values, one_by_one
from mllib.search import check, curvature, regular, top
from mllib.search.derived import Derived
from mllib.search.function import Function, Theta
from mllib.search.paths import Parameter
from mllib.search.peaks import find_peaks, unbounded
from mllib.search.profile import Profile
from mllib.search.space import AT_ZERO, Axis, Point, Space

Which = int | Callable[..., float]  # a parameter's position, or a function of all the parameters

MOST_REPAIRS = 30  # each brings in a hill that had been missed
SAME_VALUE = 1e-4  # in standard errors: tied peaks that differ by less share the value
ZERO = 1e-250  # a climb towards 0 in the log of a parameter ends below this
SEED_DEPTHS = 0.5, 2, 8  # one, two and four standard errors along each profile
STEP_REACH = 4  # in standard errors: a step in a derived quantity is looked for this far out
EDGE_DIGITS = 8  # to which the edge of a derived quantity's range is found


def _checked[**P, T](
    method: Callable[Concatenate["Search", P], T],
) -> Callable[Concatenate["Search", P], T]:
    """The only way back through the pipeline: start again from what the check turned up."""

    @wraps(method)
    def answer(self: "Search", /, *args: P.args, **options: P.kwargs) -> T:
        with self._function:
            for _ in range(MOST_REPAIRS):
                try:
                    return method(self, *args, **options)
                except check.Overlooked as overlooked:
                    self._repair(overlooked.profile, overlooked.points)
        raise LikelihoodError(
            "the profile has more hills than the search can follow; hold a parameter with .fix(), "
            "or narrow its bounds="
        )

    return answer


class Search:
    """A log-likelihood known only by its values.

    `loglik` takes the parameters by position. Those at the positions in `integers` are whole
    numbers. With `batch`, it takes arrays of equal length and gives one. `also` lists more starts.
    """

    @np.errstate(all="ignore")
    def __init__(
        self,
        loglik: Callable[..., Any],
        names: Sequence[str],
        start: Theta,
        bounds: Sequence[tuple[float, float]],
        *,
        integers: Collection[int] = (),
        batch: bool = False,
        also: Sequence[Theta] = (),
    ) -> None:
        axes = [Axis(*bounds[i], start[i], i in integers) for i in range(len(names))]
        starts = [list(map(Axis.inside, axes, theta)) for theta in (start, *also)]
        self._function = Function(loglik, names, starts[0], batch, integers)
        self._space = Space(self._function, axes)
        with self._function:
            self._space.size_up(starts[0])
            self._fit(list(map(self._space.coordinates, starts)))

    def _fit(self, starts: list[np.ndarray]) -> None:
        self._survey = find_peaks(self._space, starts)
        self._profiles: dict[Which, Profile] = {}
        self._places: list[np.ndarray] = []
        self._information: tuple[np.ndarray, np.ndarray] | None = None
        check.peak(self._space, self._survey.peaks[0])

    def _repair(self, profile: Profile, points: Sequence[Point]) -> None:
        best, before = max(points, key=lambda point: point.height), self.max_log
        if not self._survey.is_beaten(best.height):
            profile.seeds.extend(point._replace(is_round=False) for point in points)
            return
        self._fit([self._survey.peaks[0].x, best.x])
        if not self.max_log > before:
            raise unbounded(self._space, best.x)

    def _profile(self, which: Which) -> Profile:
        if which not in self._profiles:
            if callable(which):
                self._profiles[which] = self._derived_profile(which)
            else:
                self._profiles[which] = Profile(Parameter(self._space, which), self._survey)
        return self._profiles[which]

    def _derived_profile(self, function: Callable[..., float]) -> Profile:
        """Points along each parameter's own profile lead to the function's other branches."""
        peak, seeds = self._survey.peaks[0], []
        quantity = Derived(self._space, function, peak)
        for profile in map(self._profile, self._space.free):
            for pieces in profile.crossings(SEED_DEPTHS):
                inner = [
                    v for v in np.ravel(pieces).tolist() if profile.axis.lo < v < profile.axis.hi
                ]
                seeds += [p for p in map(profile.point, inner) if math.isfinite(p.height)]
        corners = STEP_REACH * peak.basis.clip(-(scales := self._space.scales(peak.x)), scales)
        quantity.require_no_steps([*(p.x for p in seeds), *(peak.x + corners), *(peak.x - corners)])
        return Profile(quantity, self._survey, [self._space.start(p.x) for p in seeds])

    # Values

    @property
    def max_log(self) -> float:
        return self._survey.top

    @_checked
    def log(self, *theta: Values) -> Values:
        grids = np.broadcast_arrays(*theta)
        points = list(map(self._allowed, zip(*(a.ravel().tolist() for a in grids), strict=True)))
        found = iter(self._function.many(filter(None, points)))
        return np.reshape([next(found) if p else -math.inf for p in points], grids[0].shape)[()]

    def _allowed(self, theta: Theta) -> Any:
        """The point as the function takes it; None if it is out of bounds."""
        values = list(map(Axis.allowed, self._space.axes, theta))
        return None if None in values else values

    def _height(self, theta: Theta) -> float:
        return self._function(point) if (point := self._allowed(theta)) else -math.inf

    def drop(self, *theta: Values) -> Values:
        return self.max_log - self.log(*theta)

    @_checked
    def score(self, *theta: Values) -> Sequence[Values]:
        def slope(i: int, *point: float) -> float:
            axis, value = self._space.axes[i], point[i]
            width = max(self._profile(i).width(), AT_ZERO * abs(value))
            step = min(width, value - axis.lo, axis.hi - value) / 4  # so that it stays inside
            if axis.whole or not step > 0:
                return math.nan
            return curvature.derivative(
                lambda s: self._height([*point[:i], value + s, *point[i + 1 :]]), step, 1
            )[0]

        return [one_by_one(lambda *p, i=i: slope(i, *p), *theta) for i in range(len(theta))]

    # Profiles

    @_checked
    def ridge(self, which: Which, value: Values) -> Sequence[Values]:
        points = [self._space.values(row[1:]) for row in self._best(which, value)]
        theta = list(np.reshape(np.transpose(points), (-1, *np.shape(value))))
        if not callable(which):  # the held value exactly, and not by way of its coordinate
            held = np.round(value) if self._space.axes[which].whole else value
            theta[which] = held + 0 * theta[which]
        return theta

    @_checked
    def profile_drop(self, which: Which, value: Values) -> Values:
        if len(self._space.axes) == 1 and not callable(which):
            return np.maximum(0, self.drop(value))
        return np.maximum(
            0, self.max_log - self._best(which, value)[:, 0].reshape(np.shape(value))
        )[()]

    def _best(self, which: Which, values: Values) -> np.ndarray:
        """A row for each value: the profile's height there, and then its best point."""
        profile = self._profile(which)
        asked = list(map(profile.axis.allowed, np.ravel(values).tolist()))
        wanted = [v for v in dict.fromkeys(asked) if v is not None and math.isfinite(v)]
        rows: Any = regular.interpolated(profile, wanted)
        if rows is None:
            wanted.sort(key=lambda value: abs(value - profile.centre))
            points = list(map(profile.point, wanted))
            check.heights(profile, [value for value in wanted if value in profile.ridge.heights])
            rows = [[p.height, *p.best] if math.isfinite(p.height) else None for p in points]
        found: dict[float | None, Any] = {
            value: row for value, row in zip(wanted, rows, strict=True) if row is not None
        }
        impossible = [-math.inf] + [math.nan] * len(self._space.axes)
        return np.array([found.get(value, impossible) for value in asked]).reshape(len(asked), -1)

    @_checked
    def regions(self, which: Which, cutoffs: Sequence[float]) -> list[Pieces]:
        if not callable(which) and (
            found := regular.intervals(self._space, self._survey, which, cutoffs)
        ):
            return found
        profile, depths = self._profile(which), [c * c / 2 for c in cutoffs]
        for i, axis in enumerate(self._space.axes):
            if axis.whole and i != which:  # each whole number is a hill of its own
                profile.include(self._profile(i).last_hills(depths))
        found = profile.crossings(depths)
        check.regions(profile, found, depths)
        if callable(which):
            return [self._tidied(which, *pair) for pair in zip(found, depths, strict=True)]
        return found

    def _tidied(self, function: Callable[..., float], pieces: Pieces, depth: float) -> Pieces:
        """A derived quantity only approaches the edge of its range, such as 0 for a square, and
        is solved for as if whole numbers were not."""
        profile, tidy = self._profile(function), {}
        for end, inside, outside in check.ends(profile, pieces, self.max_log - depth):
            if inside != outside and any(axis.whole for axis in self._space.axes):
                tidy[end] = float(function(*self._space.values(profile.ridge.point(inside).x)))
            elif profile.ridge.height(outside) == -math.inf:
                unit = min(profile.width(), profile.axis.size)
                tidy[end] = round(end, EDGE_DIGITS - math.floor(math.log10(unit))) + 0.0
        return tuple((tidy.get(lo, lo), tidy.get(hi, hi)) for lo, hi in pieces)

    # The peak

    @_checked
    def maximizers(self, which: Which) -> list[float]:
        tops = self._survey.tops
        if not all(peak.is_round for peak in tops):
            name = "value" if callable(which) else self._function.names[which]
            if (found := top.maximizers(self._profile(which), name)) is not None:
                return found * len(tops)
        quantity = (
            self._profile(which).quantity if callable(which) else Parameter(self._space, which)
        )
        values: list[float] = []
        for value in map(quantity.value, self._summits()):
            value = float(value) * (abs(value) > ZERO) + 0.0
            # Tied peaks that share this value differ in it only by the climbs' tolerance.
            slack = SAME_VALUE * self._profile(which).width() if len(tops) > 1 else 0
            values.append(next((v for v in values if abs(v - value) < slack), value))
        return values

    def _summits(self) -> list[np.ndarray]:
        if not self._places:
            self._places = [curvature.polished(self._space, peak) for peak in self._survey.tops]
        return self._places

    @_checked
    def information(self) -> np.ndarray:
        basis, matrix = self._curvature()
        back = np.linalg.inv(basis)
        return back @ matrix @ back.T

    def _curvature(self) -> tuple[np.ndarray, np.ndarray]:
        """Steps in the parameters along which the hill is round, and the information along them."""
        if self._information is None:
            peak, x = self._survey.peaks[0], self._summits()[0]
            if not peak.is_round:
                raise curvature.no_curvature()
            centre = np.array(self._space.values(x))
            basis = peak.basis * list(map(Axis.slope, self._space.axes, x.tolist()))
            matrix = curvature.information(lambda s: self._height((centre + s).tolist()), basis)
            self._information = basis, matrix
        return self._information

    @_checked
    def standard_error(self, which: Which) -> float:
        if not self._survey.peaks[0].is_round:
            profile, mle = self._profile(which), self.maximizers(which)[0]
            (pieces,) = profile.crossings([curvature.FIRST_STEP**2 / 2])
            step = 0 if profile.axis.whole else min(pieces[-1][1] - mle, mle - pieces[0][0])
            return curvature.curvature(lambda s: profile.ridge.height(mle + s), step) ** -0.5
        basis, matrix = self._curvature()
        if callable(which):  # the delta method
            centre = np.array(self._space.values(self._summits()[0]))
            rises = np.array([curvature.rise(which, centre, row) for row in basis])
        else:
            rises = basis[:, which]
        if not (variance := rises.dot(np.linalg.solve(matrix, rises))) > 0:
            raise curvature.no_curvature()
        return math.sqrt(variance)
