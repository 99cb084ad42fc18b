"""Stage 5: check a peak or a region before it is given. The check changes nothing: it passes,
refuses, or raises `Overlooked` with a point that the earlier stages should have found."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress

from mllib.errors import LikelihoodError
from mllib.numerics.crossings import Pieces
from mllib.search.climb import climb
from mllib.search.edges import SMALLEST_LOGS, require_true_edges
from mllib.search.function import UNDERFLOW, TooCostly
from mllib.search.hills import BUMP
from mllib.search.paths import IMPROVEMENT
from mllib.search.peaks import LEVEL_TIE, find_peaks, unbounded
from mllib.search.profile import Profile
from mllib.search.space import NOISE_MARGIN, Point, Space, rounding

ON_CUTOFF = 1e-6  # a height this close to the cutoff is on it
JUMP = 1e-6  # in standard errors: samples this close that differ in height are either side of one
RIVAL = 5  # a peak this far below the cutoff is too low to lend a hill that passes it
PEAK_NOISE = 1e-3  # with more noise than this, no digit of an interval can be trusted
FEW_DIGITS = -725  # a product with a lower log has under half of its digits left
END_NOISE = 3e-4  # more noise than this moves an end in its fourth digit
EDGE = 1e-9  # in standard errors: a jump is placed no more closely than this
COARSE_STEP = 30  # in standard errors: long enough to show rounding that looks like a jump
FEW_CUTOFFS = 3  # with no more than this, every end gets a search of its own
NEIGHBOURLY = 0.25  # in standard errors: values this close share one search for other hills


class Overlooked(Exception):
    """Points that lie above a profile, or above the best peak."""

    def __init__(self, profile: Profile, points: Sequence[Point]) -> None:
        self.profile, self.points = profile, points


def peak(space: Space, top: Point) -> None:
    """The best peak owes nothing to rounding noise, underflow or a false edge."""
    height, noise = top.height, top.noise
    if not top.is_round:
        noise = max(noise, space.noise_at(top))
    if (noise := noise + rounding(height)) > PEAK_NOISE:
        raise LikelihoodError(
            f"near its peak the function is {height:.6g}, with rounding errors of about "
            f"{noise:.1g}; leave out large constants, and use bounds= to rule out impossible values"
        )
    # Just before a product underflows it has few digits left, and exp recovers them all.
    if SMALLEST_LOGS[0] < height < FEW_DIGITS and math.log(math.exp(height)) == height:
        raise LikelihoodError(f"the function has lost its precision; {UNDERFLOW}")
    if not top.is_round:
        require_true_edges(space, space.values(top.x))


def regions(profile: Profile, found: Sequence[Pieces], depths: Sequence[float]) -> None:
    """Each end has a witness on the cutoff, above which there is no other hill, and where the
    function is sound; and no point seen above the cutoff lies outside the region."""
    levels = [profile.survey.top - depth for depth in depths]
    every = [
        (inside, outside, level)
        for pieces, level in zip(found, levels, strict=True)
        for _, inside, outside in ends(profile, pieces, level)
    ]
    heights(
        profile, [outside for _, outside, _ in every], NEIGHBOURLY * (len(depths) > FEW_CUTOFFS)
    )
    for pieces, level in zip(found, levels, strict=True):
        _require_none_left_out(profile, pieces, level)
    for inside, outside, level in every:
        _require_sound_end(profile, inside, outside)
        if profile.ridge.height(outside) > level + BUMP:
            raise Overlooked(profile, [profile.ridge.point(outside)])


def heights(profile: Profile, values: Sequence[float], spacing: float = NEIGHBOURLY) -> None:
    """With the quantity held at these values, no other hill is higher than the profile."""
    ridge, survey, space = profile.ridge, profile.survey, profile.quantity.space
    best = ridge.point(max(ridge.heights, key=ridge.heights.__getitem__))
    if survey.is_beaten(best.height):
        noise = space.noise(best.x, survey.peaks[0].x - best.x)
        if survey.is_beaten(best.height - 2 * NOISE_MARGIN * noise):
            raise Overlooked(profile, [best])
    if survey.is_regular and len(profile.seeds) == len(survey.peaks):
        return
    higher: list[Point] = []
    searched = -math.inf
    for value in sorted(values):
        if value - searched > spacing * max(profile.width(), abs(value - profile.centre)):
            searched = value
            higher += _higher_hills(profile, value)
    if higher:
        raise Overlooked(profile, higher)


def _higher_hills(profile: Profile, value: float) -> Iterator[Point]:
    height, noise = profile.ridge.height(value), profile.survey.peaks[0].noise
    with suppress(TooCostly):
        for top in _other_tops(profile, value):
            error = IMPROVEMENT if top.far is None else LEVEL_TIE
            if height + 2 * error + NOISE_MARGIN * (noise + top.noise) < top.height < math.inf:
                yield top


def _other_tops(profile: Profile, value: float) -> Iterator[Point]:
    """Search the slice afresh, and climb in it from each rival peak."""
    ridge, survey, height = profile.ridge, profile.survey, profile.ridge.height(value)
    space, x = profile.quantity.slice(value, ridge.point(value).x)
    if {*space.free} & (survey.bent | survey.rough):
        yield from find_peaks(space, [x], survey).peaks[:1]
    rivals = [peak for peak in survey.peaks if survey.is_crowded and peak.height > height - RIVAL]
    # At a jump, a climb may have lost the ridge; so start from its neighbour too.
    inner = [v for v, h in ridge.heights.items() if h > height + BUMP]
    nearest = min(inner, key=lambda v: abs(v - value), default=math.inf)
    if abs(nearest - value) < JUMP * profile.width():
        rivals.append(ridge.point(nearest))
    for rival in rivals if space.free else []:
        space, x = profile.quantity.slice(value, rival.x)
        if (start := space.start(x)).height > -math.inf:
            top = climb(space, start, floor=height)
            yield top._replace(x=space.placed(top.x))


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
                outside = end + sign * EDGE * max(profile.width(), JUMP * abs(end))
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
        if (
            not math.isfinite(value)
            or space.noise(point.x, survey.peaks[0].x - point.x) > END_NOISE
        ):
            continue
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
    if profile.axis.whole or abs(inside) <= profile.quantity.least * profile.width():
        return
    # The noise is measured inwards along the ridge, over about a standard error.
    width = min(profile.width(), max(abs(inside), profile.axis.size))
    inner = [v for v, h in ridge.heights.items() if h > witness.height and abs(v - inside) > width]
    nearest = min(inner, key=lambda value: abs(value - inside), default=profile.centre)
    step = (ridge.point(nearest).x - witness.x) * width / max(width, abs(nearest - inside))
    step = space.shortened(witness.x, step, 1)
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
