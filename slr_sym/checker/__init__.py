"""Finding the formulas in a lecturer's own notes, and judging each link of each chain."""

from slr_sym.checker.checking import check as check
from slr_sym.checker.checking import check_files as check_files
from slr_sym.checker.findings import Finding as Finding
from slr_sym.checker.findings import Status as Status
