"""What the user asked for: topics, results by name, and the derivations in their own Python files."""

import re
import runpy
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from slr_sym import course
from slr_sym.errors import InputError
from slr_sym.proof import Derivation, StepError, with_lemmas
from slr_sym.proof.blocks import Cited, Result, slug
from slr_sym.proof.derivation import OutOfReach
from slr_sym.worked.matrix_examples import in_matrix_form

Item = str | Path | Derivation
_TITLE, _MATRIX_TITLE = "Simple linear regression", "Linear regression in matrix form"
GENERAL_SUBTITLE = "Derivations, step by step"


def _proved(derivation: Derivation, source: str) -> Derivation:
    if isinstance(derivation, OutOfReach):
        error = StepError(f"{source} is {derivation.status}: {derivation.reason}")
        error.args = (error.problem,)
        raise error
    with_lemmas([derivation])  # a derivation is checked when its steps are first read
    return derivation


@contextmanager
def located_in(file: str) -> Iterator[None]:
    """Turn whatever an author's code raises into an error that starts with their file and line."""
    try:
        yield
    except StepError:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        place = f"{file}:{line}" if line else file
        kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
        raise InputError(f"{place}: {kind}{getattr(error, 'msg', error)}") from error


def _load(path: Path) -> tuple[str, list[Derivation]]:
    """Run a lecturer's file as Python would. Returns its docstring's title, and its derivations."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    sys.path.insert(0, str(path.resolve().parent))
    try:
        with located_in(str(path)):
            names = runpy.run_path(str(path))
            found = [_proved(d, f"{path}: {name}") for name, d in names.items() if isinstance(d, Derivation)]
    finally:
        sys.path.remove(str(path.resolve().parent))
    if not found:
        raise InputError(
            f"{path} holds no derivation: use @derivation, or give a name to what slr_sym.derive returns"
        )
    title = re.split("[:\n]", (names["__doc__"] or "").strip())[0].rstrip(".")
    return title or path.stem, found


class Selection:
    """`chosen` is what was asked for, and `in_order` is that with the lemmas it needs.

    `proofs` holds those to prove in the main text, or is None if the user left that open.
    """

    def __init__(
        self, items: Sequence[Item], everything: bool = False, proofs: str | Sequence[str] = ""
    ) -> None:
        self.is_default = not items and not everything
        self.chosen = course.everything() if everything else [] if items else course.core()
        self._files: dict[Derivation, str] = {}
        for item in items:
            if isinstance(item, Derivation):
                self.chosen.append(_proved(item, "the derivation"))
            elif isinstance(item, Path) or item.lower().endswith(".py"):
                title, found = _load(Path(item))
                self.chosen += found
                self._files |= dict.fromkeys(found, title)
            else:
                self.chosen += course.select(item)
        needed = with_lemmas(self.chosen)
        topics = [name for name in course.TOPICS if any(d.topic == name for d in needed)]
        self._course = [d for name in topics for d in course.topic(name).derivations if d in needed]
        self.in_order = with_lemmas([*self._course, *needed])
        sections = list(dict.fromkeys(map(self.section, self.chosen)))
        own = list(dict.fromkeys(self._files.values()))
        self.is_in_matrices = all(map(in_matrix_form, self.in_order))
        general = _MATRIX_TITLE if self.is_in_matrices else _TITLE
        self.title = own[0] if len(own) == 1 else general
        only = sections[0] if len(sections) == 1 and len(self.chosen) > 1 else ""
        one = self.chosen[0].title if len(self.chosen) == 1 else only
        self.subtitle = "" if own else one or GENERAL_SUBTITLE
        self.proofs = (
            self._named(proofs.split(",") if isinstance(proofs, str) else proofs) if proofs else None
        )

    def _named(self, names: Sequence[str]) -> set[Derivation]:
        """What `--proofs` names: results, topics, all or none."""
        found: set[Derivation] = set()
        for name in filter(None, map(str.strip, names)):
            wanted = slug(name).lower()
            matches = [d for d in self.in_order if wanted in ("all", d.name.lower(), d.topic or None)]
            if not matches and wanted != "none":
                known = ", ".join(dict.fromkeys(d.name for d in self.in_order))
                raise InputError(
                    f"--proofs names {name!r}, which these notes do not hold: use all, none or {known}"
                )
            found.update(matches)
        return found

    def is_built_in(self, derivation: Derivation) -> bool:
        """Whether it belongs to the course."""
        return derivation in self._course

    def section(self, derivation: Derivation) -> str:
        """The title of the section that it stands in."""
        if self.is_built_in(derivation):
            return course.TOPICS[derivation.topic]
        return self._files.get(derivation, "Further results")

    def position(self, result: Result | Cited) -> tuple[int, int]:
        """A key that sorts results into the order in which they are derived."""
        return [d is result.owner for d in self.in_order].index(True), result.owner.results.index(result)
