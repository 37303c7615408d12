"""The ready-made files of derivations/: one .tex and one .md for each topic, and an index."""

from pathlib import Path

from slr_sym import course
from slr_sym.document.numbering import Document
from slr_sym.document.prose import Prose, listed
from slr_sym.document.writers.markdown import Markdown
from slr_sym.publish.writing import notes
from slr_sym.safe_files import write_all
from slr_sym.typeset import get_notation

RENEW = "python -m slr_sym.publish derivations"


def write_library(folder: Path) -> list[Path]:
    """Each topic quotes the lemmas that other topics derive, so that no proof is printed twice."""
    written = [
        path
        for name in course.TOPICS
        for suffix in (".tex", ".md")
        for path in notes(
            folder / f"{name}{suffix}",
            name,
            fragment=suffix == ".tex",
            examples=False,
            figures=False,
            quote_lemmas=True,
            force=True,
        )
    ]
    topics = [course.topic(name) for name in course.TOPICS]
    conditions = {d: listed(d.conditions) for topic in topics for d in topic.derivations}
    writer = Markdown(Document(Prose(), []), get_notation("islr"))
    index = writer.render("index.md.jinja", topics=topics, conditions=conditions, renew=RENEW)
    write_all({folder / "README.md": index.encode()}, force=True, named=[folder / "README.md"])
    return [*written, folder / "README.md"]
