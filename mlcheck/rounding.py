"""How close is close enough, and how much further a rounded answer can be."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Rounding:
    """The most significant figures, and the most decimals, that an answer's numbers show."""

    figures: int
    decimals: int

    @classmethod
    def of(cls, numbers: np.ndarray) -> "Rounding":
        """Noughts at the end of a decimal leave no trace, so the longest number speaks for all.

        >>> Rounding.of(np.array([0.085, 1.2, 300]))
        Rounding(figures=3, decimals=3)
        """
        typed = [Decimal(f"{number:.7g}").as_tuple() for number in numbers]
        return cls(max(len(n.digits) for n in typed), max(-int(n.exponent) for n in typed))

    def error(self, value: ArrayLike) -> Any:
        """The most that rounding in this way moves a value."""
        leading = np.floor(np.log10(np.maximum(np.abs(np.asarray(value)), 1e-300)))
        return 0.5 * 10.0 ** np.maximum(leading + 1 - self.figures, -self.decimals)

    @contextlib.contextmanager
    def forgiven(self) -> Iterator[None]:
        token = _FORGIVEN.set(self)
        try:
            yield
        finally:
            _FORGIVEN.reset(token)


_FORGIVEN: ContextVar[Rounding | None] = ContextVar("forgiven", default=None)


def slack(value: ArrayLike) -> Any:
    """How far a number may be off: room for four significant figures, or four decimals."""
    rounding = _FORGIVEN.get()
    return np.maximum(1e-3 * np.abs(np.asarray(value)), 1e-4) + (
        rounding.error(value) if rounding else 0
    )
