"""Direct evaluation on concrete data. It shares no algebra with the kernel, so each checks the other."""

from slr_sym.oracle.evaluate import Data as Data
from slr_sym.oracle.evaluate import Evaluator as Evaluator
from slr_sym.oracle.evaluate import NoValue as NoValue
from slr_sym.oracle.matrices import MatrixEvaluator as MatrixEvaluator
from slr_sym.oracle.search import Example as Example
from slr_sym.oracle.search import counterexample as counterexample
from slr_sym.oracle.search import examples as examples
from slr_sym.oracle.search import has_example as has_example
