"""PC, GES, FCI and DirectLiNGAM for andrey-kit, through causal-learn."""
