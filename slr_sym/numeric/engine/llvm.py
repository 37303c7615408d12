"""Loops, stack space, tuples and calls, written with llvmlite's builder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

WORD = ir.IntType(64)


@contextmanager
def counting(builder: Any, count: Any) -> Iterator[Any]:
    """A loop whose body is written inside the `with`. It yields the index, from 0 up to `count`."""
    before = builder.block
    test, body, after = (builder.append_basic_block(name) for name in ("test", "body", "after"))
    builder.branch(test)
    builder.position_at_end(test)
    index = builder.phi(WORD)
    index.add_incoming(WORD(0), before)
    builder.cbranch(builder.icmp_signed("<", index, count), body, after)
    builder.position_at_end(body)
    yield index
    index.add_incoming(builder.add(index, WORD(1), flags=["nsw"]), builder.block)
    builder.branch(test)
    builder.position_at_end(after)


def least(builder: Any, a: Any, b: Any) -> Any:
    """The smaller of two integers."""
    return builder.select(builder.icmp_signed("<", a, b), a, b)


def on_stack(builder: Any, kind: Any, count: int = 1) -> Any:
    """A pointer to room that is reserved once a call, even if this is written inside a loop."""
    with builder.goto_entry_block():
        return builder.alloca(kind, count)


def packed(builder: Any, values: Sequence[Any]) -> Any:
    """Values of one type, as a tuple."""
    whole = ir.Constant(ir.ArrayType(values[0].type, len(values)), ir.Undefined)
    for at, value in enumerate(values):
        whole = builder.insert_value(whole, value, at)
    return whole


def call_llvm(builder: Any, name: str, returns: Any, operands: Sequence[Any]) -> Any:
    """Call one of LLVM's own functions, such as `sqrt.v8f64`."""
    function = builder.module.globals.get(f"llvm.{name}")
    if function is None:
        shape = ir.FunctionType(returns, [operand.type for operand in operands])
        function = ir.Function(builder.module, shape, f"llvm.{name}")
    return builder.call(function, operands)


def prefetch(builder: Any, address: Any) -> None:
    """Ask for data that will be read soon."""
    pointer, flag = builder.inttoptr(address, ir.IntType(8).as_pointer()), ir.IntType(32)
    call_llvm(builder, "prefetch.p0", ir.VoidType(), [pointer, flag(0), flag(3), flag(1)])
