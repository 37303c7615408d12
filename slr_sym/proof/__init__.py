"""Derivations as chains of checked steps, the rules that produce the steps, and verdicts on claims."""

from slr_sym.kernel import Fact as Fact
from slr_sym.proof.derivation import Derivation as Derivation
from slr_sym.proof.derivation import derivation as derivation
from slr_sym.proof.derivation import with_lemmas as with_lemmas
from slr_sym.proof.model import Model as Model
from slr_sym.proof.model import ordinary as ordinary
from slr_sym.proof.page import Page as Page
from slr_sym.proof.verdict import Verdict as Verdict
from slr_sym.proof.verdict import judge as judge
from slr_sym.proof.working import StepError as StepError
