"""The model of one column given its causes, and its score in nats (lower is better)."""
