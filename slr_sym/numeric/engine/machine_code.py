"""Compiling LLVM instructions without Numba, which takes longer to import than a short kernel to compile."""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from llvmlite import binding, ir

from slr_sym.loading import LOADING
from slr_sym.numeric.engine.llvm import WORD

_SHAPE = ir.FunctionType(WORD, [WORD] * 3)
_CALLABLE = ctypes.CFUNCTYPE(ctypes.c_int64, *[ctypes.c_void_p] * 3)


@cache
def _target() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.Target.from_triple(binding.get_process_triple())


def machine_code(write: Callable[..., Any]) -> Callable[[Any, Any, Any], int]:
    """A function of three addresses, for which bytes may stand. Other threads run meanwhile.

    `write(builder, *addresses)` writes its body, and gives the integer that it returns.
    """
    with LOADING:
        source = ir.Module()
        source.triple = binding.get_process_triple()
        function = ir.Function(source, _SHAPE, "kernel")
        builder = ir.IRBuilder(function.append_basic_block("entry"))
        builder.branch(start := function.append_basic_block("start"))
        builder.position_at_end(start)
        builder.ret(write(builder, *function.args))

        processor, features = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
        machine = _target().create_target_machine(processor, features, opt=2, jit=True)
        module = binding.parse_assembly(str(source))
        module.verify()
        tuning = binding.create_pipeline_tuning_options(speed_level=1)
        tuning.loop_unrolling = False
        passes = binding.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
        engine = binding.create_mcjit_compiler(module, machine)
        engine.finalize_object()
        kernel: Any = _CALLABLE(engine.get_function_address("kernel"))
        kernel.engine = engine  # which owns the code
        return kernel  # type: ignore[no-any-return]
