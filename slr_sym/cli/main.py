"""The `slr-sym` command: its subcommands, and how errors reach the user."""

import atexit
import gc
import signal
import sys
from typing import Annotated

import typer

from slr_sym import __version__
from slr_sym.cli import derivations
from slr_sym.cli.check import check
from slr_sym.cli.fit import fit
from slr_sym.cli.notes import notes
from slr_sym.cli.verify import verify
from slr_sym.errors import InputError

app = typer.Typer(
    help="Derive, typeset, compute and verify simple linear regression.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command("notes")(notes)
app.command("check")(check)
app.command("fit")(fit)
app.command("verify")(verify)
app.command("derive")(derivations.derive)
app.command("list")(derivations.list_results)
app.command("prove", context_settings={"ignore_unknown_options": True})(derivations.prove)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"slr-sym {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """Options that come before the command."""


def run() -> None:
    # Mathematics needs more than a legacy code page has.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    if hasattr(signal, "SIGPIPE"):  # or `| head` would give status 1, which means "refuted"
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    atexit.register(gc.freeze)  # a last collection of all that was imported only delays the exit
    try:
        app()
    except (InputError, OSError) as error:
        print(f"slr-sym: {error}", file=sys.stderr)
        sys.exit(2)
