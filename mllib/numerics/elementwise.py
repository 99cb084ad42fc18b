"""Branches that work on one number or on an array, so that each formula is written once."""

import math
from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np

type Values = Any  # a float, or an array of floats


def pick(condition: Values, yes: Values, no: Values) -> Values:
    """np.where, without its overhead on a single number."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, yes, no)
    return yes if condition else no


def branch(condition: Values, yes: Callable[[], Values], no: Callable[[], Values]) -> Values:
    """Like pick, but a formula that nothing needs is not computed."""
    if not isinstance(condition, np.ndarray):
        return yes() if condition else no()
    return np.where(condition, yes() if condition.any() else 0, 0 if condition.all() else no())


def every(condition: Values) -> bool:
    return condition is True or (condition is not False and bool(condition.all()))


def log(x: Values) -> Values:
    """np.log, but a plain float stays plain, which makes the arithmetic after it far quicker."""
    return math.log(x) if type(x) is float and x > 0 else np.log(x)


def one_by_one(function: Callable[..., Values], *arguments: Values) -> Values:
    """Apply a function of plain floats across arrays; a tuple result becomes the first axis."""
    if len(arguments) == 1 and type(arguments[0]) is float:
        return function(arguments[0])
    if all(map(isinstance, arguments, repeat(float))):
        return function(*map(float, arguments))
    grid = np.broadcast(*arguments)
    results = np.array([function(*map(float, point)) for point in grid]).T
    return results.reshape(results.shape[:-1] + grid.shape)
