"""The ready-made files of derivations/: one .tex and one .md for each topic, and an index."""

import re
from pathlib import Path

from slr_sym import course
from slr_sym.publish.document import Document, Math
from slr_sym.publish.files import write_all
from slr_sym.publish.formats.markdown import Markdown
from slr_sym.publish.writing import notes
from slr_sym.typeset import latex

RENEW = "python -m slr_sym.publish derivations"


def _in_one_line(formula: str) -> str:
    r"""For a table's cell on GitHub, where \cr can end a matrix's row but a double backslash cannot."""
    return re.sub(r"\\\\(\[\w+\])?", r"\\cr", formula)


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
    statements = {d: (Math(_in_one_line(latex(d.statement))),) for topic in topics for d in topic.derivations}
    writer = Markdown(Document((), []), quarto=False)
    index = writer.render("index.md.jinja", topics=topics, statements=statements, renew=RENEW)
    write_all({folder / "README.md": index.encode()}, force=True, named=[folder / "README.md"])
    return [*written, folder / "README.md"]
