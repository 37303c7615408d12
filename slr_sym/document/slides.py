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
    Paragraph,
    Pointer,
    ProofHeading,
    SmallPrint,
    Summary,
)
from slr_sym.document.layout import lay_out
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Prose, joined
from slr_sym.document.slide_breaks import Share, foot_height, footnotes, shares
from slr_sym.document.slide_heights import LARGE, height, small_height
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

    A slide with little on it is set `large`. A `crowded` one holds something that cannot be split and is too
    tall, which beamer must shrink.
    """

    heading: Heading
    title: Prose
    blocks: tuple[Block, ...]
    width: float
    footnote: Prose = field(default_factory=Prose)
    picture: Picture | None = None
    gap: float = 0
    large: bool = False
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

    def _text(self, heading: Heading, share: Share, width: float) -> Slide:
        """A slide of text, in the larger type and with wider gaps if it has the room."""
        free, blocks = self._free(share.footnote), share.blocks
        used = self._height(blocks, width)
        enlarged = LARGE * self._height(blocks, width / LARGE)
        is_sparse = used < _SPARSE * free and enlarged < 0.9 * free
        large = is_sparse and self._breaks(blocks, width / LARGE) <= self._breaks(blocks, width)
        gap = min(_WIDEST_GAP, max(0, free - (enlarged if large else used) - 1) / (len(blocks) + 1))
        width /= LARGE if large else 1
        return Slide(heading, heading.title, blocks, width, share.footnote, None, gap, large, used > free)

    def _picture(self, figure: Figure, caption: Prose, width: float, footnote: Prose) -> Picture:
        spare = self._free(footnote) - small_height(caption, width, self._setter) - 0.6
        return Picture(figure, max(spare, self._room.height / 3), caption)

    def _beside(self, heading: Heading, share: Share, figure: Figure, caption: Prose) -> Slide | None:
        """The text on the left and the figure on the right, if they fit."""
        room = self._room
        if room.width < _NARROWEST_FOR_COLUMNS or figure.inches > SMALL_FIGURE[0]:
            return None
        slide = self._text(heading, share, TEXT_SHARE * room.width)
        picture = self._picture(figure, caption, PICTURE_SHARE * room.width, share.footnote)
        is_cramped = (
            self._breaks(share.blocks, TEXT_SHARE * room.width) > self._breaks(share.blocks, room.width) + 2
        )
        return (
            None
            if slide.crowded or is_cramped or picture.height < room.height / 2
            else replace(slide, picture=picture)
        )

    def _figure(self, heading: Heading, figure: Figure, more: Sequence[Block] = ()) -> Slide | None:
        """A figure's own slide, with `more` under its caption, if that fits."""
        share = Share((Paragraph(figure.caption), *more), Prose())
        slide = self._beside(heading, share, figure, Prose())
        if slide is None and not more:
            picture = self._picture(figure, figure.caption, self._room.width, Prose())
            slide = Slide(heading, heading.title, (), self._room.width, picture=picture)
        return slide and replace(slide, title=Prose((figure.title,)))

    def _with_example(self, heading: Heading, figure: Figure, last: Block) -> Slide | None:
        """An example that its result's slide has no room for may join the figure."""
        return self._figure(heading, figure, [last]) if isinstance(last, Panel) else None

    def _dealt(self, heading: Heading, blocks: Sequence[Block], small_print: Prose) -> list[Slide]:
        found = shares(blocks, small_print, self._document, self._setter, self._room)
        slides = [self._text(heading, share, self._room.width) for share in found]
        return [replace(slide, continued=k > 0) for k, slide in enumerate(slides)]

    def _with_claim(self, heading: Heading, text: list[Block], small_print: Prose) -> list[Slide]:
        """A proof opens with the box of what it proves only where that costs no slide and no reminder."""
        bare = self._dealt(heading, text[1:], small_print)
        if len(bare) == 1:
            boxed = self._dealt(heading, text, small_print)
            if [slide.footnote for slide in boxed] == [bare[0].footnote]:
                return boxed
        return bare

    def slides(self, heading: Heading, blocks: Sequence[Block]) -> list[Slide]:
        """The slides for what stands under one heading."""
        figures = [block for block in blocks if isinstance(block, Figure)]
        small_print = joined(" ", (block.text for block in blocks if isinstance(block, SmallPrint)))
        text: list[Block] = [b for b in blocks if not isinstance(b, Figure | Pointer | SmallPrint)]
        if isinstance(heading, ProofHeading) and len(text) > 1 and isinstance(text[0], Summary):
            return self._with_claim(heading, text, small_print)
        slides = self._dealt(heading, text, small_print)
        if figures and text:
            figure, together = figures[0], Share(tuple(text), footnotes(text, small_print, self._document)[1])
            if slide := self._beside(heading, together, figure, figure.caption):
                slides, figures = [slide], figures[1:]
            elif len(slides) > 1 and (slide := self._with_example(heading, figure, text[-1])):
                slides, figures = [*self._dealt(heading, text[:-1], small_print), slide], figures[1:]
        return [*slides, *filter(None, (self._figure(heading, figure) for figure in figures))]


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
