"""Beamer slides."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from slr_sym.document import slides
from slr_sym.document.blocks import (
    Block,
    Chain,
    Figure,
    Heading,
    Headline,
    Paragraph,
    ProofHeading,
    Summary,
    Table,
)
from slr_sym.document.measure import Typesetter
from slr_sym.document.numbering import Document, walk
from slr_sym.document.prose import Numbered
from slr_sym.document.slide_heights import boxed_lines
from slr_sym.document.slides import Slide
from slr_sym.document.text_block import TextBlock
from slr_sym.document.writers.latex import Latex
from slr_sym.typeset import Notation

_INDEX = "slr-index"  # a colon in a frame's label would hide the frame
_FEW = 5  # headings, which need no index
_INDEX_LINE, _INDEX_COLUMN = 1.45, 17  # in ems


class Beamer(Latex):
    """Slides carry their numbers as text, since a label would be set again at every click.

    `places` gives the label of the frame that each heading opens, or that proves each result.
    """

    has_labels = False

    def __init__(
        self, document: Document, setter: Typesetter, width: float, places: Mapping[Numbered, str]
    ) -> None:
        super().__init__(document, setter, width)
        self.places = places

    def ref(self, numbered: Numbered) -> str:
        """A result's number leads to its proof. A section goes by its title: no frame shows its number."""
        name = self.emphasis(self(numbered.title)) if isinstance(numbered, Heading) else super().ref(numbered)
        return rf"\hyperlink{{{self.places[numbered]}}}{{{name}}}" if numbered in self.places else name

    def boxed(self, box: Summary) -> Iterator[str]:
        """The lines of a box."""
        for formula, proviso in boxed_lines(box, self.width, self.setter):
            if formula is None:
                yield self._small(proviso, self.width - 2, r"\centering")
            else:
                opening = (
                    "{}" if formula.latex.lstrip().startswith(("+", "- ")) else ""
                )  # it carries on a line
                yield opening + formula.latex + (rf" \qquad {self._small(proviso)}" if proviso else "")

    def is_headline(self, block: Block) -> bool:
        """Whether it is set large."""
        return isinstance(block, Headline)

    def is_cited(self, table: Table, slide: Slide) -> bool:
        """Whether the slide's text calls the table by its number."""
        return any(
            table in each.text.references for each in walk(slide.blocks) if isinstance(each, Paragraph)
        )


def _places(labels: Sequence[tuple[str, Slide]]) -> dict[Numbered, str]:
    places: dict[Numbered, str] = {}
    for label, slide in labels:
        places.setdefault(slide.heading, label)
        places |= {
            each.result.source: label for each in slide.blocks if isinstance(each, Chain) and each.result
        }
    return places


def _button(
    slide: Slide, proofs: Mapping[Heading, Heading], places: Mapping[Numbered, str], home: str
) -> str:
    """From a result to its proof in the appendix, and from there back. A lemma leads back `home`."""
    heading = slide.heading
    if isinstance(heading, ProofHeading) and heading.in_appendix:
        back = places[heading.of] if heading.of else home
        return rf"\hyperlink{{{back}}}{{\beamerreturnbutton{{Back}}}}"
    if heading in proofs and any(isinstance(block, Summary) for block in slide.blocks):
        return rf"\hyperlink{{{places[proofs[heading]]}}}{{\beamergotobutton{{Proof}}}}"
    return ""


def _index(headings: Sequence[Heading], room: TextBlock) -> list[list[Sequence[Heading]]]:
    """The appendix's headings, in the columns of each of as few frames as hold them."""
    columns = 2 if room.width >= 2 * _INDEX_COLUMN else 1
    frames = -(-len(headings) // (columns * int(room.height / _INDEX_LINE)))
    rows = -(-len(headings) // (columns * frames))
    cut = [headings[start : start + rows] for start in range(0, len(headings), rows)]
    return [cut[start : start + columns] for start in range(0, len(cut), columns)]


def frames(document: Document, notation: Notation, figures: Mapping[Figure, str], room: TextBlock) -> str:
    """All that stands in the document environment, for frames that have this `room`."""
    setter = Typesetter(notation, low=True)
    dealt = slides.deal(document, setter, room)
    every = [each for each in (*dealt.main, *dealt.appendix) if isinstance(each, Slide)]
    labels = {id(slide): f"slr-frame-{number}" for number, slide in enumerate(every, 1)}
    places = _places([(labels[id(slide)], slide) for slide in every])
    in_appendix = [heading for heading, _ in groupby(slide.heading for slide in dealt.appendix)]
    proofs = {each.of: each for each in in_appendix if isinstance(each, ProofHeading) and each.of}

    index = _index(in_appendix, room) if len(in_appendix) > _FEW else []

    def frame(slide: Slide) -> str:
        by_clicks = isinstance(slide.heading, ProofHeading) and slide.heading.by_clicks
        return Beamer(document, setter, slide.width, places).render(
            "frame.tex.jinja",
            slide=slide,
            shown=list(slides.clicks(slide.blocks)) if by_clicks else [(0, block) for block in slide.blocks],
            label=labels[id(slide)],
            button=_button(slide, proofs, places, _INDEX if index else labels[id(every[0])]),
            figures=figures,
            shares=(slides.TEXT_SHARE, slides.PICTURE_SHARE),
        )

    return Beamer(document, setter, room.width, places).render(
        "frames.tex.jinja",
        main=[frame(each) if isinstance(each, Slide) else each for each in dealt.main],
        index=index,
        index_label=_INDEX,
        appendix=list(map(frame, dealt.appendix)),
    )
