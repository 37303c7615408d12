"""How much room a lecturer's preamble leaves for text, found by having TeX set a trial page."""

import re
import shutil
import warnings
from dataclasses import replace

from slr_sym.document.boxes import text_width
from slr_sym.document.text_block import ANY_PAGE, TextBlock
from slr_sym.document.writers import latex
from slr_sym.errors import InputError
from slr_sym.publish.output import Output
from slr_sym.publish.pdf import Tex, TexError
from slr_sym.publish.preamble import Preamble

_WORDS = "the errors are uncorrelated, and their variance is constant"
_FORMULA, _FORMULA_EMS = r"S_{xy}=\sum_{i=1}^n(x_i-\bar{x})(y_i-\bar{y})+\beta_1\sigma^2", 15.4
_RULE = 2000  # points, which overfill any frame
_FOOT = 1.0  # ems of a frame that stay clear, since navigation symbols are drawn over its text
_LEADING = 1.24  # the most ems from line to line that our estimates of height allow for
_POINT_MM = 25.4 / 72.27
_NARROWEST = 16

_ANY_COLUMN = TextBlock(20.0, 46.0, 3.85, in_columns=True)
_ANY_FRAME = TextBlock(24.0, 16.0, 3.85)


def _text_block(log: str, slides: bool) -> TextBlock:
    report = re.search(r"^slr-sym measures (.*)", log, re.MULTILINE)
    if report is None:
        raise TexError("it ends the run before the document begins")
    width, height, em, leading, words, formula, columns = map(float, report[1].replace("pt", " ").split())
    if slides and (excess := re.search(r"Overfull \\vbox \(([\d.]+)pt", log[report.end() :])):
        height = _RULE - float(excess[1]) - _FOOT * em
    # Our estimates are for Computer Modern, so a wider font has fewer of its ems to a line.
    broader = max(1.0, words / em / text_width(_WORDS), formula / em / _FORMULA_EMS)
    looser = max(1.0, leading / em / _LEADING)
    return TextBlock(
        round(width / em / broader, 1), round(height / em / looser, 1), em * _POINT_MM, columns > 1
    )


def _trial(preamble: Preamble, source: bytes, passes: int) -> tuple[str, Tex]:
    """The log, from pdfLaTeX unless the preamble or one of its packages asks for another engine."""
    tex = Tex(preamble.engine or "pdflatex", preamble.folder)
    try:
        return tex.log(source, passes), tex
    except TexError as error:
        others = [engine for engine in ("xelatex", "lualatex") if shutil.which(engine)]
        if preamble.engine or not others or not re.search("(?i)(xe|lua)(la)?tex|with pdftex", str(error)):
            raise
        tex = replace(tex, engine=others[0])
        return tex.log(source, passes), tex


def measured(output: Output, sections: int) -> tuple[TextBlock, Tex]:
    """The text block, and the TeX that takes the preamble. If none here does, a block that is likely to fit.

    A theme's navigation bar grows with the number of `sections`, which it learns on a second pass.
    """
    preamble, stationery, slides = output.preamble, output.stationery, output.slides
    if preamble is None or not output.is_latex or (output.fragment and not preamble.classes):
        return output.usual_room, Tex()
    stationery = replace(stationery, folder="")
    source = latex.trial_page(stationery, slides, sections, words=_WORDS, formula=_FORMULA, rule=_RULE)
    try:
        log, tex = _trial(preamble, source.encode(), 2 if slides else 1)
        room = _text_block(log, slides)
    except TexError as error:
        cause = re.sub(r"\(line \d+: ", "(at ", str(error))  # the line is the trial page's
        if output.suffix == ".pdf":
            raise InputError(f"{preamble.path}: {cause}") from None
        warnings.warn(f"{preamble.path} was not measured, so lines are kept short: {cause}", stacklevel=1)
        has_columns = "twocolumn" in preamble.class_options or r"\twocolumn" in stationery.commands
        return _ANY_FRAME if slides else _ANY_COLUMN if has_columns else ANY_PAGE, Tex()
    if room.width < _NARROWEST:
        raise InputError(
            f"{preamble.path}: its lines are {room.width} ems long, and a proof needs {_NARROWEST}"
        )
    return room, tex
