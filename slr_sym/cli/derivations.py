"""The commands `derive`, `list` and `prove`."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from slr_sym.errors import InputError

if TYPE_CHECKING:
    from slr_sym.proof import Model
    from slr_sym.typeset import Notation

NotationName = Annotated[
    str | None,
    typer.Option(
        "--notation",
        metavar="NAME",
        help="islr, kutner, wooldridge, or a TOML file: for reading and printing.",
    ),
]
ModelEquation = Annotated[
    str | None,
    typer.Option(
        "--model", metavar="LATEX", help=r"The model's equation, such as 'y_i = \beta_1 x_i + \epsilon_i'."
    ),
]
Hypotheses = Annotated[
    list[str] | None, typer.Option("--given", metavar="LATEX", help="A hypothesis. Repeat it for several.")
]
Errors = Annotated[
    Literal["uncorrelated", "independent", "normal"] | None,
    typer.Option(
        help="What is assumed of the errors. If normal, an estimator gets its law, test and interval."
    ),
]
Predictors = Annotated[
    Literal["fixed", "random", "endogenous"] | None,
    typer.Option(
        help="random: the errors' assumptions hold given x. endogenous: errors may be related to x."
    ),
]
Conditional = Annotated[
    bool | None,
    typer.Option(
        "--conditional/--fixed-x",
        help="Show results as conditional on x, or with x fixed. By default the notation decides.",
        show_default=False,
    ),
]


def _notation(name: str, preamble: Path | None) -> "Notation":
    from slr_sym.typeset.notation_file import load_notation

    if preamble is None:
        return load_notation(name)
    from slr_sym.publish.preamble import Preamble

    return load_notation(name, Preamble(preamble).expand)


def _read_options(
    model: str | None,
    errors: Errors,
    predictors: Predictors,
    notation: str | None,
    preamble: Path | None = None,
) -> "tuple[Model | None, Notation | None]":
    from slr_sym.proof import ordinary

    symbols = None if notation is None else _notation(notation, preamble)
    stated = None
    if model is not None:
        from slr_sym.reader import read_model

        stated = read_model(model, symbols)
    if errors or predictors:
        stated = (stated or ordinary).assuming(errors=errors, predictors=predictors)
    return stated, symbols


def derive(
    subject: Annotated[
        str, typer.Argument(metavar="NAME or LATEX", help="A name from `list`, an expression, or a claim.")
    ],
    latex: Annotated[bool, typer.Option("--latex", help="Print the inside of a LaTeX proof.")] = False,
    model: ModelEquation = None,
    errors: Errors = None,
    predictors: Predictors = None,
    given: Hypotheses = None,
    notation: NotationName = None,
    detail: Annotated[Literal["full", "brief"], typer.Option(help="full, or brief: fewer steps.")] = "full",
    conditional: Conditional = None,
    preamble: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Defines the macros that your notation file uses.")
    ] = None,
) -> None:
    """Print one derivation, with every step checked."""
    from slr_sym import api
    from slr_sym.typeset import get_notation

    stated, symbols = _read_options(model, errors, predictors, notation, preamble)
    derivation = api.derive(subject, stated, given=given or (), notation=symbols)
    shown = (symbols or get_notation("islr")).conditioned(conditional)
    print((derivation.latex if latex else derivation.text)(shown, detail), end="")
    raise typer.Exit(derivation.status == "refuted")


def list_results(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[NAME]", help="A result or a topic, to see its labelled statements."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Prove each, and print JSON with its statement.")
    ] = False,
) -> None:
    """List the built-in results, by topic."""
    from slr_sym import course
    from slr_sym.typeset import latex

    def in_latex(conditions: Iterable[Any]) -> list[str]:
        return [latex(each) + (r" \text{ in every row}" if each.every else "") for each in conditions]

    chosen = course.everything() if name is None else course.select(name)
    if as_json:
        entries = [
            {
                "name": derivation.name,
                "topic": derivation.topic,
                "title": derivation.title,
                "statement": latex(derivation.statement),
                "conditions": in_latex(derivation.conditions),
                "assumptions": list(map(str, derivation.assumptions)),
                "cited": list(map(str, derivation.cited)),
                "results": [
                    {
                        "label": result.own_label,
                        "statement": latex(result.statement),
                        "conditions": in_latex([*result.given, *result.conditions]),
                        "status": "cited" if result.cited else "proved",
                    }
                    for result in derivation.results
                ],
            }
            for derivation in chosen
        ]
        print(json.dumps(entries, indent=2))
        return
    if name is not None:
        for derivation in chosen:
            print(f"{derivation.name}: {derivation.title}")
            print("".join(f"  {label:20} {says}\n" for label, says in derivation.labels.items()), end="")
        return
    for topic in map(course.topic, course.TOPICS):
        print(topic.name + " (core lecture)" * (topic.name in course.CORE_TOPICS))
        for derivation in topic.derivations:
            print(f"  {derivation.name:27} {derivation.title}")


def prove(
    claim: Annotated[str, typer.Argument(metavar="LATEX", help="An equation or an inequality.")],
    model: ModelEquation = None,
    errors: Errors = None,
    predictors: Predictors = None,
    given: Hypotheses = None,
    notation: NotationName = None,
) -> None:
    """Decide one claim: proved, refuted with a small data set, or undecided."""
    from slr_sym import api

    stated, symbols = _read_options(model, errors, predictors, notation)
    verdict = api.prove(claim, stated, given=given or (), notation=symbols)
    if verdict.status == "undecided" and not re.search(
        r"[=<>≤≥≠→]|\\(le|ge|ne|lt|gt|equiv|approx|sim|to|\w*arrow)", claim
    ):
        raise InputError("a claim needs a relation sign, such as = or <")
    print(verdict)
    if verdict:
        print("To see the steps, run `slr-sym derive` with the same arguments.")
    raise typer.Exit(verdict.status == "refuted")
