"""Renew the ready-made derivations in a folder."""

from pathlib import Path

import typer

from slr_sym.publish.library import write_library


def renew(folder: Path) -> None:
    """Write each topic, and the index, into the folder."""
    print(f"Wrote {len(write_library(folder))} files in {folder}")


typer.run(renew)
