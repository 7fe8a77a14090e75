"""Row models: rows that follow each other in time, come in units, or come from experiments."""
