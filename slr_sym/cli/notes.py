"""The `notes` command."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from slr_sym.cli.derivations import Conditional
from slr_sym.cli.options import XColumns, YColumn, with_hints
from slr_sym.cli.progress import progress
from slr_sym.datafiles.hints import Hints
from slr_sym.errors import InputError


class Detail(StrEnum):
    full = "full"
    brief = "brief"


def _content(*names: str, **settings: Any) -> Any:
    return Option(*names, rich_help_panel="What the notes hold", **settings)


def _own(*names: str, **settings: Any) -> Any:
    return Option(*names, rich_help_panel="In your own notes", **settings)


@contextmanager
def _warnings_as_lines() -> Iterator[None]:
    """Even after an error, since a warning may say where a file was kept."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        warnings.simplefilter("ignore", DeprecationWarning)  # what one library tells another
        try:
            yield
        finally:
            for message in dict.fromkeys(str(warning.message) for warning in caught):
                print(f"slr-sym: {message}", file=sys.stderr)


def _samples(
    path: Path, x: list[str] | None, y: str | None, labels: list[str], y_label: str, hints: Hints
) -> list[Any]:
    from slr_sym.datafiles.dataset import read
    from slr_sym.publish import Sample
    from slr_sym.worked.sample import Origin

    datasets, samples = read(path, x=x, y=y, hints=hints), []
    if labels and len(labels) != len(datasets):
        raise InputError(f"give one --x-label for each of the {len(datasets)} predictors, or none")
    for d, label in zip(datasets, labels or [""] * len(datasets), strict=True):
        names, origin = (label or d.x_name, y_label or d.y_name), Origin(d.row_numbers, d.rows, (*d.remarks,))
        samples.append(Sample(d.x, d.y, *names, d.note, d.x_is_date, origin=origin))
        with d.named_in_errors():
            samples[-1].fit  # noqa: B018
    return samples


@with_hints
def notes(
    selection: Annotated[
        list[str] | None,
        Argument(metavar="TOPIC|NAME|FILE.py", help="By default, the core lecture."),
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output", "-o", metavar="FILE", help="A .tex, .pdf, .md, .qmd or .html. Default: notes.tex."
        ),
    ] = None,
    everything: Annotated[bool, Option("--all", help="The whole course.")] = False,
    slides: Annotated[
        bool, Option("--slides", help="A lecture in beamer, with an appendix of proofs.")
    ] = False,
    fragment: Annotated[
        bool, _own("--fragment", help="Only the results named, to \\input or include.")
    ] = False,
    heading_level: Annotated[
        int | None, _own(metavar="N", help="A fragment's top headings: 1 is \\section or #; 0 for none.")
    ] = None,
    preamble: Annotated[
        Path | None, _own(metavar="FILE", help="Your class, packages, macros and theme.")
    ] = None,
    author: Annotated[str, _own(metavar="TEXT", help="Stands under the title.")] = "",
    date: Annotated[str, _own(metavar="TEXT", help="Stands under the author.")] = "",
    paper: Annotated[str, _own(metavar="SIZE", help="a4 (the default) or letter.")] = "",
    exercises: Annotated[bool, Option("--exercises", help="A problem sheet, and its solutions.")] = False,
    notation: Annotated[
        str, Option(metavar="NAME", help="islr, kutner, wooldridge or a TOML file.")
    ] = "islr",
    conditional: Conditional = None,
    data: Annotated[Path | None, Option(metavar="FILE", help="Data for the worked examples.")] = None,
    x: XColumns = None,
    y: YColumn = None,
    force: Annotated[
        bool, Option("--force", help="Replace the file that -o names. Others of yours get a new name.")
    ] = False,
    detail: Annotated[Detail, _content(help="full, or brief: without routine steps.")] = Detail.full,
    proofs: Annotated[
        str,
        _content(metavar="all|none|NAME,NAME", help="The proofs in the main text. Others go in an appendix."),
    ] = "",
    clicks: Annotated[bool, _content("--clicks", help="On slides, show a proof a step at a click.")] = False,
    title: Annotated[str, _content(metavar="TEXT", help="The document's title.")] = "",
    x_label: Annotated[list[str] | None, _content(metavar="TEXT", help="What to call the predictor.")] = None,
    y_label: Annotated[str, _content(metavar="TEXT", help="What to call the response.")] = "",
    digits: Annotated[int, _content(metavar="N", help="Significant figures.")] = 4,
    seed: Annotated[int, _content(metavar="N", help="Picks the questions of the problem sheet.")] = 1,
    examples: Annotated[bool, _content(help="Worked examples.")] = True,
    figures: Annotated[bool, _content(help="Figures.")] = True,
    quote_lemmas: Annotated[
        bool, _content("--quote-lemmas", help="State lemmas without deriving them.")
    ] = False,
    *,
    hints: Hints,
) -> None:
    """Write lecture notes, slides or a problem sheet, with every step checked."""
    if data is None and (x or y or x_label or y_label or hints != Hints()):
        raise InputError("options that describe a data file need --data FILE")
    with _warnings_as_lines(), progress("Loading") as show:
        from slr_sym import publish
        from slr_sym.proof import StepError

        try:
            written = publish.notes(
                output or "notes.tex",
                *(selection or []),
                everything=everything,
                slides=slides,
                fragment=fragment,
                heading_level=heading_level,
                preamble=preamble,
                author=author,
                date=date,
                paper=paper,
                exercises=exercises,
                notation=notation,
                conditional=conditional,
                detail=detail,
                proofs=proofs,
                clicks=clicks,
                data=_samples(data, x, y, x_label or [], y_label, hints) if data else (),
                title=title,
                digits=digits,
                seed=seed,
                examples=examples,
                figures=figures,
                quote_lemmas=quote_lemmas,
                force=force,
                keep_output=output is None,
                progress=show,
            )
        except StepError as error:
            print(f"{error}\nNothing was written.", file=sys.stderr)
            raise Exit(1) from None
    print(f"Wrote {', '.join(map(str, written))}")
