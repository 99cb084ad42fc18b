"""What a Likelihood needs to know about its log-likelihood.

A built-in model answers with formulas (models/closed_form.py), and anything else by numerical
search (search/). A quantity is a parameter's position or, in a search, a function of them all.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from mllib.numerics.crossings import Pieces
from mllib.numerics.elementwise import Values

Bounds = tuple[float, float]
type Quantity = Any  # an int, or a function of a flat row of parameters


class Surface(Protocol):
    @property
    def max_log(self) -> float:
        """The least upper bound of the log-likelihood."""

    def log(self, *theta: Values) -> Values:
        """The log-likelihood."""

    def drop(self, *theta: Values) -> Values:
        """How far the log-likelihood lies below its maximum."""

    def score(self, *theta: Values) -> Sequence[Values]:
        """The derivative of the log-likelihood in each parameter."""

    def information(self) -> np.ndarray:
        """Minus the matrix of second derivatives at the MLE."""

    def maximizers(self, i: Quantity) -> list[float]:
        """The quantity at each highest point; none if the likelihood only approaches its top."""

    def ridge(self, i: Quantity, value: Values) -> Sequence[Values]:
        """The best point among those with the quantity held at `value`."""

    def profile_drop(self, i: Quantity, value: Values) -> Values:
        """The drop at that point."""

    def standard_error(self, i: Quantity) -> float:
        """1/√I for that profile."""

    def regions(self, i: Quantity, cutoffs: Sequence[float]) -> list[Pieces]:
        """That profile's region for each c, in increasing order, positive and finite."""


class Point(NamedTuple):
    """All that is left of a surface when every parameter is fixed."""

    max_log: float

    def log(self) -> float:
        return self.max_log

    def drop(self) -> float:
        return 0.0
