"""Numba's own cache misses an edit to a callee in another file. A kernel's fingerprint must not."""

import json

import jpenv
from jpenv.compiled.jit import describe
from tests.compiled.programs import run

CALLEES = """
import numba
from jpenv.compiled.jit import compiled

BONUS = {number}

@compiled
def edited(value):
    return value + {number}

@compiled
def calls_edited(value):
    return edited(value)

@compiled
def reads_constant(value):
    return value + BONUS

@numba.njit
def jitted(value):
    return value + {number}

@compiled
def untouched(value):
    return value - 1
"""
MAIN = """
import json
import rules.callees
from jpenv.compiled.jit import Kernel
from rules.callees import calls_edited, edited, jitted, reads_constant, untouched

def directly(value):
    return edited(value)

def through_another(value):
    return calls_edited(value)

def through_a_constant(value):
    return reads_constant(value)

def through_a_package(value):
    return rules.callees.edited(value)

def through_njit(value):
    return jitted(value)

def through_an_inner_function(value):
    def inner(number):
        return edited(number)
    return inner(value)

def unaffected(value):
    return untouched(value)

found = {}
for name in NAMES:
    kernel = Kernel(globals()[name]).run
    found[name] = [kernel(100), "loaded" if kernel.stats.cache_hits else "compiled"]
print(json.dumps(found))
"""
AFFECTED = [
    "directly",
    "through_another",
    "through_a_constant",
    "through_a_package",
    "through_njit",
    "through_an_inner_function",
]


def test_an_edited_callee_is_compiled_again_and_the_rest_is_loaded(tmp_path):
    (tmp_path / "rules").mkdir()
    main = tmp_path / "main.py"

    def results(number):
        (tmp_path / "rules" / "callees.py").write_text(CALLEES.format(number=number))
        return json.loads(run(tmp_path, f"NAMES = {[*AFFECTED, 'unaffected']}{MAIN}").stdout)

    assert results(1) == {name: [101, "compiled"] for name in AFFECTED} | {"unaffected": [99, "compiled"]}
    written = main.stat().st_mtime_ns
    assert results(1) == {name: [101, "loaded"] for name in AFFECTED} | {"unaffected": [99, "loaded"]}
    assert results(20) == {name: [120, "compiled"] for name in AFFECTED} | {"unaffected": [99, "loaded"]}
    assert main.stat().st_mtime_ns == written, "Numba would have noticed a change in the kernels' own file"


DAMAGES = {
    "emptied": lambda content: b"",
    "halved": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    # Such a file still unpickles, and without a checksum its machine code would run.
    "altered": lambda content: content.replace((7654321).to_bytes(4, "little"), bytes(4)),
}
ADDERS = """
import json
from jpenv.compiled.jit import Kernel

def adder(number):
    def add(value):
        return value + 7654321 + 0 * number
    return Kernel(add).run

kernels = [adder(number) for number in range(7)]
print(json.dumps([[each(1), bool(each.stats.cache_hits)] for each in kernels]))
"""


def test_a_damaged_file_is_compiled_again_and_replaced(tmp_path):
    run(tmp_path, ADDERS)
    indexes = sorted(tmp_path.rglob("*.nbi"))
    cases = [*((".1.nbc", each) for each in DAMAGES), *((".nbi", each) for each in list(DAMAGES)[:3])]
    for index, (suffix, damage) in zip(indexes, cases, strict=True):
        file = index.with_suffix(suffix)
        whole = file.read_bytes()
        file.write_bytes(DAMAGES[damage](whole))
        assert file.read_bytes() != whole
    assert json.loads(run(tmp_path, ADDERS).stdout) == [[7654322, False]] * 7
    assert json.loads(run(tmp_path, ADDERS).stdout) == [[7654322, True]] * 7


SHARED_CALLEE = """
import json
from numba.core import event
from jpenv.compiled.jit import Kernel, compiled, inlined

@inlined
def larger(value):
    return max(value, 7654321)

@compiled
def shared(value):
    return larger(value), value / 2

def NAME(value):
    return shared(value)

with event.install_recorder("numba:run_pass") as passes:
    result = Kernel(NAME).run(3)
lowered = {each.data["qualname"] for _, each in passes.buffer if "native_lowering" in each.data["name"]}
print(json.dumps([result, sorted(lowered & {"larger", "shared"})]))
"""


def test_a_pause_says_what_it_is_for():
    game = jpenv.game("parts")
    kernel = game.engine.step_many(game.encoder("actions").write).run
    assert describe(kernel.py_func) == "step many (actions encoder, parts rules)"


def test_a_cache_that_was_compiled_ahead_is_used_where_nothing_can_be_written(tmp_path):
    (tmp_path / "kernels.py").write_text(
        "from jpenv.compiled.jit import Kernel\n@Kernel\ndef double(value):\n    return 2 * value\n"
    )
    program = "import kernels; print(kernels.double.run(21))"
    # Numba tries a folder by making a temporary file there. File modes would not stop root.
    read_only = (
        "import tempfile, unittest.mock as m; tempfile.TemporaryFile = m.Mock(side_effect=PermissionError)"
    )
    assert "compiling" in run(tmp_path, program).stderr
    again = run(tmp_path, f"{read_only}; {program}")
    assert again.stdout.strip() == "42" and "compiling" not in again.stderr
