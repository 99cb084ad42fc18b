"""Where the function stops giving numbers: is that the model's doing, or floating point's?"""

import math
import re
from collections.abc import Iterator
from typing import Literal

import numpy as np

from mllib.errors import LikelihoodError
from mllib.search.function import UNDERFLOW, Function, Theta
from mllib.search.space import SHORT, Space

NUDGE = 1e-6  # a point this close to an edge, as a share of its size, is pressed against it
NEARBY = 0.05  # on level ground, a climb may stop this far short of an edge that hems it in
SMALLEST_LOGS = (-745.2, -708)  # the logs of the floats that have begun to underflow
COLLAPSE = 100  # after a fall this large it no longer matters why the function stops
BEHIND, UNCHANGED = 0.9, 1e-6  # level, if the last tenth of the way to an edge changes it by less
BISECTIONS = 50  # enough to come down to the spacing of floats

# The parameter space ends; or arithmetic fails, on level ground or while the height still changes;
# or a product of densities underflows.
Cause = Literal["support", "level", "arithmetic", "underflow"]


def gives_out(space: Space, inside: np.ndarray, outside: np.ndarray, is_level: bool) -> bool:
    """Whether a fall between two points comes from arithmetic that fails on level ground."""
    theta = space.values(outside)
    if space.function(theta) == -math.inf:
        causes = [_cause(space.function, space.values(inside), theta)[0]]
    else:
        causes = [cause for cause, _ in _edges_beside(space, theta, NEARBY)] if is_level else []
    return "level" in causes or ("arithmetic" in causes and is_level)


def require_true_edges(space: Space, theta: Theta) -> None:
    """A peak or an end that is pressed against an edge is sound only if the edge is real."""
    for cause, place in _edges_beside(space, theta, NUDGE):
        where = space.function.describe(place)
        if cause == "underflow":
            raise LikelihoodError(f"the function gives out at {where}; {UNDERFLOW}")
        if cause == "arithmetic":
            raise LikelihoodError(
                f"the function stops giving numbers at {where}, where the likelihood is still "
                "high. If that is an edge of the parameter space, give bounds= or return -inf "
                "beyond it; if it is rounding or overflow, as in log(1 - p), use "
                "scipy.special.log_expit or np.logaddexp"
            )


def _edges_beside(space: Space, theta: Theta, share: float) -> Iterator[tuple[Cause, Theta]]:
    """The cause and place of each edge that a change of one parameter by `share` crosses."""
    for i, axis in enumerate(space.axes):
        for value in (theta[i] * (1 - share), theta[i] * (1 + share)):
            beside = [*theta[:i], value, *theta[i + 1 :]]
            if not axis.whole and axis.lo < value < axis.hi and space.function(beside) == -math.inf:
                yield _cause(space.function, theta, beside)


def _cause(function: Function, inside: Theta, outside: Theta) -> tuple[Cause, Theta]:
    """Find the edge between two points, and judge it."""
    near, far = np.array(inside, float), np.array(outside, float)
    nudge = NUDGE * (far - near)
    for _ in range(BISECTIONS):
        middle = (near + far) / 2
        near, far = (middle, far) if function(middle.tolist()) > -math.inf else (near, middle)
    edge, height, before = near.tolist(), function(near.tolist()), function(inside)
    if max(SMALLEST_LOGS[0], before - COLLAPSE) < height < SMALLEST_LOGS[1]:
        return "underflow", edge
    # Rates, spreads and chances end at 0 or 1, whether or not that was declared.
    is_natural = np.minimum(abs(near), abs(abs(near) - 1)) < SHORT * abs(nudge)
    if is_natural.any() or _rules_out(function, (far + nudge).tolist()):
        return "support", edge
    behind = BEHIND * near, np.where(nudge, BEHIND * near, near)
    if any(abs(function(theta.tolist()) - height) < UNCHANGED for theta in behind):
        return "level", edge
    has_plunged = function((near - nudge).tolist()) > height + 1 or height < before - COLLAPSE
    return "support" if has_plunged else "arithmetic", edge


def _rules_out(function: Function, theta: Theta) -> bool:
    """Whether the point is impossible by the formula, and not through overflow or rounding."""
    try:
        with np.errstate(over="raise"):
            if np.all(function.bare(*theta) == -math.inf):
                return True
        with np.errstate(over="raise", divide="raise", invalid="raise"):
            function.bare(*theta)
    except (ValueError, ArithmeticError) as error:  # the log or root of a negative number?
        return re.match("invalid value encountered in (log|sqrt)", str(error)) is not None
    return False
