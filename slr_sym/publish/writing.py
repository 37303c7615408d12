"""`notes`: everything that the command of that name does."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from slr_sym import course
from slr_sym.document.prose import prose
from slr_sym.errors import InputError
from slr_sym.proof.exposition import is_brief
from slr_sym.publish.attached import Illustrator
from slr_sym.publish.deck import Deck
from slr_sym.publish.fragment import Fragment
from slr_sym.publish.lecture import Lecture
from slr_sym.publish.matrix_part import with_further
from slr_sym.publish.output import Output
from slr_sym.publish.pdf import Tex, TexError
from slr_sym.publish.preamble import Preamble
from slr_sym.publish.problem_sheet import sheets
from slr_sym.publish.room import measured
from slr_sym.publish.selection import Item, Selection
from slr_sym.safe_files import refuse_to_overwrite, write_all
from slr_sym.typeset import Notation
from slr_sym.typeset.notation_file import load_notation
from slr_sym.worked.sample import BUILT_IN, Sample

MAX_DIGITS, MAX_PREDICTORS, MAX_TITLE = 12, 12, 200
_HAND_ROWS, _HAND_ROWS_ON_SLIDES = 30, 10


def notes(
    output: str | Path,
    *selection: Item,
    everything: bool = False,
    slides: bool = False,
    fragment: bool = False,
    heading_level: int | None = None,
    exercises: bool = False,
    preamble: str | Path | None = None,
    paper: str = "",
    notation: str | Path | Notation = "islr",
    conditional: bool | None = None,
    detail: str = "full",
    proofs: str | Sequence[str] = "",
    clicks: bool = False,
    data: Sample | Sequence[Sample] = (),
    title: str = "",
    author: str = "",
    date: str = "",
    digits: int = 4,
    seed: int = 1,
    examples: bool = True,
    figures: bool = True,
    quote_lemmas: bool = False,
    force: bool = False,
    keep_output: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> list[Path]:
    """Write lecture notes to `output`, whose suffix picks the format, and return the documents' paths.

    `selection` holds topics, names of results, paths of Python files, or derivations; by default, the core
    lecture. A step that does not check raises `StepError`, and then nothing is written. `proofs` is "all",
    "none" or names: the results that are proved in the main text, and not in an appendix. `conditional` shows
    results as conditional on x, in place of taking x as fixed; by default the notation decides.

    A file that slr-sym did not write, or that was edited since, needs `force`. Even then it is kept under
    another name, with a warning, unless it is `output` itself and `keep_output` is false.
    """
    samples = [data] if isinstance(data, Sample) else list(data) or [BUILT_IN]
    brief = is_brief(detail)
    _check(digits, seed, (title, author, date), samples)
    if clicks and not slides:
        raise InputError("--clicks needs --slides")
    if exercises and proofs:
        raise InputError(
            "--proofs chooses the proofs of a lecture: a problem sheet has its own in its solutions"
        )
    if fragment and (author or date):
        raise InputError("a fragment has no title, so it takes no --author or --date")
    own = Preamble(preamble) if preamble else None
    outputs = [Output(Path(output), slides, fragment, heading_level, paper.lower(), own)]
    if exercises:
        outputs.append(replace(outputs[0], path=Path(output).with_stem(f"{Path(output).stem}-solutions")))
    documents = list(dict.fromkeys(path for each in outputs for path in (each.path, each.source)))
    symbols = load_notation(notation, own.expand) if own else load_notation(notation)
    symbols = symbols.conditioned(conditional)
    progress("Checking every step")
    chosen = Selection(selection, everything, proofs)
    progress("Working the examples")
    samples[0] = with_further(samples, chosen.in_order)
    illustrator = Illustrator(outputs[0].figure_suffix, slides, digits, progress) if figures else None
    if exercises:
        contents, symbols = sheets(
            chosen, samples[0], symbols, title=title, seed=seed, digits=digits, brief=brief
        )
    elif fragment:
        by_topic = all(item in course.TOPICS for item in selection)
        part = Fragment(
            chosen,
            samples[0],
            symbols,
            illustrator,
            brief=brief,
            digits=digits,
            examples=examples,
            by_topic=by_topic,
        )
        contents, symbols = [part.document()], part.notation
    else:
        kind = partial(Deck, clicks=clicks) if slides else Lecture
        lecture = kind(
            chosen,
            samples,
            symbols,
            illustrator,
            brief=brief,
            digits=digits,
            examples=examples,
            quote_lemmas=quote_lemmas,
            hand_rows=_HAND_ROWS_ON_SLIDES if slides else _HAND_ROWS,
        )
        contents, symbols = [lecture.document(title)], lecture.notation
    progress("Typesetting")
    for content in contents:
        content.author, content.date = prose(author), prose(date)
    room, tex = measured(outputs[0], len(contents[0].sections))
    files = {
        each: each.files(content, symbols, room) for each, content in zip(outputs, contents, strict=True)
    }
    sources = {path: content for each in files.values() for path, content in each.items()}
    named = [] if keep_output else [Path(output)]
    refuse_to_overwrite([*documents, *sources], force, named)
    write_all(sources, force, named)
    for each, its_files in files.items():
        if each.suffix == ".pdf":
            progress(f"Compiling {each.source.name}")
            write_all({each.path: _compiled(each, its_files, tex)}, force, named)
    return documents


def _compiled(output: Output, files: Mapping[Path, bytes], tex: Tex) -> bytes:
    figures = {path.relative_to(output.path.parent).as_posix(): content for path, content in files.items()}
    try:
        return tex.pdf(figures.pop(output.source.name), figures)
    except TexError as error:
        raise InputError(f"wrote {output.source}, but {error}") from None


def _check(digits: int, seed: int, heading: Sequence[str], samples: Sequence[Sample]) -> None:
    if not 2 <= digits <= MAX_DIGITS:
        raise InputError(f"digits must be from 2 to {MAX_DIGITS}, not {digits}")
    if not 0 <= seed < 2**32:
        raise InputError(f"the seed must be from 0 to {2**32 - 1}, not {seed}")
    if not all(isinstance(sample, Sample) for sample in samples):
        raise InputError("data must be a slr_sym.Sample(x, y), or a list of them")
    if len(samples) > MAX_PREDICTORS:
        raise InputError(f"the notes compare at most {MAX_PREDICTORS} predictors, not {len(samples)}")
    if any(
        len(text) > MAX_TITLE
        for text in (*heading, *(name for s in samples for name in (s.x_name, s.y_name)))
    ):
        raise InputError(
            f"a title, an author, a date or a column's label may have at most {MAX_TITLE} characters"
        )
    for sample in samples:
        sizes = [sample.fit.slope, *sample.sums.moments().values()]
        if any(size and not 1e-140 < abs(size) < 1e140 for size in sizes):
            raise InputError("the data's sums of squares lie outside 10^-140 to 10^140: change their units")
