"""The hills on a path: finding them among its samples, sampling for more, and closing in on one."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mllib.search.paths import IMPROVEMENT, Path

BUMP = 1e-4  # the least rise in a profile that counts as a hill
DIP = 1e-6  # the least dip that parts two peaks
GOLDEN = (3 - 5**0.5) / 2  # a cut at this share narrows a bracket equally, whichever side wins
MOST_SECTIONS = 120  # enough to come down to the spacing of floats
FINEST = 0.02  # in standard errors: a narrower hill holds no piece worth listing
MOST_SAMPLES = 1500  # of one path: a function with more hills than this shows is not followed


def summit(path: Path, value: float, tolerance: float = IMPROVEMENT, sign: int = 1) -> float:
    """Close in on the top (with sign −1, the bottom) between the samples beside `value`.

    Golden sections need no derivatives, so they find a kink or an edge too.
    """
    values, ties = sorted(path.heights), 0
    if not 0 < (place := values.index(value)) < len(values) - 1:
        return value
    near, far = values[place - 1], values[place + 1]
    for _ in range(MOST_SECTIONS):
        near, far = sorted((near, far), key=lambda end: abs(end - value))
        if (trial := path.axis.between(value, far, GOLDEN)) is None:
            near, far, trial = far, near, path.axis.between(value, near, GOLDEN)
        if trial is None or ties == 2:
            break
        gain = sign * (path.height(trial) - path.heights[value])
        ties = ties + 1 if abs(gain) <= tolerance else 0
        near, value, far = (value, trial, far) if gain > 0 else (near, value, trial)
    return value


def hills(path: Path, least: float, sign: int = 1) -> list[float]:
    """The best sample of each hill (or with sign −1, valley) that stands out by over `least`."""
    tops, best, best_height, lowest = [], None, -math.inf, -math.inf
    for value, height in [*((v, sign * h) for v, h in path.samples()), (math.inf, -math.inf)]:
        if best is not None and height < best_height - least:
            tops.append(best)
            best, lowest = None, height
        elif height > (lowest + least if best is None else best_height):
            best, best_height = value, height
        elif best is None:
            lowest = min(lowest, height)
    return tops


class Gaps(NamedTuple):
    """The gaps between the samples of a path."""

    height: np.ndarray  # of the higher end
    span: np.ndarray  # in the log of the distance from the centre
    doubt: np.ndarray  # how far the parabolas through it from each side disagree
    sag: np.ndarray  # below the chord; negative where the path is concave
    curve: np.ndarray  # how far it is from straight, against the log of the distance


def refine(path: Path, centre: float, width: float, matters: Callable[[Gaps], np.ndarray]) -> None:
    """Halve each gap between samples that `matters`, down to a small share of `width`."""
    while 2 < len(path.heights) < MOST_SAMPLES:
        values = sorted(path.heights)
        heights = np.array([path.heights[value] for value in values])
        offsets = (np.array(values) - centre) / width
        # Near a peak the path is a parabola in the coordinate; a tail may be straight in the log.
        places = np.array([list(map(path.axis.coordinate, values)), np.arcsinh(offsets)])
        widths, rises = places[:, 1:] - places[:, :-1], heights[1:] - heights[:-1]
        slopes, bends = rises / widths, np.zeros(places.shape)
        bends[:, 1:-1] = (slopes[:, 1:] - slopes[:, :-1]) / (places[:, 2:] - places[:, :-2])
        bends[:, 0], bends[:, -1] = bends[:, 1], bends[:, -2]
        # A parabola lies a quarter of bend × width² from the middle of its chord.
        left, right = bends[:, :-1] * widths**2 / 4, bends[:, 1:] * widths**2 / 4
        doubt, sag = np.fmin(*abs(left - right)), np.maximum(left[0], right[0])
        # A tread of a staircase hides nothing, and neither does a plateau.
        is_open = (abs(rises) > IMPROVEMENT) & (offsets[1:] - offsets[:-1] > FINEST)
        higher = np.maximum(heights[1:], heights[:-1])
        gaps = Gaps(higher, widths[1], doubt, sag, np.maximum(abs(left[1]), abs(right[1])))
        chosen = is_open & np.isfinite(doubt) & matters(gaps)
        middles = [path.axis.between(*values[j : j + 2]) for j in chosen.nonzero()[0].tolist()]
        if not [path.height(value) for value in middles if value is not None]:
            return
