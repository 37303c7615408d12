"""A command's `--help`, which names what each parameter takes and never its Python type."""

from collections import defaultdict
from enum import Enum
from typing import Any

from typer.core import TyperCommand


class PlainCommand(TyperCommand):
    """Lists its parameters itself, since Typer shows types such as <bool>, differently in each version."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        """One section for the arguments, one for the options, and one for each `rich_help_panel`."""
        parameters: list[Any] = self.get_params(ctx)
        sections = defaultdict(list)
        for parameter in parameters:
            usual = "Arguments" if parameter.param_type_name == "argument" else "Options"
            panel = getattr(parameter, "rich_help_panel", None)
            sections[panel or usual].append((_spelling(parameter), _meaning(parameter)))
        for title, rows in sections.items():
            with formatter.section(title):
                formatter.write_dl(rows)


def _spelling(parameter: Any) -> str:
    value = parameter.metavar or parameter.name.upper()
    if parameter.param_type_name == "argument":
        return str(value)
    names = ", ".join(sorted(parameter.opts, key=len))
    return " / ".join([names, *parameter.secondary_opts]) if parameter.is_flag else f"{names} {value}"


def _meaning(parameter: Any) -> str:
    default = parameter.default
    if parameter.secondary_opts and default is not None:
        default = (parameter.opts if default else parameter.secondary_opts)[0]
    elif isinstance(default, Enum):
        default = default.value
    is_shown = isinstance(default, str | int | float) and default is not False and default != ""
    return f"{parameter.help} Default: {default}." if is_shown else str(parameter.help)
