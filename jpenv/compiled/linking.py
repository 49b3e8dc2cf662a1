"""Compiles the functions that kernels call without making machine code for them.

Numba would optimise each function together with all that it calls, and emit it, only to do both again for
each caller. Here that happens once, in the kernel, which takes a fraction of the time.

This overrides private parts of Numba, so `internals.py` checks it before anything relies on it.
"""

from typing import Any

from llvmlite import binding
from numba.core import compiler, environment, funcdesc, typing
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler import Compiler

# The first marks where each variable dies, to count references. The others only make reports.
_NEEDLESS_PASSES = ("IRLegalization", "AnnotateTypes", "DumpParforDiagnostics")


class _NoEnvironment:
    """Stands in for the code generator. Only a wrapper for Python would need the function's environment."""

    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def set_env(self, name: str, environment: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)


class _LinkOnlyLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Numba's own helpers are numbered anew in each process, so their names must not leave this module.
        for function in self._final_module.functions:
            if function.name.startswith("_ZN5numba") and not function.is_declaration:
                function.linkage = "internal"

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0

    def bitcode(self) -> bytes | None:
        """None if it holds an address, which would be wrong in another process."""
        self._finalize_dynamic_globals()
        return None if self._dynamic_globals else self._final_module.as_bitcode()

    def restore(self, bitcode: bytes) -> None:
        self._final_module = binding.parse_bitcode(bitcode)
        self._finalized = True


class LinkOnlyCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _LinkOnlyLibrary(_NoEnvironment(target.codegen()), "jpenv"), *rest)

    def define_pipelines(self) -> Any:
        pipelines = super().define_pipelines()
        if not getattr(self.state.flags, "nrt", True):
            for pipeline in pipelines:
                pipeline.passes = [
                    each for each in pipeline.passes if each[0].__name__ not in _NEEDLESS_PASSES
                ]
        return pipelines

    def result_from(self, function: Any, symbol: str, names: Any, returns: Any, bitcode: bytes) -> Any:
        """What compiling the function would give, made from its library's `bitcode`."""
        state = self.state
        library = _LinkOnlyLibrary(_NoEnvironment(state.targetctx.codegen()), "jpenv")
        library.restore(bitcode)
        descriptor = funcdesc.PythonFunctionDescriptor(
            native=True,
            modname=function.__module__,
            qualname=function.__qualname__,
            unique_name=symbol,
            doc="",
            typemap=None,
            restype=returns,
            calltypes=None,
            args=names,
            kws=(),
            mangler=lambda *arguments, **keywords: symbol,
            argtypes=tuple(state.args),
            inline=state.flags.forceinline,
            env_name=f"{symbol}.environment",
            global_dict=function.__globals__,
        )
        surroundings = environment.Environment.from_fndesc(descriptor)
        entry_point = state.targetctx.get_executable(library, descriptor, surroundings)
        state.targetctx.insert_user_function(entry_point, descriptor, [library])
        return compiler.compile_result(
            typing_context=state.typingctx,
            target_context=state.targetctx,
            entry_point=entry_point,
            library=library,
            signature=typing.signature(returns, *state.args),
            objectmode=False,
            lifted=(),
            fndesc=descriptor,
            environment=surroundings,
            metadata={},
            reload_init=[],
        )


def overrides_apply() -> bool:
    """Whether Numba has every method that is replaced here. With only some replaced, it could crash."""
    replaced = ("_optimize_final_module", "_finalize_final_module", "get_pointer_to_function")
    return hasattr(JITCPUCodegen, "set_env") and all(hasattr(JITCodeLibrary, name) for name in replaced)
