"""Compiles the functions that kernels call without making machine code for them.

Numba would optimise each function together with all that it calls, and emit it, only to do both again for
each caller. Here that happens once, in the kernel, which takes a fraction of the time.

This overrides private parts of Numba, which is why pyproject.toml bounds its version.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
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
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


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
