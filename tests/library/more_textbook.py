"""A second set of textbook models, written without reference to the search or its results.

Each takes a random generator, and gives the problem and the parameter to profile.
"""

from math import inf, log, pi

import numpy as np
from scipy import stats
from scipy.signal import lfilter
from scipy.special import betaln, expit, gammaln, log_expit, log_ndtr, logsumexp, ndtr

from tests.library.by_hand import POSITIVE, Problem
from tests.library.textbook import UNIT, normal, problem

MODELS = {}


def model(make):
    MODELS[make.__name__.replace("_", " ")] = make
    return make


@model
def borel_outbreak_sizes(rng):
    sizes, active = np.ones(60), np.ones(60)
    while active.any():
        active = rng.poisson(0.6 * active)
        sizes += active
    return problem(lambda r: np.sum((sizes - 1) * np.log(r) - r * sizes), "r", unit="r", r=0.5)


@model
def lindley(rng):
    x = rng.gamma(1 + (rng.random(50) < 1 / 1.4), 1 / 0.4)
    return problem(lambda t: np.sum(2 * np.log(t) - np.log1p(t) - t * x), "t", "t", t=1)


@model
def jukes_cantor_distance(rng):
    differ = rng.binomial(500, 0.2)

    def loglik(d):
        p = -0.75 * np.expm1(-4 * d / 3)
        return differ * np.log(p) + (500 - differ) * np.log1p(-p)

    return problem(loglik, "d", "d", d=0.1)


@model
def reed_frost_households(rng):
    y = rng.multinomial(150, [0.36, 0.288, 0.192, 0.16])

    def loglik(p):
        q = 1 - p
        return y @ np.log([q * q, 2 * p * q * q, 2 * p * p * q, p * p])

    return problem(loglik, "p", unit="p", p=0.5)


@model
def zipf(rng):
    y = rng.zipf(2.3, 100)
    return Problem(lambda a: stats.zipf.logpmf(y, a).sum(), {"a": 2}, {"a": (1, inf)}), "a"


@model
def inbreeding(rng):
    y = rng.multinomial(200, [0.42, 0.36, 0.22])

    def loglik(p, f):
        mixed = 2 * p * (1 - p) * (1 - f)
        return y @ np.log([p - mixed / 2, mixed, 1 - p - mixed / 2])

    return problem(loglik, "f", unit="p f", p=0.5, f=0.1)


@model
def nakagami(rng):
    x = np.sqrt(rng.gamma(2, 4 / 2, 60))
    return problem(lambda m, s: stats.nakagami.logpdf(x, m, scale=s).sum(), "m", "m s", m=1, s=1.5)


@model
def cox_regression(rng):
    x = np.column_stack([rng.integers(0, 2, 80), rng.normal(size=80)])
    x = x[np.argsort(-rng.exponential(np.exp(-x @ [-0.7, 0.4])))]
    died = np.arange(80) >= 20

    def loglik(treatment, age):
        eta = x @ [treatment, age]
        return np.sum((eta - np.logaddexp.accumulate(eta))[died])

    return problem(loglik, "treatment", treatment=0, age=0)


@model
def matched_case_control(rng):
    x = rng.normal(size=(60, 4, 2))
    case = (x @ [0.8, -0.4] + rng.gumbel(size=(60, 4))).argmax(1)

    def loglik(b, c):
        eta = x @ [b, c]
        return np.sum(eta[np.arange(60), case] - logsumexp(eta, axis=1))

    return problem(loglik, "b", b=0, c=0)


@model
def reversible_catalytic(rng):
    age = np.array([1, 2, 4, 6, 9, 13, 18, 25, 35, 50])

    def share(gain, loss):
        return -gain / (gain + loss) * np.expm1(-(gain + loss) * age)

    y = rng.binomial(50, share(0.12, 0.04))
    return problem(
        lambda gain, loss: stats.binom.logpmf(y, 50, share(gain, loss)).sum(),
        "gain",
        "gain loss",
        gain=0.1,
        loss=0.02,
    )


@model
def cormack_jolly_seber(rng):
    def cells(survival, capture, occasions):
        first = survival * capture * (survival * (1 - capture)) ** np.arange(occasions)
        return np.append(first, 1 - first.sum())

    cohorts = [rng.multinomial(60, cells(0.7, 0.5, k)) for k in range(1, 6)]
    return problem(
        lambda phi, p: sum(y @ np.log(cells(phi, p, len(y) - 1)) for y in cohorts),
        "phi",
        unit="phi p",
        phi=0.5,
        p=0.5,
    )


