"""The room that a page or a frame has for its text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TextBlock:
    """Its `width` and `height` are in ems, each `em_mm` long. A frame's height is that below its title."""

    width: float
    height: float
    em_mm: float


ARTICLE = TextBlock(41.5, 63.6, 3.85)
"""An A4 page at 11 pt."""
FRAME = TextBlock(40.0, 19.8, 3.515)
"""A 16:9 slide at 10 pt."""
