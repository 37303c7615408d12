"""The `slr-sym` command: its subcommands, and how errors reach the user."""

import sys

import typer

from slr_sym.errors import InputError

app = typer.Typer(
    help="Derive, typeset, compute and verify simple linear regression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _main() -> None:
    pass


def run() -> None:
    try:
        app()
    except (InputError, OSError) as error:
        print(f"slr-sym: {error}", file=sys.stderr)
        sys.exit(2)