@model
def hazard_rate_distance_sampling(rng):
    def detected(x, s, b):
        return -np.expm1(-((x / s) ** -b))

    x = rng.uniform(0, 100, 250)
    x, grid = x[rng.random(250) < detected(x, 35, 3)], np.arange(0.5, 100)
    return problem(
        lambda s, b: np.log(detected(x, s, b) / detected(grid, s, b).sum()).sum(),
        "s",
        "s b",
        s=30,
        b=2,
    )


@model
def functional_response(rng):
    prey = np.repeat([5, 10, 20, 40, 60, 100], 4)
    eaten = rng.binomial(prey, 0.6 / (1 + 0.6 * 0.03 * prey))

    def loglik(attack, handling):
        p = attack / (1 + attack * handling * prey)
        return np.sum(eaten * np.log(p) + (prey - eaten) * np.log1p(-p))

    return problem(loglik, "handling", "handling", "attack", attack=0.5, handling=0.02)


@model
def interval_censored_weibull(rng):
    visits = np.array([0, 3, 6, 9, 12, 18, 24, inf])
    y = np.histogram(14 * rng.weibull(1.4, 90), visits)[0]
    return problem(
        lambda k, s: y @ np.log(-np.diff(np.exp(-((visits / s) ** k)))), "k", "k s", k=1, s=10
    )


@model
def power_law_process(rng):
    t = 1000 * rng.random(35) ** (1 / 0.7)
    return problem(
        lambda a, b: np.sum(np.log(a * b) + (b - 1) * np.log(t)) - a * 1000.0**b,
        "b",
        "a b",
        a=0.1,
        b=1,
    )


@model
def two_state_panel(rng):
    gap = np.array([0.5, 1, 2])

    def moved(up, down):
        return np.outer([up, down], -np.expm1(-(up + down) * gap)) / (up + down)

    y = rng.binomial(40, moved(0.3, 0.5))

    def loglik(up, down):
        p = moved(up, down)
        return np.sum(y * np.log(p) + (40 - y) * np.log1p(-p))

    return problem(loglik, "up", "up down", up=0.2, down=0.2)


@model
def local_level(rng):
    y = (np.cumsum(rng.normal(0, 0.6, 100)) + rng.normal(size=100)).tolist()

    def loglik(q, r):
        level, spread, total = y[0], r, 0.0
        for value in y[1:]:
            miss, variance = value - level, spread + q + r
            total -= (log(variance) + miss * miss / variance) / 2
            gain = (spread + q) / variance
            level, spread = level + gain * miss, gain * r
        return total

    return problem(loglik, "q", "q r", q=0.5, r=0.5)


@model
def dirichlet(rng):
    logs = np.log(rng.dirichlet([4, 2, 3], 40)).sum(0)

    def loglik(a, b, c):
        alpha = np.array([a, b, c])
        return 40 * (gammaln(alpha.sum()) - gammaln(alpha).sum()) + (alpha - 1) @ logs

    return problem(loglik, "a", "a b c", a=1, b=1, c=1)


@model
def ricker_recruitment(rng):
    stock = rng.uniform(100, 1500, 30)
    y = np.log(3 * stock) - stock / 800 + rng.normal(0, 0.35, 30)
    return problem(
        lambda a, b, s: normal(y, np.log(a * stock) - b * stock, s),
        "a",
        "a b s",
        a=2,
        b=0.001,
        s=0.5,
    )


@model
def n_mixture(rng):
    y = rng.binomial(rng.poisson(4, (40, 1)), 0.5, (40, 4))
    n, seen = np.arange(40), y.sum(1, keepdims=True)
    ways = stats.binom.logpmf(y[:, :, None], n, 0.5).sum(1) + 4 * n * np.log(2) - gammaln(n + 1)

    def loglik(m, p):
        terms = ways + n * np.log(m) - m + seen * np.log(p) + (4 * n - seen) * np.log1p(-p)
        return logsumexp(terms, axis=1).sum()

    return problem(loglik, "m", "m", "p", m=3, p=0.4)


@model
def cure_fraction(rng):
    life = np.where(rng.random(150) < 0.3, inf, 2 * rng.weibull(1.3, 150))
    stop = rng.uniform(4, 10, 150)
    t, died = np.minimum(life, stop), life < stop

    def loglik(cured, k, s):
        hazard = (t / s) ** k
        deaths = np.log((1 - cured) * k * hazard / t) - hazard
        return deaths[died].sum() + np.log(cured + (1 - cured) * np.exp(-hazard[~died])).sum()

    return problem(loglik, "cured", "k s", "cured", cured=0.2, k=1, s=3)


