"""SCORE (Rolland et al. 2022): a causal order from the Jacobian of the score."""
