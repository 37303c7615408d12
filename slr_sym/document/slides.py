"""Dealing a document onto slides: what each holds, where its picture stands, and where its button leads.

Each heading opens a slide. The proofs that are marked for the appendix move there, behind an index.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from slr_sym.document.blocks import (
    Block,
    Chain,
    Figure,
    Heading,
    Panel,
    Pointer,
    ProofHeading,
    SmallPrint,
    Summary,
)
from slr_sym.document.layout import lay_out
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Prose, joined, prose
from slr_sym.document.slide_breaks import Share, foot_height, footnotes, shares
from slr_sym.document.slide_heights import Size, height, small_height
from slr_sym.document.text_block import TextBlock

TEXT_SHARE, PICTURE_SHARE = 0.53, 0.44
"""Of a slide's width, where they stand side by side."""
SMALL_FIGURE = (2.6, 2.2)
"""In inches: a figure that is drawn to stand beside text."""

_NARROWEST_FOR_COLUMNS = 34
_WIDEST_GAP = 1.1
_SPARSE = 0.62  # of a slide's height


@dataclass(frozen=True)
class Picture:
    """A figure, the most `height` that it may take, and its caption unless the text beside it says that."""

    figure: Figure
    height: float
    caption: Prose


@dataclass(frozen=True)
class Slide:
    """Its `blocks` are set `width` wide with a `gap` between them, and any picture beside them.

    A `crowded` one holds something that cannot be split and is too tall, which beamer must shrink.
    """

    heading: Heading
    title: Prose
    blocks: tuple[Block, ...]
    width: float
    footnote: Prose = field(default_factory=Prose)
    picture: Picture | None = None
    gap: float = 0
    size: Size = Size.NORMAL
    crowded: bool = False
    continued: bool = False


@dataclass(frozen=True)
class Dealt:
    """The lecture, as sections and their slides, and the slides of the appendix."""

    main: list[Heading | Slide]
    appendix: list[Slide]


def clicks(blocks: Sequence[Block]) -> Iterator[tuple[int, Block]]:
    """Each block with the click that shows it. A chain takes one for each step."""
    click, previous = 1, None
    for block in blocks:
        if isinstance(previous, Chain) or (previous and isinstance(block, Panel | Summary)):
            click += 1
        yield click, block
        if isinstance(block, Chain) and block.first is not None:
            click += len(block.steps) - 1
        previous = block


def _chains(blocks: Sequence[Block]) -> Iterator[Chain]:
    for block in blocks:
        yield from (each for each in getattr(block, "blocks", [block]) if isinstance(each, Chain))


