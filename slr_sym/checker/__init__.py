"""Finding the formulas in a lecturer's own notes, and judging each link of each chain."""

import os
from pathlib import Path

from slr_sym.checker.claims import prove_latex as prove_latex
from slr_sym.checker.claims import read_expression as read_expression
from slr_sym.checker.findings import Finding as Finding
from slr_sym.checker.findings import Status as Status
from slr_sym.checker.meaning.context import Context
from slr_sym.checker.notes import Notes
from slr_sym.checker.reading.chains import chains
from slr_sym.checker.reading.documents import formulas
from slr_sym.checker.silencing import silenced
from slr_sym.typeset import Notation, get_notation


def check(path: str | os.PathLike[str], notation: str | Notation | None = None) -> list[Finding]:
    """One finding for each link of each chain in a file and the files that it includes.

    The document's conventions are worked out from it, unless `notation` names them.
    """
    context = Context() if notation is None else Context.following(get_notation(notation))
    return list(silenced(Notes(chains(formulas(Path(path))), context).findings()))
