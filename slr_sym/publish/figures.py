"""The lecture's figures, as functions. Each draws on `ax`, or on the current axes, and returns the axes."""

from slr_sym.worked.figures import (
    bands,
    coverage,
    partition,
    repeated_fits,
    residuals,
    rss_contours,
    rss_surface,
    scatter,
    slope_distribution,
    t_densities,
)

__all__ = [
    "bands", "coverage", "partition", "repeated_fits", "residuals", "rss_contours", "rss_surface",
    "scatter", "slope_distribution", "t_densities",
]  # fmt: skip
