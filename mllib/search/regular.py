"""Stages 4 and 5 for one round hill: solve for each end and the other parameters together.

It is only a short cut. At any surprise it gives no answer, and profile.py takes over.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.polynomial import chebyshev

from mllib.numerics.crossings import Pieces, regions
from mllib.numerics.elementwise import Values, one_by_one
from mllib.search.peaks import Survey
from mllib.search.profile import Profile
from mllib.search.scans import RELEVANT
from mllib.search.space import Point, Space, split

SPACING = 1e-4  # of differences, in standard errors
SETTLED = 2e-4  # after a step this short, in standard errors, the error is about its square
MOST_STEPS = 11  # a regular problem takes three to five
LOPSIDED = 2  # an end that is this many times nearer or further than the parabola's is a surprise
LEAST_BEND = 1 / 16  # so is a ridge that has grown four times as wide as at the peak
SUBQUADRATIC = 1.7  # a drop that grows like a lower power of the distance may turn and rise again
DEEPER = 4  # a profile that falls this much further, with no surprise, is taken to go on falling
ROUGHLY = 0.2  # in standard errors: close enough to that deeper end to have seen it
FRESH_BENDS = 3  # curvatures change slowly, so they are measured once in this many steps
NODES = 11  # the climbs through which a whole profile is interpolated
UNIT_NODES = chebyshev.chebpts1(NODES)  # crowded towards the ends, where a polynomial strays most
TO_WEIGHTS = np.linalg.inv(chebyshev.chebvander(UNIT_NODES, NODES - 1))
AGREEMENT = 1e-7  # the error allowed in an interpolated height
PROBE = 2.5  # the excluded stretch is probed at this many times the distance to its end


def intervals(
    space: Space, survey: Survey, i: int, cutoffs: Sequence[float]
) -> list[Pieces] | None:
    """The interval of parameter i at each cutoff, in increasing order, or None."""
    peak = survey.peaks[0]
    if not survey.is_regular or cutoffs[-1] ** 2 / 2 > RELEVANT:
        return None
    if len(peak.x) == 1:
        return _alone(survey, cutoffs)
    # The first row moves parameter i by a standard error; the others leave it alone.
    basis = split(peak.basis, peak.basis[:, i])
    basis[1:, i] = 0
    ends = [_End(sign * c, len(basis)) for c in cutoffs for sign in (-1, 1)]
    if not _settle(space, peak, basis, ends):
        return None
    # A profile that is flattening may rise again, unless it is still falling well past its end.
    beyond = [end.beyond() for end in ends[-2:] if end.is_flattening]
    if beyond and not _settle(space, peak, basis, beyond, ROUGHLY):
        return None
    probes = [
        [PROBE * t, *(PROBE**2 * z for z in rest)] for t, *rest in (e.place for e in ends[-2:])
    ]
    if max(space.heights(peak.x + np.dot(probes, basis))) > peak.height - cutoffs[-1] ** 2 / 2:
        return None
    centre, spread = float(peak.x[i]), float(basis[0, i])
    values = [space.axes[i].value(centre + end.place[0] * spread) for end in ends]
    return [((lo, hi),) for lo, hi in zip(values[::2], values[1::2], strict=True)]


def _settle(
    space: Space, peak: Point, basis: np.ndarray, moving: list["_End"], tolerance: float = SETTLED
) -> bool:
    """Step every end, with one batch of calls for them all. False at a surprise."""
    steps = SPACING * basis
    both_ways = np.concatenate([[0 * peak.x], steps, -steps[1:]])
    for count in range(MOST_STEPS):
        if not (moving := [end for end in moving if end.error > tolerance]):
            return True
        stencil = both_ways[: len(basis) + 1] if count % FRESH_BENDS else both_ways
        centres = peak.x + np.dot([end.place for end in moving], basis)
        heights = space.heights((centres[:, None] + stencil).reshape(-1, len(basis)))
        for j, end in enumerate(moving):
            if not end.step(peak.height, heights[j * len(stencil) : (j + 1) * len(stencil)]):
                return False
    return False


def _alone(survey: Survey, cutoffs: Sequence[float]) -> list[Pieces] | None:
    """With one parameter, the line that the survey sampled is the profile."""
    line, top = survey.paths[0], survey.top
    marks = [(value, top - height if height < top else 0.0) for value, height in line.samples()]
    if len(survey.paths) > 1 or not cutoffs[-1] ** 2 / 2 < min(marks[0][1], marks[-1][1]):
        return None

    def drop(values: Values) -> Values:
        return top - one_by_one(lambda value: line.space.function([value]), values)

    found = regions(drop, marks, cutoffs, spread=marks[-1][0] - marks[0][0])
    for c, pieces in zip(cutoffs, found, strict=True):
        if len(pieces) > 1 or any(abs(drop(end) - c * c / 2) > SETTLED**2 for end in pieces[0]):
            return None  # a jump, or noise
    return found


class _End:
    """One end, in units in which the parabola at the peak is round."""

    def __init__(self, signed_cutoff: float, dimension: int) -> None:
        self.cutoff, self.error, self.is_flattening = abs(signed_cutoff), math.inf, False
        self.place = [signed_cutoff] + [0.0] * (dimension - 1)
        self.bends = [1.0] * (dimension - 1)

    def beyond(self) -> "_End":
        """The end at a deeper cutoff, with this one as its guide."""
        end = _End(math.sqrt(self.cutoff**2 + 2 * DEEPER), len(self.place))
        growth, (distance, *rest) = end.cutoff / self.cutoff, self.place
        end.place = [growth * distance, *(growth**2 * z for z in rest)]
        return end

    def step(self, top: float, heights: list[float]) -> bool:
        """Take a Newton step on √(2·drop) = c, and up the other slopes. False at a surprise."""
        (distance, *rest), d = self.place, len(self.place)
        here, along, ups, downs = heights[0], heights[1], heights[2 : d + 1], heights[d + 1 :]
        if downs:
            self.bends = [(2 * here - a - b) / SPACING**2 for a, b in zip(ups, downs, strict=True)]
        if not math.isfinite(sum(heights)) or min(self.bends, default=1) < LEAST_BEND:
            return False
        moves = [
            (up - here) / SPACING / bend + SPACING / 2
            for up, bend in zip(ups, self.bends, strict=True)
        ]
        gain = sum([bend * move * move for bend, move in zip(self.bends, moves, strict=True)]) / 2
        drop, fall = top - here - gain, (here - along) / SPACING - SPACING / 2
        if not (drop > 0 and fall * distance > 0):
            return False
        root = math.sqrt(2 * drop)
        change = (self.cutoff - root) * root / fall
        growth = 1 + change / distance  # the ridge bends away from its tangent like a parabola
        self.place = [
            distance + change,
            *[(z + m) * growth**2 for z, m in zip(rest, moves, strict=True)],
        ]
        self.error = math.sqrt(change**2 + gain) / min(1, self.cutoff)
        self.is_flattening = fall * distance < SUBQUADRATIC * drop
        return 1 / LOPSIDED < growth * abs(distance) / self.cutoff < LOPSIDED


def interpolated(profile: Profile, values: list[float]) -> np.ndarray | None:
    """The height and the coordinates at each of many values, from a polynomial through a few
    climbs; or None unless its last terms, and so its error, are negligible."""
    axis = profile.axis
    if len(values) < 2 * NODES or len(profile.seeds) > 1 or not profile.survey.is_regular:
        return None
    places = np.array(list(map(axis.coordinate, values)))
    middle, half = (places.max() + places.min()) / 2, np.ptp(places) / 2
    nodes = middle + half * UNIT_NODES
    order = np.argsort(abs(nodes - axis.coordinate(profile.centre)))
    climbs = [profile.ridge.point(axis.value(u)) for u in nodes[order].tolist()]
    if not all(point.is_round for point in climbs):
        return None
    first = np.array([climbs[0].height, *climbs[0].x])  # left out, so that it loses no digits
    weights = TO_WEIGHTS[:, order].dot([[p.height, *p.x.tolist()] for p in climbs] - first)
    if abs(weights[-2:, 0]).max() > AGREEMENT or max(p.height for p in climbs) > profile.survey.top:
        return None
    angles = np.arccos(((places - middle) / half).clip(-1, 1))
    return first + np.cos(np.outer(angles, range(NODES))).dot(weights)  # Chebyshev's polynomials
