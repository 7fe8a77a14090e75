"""Small tables whose rows are a series, a panel, or plain."""

import numpy as np
import pandas as pd

LINKS = {("a", "b", 1), ("b", "c", 0), ("c", "a", 3)}


def series(seed, steps=500, units=1):
    """``a``, ``b`` and ``c`` form a loop through time by ``LINKS``; ``d`` only remembers itself."""
    rng = np.random.default_rng(seed)
    a, b, c, d = rng.uniform(-1.7, 1.7, (4, steps + 20, units))
    if units > 1:
        shared = rng.normal(size=units)
        for each in a, b, c, d:
            each += 0.6 * shared + 0.4 * rng.normal(size=units)
    for t in range(3, steps + 20):
        a[t] += 0.6 * a[t - 1] - 1.2 * np.tanh(c[t - 3])
        b[t] += 0.5 * b[t - 1] + 0.6 * a[t - 1]
        c[t] += 0.4 * c[t - 1] + 0.6 * b[t]
        d[t] += 0.8 * d[t - 1]
    return pd.DataFrame({k: v[20:].T.ravel() for k, v in zip("abcd", (a, b, c, d), strict=True)})


def panel(seed, steps=20, units=40):
    unit, step = np.divmod(np.arange(steps * units), steps)
    return series(seed, steps, units).assign(site=[f"s{each}" for each in unit], step=step)


def plain(seed, rows=500):
    """Independent rows, with a count, a category and links of several shapes."""
    rng = np.random.default_rng(seed)
    age, region = rng.integers(18, 80, rows), rng.integers(0, 6, rows)
    x = np.sin(age / 6) + region / 3 + 0.4 * rng.normal(size=rows)
    y = x**2 + 0.3 * rng.normal(size=rows)
    names = np.array(list("qwerty"))[region]
    counts = rng.poisson(np.exp(x / 2))
    return pd.DataFrame({"age": age, "region": names, "x": x, "y": y.round(1), "count": counts})


def visits(seed, people=80, each=6):
    """``x`` causes ``y``, and each person's unseen nature shifts those and ``z``."""
    rng = np.random.default_rng(seed)
    person = rng.permutation(np.repeat(np.arange(people), each))
    x, y, z = rng.uniform(-1.7, 1.7, (3, len(person))) + 1.5 * rng.normal(size=people)[person]
    return pd.DataFrame({"x": x, "y": y + x, "z": z, "person": person + 101})
