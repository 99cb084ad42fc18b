"""Stage 2, where the hill is smooth: Newton's method, from the function's values alone.

Differences are taken along a basis that is reshaped at each step to make the hill round, so the
scales of the parameters and the correlations between them do no harm.
"""

import math
from functools import cache

import numpy as np
from scipy.linalg.lapack import dsyev

from mllib.search.space import SHORT, Point, Space, largest, rounding

SPACING = 5e-4  # of differences, in standard errors: it balances rounding against the cubic term
CONVERGED = 1e-8  # with less than this to gain, the last step can be taken on trust
NEARLY = 1e-3  # with less than this to gain, the curvature no longer changes between steps
FAR_OFF = 1e6  # a curvature this many times too large swamps the others in a difference of pairs
NOT_CONCAVE = FAR_OFF / 2  # the misfit of a parabola that has no top
OPTIMISM = 4  # a concave hill seldom gains this many times what its parabola promises
LONG_STEP, LEVELLING = (
    1 / 3,
    0.05,
)  # a step of this share of a size that gains less is levelling off
LONGEST = 2  # step, in factors of e or in sizes: no call is at a value far past the last
WIDEST = 60  # a standard error this many times a parameter's size means level ground
MOST_STEPS, MOST_STALLS = 40, 4  # a smooth hill takes far fewer
SADDLE_STEP = 0.1  # in standard errors: a saddle may have no slope to follow
CLEAR = 10  # times what rounding could do: a difference this large is real
WIDEST_DIFFERENCE = 0.1  # as a share of a parameter's size: any wider gives no derivative
FIT = 1.1  # a bend or a gain within this factor of the parabola's agrees with it
MISSHAPEN = 3  # and a fall that is out by this factor belongs to no parabola
BACKTRACK = 4  # a step that fails is cut by this factor, and trust in one that succeeds grows by it
LONGER = 30  # times the spacing: far enough for a kink to show, and still on the parabola


def newton(space: Space, start: Point, aim: float = -math.inf) -> Point:
    """Climb along the basis, unless the top will plainly be lower than `aim`.

    The result is not round at a kink or an edge, or on level ground.
    """
    x, height, basis, _, noise, _ = start
    stalls, level_steps, trust, misfit, is_doubtful = 0, 0, 1.0, 1.0, False
    for _ in range(MOST_STEPS):
        if stalls == MOST_STALLS or level_steps == 2:
            break
        floor = rounding(height) + noise
        spacing = max(SPACING, 2 * floor ** (1 / 3), CLEAR * floor**0.5)  # for a slope; a bend
        if not (parabola := _parabola(space, x, height, spacing * basis, spacing, floor, misfit)):
            basis, stalls, is_doubtful = SHORT * basis, stalls + 1, True  # it reached past an edge
            continue
        basis, slope, misfit = parabola
        step, gain, scales = slope.dot(basis), float(slope.dot(slope)) / 2, space.scales(x)
        widest = largest(basis / scales)
        if misfit < 2 and gain < CONVERGED + floor:
            if (is_doubtful or widest > 1) and not _is_parabolic(space, x, height, basis, spacing):
                break
            return Point(x + step, height + gain, basis, True, noise)
        if misfit != NOT_CONCAVE and height + OPTIMISM * gain < aim:
            break
        hope, reach = gain, largest(step / scales)
        if reach > LONGEST:
            step, hope = _shortened(space, basis, slope, scales, trust)
        if widest > 1:  # on level ground the basis would otherwise grow for ever
            limits = min(WIDEST, WIDEST_DIFFERENCE / spacing) * np.maximum(scales, 1)
            basis = basis / np.maximum(1, abs(basis / limits).max(1, keepdims=True))
        share, there, new = _line_search(space, x, height, step, hope, reach, floor)
        trust = BACKTRACK * trust if share >= 1 and hope < gain else 1.0
        level_steps += reach > LONG_STEP and new - height < LEVELLING
        is_doubtful |= share < 1 and gain < 1
        if share:
            x, height, noise = there, new, noise * (new - height < 1)
        elif (stalls := stalls + 1) and gain > CONVERGED:
            noise = max(noise, space.noise(x, basis.sum(0).clip(-scales, scales)))
    return Point(x, height, basis, False, noise)


