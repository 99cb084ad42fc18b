"""Heights along one quantity. On a line the other parameters stay put; on a ridge they adapt."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mllib.search.space import Axis, Point, Space, split

Climb = Callable[[Space, Point], Point]

IMPROVEMENT = 1e-7  # a smaller gain is within the tolerance of a climb
FORK = 1e-4  # two climbs whose heights differ by more have found different hills
OFF_THE_RIDGE = 30  # a guess this much lower than expected may climb some other hill
STEEPENING = 5  # one step further out, the drop may well be this many times as large
MOST_HALVINGS = 6  # of a step whose guess was off the ridge
NODES = 3  # a guess follows the parabola through this many known points
CROWDING = 20  # extrapolating this many times the gap between two points magnifies their errors
NEARLY_ZERO = 1e-13  # in standard errors: any nearer to 0, a parameter that it multiplies runs away
FOOTHOLDS = np.geomspace(1e-5, 5, 20)  # as shares of a parameter's size; a support can be a sliver


class Parameter:
    """A parameter, as a quantity to hold. derived.py has the other kind."""

    def __init__(self, space: Space, i: int) -> None:
        self.space, self.i, self.axis = space, i, space.axes[i]
        self.least = NEARLY_ZERO * (len(space.free) > 1 and not self.axis.logged)

    def value(self, x: np.ndarray) -> float:
        return self.axis.value(float(x[self.i]))

    def gradient(self, x: np.ndarray) -> np.ndarray:
        """Of the quantity's coordinate, in the parameters' coordinates."""
        return np.eye(len(x))[self.i]

    def slice(self, value: float, x: np.ndarray) -> tuple[Space, np.ndarray]:
        """The space in which the quantity has this value, and a place in it near x."""
        x = x.copy()
        x[self.i] = self.axis.coordinate(value)
        return self.space.hold(self.i, value), x


class Path:
    """The heights found so far, by value."""

    space: Space
    axis: Axis
    heights: dict[float, float]

    def height(self, value: float) -> float:
        raise NotImplementedError

    def point(self, value: float) -> Point:
        raise NotImplementedError

    def samples(self) -> list[tuple[float, float]]:
        return sorted(self.heights.items())

    def span(self, a: float, b: float) -> float:
        """The length of a step, in factors of e."""
        return abs(self.axis.magnitude(a) - self.axis.magnitude(b))


class Line(Path):
    def __init__(self, space: Space, x: np.ndarray, i: int, height: float | None = None) -> None:
        self.space, self.axis, self.x, self.i = space, space.axes[i], x, i
        self._theta = space.values(x)
        self.centre = self._theta[i]
        self.heights = {self.centre: space.height(x) if height is None else height}

    def theta(self, value: float) -> list[float]:
        theta = self._theta.copy()
        theta[self.i] = value
        return theta

    def place(self, value: float) -> np.ndarray:
        x = self.x.copy()
        x[self.i] = self.axis.coordinate(value)
        return x

    def height(self, value: float) -> float:
        if value not in self.heights:
            if self.space.constrain:
                self.heights[value] = self.space.height(self.place(value))
            else:
                self.heights[value] = self.space.function(self.theta(value))
        return self.heights[value]

    def point(self, value: float) -> Point:
        return self.space.start(self.space.placed(self.place(value)), self.height(value))


class Ridge(Path):
    """Each point found helps to find the next. Both neighbours are climbed from if the ridge is
    known to have `forks`, or if only one of them is round."""

    def __init__(self, quantity: Parameter, climb: Climb, forks: bool = False) -> None:
        self.quantity, self.climb, self.forks = quantity, climb, forks
        self.space, self.axis, self.heights = quantity.space, quantity.axis, {}
        self._points: dict[float, Point] = {}
        self._tangents: dict[float, np.ndarray] = {}

    def height(self, value: float) -> float:
        if value not in self.heights:
            self._record(value, self._best(value, MOST_HALVINGS))
        return self.heights[value]

    def point(self, value: float) -> Point:
        self.height(value)
        return self._points[value]

    def span(self, a: float, b: float) -> float:
        """A short step in the log of a size can be a long one in the parameters that it drags."""
        one, other = self._points[a], self._points[b]
        if not (one.is_round and other.is_round):
            return super().span(a, b)
        ends = zip(self.space.axes, *map(self.space.values, (one.x, other.x)), strict=True)
        dragged = (abs(axis.magnitude(u) - axis.magnitude(v)) for axis, u, v in ends)
        return max(super().span(a, b), *dragged)

    def add(self, point: Point, value: float | None = None) -> float:
        """Bring in a point from elsewhere, and let it improve its neighbours. Gives its value."""
        value = self.quantity.value(point.x) if value is None else value
        space, x = self.quantity.slice(value, point.x)
        rises = point.basis.dot(self.quantity.gradient(x))
        if point.is_round and len(point.basis) > len(space.free) and rises.any():
            basis = split(point.basis, rises)  # a peak's parabola gives the ridge's direction
            self._tangents[value] = basis[0] / math.hypot(*rises.tolist())
            basis[:, [i for i in self.space.free if i not in space.free]] = 0
            point = point._replace(basis=basis[1:])
        else:
            point = self._climb(space, space.start(x))
        if self._record(value, point):
            self._improve_neighbours(value)
        return value

    def _improve_neighbours(self, value: float) -> None:
        """Follow the hill that this point is on, for as long as it is the highest known."""
        known = self._possible()
        for side in (known[known.index(value) :], known[known.index(value) :: -1]):
            for j in range(1, len(side)):
                guess = self._guess(side[j], side[j - 1 :: -1])
                if not self._record(side[j], self._climb(*guess)):
                    break

    def _possible(self) -> list[float]:
        return sorted(value for value, height in self.heights.items() if height > -math.inf)

    def _record(self, value: float, point: Point) -> bool:
        """Keep the point, unless one as high is known. An unbounded slice counts as impossible."""
        height = point.height if point.height < math.inf else -math.inf
        if value in self.heights and not height > self.heights[value] + IMPROVEMENT + point.noise:
            return False
        self.heights[value], self._points[value] = height, point
        return height > -math.inf

    def _best(self, value: float, halvings: int) -> Point:
        """The top of the slice at a new value. If no guess is good, go halfway there first."""
        if not (known := self._possible()):
            return next(iter(self._points.values()))
        place, u = bisect_left(known, value), self.axis.coordinate(value)
        left, right = known[:place][: -NODES - 1 : -1], known[place : place + NODES]
        near = sorted(left + right, key=lambda v: abs(self.axis.coordinate(v) - u))
        kinds = {self._points[side[0]].is_round for side in (left, right) if side}
        sides = [left, right] if left and right and (self.forks or len(kinds) > 1) else [near]
        guesses = sorted((self._guess(value, side) for side in sides), key=lambda g: -g[1].height)
        highest = max(self.heights.values())
        expected = highest - STEEPENING * (highest - self.heights[near[0]])
        if guesses[0][1].height < expected - OFF_THE_RIDGE and halvings and guesses[0][0].free:
            middle = self.axis.between(near[0], value)
            if (
                middle is not None
                and middle not in self.heights
                and self._record(middle, self._best(middle, halvings // 4))
            ):
                return self._best(value, halvings - 1)
        best = self._climb(*guesses[0])
        for space, start in guesses[1:]:
            if np.any(abs(start.x - best.x) > abs(best.basis).sum(0) / 2 + IMPROVEMENT):
                lower, best = sorted((self._climb(space, start), best), key=lambda p: p.height)
                if best.height > lower.height + FORK and self._record(value, best):
                    self._improve_neighbours(value)
        return best

    def _guess(self, value: float, near: list[float]) -> tuple[Space, Point]:
        """A start in the slice at `value`, from the points at the `near` values, nearest first."""
        nearest, trials = self._points[near[0]], []
        good_enough = 2 * nearest.height - max(self.heights.values()) - 1
        for x in self._extrapolations(value, near):
            space, x = self.quantity.slice(value, x)
            trials.append((space.height(x), space, x))
            if trials[-1][0] > good_enough or not space.free:
                break
        height, space, x = max(trials, key=lambda trial: trial[0])
        if nearest.is_round and np.flatnonzero(nearest.basis.any(0)).tolist() == [*space.free]:
            return space, Point(x, height, nearest.basis, noise=nearest.noise)
        return space, space.start(x, height)

    def _extrapolations(self, value: float, near: list[float]) -> Iterator[np.ndarray]:
        """The ridge may be smooth in the coordinates, or in the values, or else stay put."""
        u, x = self.axis.coordinate(value), self._points[near[0]].x
        nodes: dict[float, float] = {}
        for v in near[: NODES + 1]:
            if nodes and (self._points[v].far is not None or self._points[near[0]].far is not None):
                break  # on level ground, where a climb stopped is a matter of chance
            node = self.axis.coordinate(v)
            if len(nodes) < NODES and all(abs(node - n) > abs(node - u) / CROWDING for n in nodes):
                nodes[node] = v
        if len(nodes) == 1:
            yield x + (u - next(iter(nodes))) * self._tangents.get(near[0], 0.0)
        else:
            known = list(nodes.values())
            places = [self._points[v].x for v in known]
            yield x + np.dot(weights(list(nodes), u), np.subtract(places, x))
            theta = np.array([self.space.values(place) for place in places], float)
            yield self.space.coordinates(_asymptote(np.array(known), theta, value))
        yield x

    def _climb(self, space: Space, start: Point) -> Point:
        """Climb within a slice, from a possible point nearby if the start is impossible."""
        start = start if start.height > -math.inf else foothold(space, start)
        if start.height == -math.inf:
            return start
        top = self.climb(space, start)
        if space.constrain:
            far = top.far if top.far is None else space.placed(top.far)
            return top._replace(x=space.placed(top.x), far=far)
        return top


def weights(nodes: Sequence[float], at: float) -> list[float]:
    """Lagrange's weights, for the polynomial through values at the nodes."""
    return [math.prod((at - b) / (a - b) for b in nodes if b != a) for a in nodes]


def _asymptote(values: np.ndarray, theta: np.ndarray, value: float) -> list[float]:
    """Far out, each parameter is a + b·v + c/v in the held value v, or else a + b·log v + c/v."""
    if len(values) < NODES or (values * value).min() <= 0:
        return np.dot(weights(values[:2].tolist(), value), theta[:2]).tolist()
    ratios, guesses, remainders = values / value, [], []
    for growth in (ratios - 1, np.log(ratios)):
        terms = np.column_stack([np.ones(NODES), growth, 1 / ratios - 1])
        a, _, c = np.linalg.lstsq(terms, theta - theta[0])[0]
        guesses.append(theta[0] + a)
        remainders.append(abs(c))
    return np.where(remainders[0] <= remainders[1], *guesses).tolist()


def foothold(space: Space, start: Point) -> Point:
    """Any point along an axis from `start` at which the data are possible."""
    steps = (np.eye(len(start.x)) * space.scales(start.x))[list(space.free)]
    for share in FOOTHOLDS:
        for step in (*steps, *-steps):
            if (height := space.height(x := start.x + share * step)) > -math.inf:
                return space.start(x, height)
    return start
