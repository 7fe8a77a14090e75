"""The table that the README and the tutorial use."""

import attrs
import numpy as np
import pandas as pd

from andrey_bench.simulation import Simulation
from andrey_core.parameters import integer

_CAUSES = {
    "temperature": ["sunlight", "ventilation"],
    "soil_moisture": ["watering", "temperature"],
    "humidity": ["ventilation", "soil_moisture"],
    "mildew": ["humidity"],
    "harvest": ["sunlight", "soil_moisture", "mildew"],
}


@attrs.frozen(kw_only=True)
class Greenhouse:
    """Simulated tomato beds, one a row: how light, air and water make the harvest.

    Args:
        rows: The number of beds.

    >>> Greenhouse(rows=50).table(seed=0).shape
    (50, 8)
    """

    rows: int = integer(1000, "The number of beds.", least=10, most=10_000_000)

    def table(self, seed: int) -> pd.DataFrame:
        """The table alone."""
        return self.simulation(seed).table

    def simulation(self, seed: int) -> Simulation:
        """The table with its true edges."""
        rng = np.random.default_rng(seed)

        def noise(scale: float | np.ndarray) -> np.ndarray:
            return scale * rng.standard_normal(self.rows)

        sunlight = 2 + 10 * rng.beta(2, 2, self.rows)  # hours a day
        ventilation = rng.uniform(0, 100, self.rows)  # % of the time with the vents open
        watering = rng.gamma(6, 0.5, self.rows)  # litres a day
        # °C. The sun heats in proportion, and the first bit of airing cools the most.
        temperature = 14 + 1.1 * sunlight + 8 * np.exp(-ventilation / 30)
        temperature += rng.uniform(-2.5, 2.5, self.rows)
        # % by volume. The soil saturates, and dries faster in the heat.
        soil_moisture = 16 + 45 * np.tanh(watering / 3.5) - 0.03 * (temperature - 10) ** 2
        soil_moisture += noise(3)
        # %. Closed vents make the air both damper and less predictable.
        humidity = 50 + 0.6 * soil_moisture - 0.2 * ventilation + noise(6 - 0.04 * ventilation)
        # cm² of leaf. It takes off in damp air, and its noise multiplies.
        mildew = np.exp(1.5 + np.tanh((humidity - 66) / 9) + noise(0.35))
        # kg. Light has diminishing returns, and the soil can be too wet as well as too dry.
        harvest = 8 + 4 * np.log(sunlight) + 5 * np.exp(-(((soil_moisture - 39) / 10) ** 2))
        harvest += noise(0.9) - 0.25 * mildew

        table = pd.DataFrame(
            {
                "sunlight": sunlight,
                "ventilation": ventilation,
                "watering": watering,
                "temperature": temperature,
                "soil_moisture": soil_moisture,
                "humidity": humidity,
                "mildew": mildew,
                "harvest": harvest,
            }
        )
        edges = [(cause, effect) for effect, causes in _CAUSES.items() for cause in causes]
        return Simulation(table.round(2), list(edges))
