"""Kinks, jumps and rounding noise, told apart by how differences shrink with the step."""

import numpy as np

from mllib.search.space import Space, largest

SMOOTH = 2e-3  # an eighth difference below this hides no kink that could move an end
EIGHTH_DIFFERENCE = np.diff(np.eye(9), 8).ravel()
CLEAR_OF_EDGES = 1, 1 / 2, 1 / 6  # shares of a step, tried until every place is possible
DENT_PLACES, DENT = 120, 1e-8  # close enough that the curvature hides no kink that matters
ZOOMS = 12  # halvings of a step, after which a kink's differences are tiny, but a jump's are not


def roughness(space: Space, x: np.ndarray, step: np.ndarray) -> float | None:
    """None if the function is smooth for four steps each way; else its worst jump, or 0 at a kink.

    Halving the step divides a smooth function's eighth differences by 256, a kink's by 2, and a
    jump's not at all.
    """
    step = step / max(1, 2 * largest(step / space.scales(x)))
    for share in CLEAR_OF_EDGES:
        places = share * np.arange(-4.0, 5)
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
    is_jump = sizes[-1] > sizes[ZOOMS // 2] / 2 ** (ZOOMS / 4)
    return is_jump * sizes[-1] / largest(np.cumsum(EIGHTH_DIFFERENCE))


def has_dent(space: Space, x: np.ndarray, step: np.ndarray) -> bool:
    """Whether the function ever bends upwards within four steps. Only such a kink parts hills."""
    step = step / max(1, 2 * largest(step / space.scales(x)))
    heights = space.heights(x + np.linspace(-4, 4, DENT_PLACES)[:, None] * step)
    return bool((np.diff([h for h in heights if h > -np.inf], 2) > DENT).any())
