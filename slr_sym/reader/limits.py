"""The sizes past which input is refused, each far above what real notes bring."""

from slr_sym.errors import InputError

FORMULA_TOKENS = 20_000  # in one display, counting every macro expansion
SIDE_TOKENS = 2_000
NESTING = 40
SUMS = 10  # one inside another, counting those in the document's definitions
EXPONENT = 24
MATRIX_SIZE = 12  # of an identity or a column of ones, where it is a number
DIGITS = 30
EXPANSION = 5_000  # nodes in one link, once the document's definitions are written out
READINGS = 150  # of one link, or of one claim that stands alone


class Unreadable(InputError):
    """A formula that cannot be read whole. In a document it is undecided, and the rest goes on."""


class TooManyReadings(Unreadable):
    """Not every reading was tried, so the formula cannot be called false."""
