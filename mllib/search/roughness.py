"""Kinks and jumps, told apart from smooth bends by how differences shrink with the step."""

import math

import numpy as np

from mllib.errors import LikelihoodError
from mllib.search.paths import Line
from mllib.search.space import SHORT, Point, Space, directions, largest

NINE_PLACES = np.arange(-4.0, 5)
EIGHTH_DIFFERENCE = np.diff(np.eye(9), 8).ravel()
STEP = 0.6  # in standard errors, so that nine places span the usual interval
SMOOTH = 2e-3  # an eighth difference below this hides no kink that could move an end
CLEAR_OF_EDGES = 1, 1 / 2, 1 / 6  # shares of a step, tried until every place is possible
ZOOMS = 12  # halvings of a step, after which a kink's differences are tiny, but a jump's are not
POLYGON_PLACES = np.linspace(-4, 4, 120)  # so many that some three in a row span no kink
STRAIGHT = 1e-9  # a second difference below this is rounding
SOLVER_NOISE = 1e-3  # jumps above this, in several parameters, move an end in its fourth digit


def rough_parameters(space: Space, peak: Point, lines: list[Line]) -> set[int]:
    """Those whose kinks or jumps may part many small hills. Jumps in several are refused."""
    if peak.is_round and roughness(space, peak.x, STEP * _diagonal(peak)) is None:
        return set()
    rough, jumps = {line.i for line in lines if line.axis.whole}, []
    for line in (line for line in lines if not line.axis.whole):
        step = np.zeros(len(peak.x))
        step[line.i] = STEP * max(_width(line, peak.height), peak.spread(line.i) * peak.is_round)
        jump = roughness(space, peak.x, step)
        if jump or (jump is not None and not _is_concave_polygon(space, peak.x, step)):
            rough.add(line.i)
        # A change point jumps too, but between its jumps nothing changes.
        nudge = SHORT**2 * step
        if jump and space.height(peak.x + nudge) != space.height(peak.x - nudge):
            jumps.append(jump)
    if len(jumps) > 1 and max(jumps) > SOLVER_NOISE and peak.far is None:
        raise LikelihoodError(
            f"near its peak the function jumps by as much as {max(jumps):.1g} for a tiny change in "
            "the parameters. If it solves an equation or integrates, tighten the solver's "
            "tolerance, as with rtol=1e-8, atol=1e-10; if large terms cancel, that is rounding, so "
            "rewrite it, as with sf for 1 - cdf"
        )
    return rough


def roughness(space: Space, x: np.ndarray, step: np.ndarray) -> float | None:
    """None if the function is smooth for four steps each way; else its worst jump, or 0 at a kink.

    Halving the step divides a smooth function's eighth differences by 256, a kink's by 2, and a
    jump's not at all.
    """
    step = space.shortened(x, step, 1 / 2)
    for share in CLEAR_OF_EDGES:
        places = share * NINE_PLACES
        if (heights := np.array(space.heights(x + places[:, None] * step))).min() > -np.inf:
            break
    sizes = []
    for zoom in range(ZOOMS):
        differences = abs(np.convolve(heights, EIGHTH_DIFFERENCE, "valid"))
        differences[~np.isfinite(differences)] = 0
        sizes.append(differences[j := differences.argmax()])
        if sizes[-1] < SMOOTH / 2**zoom:
            return None
        middles = (places[j : j + 8] + places[j + 1 : j + 9]) / 2
        found = space.heights(x + middles[:, None] * step)
        places = np.insert(places[j : j + 9], range(1, 9), middles)
        heights = np.insert(heights[j : j + 9], range(1, 9), found)
    is_jump = sizes[-1] > sizes[ZOOMS // 2] / 2 ** (ZOOMS / 4)  # half way to a kink's shrinking
    return is_jump * sizes[-1] / largest(np.cumsum(EIGHTH_DIFFERENCE))


def _is_concave_polygon(space: Space, x: np.ndarray, step: np.ndarray) -> bool:
    """Whether it is straight between its kinks and they all bend down, so that none parts hills."""
    heights = space.heights(x + POLYGON_PLACES[:, None] * space.shortened(x, step, 1 / 2))
    bends = np.diff([height for height in heights if height > -np.inf], 2)
    return abs(bends.max(initial=-np.inf)) < STRAIGHT


def _diagonal(peak: Point) -> np.ndarray:
    """A step that stays on the hill, and moves every parameter by nearly a standard error."""
    tangents = peak.tangents()
    steps = np.sign(directions(len(tangents))).dot(tangents)
    moves = abs(steps / tangents.diagonal())
    best = (moves.min(1) / moves.max(1)).argmax()
    return steps[best] / moves[best].max()


def _width(line: Line, top: float) -> float:
    """A standard error for a line of any shape, from where each side has first clearly fallen."""
    u, widths = line.x[line.i], []
    for sign in (-1, 1):
        for value, height in line.samples()[::sign]:
            if sign * (value - line.centre) > 0 and 2 < top - height < math.inf:
                widths.append(abs(line.axis.coordinate(value) - u) / math.sqrt(2 * (top - height)))
                break
    return max(widths, default=SHORT**0.5 * line.axis.scale(u))