def _parabola(
    space: Space,
    x: np.ndarray,
    height: float,
    steps: np.ndarray,
    spacing: float,
    floor: float,
    misfit: float,
) -> tuple[np.ndarray, np.ndarray, float] | None:
    """From differences along each row and each pair of rows: a basis along which the curvature is
    ±1, the slope along it, and the factor by which the curvature differed from the last basis's."""
    k, unit = len(steps), spacing * spacing
    singles, with_pairs, pair_rows = _stencil(k)
    heights = space.heights(x + (with_pairs if space.function.broadcasts else singles).dot(steps))
    slopes = [(heights[i] - heights[k + i]) / 2 for i in range(k)]
    bends = [(height - heights[i]) + (height - heights[k + i]) for i in range(k)]
    if not math.isfinite(sum(bends)):
        return None
    if k > 1 and _needs_pairs(slopes, bends, unit, misfit):
        pairs = heights[2 * k :] or space.heights(x + with_pairs[2 * k :].dot(steps))
        if -math.inf in pairs:
            return None
        matrix = np.diag(bends)
        for (i, j), both in zip(pair_rows, pairs, strict=True):
            matrix[i, j] = (heights[i] - height) + (heights[j] - both)
        eigenvalues, directions, _ = dsyev(matrix)
        bends, slopes = eigenvalues.tolist(), directions.T.dot(slopes).tolist()
        steps = directions.T.dot(steps)
    least, widths = max(4 * floor, unit / FAR_OFF), []  # a smaller bend cannot be told from none
    for i, bend in enumerate(bends):
        widths.append([width := max(abs(bend), least) ** -0.5])
        slopes[i] *= width
        if bend < -CLEAR * least:
            slopes[i] = math.copysign(max(abs(slopes[i]), SADDLE_STEP), slopes[i])
    misfit = max(max(bends) / unit, unit / low) if (low := min(bends)) > least else NOT_CONCAVE
    return steps * widths, np.array(slopes), misfit


def _needs_pairs(slopes: list[float], bends: list[float], unit: float, misfit: float) -> bool:
    """Near the top of a hill that the basis fits, pairs add nothing; far off, they add error."""
    if max(bends) > FAR_OFF * unit:
        return misfit >= FAR_OFF
    fits = misfit < FAR_OFF**0.5 and unit / FIT < min(bends) and max(bends) < FIT * unit
    return not fits or math.hypot(*slopes) ** 2 / 2 > NEARLY * unit


@cache
def _stencil(k: int) -> tuple[np.ndarray, np.ndarray, list[tuple[int, int]]]:
    eye, pairs = np.eye(k), [(i, j) for j in range(k) for i in range(j)]
    singles = np.vstack([eye, -eye])
    return singles, np.vstack([singles, *(eye[i] + eye[j] for i, j in pairs)]), pairs


def _is_parabolic(
    space: Space, x: np.ndarray, height: float, basis: np.ndarray, spacing: float
) -> bool:
    """Over tiny differences a kink or a curved level ridge can pass for a top; not over longer."""
    reach = min(1, LONGER * spacing)
    heights = space.heights(x + _stencil(len(basis))[0].dot(reach * basis))
    return all(
        1 / MISSHAPEN < (height - there) / (reach * reach / 2) < MISSHAPEN for there in heights
    )


def _shortened(
    space: Space, basis: np.ndarray, slope: np.ndarray, scales: np.ndarray, trust: float
) -> tuple[np.ndarray, float]:
    """A step within reach, and its promised gain.

    Each direction is shortened by itself, so that a flat one cannot take over. `trust` lets a
    parameter with no bounds go further while such steps keep succeeding.
    """
    limits = LONGEST * scales * [1 if axis.logged else trust for axis in space.axes]
    turn = np.linalg.svd(basis / limits)[0]
    basis, slope = turn.T.dot(basis), slope.dot(turn)
    shares = 1 / np.maximum(1, abs(slope) * abs(basis / limits).max(1))
    return (shares * slope).dot(basis), float((slope * slope).dot(shares - shares**2 / 2))


def _line_search(
    space: Space,
    x: np.ndarray,
    height: float,
    step: np.ndarray,
    hope: float,
    reach: float,
    floor: float,
) -> tuple[float, np.ndarray, float]:
    """The multiple of the step to take, or 0 if none gains, and the place and height there."""
    share = 1.0
    while hope * share > SHORT * CONVERGED + floor:
        if (new := space.height(there := x + step)) > height + floor:
            break
        share, step = share / BACKTRACK, step / BACKTRACK
    else:
        return 0.0, x, height
    # Far from the top, a log-likelihood often rises for longer than its parabola does.
    is_rising = share == 1 and new - height > max(FIT * hope, 2 * LEVELLING)
    while is_rising and share * min(reach, LONGEST) <= LONGEST:
        if not (further := space.height(beyond := x + 2 * share * step)) > new:
            break
        share, there, new = 2 * share, beyond, further
    return share, there, new
