"""A student's own function, searched by mllib and minimized by iminuit, on the same data."""

import statistics
import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from iminuit import Minuit
from scipy import stats
from scipy.special import expit

import mllib as ml
from benchmarks.intervals import POSITIVE, C, Race, minos, print_races, time_both
from tests.library import more_textbook, textbook
from tests.library.awkward import CASES
from tests.library.by_hand import Problem, written_out


def fitted(problem: Problem) -> Minuit:
    loglik, start, bounds = problem
    fit = Minuit(lambda *theta: -loglik(*theta), *start.values(), name=tuple(start))
    for name, limits in bounds.items():
        fit.limits[name] = limits
    fit.errordef = 0.5
    return fit.migrad()


def one_interval(label: str, problem: Problem, name: str) -> Race:
    return (
        label,
        lambda: ml.Likelihood(*problem).profile(name).interval(c=C).pieces,
        lambda: minos(problem, name)[0],
    )


def every_interval(label: str, problem: Problem) -> Race:
    def ours() -> Any:
        fit = ml.Likelihood(*problem)
        return [tuple(fit.profile(name).interval(c=C)) for name in fit.names]

    def theirs() -> Any:
        fit = fitted(problem)
        fit.errordef = C * C / 2
        errors = fit.minos().merrors.values()
        return [(v + e.lower, v + e.upper) for v, e in zip(fit.values, errors, strict=True)]

    return label, ours, theirs


def whole_profile(label: str, problem: Problem, name: str) -> Race:
    """The answer compared is the height at the last value, and one above it."""
    region = ml.Likelihood(*problem).profile(name).interval(c=3)
    values = np.linspace(region.lower, region.upper, 100)

    def ours() -> Any:
        height = ml.Likelihood(*problem).profile(name).log(values)[-1]
        return [(height, height + 1)]

    def theirs() -> Any:
        height = -fitted(problem).mnprofile(name, grid=values)[1][-1]
        return [(height, height + 1)]

    return label, ours, theirs


def races(rng: np.random.Generator) -> Iterator[Race]:
    waits, heavy = rng.weibull(1.7, 100) * 4, rng.standard_cauchy(30) + 2
    design = np.column_stack([np.ones(200), rng.normal(size=(200, 6))])
    five = design[:, :5].copy()
    eta = five @ [0.3, -0.5, 0.2, 0.6, -0.1]
    yes, counts = rng.random(200) < expit(eta), rng.poisson(np.exp(eta))
    dose = np.linspace(0.5, 12, 24)
    speed = 5 * dose / (2 + dose) + rng.normal(0, 0.3, 24)

    def logistic(b0: float, b1: float, b2: float, b3: float, b4: float) -> float:
        eta = five @ [b0, b1, b2, b3, b4]
        return float((yes * eta - np.logaddexp(0, eta)).sum())

    def poisson(b0: float, b1: float, b2: float, b3: float, b4: float) -> float:
        return float(stats.poisson.logpmf(counts, np.exp(five @ [b0, b1, b2, b3, b4])).sum())

    def wide(b0: float, b1: float, b2: float, b3: float, b4: float, b5: float, b6: float) -> float:
        eta = design @ [b0, b1, b2, b3, b4, b5, b6]
        return float((yes * eta - np.logaddexp(0, eta)).sum())

    def curve(top: float, half: float) -> float:
        return float(-(((speed - top * dose / (half + dose)) / 0.3) ** 2).sum() / 2)

    zeros, weibull = {f"b{j}": 0.0 for j in range(5)}, written_out("custom:weibull", waits)
    seven = Problem(wide, {f"b{j}": 0.0 for j in range(7)})
    for label, problem, name in [
        ("1 parameter: exponential", written_out("Exponential", waits), "mean"),
        ("1 parameter: Cauchy", written_out("CauchyLocation", heavy, scale=1), "loc"),
        ("2 parameters: Weibull", weibull, "shape"),
        (
            "2 parameters: saturating curve",
            Problem(curve, {"top": 4, "half": 1}, {"half": POSITIVE}),
            "half",
        ),
        ("5 parameters: logistic", Problem(logistic, zeros), "b1"),
        ("5 parameters: Poisson, with scipy.stats", Problem(poisson, zeros), "b1"),
        ("7 parameters: logistic", seven, "b1"),
    ]:
        yield one_interval(label, problem, name)
    yield every_interval("all seven intervals of that regression", seven)
    yield whole_profile("profile at 100 values: Weibull", weibull, "shape")
    yield whole_profile(
        "profile at 100 values: 5-parameter logistic", Problem(logistic, zeros), "b1"
    )


def many_models(kind: str, models: dict[str, Any], rng: np.random.Generator) -> None:
    times = {}
    for label, make in models.items():
        _, ours, theirs = one_interval(label, *make(rng))
        times[label] = time_both(ours, theirs)
    ratios = {label: ours / theirs for label, (ours, theirs) in times.items()}
    seconds = {label: ours for label, (ours, _) in times.items()}
    print(f"\n| {len(times)} textbook models, {kind} | Median | Worst | Worst in |")
    print("|---|--:|--:|---|")
    for title, found, unit in [("mllib, ms", seconds, 1000), ("times iminuit's time", ratios, 1)]:
        worst = max(found, key=found.__getitem__)
        median = statistics.median(found.values())
        print(f"| {title} | {unit * median:.3g} | {unit * found[worst]:.3g} | {worst} |")


def awkward() -> None:
    print("\n| Awkward case | Seconds |\n|---|--:|")
    for label, check in CASES.items():
        began = time.process_time()
        check()
        print(f"| {label} | {time.process_time() - began:.2f} |", flush=True)


def main() -> None:
    warnings.simplefilter("ignore")  # iminuit strays outside the domain, and NumPy says so
    rng = np.random.default_rng(2027)
    print_races(races(rng))
    many_models("not tuned to", more_textbook.MODELS, rng)
    many_models("used in development", textbook.MODELS, rng)
    awkward()
