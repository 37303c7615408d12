"""What the words around a formula say about it."""

import re
from dataclasses import dataclass
from enum import Enum

from slr_sym.checker.judging import cases
from slr_sym.checker.reading.chains import Chain


class Cue(Enum):
    NONE = 0
    SUPPOSES = 1  # for the rest of the sentence: "if", "when"
    ASSUMES = 2  # for the rest of the section: "suppose", "let"


_ASSUMES = (
    r"suppose|assum(?:e|es|ing)|let|subject to|such that|satisf(?:y|ies|ying)|constraints?|requires?|needs?"
)
_SUPPOSES = r"if|when(?:ever)?|unless|iff|under|at|set(?:ting)?|case(?: where| of)?|provided|given|until"
_JUST_BEFORE = re.compile(
    rf"(?i)\b(?:(?P<assumes>{_ASSUMES})|{_SUPPOSES})(?: (?:that|also|now|further|we have))*\W*$|H_\S+ :$"
)
_OPENING = re.compile(r"(?i)\W*(?:now,? |we )?(?:suppose|assume|let)\b(?!'s| us)")
_HEDGE = re.compile(
    r"(?i)\b(?:perfect(?:ly)?|special case|extreme|wrong(?:ly)?|incorrect(?:ly)?|false|mistake"
    r"|tempt\w+|naive(?:ly)?|not (?:true|the case|hold|follow)|if all|if every"
    r"|ridge|instrument\w*|robust|weighted|posterior|shrink\w*)\b"
)
_BREAK = re.compile(r"[.?!]\s|\\item|\\end\{frame|\n\s*[-*•]\s|\n\n(?=\W*[A-Z])")
_OTHER_MODELS = re.compile(
    r"(?i)multiple (?:linear )?regression|logistic|polynomial|multivariate|time series"
)


@dataclass
class Prose:
    """The words read so far in one section."""

    sentence: str = ""
    number: int = 0  # of the sentence
    hypothetical: Cue = Cue.NONE  # how the sentence brought in a hypothesis, if it has
    fitting: bool = False  # the section speaks of fitting a line

    def read(self, chain: Chain, previous: Chain | None) -> str:
        """Move on to a chain, and return the words passed over."""
        formula = chain.first.formula
        fresh = previous is None or previous.first.formula is not formula
        words = (f"{formula.heading} {formula.before[-2000:]} " if fresh else "") + chain.lead
        self.fitting |= bool(re.search(r"(?i)regression|least[- ]squares|best[- ]fit", words))
        *earlier, latest = _BREAK.split(chain.lead)
        ended = previous and fresh and previous.last.formula.display and not re.search(r"\w\w", chain.lead)
        if earlier or ended:
            self.sentence, self.number, self.hypothetical = "", self.number + 1, Cue.NONE
        self.sentence = self.sentence[-300:] + latest
        return words

    def cue(self, chain: Chain) -> Cue:
        """How the words just before a chain bring it in."""
        if found := _JUST_BEFORE.search(chain.lead):
            return Cue.ASSUMES if found["assumes"] else Cue.SUPPOSES
        listed = re.fullmatch(r"(?i)\W*(?:and|or)?(?: that)?\W*", chain.lead)
        return self.hypothetical if listed else Cue.NONE

    @property
    def opens_with_assumption(self) -> bool:
        return bool(_OPENING.match(self.sentence))

    @property
    def is_hedged(self) -> bool:
        return self.hypothetical is not Cue.NONE or bool(_HEDGE.search(self.sentence))


def announced(words: str) -> set[str]:
    return {case for case, pattern in cases.ANNOUNCEMENTS.items() if re.search(pattern, words, re.IGNORECASE)}


def mentions_normality(words: str) -> bool:
    return bool(re.search(r"(?i)\bnormal(?:ly|ity)?\b(?! equation)|gaussian", words))


def names_another_model(heading: str) -> bool:
    return bool(_OTHER_MODELS.search(heading))


def is_qualifier(chain: Chain) -> bool:
    """Whether it is the "if ..." that follows a formula in the same display."""
    return bool(
        re.fullmatch(r"(?i)\W*(?:if|when(?:ever)?|provided(?: that)?)\W*", re.sub(r"\\\w+", "", chain.lead))
    )
