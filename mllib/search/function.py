"""Stage 1: call a student's log-likelihood safely, and explain what goes wrong at the start."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from mllib.errors import LikelihoodError
from mllib.progress import Progress
from mllib.search.skipped import SkippedTerms

Theta = Sequence[float]

UNDERFLOW = "if it takes the log of a product, that underflows: sum the log densities instead"
WHOLE = "if a parameter must be a whole number, name it in integers=[...]"
REPEATABLE = 1e-9  # two calls at one point may differ by this share, as threaded sums do
COSTLY = 2e-4  # seconds: a function this slow may hold a solver, so its calls are timed
LABOURING = 4  # times its usual time: a solver this much slower is being taken out of its range
STIFF, STIFF_SECONDS = 20, 0.05  # past both, a few more strides could take minutes
BESIDE = 1e-6  # a step that is clear of rounding, yet too short to leave a true support


class TooCostly(LikelihoodError):
    """A refusal, unless the search can do without the ground where the function is so slow."""


class Function:
    """The log-likelihood, made safe to call inside a `with` block. Where undefined, it is −inf."""

    def __init__(
        self,
        loglik: Callable[..., Any],
        names: Sequence[str],
        start: Theta,
        batch: bool,
        integers: Collection[int],
    ) -> None:
        self.names, self.broadcasts, self.given = names, batch, loglik
        self.calls, self._last_call, self.is_labouring = 0, math.inf, False
        self._progress = Progress("calls of your function")
        self._skipped = SkippedTerms(getattr(loglik, "__module__", ""))
        self.bare = self._checked = loglik
        if batch:
            self.bare = lambda *theta: loglik(*np.array(theta)[:, None])
        elif integers:
            self.bare = lambda *theta: loglik(
                *(round(t) if i in integers else t for i, t in enumerate(theta))
            )
        with self._skipped:
            height = self._first_call(start)
        self._missing_data = self._skipped.count  # what is skipped at the start is not our doing
        began = time.perf_counter()
        again = _number(self.bare(*start))
        self._usual_time = time.perf_counter() - began
        self._checked = self.bare
        if self._skipped.is_used or self._usual_time > COSTLY:
            self._checked = self._watched
        if abs(again - height) > REPEATABLE * abs(height):
            raise LikelihoodError(
                "the function gave two different values at the start; draw any random numbers "
                "once, outside it"
            )
        self._require_declared_integers(start, integers)

    def __enter__(self) -> None:
        self._progress.__enter__()
        if self._skipped.is_used:
            self._skipped.__enter__()

    def __exit__(self, *_: object) -> None:
        self._skipped.__exit__()
        self._progress.__exit__()

    def __call__(self, theta: Theta) -> float:
        self.calls += 1
        if self.calls > self._last_call:
            raise TooCostly("the search has used up its allowance of calls")
        try:
            result = self._checked(*theta)
        except TooCostly:
            raise
        except (ValueError, ArithmeticError):  # as math.log raises outside its domain
            return -math.inf
        height = float(result) if isinstance(result, float) else _number(result)
        return height if math.isfinite(height) else -math.inf

    def many(self, points: Iterable[Theta]) -> list[float]:
        """The heights at several points: in one call, if the function broadcasts."""
        if self.broadcasts and (points := list(points)):
            self.calls += len(points)
            found = np.asarray(self.given(*np.array(points).T), float)
            heights = np.where(np.isfinite(found), found, -math.inf).tolist()
        else:
            heights = list(map(self.__call__, points))
        self._progress.tick(len(heights))
        return heights

    @contextmanager
    def allowance(self, calls: float) -> Iterator[None]:
        """For a look that the search can do without: it is dropped if it takes too many calls."""
        before, self._last_call = self._last_call, min(self._last_call, self.calls + calls)
        with suppress(TooCostly):
            try:
                yield
            finally:
                self._last_call = before

    def describe(self, theta: Theta) -> str:
        return ", ".join(f"{n} = {t:.6g}" for n, t in zip(self.names, theta, strict=True))

    def _watched(self, *theta: float) -> Any:
        """An ODE solver takes time in proportion to a rate, and at an absurd rate never returns."""
        self._progress.tick(0)
        for _ in range(2):  # a slow call is made again, in case that was the garbage collector
            clock, cpu, self._skipped.count = time.perf_counter(), time.process_time(), 0
            result = self.bare(*theta)
            # The clock also counts other programs' turns, and CPU time may come in coarse ticks.
            seconds = min(time.perf_counter() - clock, time.process_time() - cpu)
            self.is_labouring = seconds > LABOURING * max(self._usual_time, COSTLY)
            if seconds < max(STIFF_SECONDS, STIFF * self._usual_time):
                return result if self._skipped.count <= self._missing_data else math.nan
        raise TooCostly(
            f"the function becomes very slow at {self.describe(theta)}; rule such values out with "
            'bounds=, or if it solves an ODE, use a stiff solver such as method="LSODA"'
        )

    def _first_call(self, start: Theta) -> float:
        """Here an error is the student's to see, unless it only means that the start is bad."""
        try:
            height = _number(self.bare(*start))
        except LikelihoodError:
            raise
        except (TypeError, IndexError, ValueError, ArithmeticError) as error:
            is_domain_error = str(error).startswith(("math domain", "expected a"))
            if is_domain_error or isinstance(error, ArithmeticError):
                raise self._bad_start(start, f"fails ({error})", UNDERFLOW) from error
            if self._takes_integers(start):
                raise LikelihoodError(f"the function fails ({error}); {WHOLE}") from error
            raise
        if not math.isfinite(height):
            hint = UNDERFLOW if math.isinf(height) else WHOLE
            raise self._bad_start(start, f"gives {height}", hint)
        return height

    def _bad_start(self, start: Theta, fault: str, hint: str) -> LikelihoodError:
        return LikelihoodError(
            f"the function {fault} at the start, {self.describe(start)}; choose a start where it "
            f"is finite; {hint}"
        )

    def _takes_integers(self, start: Theta) -> bool:
        try:
            self.bare(*(int(t) if t == int(t) else t for t in start))
        except (TypeError, IndexError, ValueError):
            return False
        return True

    def _require_declared_integers(self, start: Theta, integers: Collection[int]) -> None:
        """SciPy's discrete distributions give a number at a whole number, and NaN beside it."""

        def moved(change: float, which: list[int]) -> float:
            return self([t + change * (i in which) for i, t in enumerate(start)])

        suspects = [i for i, t in enumerate(start) if t == round(t) != 0 and i not in integers]
        if suspects and moved(BESIDE, suspects) == -math.inf:
            for i in suspects:
                if max(moved(-BESIDE, [i]), moved(BESIDE, [i])) == -math.inf:
                    raise LikelihoodError(
                        f"the function gives a number at {self.describe(start)}, but none just "
                        f"beside it; {WHOLE}, as in integers=[{self.names[i]!r}]"
                    )


def _number(result: Any) -> float:
    if isinstance(result, float):
        return float(result)
    values = np.asarray(result)
    if values.size != 1:
        raise LikelihoodError(
            f"the function returned {values.size} values, but a log-likelihood is one number; "
            "add them up with .sum()"
        )
    if values.dtype.kind == "c":  # Python's answer to a negative number to a fractional power
        return math.nan
    if values.dtype.kind not in "iuf":
        raise LikelihoodError(f"the function returned {result!r:.60}; return one number")
    return float(values.item())
