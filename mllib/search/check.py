"""Stage 5: check a region before it is given. The check changes nothing: it passes, refuses, or
raises `Overlooked` with a point that the earlier stages should have found."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from mllib.errors import LikelihoodError
from mllib.numerics.crossings import Pieces
from mllib.search.climb import climb
from mllib.search.edges import require_true_edges
from mllib.search.function import TooCostly
from mllib.search.peaks import find_peaks, unbounded
from mllib.search.profile import Profile
from mllib.search.space import Point
from mllib.search.walks import BUMP

ON_CUTOFF = 1e-6  # a height this close to the cutoff is on it
HIGHER = 1e-5  # a point this far above the best peak, noise aside, shows that the fit was wrong
END_NOISE = 3e-4  # more noise than this moves an end in its fourth digit
EDGE = 1e-9  # in standard errors: a jump is placed no more closely than this
COARSE_STEP = 30  # in standard errors: long enough to show rounding that looks like a jump
NEIGHBOURLY = 0.25  # in standard errors: values this close share one search for other hills


class Overlooked(Exception):
    """Points that lie above a profile, or above the best peak."""

    def __init__(self, profile: Profile, points: Sequence[Point]) -> None:
        self.profile, self.points = profile, points


def regions(profile: Profile, found: Sequence[Pieces], depths: Sequence[float]) -> None:
    """Each end has a witness on the cutoff, above which there is no other hill, and where the
    function is sound; and no point seen above the cutoff lies outside the region."""
    levels = [profile.survey.top - depth for depth in depths]
    every = [
        (inside, outside, level)
        for pieces, level in zip(found, levels, strict=True)
        for _, inside, outside in ends(profile, pieces, level)
    ]
    heights(profile, [outside for _, outside, _ in every], NEIGHBOURLY * (len(depths) > 3))
    for pieces, level in zip(found, levels, strict=True):
        _require_none_left_out(profile, pieces, level)
    for inside, outside, level in every:
        _require_sound_end(profile, inside, outside)
        if profile.ridge.height(outside) > level + ON_CUTOFF:
            raise Overlooked(profile, [profile.ridge.point(outside)])


def heights(profile: Profile, values: Sequence[float], spacing: float = NEIGHBOURLY) -> None:
    """With the quantity held at these values, no other hill is higher than the profile."""
    ridge, survey, space = profile.ridge, profile.survey, profile.quantity.space
    best = ridge.point(max(ridge.heights, key=ridge.heights.__getitem__))
    if (gain := best.height - survey.top) > HIGHER + 10 * survey.tie:
        if gain > 10 * space.noise(best.x, survey.peaks[0].x - best.x):
            raise Overlooked(profile, [best])
    if survey.is_regular and len(profile.seeds) == len(survey.peaks):
        return
    higher, searched = [], -math.inf
    for value in sorted(values):
        if value - searched > spacing * max(profile.width(), abs(value - profile.centre)):
            searched = value
            higher += _higher_hills(profile, value)
    if higher:
        raise Overlooked(profile, higher)


def _higher_hills(profile: Profile, value: float) -> list[Point]:
    ridge, survey, height = profile.ridge, profile.survey, profile.ridge.height(value)
    inner = [v for v, h in ridge.heights.items() if h > height + BUMP]
    nearest = min(inner, key=lambda v: abs(v - value), default=value)
    # At a jump, a climb may have lost the ridge; so start from its neighbour too.
    points = [
        ridge.point(value),
        *[ridge.point(nearest)] * (abs(nearest - value) < 1e-6 * profile.width()),
    ]
    points += [peak for peak in survey.peaks if peak.height > height - 5 and survey.is_crowded]
    found = []
    for j, point in enumerate(points):
        space, x = profile.quantity.slice(value, point.x)
        with suppress(TooCostly):
            if j == 0 and {*space.free} & (survey.bent | survey.rough):
                found += find_peaks(space, [x], survey).peaks[:1]
            elif j and space.free and (start := space.start(x)).height > -math.inf:
                top = climb(space, start, floor=height)
                found.append(top._replace(x=space.placed(top.x)))
    least = height + ON_CUTOFF / 5 + 5 * survey.peaks[0].noise
    return [
        point
        for point in found
        if least + 5 * point.noise + HIGHER * (point.far is not None) < point.height < math.inf
    ]


def ends(profile: Profile, pieces: Pieces, level: float) -> Iterator[tuple[float, float, float]]:
    """Each end that is not a bound, and the samples beside it: all equal, unless it is a jump."""
    axis, ridge = profile.axis, profile.ridge
    for piece in pieces:
        for sign, end in zip((-1, 1), piece, strict=True):
            if not axis.lo < end < axis.hi:
                continue
            if axis.whole:
                yield end, int(end), int(end) + sign
            elif abs(ridge.height(end) - level) < ON_CUTOFF:
                yield end, end, end
            else:
                near = sorted(ridge.heights.items(), key=lambda sample: abs(sample[0] - end))
                inside = next(value for value, height in near if height >= level)
                # Exactly at an edge, rounding decides what is possible.
                outside = end + sign * EDGE * max(profile.width(), 1e-6 * abs(end))
                yield end, inside, outside if axis.lo < outside < axis.hi else axis.bound(sign)


def _require_none_left_out(profile: Profile, pieces: Pieces, level: float) -> None:
    survey, space = profile.survey, profile.quantity.space
    for sign in profile.limits:
        if profile.may_cross(sign, level - BUMP) and profile.may_cross(sign, level + BUMP):
            raise _noisy(profile, profile.last(sign), "that hide where the region ends")
    seen = list(profile.seeds)
    for path in survey.paths:
        seen += [path.point(v) for v, height in path.heights.items() if height > level + BUMP]
    for point in seen:
        value = profile.quantity.value(point.best)
        slack = EDGE * max(abs(value), profile.width())  # for rounding
        if point.height < level + BUMP or any(a - slack <= value <= b + slack for a, b in pieces):
            continue
        if math.isfinite(value) and space.noise(point.x, survey.peaks[0].x - point.x) < END_NOISE:
            if climb(space, space.start(point.x)).height < math.inf:  # not on the slope of a pole
                raise Overlooked(profile, [point])


def _require_sound_end(profile: Profile, inside: float, outside: float) -> None:
    """A witness must owe nothing to a pole, a false edge or rounding noise."""
    space, ridge, survey = profile.quantity.space, profile.ridge, profile.survey
    witness, is_jump = ridge.point(inside), inside != outside
    if ridge.point(outside).height == math.inf:
        raise unbounded(space, ridge.point(outside).x)
    if is_jump or not witness.is_round:
        require_true_edges(space, space.values(witness.best))
    if profile.axis.whole:
        return
    # The noise is measured inwards along the ridge, over about a standard error.
    width = min(profile.width(), max(abs(inside), profile.axis.size))
    inner = [v for v, h in ridge.heights.items() if h > witness.height and abs(v - inside) > width]
    nearest = min(inner, key=lambda value: abs(value - inside), default=profile.centre)
    step = (ridge.point(nearest).x - witness.x) * width / max(width, abs(nearest - inside))
    noise = space.noise(witness.x, step)
    # Rounding so coarse that it makes a smooth function jump shows only over a longer step.
    if is_jump and survey.peaks[0].is_round and not survey.rough:
        noise = max(noise, space.noise(witness.x, COARSE_STEP * step))
    if noise > END_NOISE:
        raise _noisy(profile, inside, f"of about {noise:.1g}")


def _noisy(profile: Profile, value: float, size: str) -> LikelihoodError:
    space = profile.quantity.space
    where = space.function.describe(space.values(profile.ridge.point(value).x))
    return LikelihoodError(
        f"at an end of the region, {where}, the function has rounding errors {size}; rescale the "
        "data, or write it so that large terms do not cancel, as with np.expm1 and np.log1p"
    )
