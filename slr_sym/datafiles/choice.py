"""Match the columns that the user asks for with those of the table."""

from collections.abc import Sequence

from slr_sym.datafiles.cells import quoted
from slr_sym.datafiles.header import name_key
from slr_sym.datafiles.table import DataTable, plain_name
from slr_sym.errors import InputError

_LISTED = 60


def choose(
    table: DataTable, xs: Sequence[str], y: str | None, weights: str | None
) -> tuple[list[int], int, list[int]]:
    """The positions, from 0, of each x, of y, and of the weights if there are any."""
    x_columns = [_position(table, x, "--x") for x in xs]
    y_column = None if y is None else _position(table, y, "--y")
    weight_columns = [] if weights is None else [_position(table, weights, "--weights")]
    if x_columns and y_column is not None:
        return x_columns, y_column, weight_columns
    free = [j for j in _real_columns(table) if j not in (*x_columns, y_column, *weight_columns)]
    needed = [option for option, given in (("--x", xs), ("--y", y)) if not given]
    if len(free) < len(needed):
        raise InputError(f"a fit needs two columns with values; {_listing(table)}")
    if len(free) > len(needed):
        raise InputError(f"choose with {' and '.join(needed)}; {_listing(table)}")
    if [name_key(table.names[j]) for j in free] == ["y", "x"]:
        free.reverse()
    return x_columns or free[:1], free[-1] if y_column is None else y_column, weight_columns


def _real_columns(table: DataTable) -> list[int]:
    """All but the empty columns and, where others have names, an index or a margin without one."""
    named = [j for j, name in enumerate(table.names) if name]
    filled = {j for row in table.sample for j, cell in enumerate(row[: len(table.names)]) if cell}
    return named if len(named) > 1 else sorted(filled.union(named))


def _position(table: DataTable, wanted: str, option: str) -> int:
    for key in (plain_name, name_key):
        found = [j for j, name in enumerate(table.names) if name and key(name) == key(wanted)]
        if len(found) > 1:
            ways = " or ".join(f"{option} {j + 1}" for j in found)
            raise InputError(f"{len(found)} columns are called {quoted(wanted)}; choose by position: {ways}")
        if found:
            return found[0]
    if wanted.strip() in (str(j + 1) for j in range(len(table.names))):
        return int(wanted) - 1
    raise InputError(f"there is no column {quoted(wanted)}; {_listing(table)}")


def _listing(table: DataTable) -> str:
    if not any(table.names):
        return f"the table has no header, so its columns are 1 to {len(table.names)}"
    names = [quoted(name) for name in table.names if name]
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return f"the columns are {', '.join(names[:_LISTED])}{more}"
