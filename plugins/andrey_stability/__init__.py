"""How far a result can be trusted: stability over subsamples, and diagnostics."""
