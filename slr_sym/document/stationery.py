"""What a LaTeX document is written on: the lecturer's preamble or ours, and a size of paper."""

from dataclasses import dataclass

PAPERS = ("a4", "letter")


@dataclass(frozen=True)
class Stationery:
    """`preamble` is the lecturer's own LaTeX. All else says what it does, so that ours can do the rest."""

    preamble: str = ""
    document_class: str = ""
    commands: frozenset[str] = frozenset()
    """Those that it uses, such as \\author or \\usetheme."""
    packages: frozenset[str] = frozenset()
    renewed: tuple[str, ...] = ()
    """Our environments that it redefines, which must exist before it does."""
    folder: str = ""
    """From the document to the files that the preamble reads, if they are elsewhere."""
    paper: str = ""

    @property
    def has_theme(self) -> bool:
        """Whether the look of slides is the lecturer's."""
        return bool(self.document_class or {r"\usetheme", r"\useoutertheme"} & self.commands)
