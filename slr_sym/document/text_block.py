"""The room that a page or a frame has for its text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextBlock:
    """Its `width` and `height` are in ems, each `em_mm` long. A frame's height is that below its title."""

    width: float
    height: float
    em_mm: float
    in_columns: bool = False


ARTICLE = TextBlock(41.5, 59.0, 3.85)
"""Our own page at 11 pt, on A4 or letter paper."""
ANY_PAGE = TextBlock(30.6, 46.0, 3.85)
"""The least that a usual class gives in one column: amsart at 12 pt."""
FRAME = TextBlock(40.0, 19.8, 3.515)
"""A 16:9 slide at 10 pt."""
