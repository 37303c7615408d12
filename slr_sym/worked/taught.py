"""Which parts of a fit a selection of results has taught, so that no page uses any other."""

from collections.abc import Iterable
from enum import Flag, auto

from slr_sym.proof import Derivation


class Taught(Flag):
    """Beyond the line itself."""

    ERRORS = auto()
    TEST = auto()
    INTERVAL = auto()
    RULE = auto()
    SQUARES = auto()
    SHARE = auto()
    F_TEST = auto()

    @classmethod
    def by(cls, derivations: Iterable[Derivation]) -> "Taught":
        """What these results teach. Only the course's own are known to teach anything."""
        taught = cls(0)
        for derivation in derivations:
            taught |= _LESSONS.get(derivation.name, cls(0)) if derivation.topic else cls(0)
        return taught


_LESSONS = {
    "error-variance-unbiased": Taught.ERRORS,
    "t-statistic": Taught.ERRORS | Taught.TEST,
    "confidence-interval": Taught.ERRORS | Taught.TEST | Taught.INTERVAL,
    "two-se-rule": Taught.RULE,
    "sum-of-squares-partition": Taught.SQUARES,
    "r-squared-bounds": Taught.SHARE,
    "f-test": Taught.ERRORS | Taught.SQUARES | Taught.F_TEST,
    "mean-response": Taught.ERRORS | Taught.INTERVAL,
    "prediction-interval": Taught.ERRORS | Taught.INTERVAL,
}
