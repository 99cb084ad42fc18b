"""What a right answer must satisfy, whatever the model, and the usual ways of missing it.

A hint about a number names a mistake, or a bound that holds for everyone, or else reads the same
on both sides of the right answer. Any other would lead a guesser to it.
"""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlcheck.answers import Hint, Wrong, close, same, slack

DIVISOR = "This is what a divisor of n − 1 gives. Which divisor does the question call for?"
VARIANCE = "A variance and a standard deviation seem to have changed places."
DROP = "This treats c as the drop in log-likelihood. Look again at how B_c is defined."
QUADRATIC = "This is what the quadratic approximation gives. The question asks for the exact one."
EXACT = "This is what the exact interval gives. The question asks for the quadratic one."
ORDER = "Give the lower end first, then the upper end."


def require(condition: object, hint: str) -> None:
    if not condition:
        raise Hint(hint)


def verify(fits: object, otherwise: str) -> None:
    """The last step in checking a number, once the named mistakes are ruled out."""
    if not fits:
        raise Wrong(otherwise)


def example(
    got: ArrayLike, stored: ArrayLike, case: str, slips: Iterable[tuple[ArrayLike, str]] = ()
) -> None:
    """Compare a function's result on a small example with the stored one, and with known slips."""
    if same(got, stored):
        return
    shown = ", ".join(f"{value:.6g}" for value in np.ravel(got))
    slips = [*slips, (-np.asarray(stored), "The sign is reversed.")]
    hint = next((hint for value, hint in slips if same(got, value)), "Work this case by hand.")
    raise Hint(f"For {case} it gives {shown}, which is not right. {hint}")


def judge(
    fits: Callable[[Any], object], answer: Any, otherwise: str, slips: Iterable[tuple[Any, str]]
) -> None:
    """Accept an answer that fits. Each slip is the answer with one mistake undone, and its hint."""
    if not fits(answer):
        raise next((Hint(hint) for mended, hint in slips if fits(mended)), Wrong(otherwise))


def crosses(f: Callable[[float], float], level: float, x: float) -> bool:
    """Whether f passes through `level` within the slack of x."""
    return bool((f(x - slack(x)) - level) * (f(x + slack(x)) - level) <= 0)


def peaks(f: Callable[[float], float], x: float) -> bool:
    """Whether f has a peak within the slack of x."""
    step = 2 * slack(x)
    return bool(np.isfinite(f(x)) and f(x - step) <= f(x) >= f(x + step))


def maximizes_spread(log_lik: Callable[[float], float], sigma: float, n: int) -> None:
    """Check a standard deviation that should maximize a normal log-likelihood of n values."""
    require(sigma > 0, "A standard deviation is positive.")
    shrink = np.sqrt((n - 1) / n)
    judge(
        lambda s: peaks(log_lik, s),
        sigma,
        "The standard deviation is not right: a different one fits the data better.",
        [
            (sigma * shrink, DIVISOR),
            (np.sqrt(sigma), VARIANCE),
            (np.sqrt(sigma) * shrink, f"{VARIANCE} Check the divisor too."),
        ],
    )


def exact_interval(ends: np.ndarray, lik: Any, c: float) -> None:
    """Check that the ends are the two on the cutoff of a one-parameter mllib likelihood."""
    require(ends[0] < ends[1], ORDER)
    if on_level(ends, lik, c**2 / 2):
        return
    require(not on_level(ends, lik, c), DROP)
    require(not _on_parabola(ends, lik, c), QUADRATIC)
    lower, upper = lik.log_relative(ends)
    require(np.isfinite(lower + upper), "One of your ends is not a possible value.")
    verify(
        not on_level(ends, lik, -(lower + upper) / 2),
        "Your ends are equally likely, as they should be, but at the wrong height. Check the"
        " cutoff, and how k, c and the drop in log-likelihood are related.",
    )
    raise Wrong(
        "These ends are not both on the cutoff. Work out how far the log-likelihood is below its"
        " peak at each. What should those two drops be?"
    )


def quadratic_interval(ends: np.ndarray, lik: Any, c: float) -> None:
    """Check that the ends are the two on the cutoff of the parabola that fits the peak."""
    require(ends[0] < ends[1], ORDER)
    if _on_parabola(ends, lik, c):
        return
    require(not on_level(ends, lik, c**2 / 2), EXACT)
    require(not _on_parabola(ends, lik, np.sqrt(2 * c)), DROP)
    require(not _on_parabola(ends, lik, c * lik.standard_error), VARIANCE)
    verify(close(ends.mean(), lik.mle), "A quadratic interval is centred on the MLE.")
    raise Wrong("The centre is right and the width is not. Check the observed information.")


def on_level(ends: np.ndarray, lik: Any, drop: float) -> bool:
    return _astride(ends, lik) and all(crosses(lik.log_relative, -drop, end) for end in ends)


def _on_parabola(ends: np.ndarray, lik: Any, c: float) -> bool:
    return _astride(ends, lik) and all(
        crosses(lambda x: abs(x - lik.mle) / lik.standard_error, c, end) for end in ends
    )


def _astride(ends: np.ndarray, lik: Any) -> bool:
    return bool(ends[0] < lik.mle < ends[1])