@model
def lognormal_failure_times(rng):
    x = rng.normal(size=80)
    life = rng.normal(3 + 0.5 * x, 0.8)
    y, died = np.minimum(life, 3.6), life < 3.6

    def loglik(a, b, s):
        mean = a + b * x
        return normal(y[died], mean[died], s) + log_ndtr((mean - y)[~died] / s).sum()

    return problem(loglik, "b", "s", a=2, b=0, s=1)


@model
def gamma_regression(rng):
    x = rng.uniform(0, 3, 50)
    y = rng.gamma(5, np.exp(1 + 0.4 * x) / 5)
    return problem(
        lambda a, b, k: stats.gamma.logpdf(y, k, scale=np.exp(a + b * x) / k).sum(),
        "b",
        "k",
        a=1,
        b=0,
        k=2,
    )


@model
def beta_regression(rng):
    x = rng.normal(size=60)
    mean = expit(-0.5 + 0.6 * x)
    y = rng.beta(15 * mean, 15 * (1 - mean))

    def loglik(a, b, k):
        u = k * expit(a + b * x)
        return np.sum((u - 1) * np.log(y) + (k - u - 1) * np.log1p(-y) - betaln(u, k - u))

    return problem(loglik, "b", "k", a=0, b=0, k=5)


@model
def vasicek_at_uneven_times(rng):
    gap, y = rng.uniform(0.2, 1, 120), [4.0]

    def step(last, gap, k, m, s):
        return m + (last - m) * np.exp(-k * gap), s * np.sqrt(-np.expm1(-2 * k * gap) / (2 * k))

    for h in gap:
        y.append(rng.normal(*step(y[-1], h, 0.8, 4, 1)))
    y = np.array(y)
    return problem(
        lambda k, m, s: normal(y[1:], *step(y[:-1], gap, k, m, s)), "k", "k s", k=0.5, m=3, s=0.5
    )


@model
def hawkes(rng):
    events = [rng.uniform(0, 100, 50)]
    while len(events[-1]):
        parents = np.repeat(events[-1], rng.poisson(0.5, len(events[-1])))
        events.append(parents + rng.exponential(0.3, len(parents)))
    t = np.sort(np.concatenate(events))
    t = t[t < 100]

    def loglik(m, share, decay):
        earlier = np.exp(np.logaddexp.accumulate(decay * t)[:-1] - decay * t[1:])
        rates = m + share * decay * np.append(0, earlier)
        return np.log(rates).sum() - 100 * m + share * np.expm1(-decay * (100 - t)).sum()

    return problem(loglik, "share", "m decay", "share", m=0.7, share=0.3, decay=2)


@model
def arma(rng):
    y = 10 + lfilter([1, 0.4], [1, -0.6], rng.normal(size=200))[50:]
    return Problem(
        lambda m, ar, ma, s: normal(lfilter([1, -ar], [1, ma], y - m), 0, s),
        {"m": 9, "ar": 0.3, "ma": 0, "s": 1},
        {"ar": (-1, 1), "ma": (-1, 1), "s": POSITIVE},
    ), "ar"


@model
def oral_dose(rng):
    t = np.array([0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 18, 24])

    def level(ka, ke, v):
        return 300 * ka / (v * (ka - ke)) * (np.exp(-ke * t) - np.exp(-ka * t))

    y = rng.normal(level(1.5, 0.1, 30), 0.4)
    return problem(
        lambda ka, ke, v, s: normal(y, level(ka, ke, v), s),
        "ke",
        "ka ke v s",
        ka=1,
        ke=0.15,
        v=25,
        s=1,
    )


@model
def schild_antagonism(rng):
    dose, blocker = np.tile(np.geomspace(0.1, 300, 8), 3), np.repeat([0, 3, 10], 8)

    def effect(top, half, kb):
        return top * dose / (dose + half * (1 + blocker / kb))

    y = rng.normal(effect(100, 2, 1.5), 5)
    return problem(
        lambda top, half, kb, s: normal(y, effect(top, half, kb), s),
        "kb",
        "top half kb s",
        top=90,
        half=1,
        kb=1,
        s=10,
    )


