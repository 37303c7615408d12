"""The only code that can make a Theorem."""

from slr_sym.kernel.algebra import Algebra as Algebra
from slr_sym.kernel.cited import Fact as Fact
from slr_sym.kernel.laws import LawTheorem as LawTheorem
from slr_sym.kernel.ring import Ratio as Ratio
from slr_sym.kernel.ring import Undecided as Undecided
from slr_sym.kernel.theorem import Theorem as Theorem
from slr_sym.kernel.theorem import chain as chain
from slr_sym.kernel.theorem import log_bound as log_bound
from slr_sym.kernel.theorem import prove as prove
