"""Read an answer in whatever ordinary form it was given, and compare it with another."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcheck.rounding import slack


class Hint(Exception):
    """Something about an answer that the student should hear."""


class Wrong(Hint):
    """A number is off, by no mistake that has a name. The words never say in which direction."""


class Pending(Hint):
    """There is nothing to judge yet."""


class UsesLibrary(Hint):
    """A function hands its work to mllib."""


class Raised(Hint):
    """A function stopped with an error."""

    def __init__(self, error: BaseException) -> None:
        self.kind = type(error).__name__
        super().__init__(f"Calling it raised {self.kind}: {error}")


def close(got: ArrayLike, wanted: ArrayLike) -> bool:
    """Whether numbers that a student found agree with others, within the slack."""
    return bool(np.all(np.abs(np.asarray(got) - wanted) <= slack(wanted)))


def same(got: ArrayLike, wanted: ArrayLike) -> bool:
    """Whether a function's results agree with others. Nobody rounds these, so this is tighter."""
    return np.allclose(np.ravel(got), np.ravel(wanted), rtol=1e-4, atol=1e-12)


def numbers(answer: object, count: int, subject: str) -> np.ndarray:
    """The `count` numbers in a scalar, tuple, list, array or region.

    >>> numbers((1, np.float32(2)), 2, "It is")
    array([1., 2.])
    """
    wanted = "one number" if count == 1 else f"{count} numbers"
    try:
        found = np.array(list(_flatten(answer)))
    except TypeError:
        raise Hint(f"{subject} {reprlib.repr(answer)}, where {wanted} should be.") from None
    if found.size != count:
        plural = "" if found.size == 1 else "s"
        raise Hint(f"{subject} {found.size} number{plural}, where {wanted} should be.")
    if np.isnan(found).any():
        raise Hint(f"{subject} nan. Look for 0/0, or the log or root of a negative number.")
    return found


def _flatten(answer: Any) -> Iterator[float]:
    answer = getattr(answer, "pieces", answer)
    if hasattr(answer, "__array__"):
        answer = np.asarray(answer).tolist()
    if isinstance(answer, Real):
        yield float(answer)
    elif isinstance(answer, Iterable) and not isinstance(answer, str | Mapping | Set):
        for item in answer:
            yield from _flatten(item)
    else:
        raise TypeError
