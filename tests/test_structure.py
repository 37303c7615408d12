"""What keeps the package readable: an order to read it in, one meaning a name, and help for every name."""

import ast
import graphlib
import inspect
import pydoc
from collections import defaultdict
from functools import cached_property
from pathlib import Path

import grimp
import pytest

import slr_sym as slr
from slr_sym import symbols
from slr_sym.language.nodes import Term
from slr_sym.proof.page import Page
from slr_sym.proof.working import Working

PACKAGE = Path(slr.__file__).parent
PUBLIC = {name: getattr(slr, name) for name in slr.__all__} | {
    n: getattr(symbols, n) for n in symbols.__all__
}
CLASSES = [*(value for value in PUBLIC.values() if inspect.isclass(value)), Page, Working]


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("slr_sym", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("slr_sym.language.nodes") < order.index("slr_sym.kernel.theorem")


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for part in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(part, ast.ClassDef):
                homes[part.name.lstrip("_")].append(str(path.relative_to(PACKAGE)))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}


@pytest.mark.parametrize("name", PUBLIC)
def test_help_says_what_a_public_name_is(name):
    value = PUBLIC[name]
    own = vars(value).get("__doc__") if isinstance(value, Term | symbols.Model) else value.__doc__
    assert own
    assert own.split("\n")[0] in pydoc.plain(pydoc.render_doc(value))


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_every_public_method_has_a_docstring(kind):
    ours = [
        base for base in kind.__mro__ if base.__module__.startswith("slr_sym") and not issubclass(base, Term)
    ]
    members = {name: member for base in reversed(ours) for name, member in vars(base).items()}
    assert [
        name
        for name, member in members.items()
        if not name.startswith("_")
        and (inspect.isfunction(member) or isinstance(member, property | cached_property))
        and not member.__doc__
    ] == []
