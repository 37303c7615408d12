"""Cells of cells as aligned text or as HTML, and numbers as cells."""

import math
from html import escape

Cells = list[list[str]]


def html_table(title: str, header: list[str], *rows: list[str]) -> str:
    """A table whose rows each start with their name."""
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(
        f"<tr><th>{escape(name)}</th>{''.join(f'<td>{escape(cell)}</td>' for cell in cells)}</tr>"
        for name, *cells in rows
    )
    table = f"<caption>{escape(title)}</caption><thead><tr>{head}</tr></thead><tbody>{body}</tbody>"
    return f"<table>{table}</table>"


def aligned(rows: Cells) -> list[str]:
    """Lines of text, with names to the left and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip() for row in rows
    ]


def number(value: float, digits: int = 6) -> str:
    """To this many significant digits."""
    return f"{value:.{digits}g}".replace("nan", "NaN").replace("inf", "Inf")


def p_value(p: float, log10_p: float) -> str:
    """From its logarithm, where it underflows."""
    if not -math.inf < log10_p < -300:
        return number(p, 3)
    exponent = math.floor(log10_p)
    mantissa, carry = f"{10 ** (log10_p - exponent):.2e}".split("e")
    return f"{mantissa}e{exponent + int(carry)}"
