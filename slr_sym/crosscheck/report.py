"""The outcome of a verification, as one table for terminals and notebooks."""

from dataclasses import dataclass
from html import escape
from textwrap import fill

_WIDTH = 100


@dataclass(frozen=True)
class Check:
    name: str
    cells: tuple[str, ...]
    ok: bool | None
    """None for a line that informs and checks nothing, such as a cited theorem."""
    remark: str = ""

    @property
    def row(self) -> tuple[str, ...]:
        verdict = {True: "ok", False: "FAILED", None: ""}[self.ok]
        return (self.name, *self.cells, "; ".join(filter(None, (verdict, self.remark))))


@dataclass(frozen=True)
class Section:
    title: str
    headings: tuple[str, ...]
    checks: tuple[Check, ...]


@dataclass(frozen=True, repr=False)
class Report:
    sections: tuple[Section, ...]

    @property
    def checks(self) -> list[Check]:
        return [check for section in self.sections for check in section.checks if check.ok is not None]

    @property
    def failures(self) -> list[Check]:
        return [check for check in self.checks if not check.ok]

    @property
    def ok(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.ok

    @property
    def conclusion(self) -> str:
        if self.ok:
            return f"All {len(self.checks)} checks passed."
        names = ", ".join(dict.fromkeys(check.name for check in self.failures))
        return f"{len(self.failures)} of {len(self.checks)} checks FAILED: {names}."

    def __repr__(self) -> str:
        lines = []
        for section in self.sections:
            rows = [section.headings, *(check.row for check in section.checks)]
            widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
            rows.insert(
                1,
                tuple("-" * width if heading else "" for width, heading in zip(widths, rows[0], strict=True)),
            )
            lines += [
                fill(section.title, _WIDTH),
                *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows),
                "",
            ]
        return "\n".join([*lines, fill(self.conclusion, _WIDTH, break_on_hyphens=False)])

    def _repr_html_(self) -> str:
        span = max(len(section.headings) for section in self.sections)

        def row(tag: str, cells: tuple[str, ...], style: str = "") -> str:
            spans = [1] * (len(cells) - 1) + [span - len(cells) + 1]
            parts = (
                f'<{tag} colspan="{width}" style="text-align:left;{style}">{escape(cell)}</{tag}>'
                for cell, width in zip(cells, spans, strict=True)
            )
            return f"<tr>{''.join(parts)}</tr>"

        rows = []
        for section in self.sections:
            rows += [row("th", (section.title,), "padding-top:1em"), row("th", section.headings)]
            rows += [
                row("td", c.row, "color:#c00;font-weight:bold" * (c.ok is False)) for c in section.checks
            ]
        return f"<table>{''.join(rows)}{row('th', (self.conclusion,), 'padding-top:1em')}</table>"
