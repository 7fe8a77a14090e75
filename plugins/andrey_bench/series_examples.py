"""The series that the manual uses: one with a loop, and one with an incident."""

import attrs
import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter

from andrey_bench.simulation import Simulation
from andrey_core.numerics import Floats
from andrey_core.parameters import integer

# Steps run before the first row, so that the table does not show how it was started.
WARM_UP = 72


def _lasting(values: Floats, memory: float) -> Floats:
    """Each step keeps a share ``memory`` of the one before."""
    return lfilter([1], [1, -memory], values)


def _wandering(steps: int, memory: float, rng: Generator) -> Floats:
    """Skewed noise of variance 1 that changes slowly."""
    return _lasting(rng.gamma(4, size=steps) / 2 - 2, memory) * np.sqrt(1 - memory**2)


def _stamped(columns: dict[str, Floats], every: str) -> pd.DataFrame:
    table = pd.DataFrame(columns)[WARM_UP:].reset_index(drop=True).round(2)
    table.insert(0, "time", pd.date_range("2024-01-08", periods=len(table), freq=every))
    return table


@attrs.frozen(kw_only=True)
class Heating:
    """A simulated house, hour by hour: a thermostat closes a loop through time.

    Args:
        rows: The number of hours.

    >>> list(Heating(rows=48).table(seed=0))
    ['time', 'outdoors', 'wind', 'boiler', 'radiator', 'room', 'humidity']
    """

    rows: int = integer(1000, "The number of hours.", least=10, most=1_000_000)

    def table(self, seed: int) -> pd.DataFrame:
        """The table alone."""
        return self.simulation(seed).table

    def simulation(self, seed: int) -> Simulation:
        """The table with its true edges."""
        rng, steps = np.random.default_rng(seed), self.rows + WARM_UP
        # °C, warmest at three in the afternoon; and m/s.
        outdoors = 4 + 3 * np.cos(2 * np.pi * (np.arange(steps) - 15) / 24)
        outdoors += 3 * _wandering(steps, 0.9, rng)
        wind = 5 + 1.5 * _wandering(steps, 0.7, rng)
        # Each of these starts as its noise.
        boiler, radiator, room = rng.uniform(-1, 1, (3, steps)) * [[1.2], [3], [0.5]]
        for now in range(2, steps):
            # kW. The thermostat answers to the last hour's room, within the boiler's range.
            boiler[now] += 6 + 4 * np.tanh((20 - room[now - 1]) / 2)
            # °C. The water heats within the hour, and the room in the next.
            radiator[now] += 14 + 0.3 * radiator[now - 1] + 3 * boiler[now]
            room[now] += 5.2 + 0.6 * room[now - 1] + 0.07 * radiator[now - 1]
            # The walls let the cold through in two hours; a draught is felt in one.
            room[now] += 0.1 * outdoors[now - 2] - 0.15 * wind[now - 1]
        # %. The same air is drier when it is warm.
        humidity = 95 - 2.5 * room + rng.uniform(-3, 3, steps)
        columns = {"outdoors": outdoors, "wind": wind, "boiler": boiler, "radiator": radiator}
        edges = [
            ("outdoors", "room", 2),
            ("wind", "room", 1),
            ("boiler", "radiator", 0),
            ("radiator", "room", 1),
            ("room", "boiler", 1),
            ("room", "humidity", 0),
        ]
        table = _stamped(columns | {"room": room, "humidity": humidity}, "h")
        return Simulation(table, list(edges), design={"time": "time"})


@attrs.frozen(kw_only=True)
class Outage:
    """A simulated web service, minute by minute, before and during an incident in its cache.

    Args:
        rows: The number of minutes, of which the last quarter is the incident.

    >>> Outage(rows=100).table(seed=0).period.value_counts().to_dict()
    {'before': 75, 'during': 25}
    """

    rows: int = integer(1000, "The number of minutes.", least=10, most=1_000_000)

    def table(self, seed: int) -> pd.DataFrame:
        """The table alone."""
        return self.simulation(seed).table

    def simulation(self, seed: int) -> Simulation:
        """The table with its true edges, and the column in which the incident began."""
        rng, steps = np.random.default_rng(seed), self.rows + WARM_UP
        during = np.arange(steps) >= steps - self.rows // 4

        def noise(width: float) -> Floats:
            return rng.uniform(-width, width, steps)

        requests = 500 + 60 * _wandering(steps, 0.8, rng)  # a second
        # % of requests. The fault is here; every column below but the CPU only passes it on.
        cache_misses = 12 + 2.5 * _wandering(steps, 0.5, rng) + 8 * during
        db_queries = 0.15 * requests + 5 * cache_misses + noise(12)  # a second
        cpu = 10 + 0.08 * requests + noise(5)  # %
        # Queries that wait pile up from one minute to the next.
        db_queue = _lasting(0.1 * np.roll(db_queries, 1) + noise(2), 0.5)
        latency = 20 + 4 * db_queue + 1.2 * cpu + noise(14)  # ms
        timeouts = 2 + 0.05 * np.roll(latency, 1) + noise(1.5)  # a second
        columns = {"requests": requests, "cache_misses": cache_misses, "db_queries": db_queries}
        columns |= {"cpu": cpu, "db_queue": db_queue, "latency": latency, "timeouts": timeouts}
        table = _stamped(columns, "min")
        table.insert(1, "period", np.where(during, "during", "before")[WARM_UP:])
        edges = [
            ("requests", "db_queries", 0),
            ("requests", "cpu", 0),
            ("cache_misses", "db_queries", 0),
            ("db_queries", "db_queue", 1),
            ("cpu", "latency", 0),
            ("db_queue", "latency", 0),
            ("latency", "timeouts", 1),
        ]
        return Simulation(
            table,
            list(edges),
            targets={"during": ["cache_misses"]},
            design={"time": "time", "condition": "period", "control": "before"},
        )
