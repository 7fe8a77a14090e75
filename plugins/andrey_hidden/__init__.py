"""Hidden common causes: unmeasured quantities that drive several columns."""
