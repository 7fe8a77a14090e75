"""The default method: one penalised likelihood for every kind of link."""
