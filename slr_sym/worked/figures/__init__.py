"""The lecture's figures. Each draws on `ax`, or on the current axes, and returns the axes.

Lines differ in dash or weight as well as in colour, so that they read in grey. Simulations are seeded.
"""

from slr_sym.worked.figures.fitted import bands as bands
from slr_sym.worked.figures.fitted import partition as partition
from slr_sym.worked.figures.fitted import residuals as residuals
from slr_sym.worked.figures.fitted import rss_contours as rss_contours
from slr_sym.worked.figures.fitted import rss_surface as rss_surface
from slr_sym.worked.figures.fitted import scatter as scatter
from slr_sym.worked.figures.sampling import coverage as coverage
from slr_sym.worked.figures.sampling import repeated_fits as repeated_fits
from slr_sym.worked.figures.sampling import slope_distribution as slope_distribution
from slr_sym.worked.figures.sampling import t_densities as t_densities
