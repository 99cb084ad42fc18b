"""What a top that is not round means for an MLE: it may be a bound, or level, or never reached."""

import math

from mllib.errors import LikelihoodError
from mllib.search.function import WHOLE
from mllib.search.profile import Profile

AT_THE_TOP = 1e-6  # a drop this small is still the top
DEEPER = 100  # a drop this many times as large widens a round top tenfold, and a level one not
STAYS_PUT, STAYS_WIDE = 0.05, 0.7  # as the cutoff shrinks, a level top's ends barely move
NEAR_TOP = 1e-3  # a limit foreseen to within this of the top is the top


def maximizers(profile: Profile, name: str) -> list[float] | None:
    """A bound, or no value at all; None if the MLE is simply where the climb ended."""
    axis, survey, heights = profile.axis, profile.survey, profile.ridge.heights
    tiny = max(AT_THE_TOP, 2 * survey.tie)
    profile.outline(0.5)
    for sign, limit in profile.limits.items():
        last = heights[profile.last(sign)]
        if limit > max(last + AT_THE_TOP, survey.top - NEAR_TOP) and last == max(heights.values()):
            return [axis.bound(sign)] if math.isfinite(axis.bound(sign)) else []
    # Otherwise the shape shows in how the region shrinks with the cutoff.
    short = max(0, survey.top - max(heights.values()))
    pieces = profile.crossings([short + tiny, short + DEEPER * tiny, 0.5])
    (a, b), (c, d), (e, f) = ((found[0][0], found[-1][1]) for found in pieces)
    is_level = (a, b) == (axis.lo, axis.hi)
    if not is_level and math.isinf(b - a):
        # On a level top the finite end stays put as the cutoff shrinks; on a slope it moves on.
        inner, middle, outer = (a, c, e) if math.isinf(b) else (b, d, f)
        if not abs(inner - middle) <= STAYS_PUT * abs(middle - outer):
            return []
        is_level = True
    narrow, wider = (sum(y - x for x, y in found) for found in pieces[:2])
    if is_level or (narrow > STAYS_WIDE * wider and not axis.whole):
        hint = f"; {WHOLE}" if math.isclose(b - a, 1, abs_tol=AT_THE_TOP) else ""
        raise LikelihoodError(
            f"the MLE is not unique: every {name} from {a:.4g} to {b:.4g} fits equally well, "
            f"so the data cannot tell them apart; report an interval, or fix a parameter{hint}"
        )
    if len(pieces[0]) == 1 and (a == axis.lo or b == axis.hi):
        return [axis.lo if a == axis.lo else axis.hi]
    return None
