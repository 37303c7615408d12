"""What a reading records of itself: the choices that it made, and the traits of what it read."""

from collections.abc import Mapping
from enum import Enum, IntEnum, auto
from typing import NamedTuple


class Ambiguity(Enum):
    """A way in which LaTeX can mean more than one thing."""

    SLASH = auto()  # 1/2n
    REACH = auto()  # E(a)(b), E[a]², log a / b
    SUM_END = auto()  # Σ yᵢ - ŷᵢ
    BRACES = auto()  # {a + b}², which prints as a + b²
    LETTER_CALL = auto()  # σ²(b)
    SUM_INDEX = auto()  # Σ hᵢⱼ
    PAIRS = auto()  # a sum over i ≠ j
    BARE = auto()  # a column with no index
    SAMPLE = auto()  # Var(xᵢ) as a sample moment
    SE = auto()  # true or estimated
    SPREAD_OF_FIT = auto()  # s with ŷ as its subscript
    STALE = auto()  # a definition from an earlier section
    CONVENTION = auto()  # SSR, σ̂² and the other symbols that books disagree about
    UNKNOWNS = auto()  # β̂ as the variable of a derivative


class Question(NamedTuple):
    """One choice to be made. `subject` is the term or the family of symbols that it concerns."""

    ambiguity: Ambiguity
    subject: str = ""


Choices = Mapping[Question, int]
"""The option taken for each question. A question that is missing takes its first."""

BARE, SE_KIND, UNKNOWNS = Question(Ambiguity.BARE), Question(Ambiguity.SE), Question(Ambiguity.UNKNOWNS)


class Usage(IntEnum):
    """How readily an option is taken to be what the author meant. A reading counts as its least ready."""

    ORDINARY = 0
    OTHER_BOOKS = 1  # fine in a document; a claim that stands alone and needs it is undecided
    STRAINED = 2  # enough to stop a refutation, and never enough for a proof
    IN_CONTEXT = 3  # fine in a document, and not considered for a claim that stands alone


class Sense(NamedTuple):
    """One option of a question, and the words that name it in a verdict."""

    says: str
    usage: Usage = Usage.ORDINARY


class Trait(Enum):
    """Something that a formula turned out to contain."""

    X = auto()
    Y = auto()  # the response, or anything fitted to it
    TELLING = auto()  # a symbol that is seldom seen outside regression
    COEFFICIENT = auto()  # a parameter of the line, or its estimate
    PARAMETER = auto()  # something that changes when β̂ is put for β
    SIGMA = auto()
    MU = auto()
    ROW_VARIANCE = auto()  # σᵢ
    FIXED_MOMENT = auto()  # E or Var of something that is not random
    FREE_INDEX = auto()
    BARE_X = auto()
    BARE_Y = auto()
    OWN_DEFINITION = auto()
    MARKED_ESTIMATE = auto()  # β̃₁ or the like, guessed to be the estimate of the model in force
