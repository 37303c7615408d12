"""`slr-sym check`: the mistakes in a lecturer's own notes."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from slr_sym.cli.progress import progress


def check(
    files: Annotated[
        list[Path], typer.Argument(help="Folders, or notes: .tex, .Rnw, .md, .qmd, .Rmd, .ipynb, .txt.")
    ],
    notation: Annotated[
        str | None,
        typer.Option(
            help="islr, kutner, wooldridge or a TOML file. By default the notes' own is worked out."
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Show every link, whatever its status.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print every finding as JSON.")] = False,
) -> None:
    """Find the formulas in your own notes, and judge every link of every chain."""
    with progress("Reading the notes") as show:
        from slr_sym import checker
        from slr_sym.checker.report import report
        from slr_sym.typeset.notation_file import load_notation

        chosen = None if notation is None else load_notation(notation)
        findings, problems = checker.check_files(files, chosen, show)
    if as_json:
        print(json.dumps([asdict(finding) for finding in findings], indent=1))
    elif findings or not problems:
        print(report(findings, everything))
    for problem in problems:
        typer.echo(f"slr-sym: {problem}", err=True)
    raise typer.Exit(2 if problems else int(any(finding.status.is_mistake for finding in findings)))