@model
def bradley_terry(rng):
    i, j = np.triu_indices(5, 1)
    true = np.array([0, 0.4, -0.5, 0.9, 0.2])
    wins = rng.binomial(12, expit(true[i] - true[j]))

    def loglik(b, c, d, e):
        skill = np.array([0, b, c, d, e])
        lead = skill[i] - skill[j]
        return np.sum(wins * log_expit(lead) + (12 - wins) * log_expit(-lead))

    return problem(loglik, "d", b=0, c=0, d=0, e=0)


@model
def hurdle_regression(rng):
    x = rng.normal(size=150)
    mean = np.exp(1 + 0.3 * x)
    some = rng.random(150) < expit(0.4 + 0.7 * x)
    y = stats.poisson.ppf(rng.uniform(np.exp(-mean), 1), mean)[some]

    def loglik(a, b, c, d):
        m = np.exp(c + d * x[some])
        counts = np.sum(y * np.log(m) - m - np.log(-np.expm1(-m)))
        return log_expit((2 * some - 1) * (a + b * x)).sum() + counts

    return problem(loglik, "d", a=0, b=0, c=0.5, d=0)


@model
def piecewise_exponential(rng):
    exposure = np.outer([1, 1.1], [180, 130, 170, 120])
    y = rng.poisson(exposure * np.outer([1, 0.6], [0.2, 0.12, 0.08, 0.1]))

    def loglik(h1, h2, h3, h4, ratio):
        hazard = np.outer([1, ratio], [h1, h2, h3, h4])
        return np.sum(y * np.log(hazard) - exposure * hazard)

    return problem(loglik, "ratio", "h1 h2 h3 h4 ratio", h1=0.1, h2=0.1, h3=0.1, h4=0.1, ratio=1)


@model
def binormal_roc(rng):
    def cells(a, b, cuts):
        return np.diff(ndtr([cuts, b * cuts - a]), prepend=0, append=1)

    y = rng.multinomial(100, cells(1.2, 0.8, np.array([-0.2, 0.6, 1.3])))
    return problem(
        lambda a, b, c1, c2, c3: np.sum(y * np.log(cells(a, b, np.array([c1, c2, c3])))),
        "a",
        "b",
        a=1,
        b=1,
        c1=-0.5,
        c2=0.5,
        c3=1.5,
    )


@model
def hui_walter(rng):
    def cells(p1, p2, se1, se2, sp1, sp2):
        ill = np.outer([se1, 1 - se1], [se2, 1 - se2]).ravel()
        well = np.outer([1 - sp1, sp1], [1 - sp2, sp2]).ravel()
        return np.outer([p1, p2], ill) + np.outer([1 - p1, 1 - p2], well)

    y = rng.multinomial(600, cells(0.15, 0.65, 0.85, 0.75, 0.88, 0.92))
    start = {"p1": 0.2, "p2": 0.5, "se1": 0.8, "se2": 0.8, "sp1": 0.9, "sp2": 0.9}

    def loglik(p1, p2, se1, se2, sp1, sp2):
        return np.sum(y * np.log(cells(p1, p2, se1, se2, sp1, sp2)))

    return Problem(loglik, start, dict.fromkeys(start, UNIT)), "se1"


@model
def heckman_selection(rng):
    x, z, u, e = rng.normal(size=(4, 300))
    seen = 0.4 + z + u > 0
    y = (1 + 0.7 * x + 0.5 * u + 0.85 * e)[seen]

    def loglik(a, b, c, d, r, s):
        index, mean = c + d * z, a + b * x[seen]
        chosen = log_ndtr((index[seen] + r * (y - mean) / s) / np.sqrt(1 - r * r))
        return log_ndtr(-index[~seen]).sum() + chosen.sum() + normal(y, mean, s)

    start = {"a": 0.5, "b": 0, "c": 0, "d": 0.5, "r": 0, "s": 1}
    return Problem(loglik, start, {"r": (-1, 1), "s": POSITIVE}), "r"


@model
def seasonal_counts(rng):
    t = np.arange(96) / 12
    waves = [f(2 * pi * k * t) for k in (1, 2) for f in (np.cos, np.sin)]
    x = np.column_stack([np.ones(96), t - 4, t >= 5, *waves])
    y = rng.poisson(np.exp(x @ [3, 0.03, -0.2, 0.3, 0.1, 0.05, -0.05]))

    def loglik(a, trend, step, c1, s1, c2, s2):
        eta = x @ [a, trend, step, c1, s1, c2, s2]
        return np.sum(y * eta - np.exp(eta))

    return problem(loglik, "step", a=2.5, trend=0, step=0, c1=0, s1=0, c2=0, s2=0)
