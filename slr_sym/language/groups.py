"""Groups of rows that share a value of one column. A group's size and means are columns, like any other."""

from slr_sym.errors import InputError
from slr_sym.language.build import Eq, define, total
from slr_sym.language.indicators import indicator
from slr_sym.language.nodes import Column, Expression, Named, Total, i, j
from slr_sym.language.setting import epsilon, x, y, z


def over_group(column: Column | None, by: Column) -> Total:
    """The sum of a column over the rows in the group of row i; with no column, their number."""
    for each in (by, column):
        if each is not None and not isinstance(each, Column):
            raise InputError(f"{each} is not a column: make it one with `define`")
    same = indicator(Eq(by[j], by[i]))
    return Total(j, same if column is None else same * column[j])


def group_size(by: Column = x) -> Column:
    """In each row, the number of rows that have its value of `by`."""
    size: Column = define("<n>", over_group(None, by))
    return size


def group_mean(column: Column, by: Column = x) -> Column:
    """In each row, a column's mean over the rows that have its value of `by`."""
    value = over_group(column, by) / group_size(by)
    label = f"<{column.label}>" if column in (x, y, z, epsilon) else column.label
    average: Column = define(rf"\bar{{{label}}}", value)
    return average


def group_count(by: Column = x) -> Expression:
    """The number of different values of `by`."""
    return Named("c", total(1 / group_size(by)))


def pure_error(response: Column) -> Named:
    """The sum of squares about the means at each value of x."""
    return Named(r"\mathrm{SSPE}", total((response - group_mean(response)) ** 2))


def lack_of_fit(response: Column, fitted: Column) -> Named:
    """The sum of squares of those means about the fitted values."""
    return Named(r"\mathrm{SSLF}", total((group_mean(response) - fitted) ** 2))
