"""Results and effects in English sentences."""
