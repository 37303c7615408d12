"""The `slr-sym` command: its subcommands, and how errors reach the user."""

import atexit
import gc
import sys

import typer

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


def run() -> None:
    # Mathematics needs more than a legacy code page has, and must not crash a pipe that uses one.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    atexit.register(gc.freeze)  # a last collection of all that was imported only delays the exit
    try:
        app()
    except (InputError, OSError) as error:
        print(f"slr-sym: {error}", file=sys.stderr)
        sys.exit(2)
