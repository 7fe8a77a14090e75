"""Tables with a known graph, and the scores of a graph against the truth."""