class _Dealer:
    def __init__(self, document: Document, setter: Typesetter, room: TextBlock) -> None:
        self._document, self._setter, self._room = document, setter, room

    def _height(self, blocks: Sequence[Block], width: float) -> float:
        return sum(height(block, width, self._setter) for block in blocks)

    def _free(self, footnote: Prose) -> float:
        return self._room.height - foot_height(footnote, self._room, self._setter)

    def _breaks(self, blocks: Sequence[Block], width: float) -> float:
        """How much the formulas suffer at this width: by lines that break, and by shrinking."""
        layouts = [lay_out(chain, width - 1.4, self._setter) for chain in _chains(blocks)]
        return sum(len(each.lines) + 100 * (1 - each.scale) + (each.reasons == "margin") for each in layouts)

    def _fill(self, share: Share, width: float, size: Size = Size.NORMAL) -> float:
        """The part of a slide's height that it takes in type of this size."""
        return size.value * self._height(share.blocks, width / size.value) / self._free(share.footnote)

    def _text(self, heading: Heading, share: Share, width: float) -> Slide:
        """A slide of text, in the size of type that fills it best, with wider gaps if it has the room."""
        blocks, size, larger = share.blocks, Size.NORMAL, width / Size.LARGE.value
        if self._fill(share, width) > 1:
            size = Size.SMALL
        elif self._fill(share, width) < _SPARSE and self._fill(share, width, Size.LARGE) < 0.9:
            size = Size.LARGE if self._breaks(blocks, larger) <= self._breaks(blocks, width) else size
        spare = (1 - self._fill(share, width, size)) * self._free(share.footnote)
        gap = min(_WIDEST_GAP, max(0, spare - 1) / (len(blocks) + 1))
        return Slide(
            heading, heading.title, blocks, width / size.value, share.footnote, None, gap, size, spare < 0
        )

    def _picture(self, figure: Figure, caption: Prose, width: float, footnote: Prose) -> Picture:
        spare = self._free(footnote) - small_height(caption, width, self._setter) - 0.6
        return Picture(figure, max(spare, self._room.height / 3), caption)

    def _beside(self, heading: Heading, share: Share, figure: Figure) -> Slide | None:
        """The text on the left and the figure on the right, if they fit."""
        room, width = self._room, TEXT_SHARE * self._room.width
        if room.width < _NARROWEST_FOR_COLUMNS or figure.inches > SMALL_FIGURE[0]:
            return None
        slide = self._text(heading, share, width)
        picture = self._picture(figure, figure.caption, PICTURE_SHARE * room.width, share.footnote)
        is_cramped = self._breaks(share.blocks, slide.width) > self._breaks(share.blocks, room.width) + 2
        if slide.crowded or is_cramped or picture.height < room.height / 2:
            return None
        return replace(slide, picture=picture)

    def _alone(self, heading: Heading, figure: Figure) -> Slide:
        """A figure that has a slide to itself."""
        picture = self._picture(figure, figure.caption, self._room.width, Prose())
        return Slide(heading, prose(figure.title), (), self._room.width, picture=picture)

    def _dealt(self, heading: Heading, blocks: Sequence[Block], small_print: Prose) -> list[Slide]:
        """Slides of text. Smaller type is better than a slide that is half empty."""
        room, small = self._room, Size.SMALL.value
        in_class = not (isinstance(heading, ProofHeading) and heading.in_appendix)
        found = shares(blocks, small_print, self._document, self._setter, room, in_class)
        if len(found) > 1 and min(self._fill(share, room.width) for share in found) < _SPARSE:
            more_room = replace(room, width=room.width / small, height=room.height / small - 0.5)
            fewer = shares(blocks, small_print, self._document, self._setter, more_room, in_class)
            if len(fewer) < len(found) and all(
                self._fill(each, room.width, Size.SMALL) <= 1 for each in fewer
            ):
                found = fewer
        slides = [self._text(heading, share, room.width) for share in found]
        return [replace(slide, continued=k > 0) for k, slide in enumerate(slides)]

    def _illustrated(
        self, heading: Heading, text: list[Block], small_print: Prose, figure: Figure
    ) -> list[Slide]:
        """The figure beside all the text, or else beside its example, or else alone."""
        together = Share(tuple(text), footnotes(text, small_print, self._document)[1])
        if slide := self._beside(heading, together, figure):
            return [slide]
        *rest, last = text
        if (
            isinstance(last, Panel)
            and rest
            and (slide := self._beside(heading, Share((last,), Prose()), figure))
        ):
            return [*self._dealt(heading, rest, small_print), replace(slide, title=prose(figure.title))]
        return [*self._dealt(heading, text, small_print), self._alone(heading, figure)]

    def _with_claim(self, heading: Heading, text: list[Block], small_print: Prose) -> list[Slide]:
        """A proof opens with the box of what it proves only where one slide holds both."""
        boxed = Share(tuple(text), footnotes(text, small_print, self._document)[1])
        if self._fill(boxed, self._room.width) <= 1:
            return [self._text(heading, boxed, self._room.width)]
        return self._dealt(heading, text[1:], small_print)

    def slides(self, heading: Heading, blocks: Sequence[Block]) -> list[Slide]:
        """The slides for what stands under one heading."""
        figures = [block for block in blocks if isinstance(block, Figure)]
        small_print = joined(" ", (block.text for block in blocks if isinstance(block, SmallPrint)))
        text: list[Block] = [b for b in blocks if not isinstance(b, Figure | Pointer | SmallPrint)]
        if isinstance(heading, ProofHeading) and len(text) > 1 and isinstance(text[0], Summary):
            return self._with_claim(heading, text, small_print)
        if figures and text:
            slides = self._illustrated(heading, text, small_print, figures.pop(0))
        else:
            slides = self._dealt(heading, text, small_print)
        return [*slides, *(self._alone(heading, figure) for figure in figures)]


def deal(document: Document, setter: Typesetter, room: TextBlock) -> Dealt:
    """The document on slides that have this `room`."""
    dealer, dealt, blocks = _Dealer(document, setter, room), Dealt([], []), document.blocks
    headings = {k: block for k, block in enumerate(blocks) if isinstance(block, Heading)}
    for start, end in pairwise([*headings, len(blocks)]):
        heading = headings[start]
        slides = dealer.slides(heading, blocks[start + 1 : end])
        if isinstance(heading, ProofHeading) and heading.in_appendix:
            dealt.appendix.extend(slides)
        else:
            dealt.main.extend([heading, *slides] if heading.level == 1 else slides)
    return dealt
