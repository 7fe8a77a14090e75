"""The statistics that plugins share: a library without entry points, which any may import."""
