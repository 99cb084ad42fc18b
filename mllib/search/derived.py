"""A function of the parameters, as a quantity to hold: one parameter is solved for."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from mllib.errors import LikelihoodError
from mllib.search.edges import BISECTIONS
from mllib.search.paths import Parameter
from mllib.search.space import SHORT, Axis, Point, Space, rounding

DIFFERENCE = 1e-6  # the step for a slope, as a share of a parameter's size
EXACT = 1e-14  # a relative error that is only rounding
MOST_STEPS = 80  # the secant method needs about this many at a double root, and 5 elsewhere
BRACKET = 100  # times that: a root that is passed in so short a step is lost in rounding
LARGE = 3  # times its size at the peak: a quantity that has grown so much may be near a pole
LEAST_JUMP = 1e-9  # as a share of a value: a smaller jump may be rounding, as where expit reaches 1


class Derived(Parameter):
    def __init__(self, space: Space, function: Callable[..., float], peak: Point) -> None:
        self.space, self.function, self._peak, self.least = space, function, peak.x, 0
        if not math.isfinite(value := self.value(peak.x)):
            where = space.function.describe(space.values(peak.x))
            raise LikelihoodError(f"the function to profile has no value at the MLE, {where}")
        widths, scales = abs(peak.basis).sum(0), space.scales(peak.x)
        self._widths = np.where(widths > 0, np.minimum(widths, scales), SHORT * scales)
        self.axis = Axis(-math.inf, math.inf, value)
        self.axis.size = abs(value) + float(abs(self.gradient(peak.x)).dot(self._widths)) or 1

    def value(self, x: np.ndarray) -> float:
        try:
            value = self.function(*map(Axis.unrounded, self.space.axes, x.tolist()))
        except (ValueError, ArithmeticError):
            return math.nan
        return math.nan if isinstance(value, complex) else float(value)

    def gradient(self, x: np.ndarray) -> np.ndarray:
        steps = [DIFFERENCE * unit for unit in map(Axis.unit, self.space.axes, x.tolist())]
        rises = [self.value(x + step) - self.value(x - step) for step in np.diag(steps)]
        return np.nan_to_num(np.array(rises) / steps / 2, posinf=0, neginf=0)

    def slice(self, value: float, x: np.ndarray) -> tuple[Space, np.ndarray]:
        """Solve for the parameter that matters most; if it cannot get there, the next helps."""
        sway = abs(self.gradient(x)) * self._widths
        for i in sorted(self.space.free, key=lambda i: (self.space.axes[i].whole, -sway[i])):
            x, is_solved = self._solve(value, x, i)
            if is_solved:
                break

        def constrain(x: np.ndarray) -> np.ndarray | None:
            x, is_solved = self._solve(value, x, i)
            return x if is_solved else None

        space = self.space.without(i)
        space.constrain = constrain
        return space, x

    def require_no_steps(self, places: Iterable[np.ndarray]) -> None:
        """A walk cannot find the lone values of a quantity like round(mu), so it is refused."""
        for x in places:
            if jump := self._jump(x):
                raise LikelihoodError(
                    f"the function to profile has steps: it jumps between {jump[0]:.6g} and "
                    f"{jump[1]:.6g}; profile the quantity that it rounds or compares instead"
                )

    def _jump(self, x: np.ndarray) -> tuple[float, float] | None:
        """The values on each side of a jump on the way to x, if the steepest stretch has one."""

        def at(share: float) -> float:
            return self.value(self._peak + share * (x - self._peak))

        near, far, a, b = 0.0, 1.0, at(0), at(1)
        least = LEAST_JUMP * max(abs(a), abs(b)) + rounding(0)
        for _ in range(BISECTIONS):
            if not abs(b - a) > least:
                return None
            value = at(middle := (near + far) / 2)
            if abs(value - a) > abs(b - value):
                far, b = middle, value
            else:
                near, a = middle, value
        # Beside a pole or a cusp it goes on changing as fast; beside a jump it does not.
        beside = abs(at(near - DIFFERENCE) - a) + abs(at(far + DIFFERENCE) - b)
        return (a, b) if beside < abs(b - a) / 2 else None

    def _solve(self, value: float, x: np.ndarray, i: int) -> tuple[np.ndarray, bool]:
        """Move coordinate i by secant steps, each shortened until it comes closer to `value`."""
        x, axis = x.copy(), self.space.axes[i]

        def miss_at(u: float) -> float:
            x[i] = u
            found = self.value(x)
            return (found - value) * (value / found if is_large and found else 1)

        # Beside a pole it is the reciprocal that is nearly straight, and passes smoothly through.
        u, is_large = float(x[i]), min(abs(value), abs(self.value(x))) > LARGE * self.axis.size
        miss, step, is_solved = miss_at(u), DIFFERENCE * axis.unit(u), False
        slope = (miss_at(u + step) - miss) / step
        for _ in range(MOST_STEPS):
            is_solved = abs(miss) <= EXACT * abs(value)
            if is_solved or not 0 < abs(slope) < math.inf:
                break
            step = min(max(-miss / slope, -2 * axis.scale(u)), 2 * axis.scale(u))
            least = EXACT * max(abs(u), 1 if axis.logged else self._widths[i])
            is_solved = abs(step) <= least
            while abs(step) > least and not abs(new := miss_at(u + step)) < abs(miss):
                is_solved |= new * miss < 0 and abs(step) < BRACKET * least
                step /= 4
            if abs(step) <= least:
                break
            u, miss, slope = u + step, new, (new - miss) / step
        x[i] = u
        return x, is_solved
