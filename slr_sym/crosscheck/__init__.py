"""Check the numeric layer against the definitions, SciPy and simulation. None of this is proof."""

from slr_sym.crosscheck.report import Check, Report, Section
from slr_sym.crosscheck.verification import verify

__all__ = ["Check", "Report", "Section", "verify"]
