"""Kernels give the same results under a Numba whose private parts are not the ones that we know."""

import pytest

from tests.compiled.programs import run

# Edits Numba's source as it is imported, so Numba stays whole but differs, as a later release might.
EDIT_NUMBA = """
import re
from importlib.machinery import SourceFileLoader

EDITS = {edits!r}
applied = set()
get_code = SourceFileLoader.get_code

def get_edited_code(loader, name):
    if not name.startswith("numba."):
        return get_code(loader, name)
    original = source = loader.get_source(name)
    for pattern, replacement in EDITS.items():
        source, count = re.subn(pattern, replacement, source)
        if count:
            applied.add(pattern)
    return get_code(loader, name) if source == original else compile(source, loader.path, "exec")

SourceFileLoader.get_code = get_edited_code
import numba
assert applied == set(EDITS), f"this Numba has no {{set(EDITS) - applied}}"
"""
KERNELS = """
import numpy as np
from numba.core.errors import TypingError
from jpenv.compiled.chance import GENERATOR, shuffle
from jpenv.compiled.internals import OPTIONS, link_only_works
from jpenv.compiled.jit import Kernel, compiled
from jpenv.compiled.primitives import scratch

def deal(cards, seed):
    generator = scratch(GENERATOR)
    generator.rng = seed
    shuffle(generator, cards, len(cards))

@compiled
def faulty(cards):
    return cards.no_such_field

def calls_faulty(cards):
    return faulty(cards)

try:
    Kernel(calls_faulty).run(np.arange(3))
except TypingError as error:
    assert "no_such_field" in str(error)
else:
    raise AssertionError("the error in the user's function was not reported")

expected = np.arange(20)
deal(expected, 7)
cards = np.arange(20)
kernel = Kernel(deal).run
kernel(cards, 7)
assert len(kernel.signatures) == 1
assert cards.tolist() == expected.tolist() != list(range(20))
print(link_only_works(), "_nrt" in OPTIONS)
"""
NO_LINKING = {
    "a class is gone": {r"\bJITCodeLibrary\b": "RenamedLibrary"},
    "a method that we replace is gone": {r"\bset_env\b": "renamed_set_env"},
    "a method that we call is gone": {r"\b_ensure_finalized\b": "_renamed_ensure"},
    "a signature differs": {
        r"def _optimize_final_module\(self\)": "def _optimize_final_module(self, level)",
        r"\._optimize_final_module\(\)": "._optimize_final_module(3)",
    },
    "a behaviour differs": {
        r"( +)fnptr = library\.get_pointer_to_function": (
            r"\1assert library.get_pointer_to_function(fndesc.llvm_func_name)\n\g<0>"
        )
    },
    "compilers cannot be replaced": {r"\bpipeline_class\b": "renamed_pipeline"},
}


def compile_under(edits, folder):
    return run(folder, EDIT_NUMBA.format(edits=edits) + KERNELS)


def test_the_installed_numba_needs_no_fallback_even_after_a_users_error(tmp_path):
    done = compile_under({}, tmp_path)
    assert done.stdout.split() == ["True", "True"]
    assert "longer than usual" not in done.stderr


@pytest.mark.parametrize("change", NO_LINKING)
def test_a_changed_numba_compiles_plainly_and_says_so(change, tmp_path):
    done = compile_under(NO_LINKING[change], tmp_path)
    assert done.stdout.split() == ["False", "True"]
    assert "longer than usual" in done.stderr


def test_private_options_and_cache_methods_may_go(tmp_path):
    edits = {r"(?<![./])\b_nrt\b": "_renamed_nrt", r"\bsave_overload\b": "renamed_save"}
    assert compile_under(edits, tmp_path).stdout.split() == ["True", "False"]
