"""Every public name has a docstring that explains its parameters, and a place in the docs."""

import dataclasses
import inspect
from functools import cache

import pytest
from typing_extensions import is_typeddict

import jpenv.openspiel
from jpenv.adapters.gym import GymEnv
from jpenv.adapters.pettingzoo import Env, ParallelEnv
from jpenv.adapters.sb3 import SB3Env
from jpenv.adapters.vector import VectorEnv
from tests.documentation import Manual, call_faults, member_faults, written_docstring
from tests.frozen.formats import TESTS
from tests.public_api import CONSTRUCTED, MEMBERS, MODULES, RESULT_PARTS, examples

NAMES = [(module, name) for module in MODULES for name in module.__all__]
CLASS_MEMBERS = {
    **{kind: listed.split() for kind, listed in MEMBERS.items()},
    **{kind.__name__: [field.name for field in dataclasses.fields(kind)] for kind in RESULT_PARTS},
}
# Their members are other libraries' interfaces, which those libraries' manuals describe.
ADAPTERS = [
    Env,
    ParallelEnv,
    GymEnv,
    VectorEnv,
    SB3Env,
    jpenv.openspiel.SpielGame,
    jpenv.openspiel.SpielState,
]


@cache
def manual():
    return Manual(page.read_text(encoding="utf-8") for page in (TESTS.parent / "docs").glob("*.md"))


@cache
def classes():
    found = {kind.__name__: kind for kind in RESULT_PARTS}
    for name, example in examples().items():
        found[name] = next(kind for kind in type(example).__mro__ if kind.__name__ == name)
    return found


def faults_by_member(kind, names):
    faults = {name: member_faults(kind, name) for name in names}
    return {name: found for name, found in faults.items() if found}


@pytest.mark.parametrize(
    ("module", "name"), NAMES, ids=[f"{module.__name__}.{name}" for module, name in NAMES]
)
def test_a_public_name_is_documented(module, name):
    value = getattr(module, name)
    if inspect.isfunction(value) or name in CONSTRUCTED:
        assert call_faults(value) == []
    elif inspect.isclass(value):
        assert written_docstring(value)
    if is_typeddict(value):
        inherited = {key for base in value.__orig_bases__ for key in getattr(base, "__annotations__", ())}
        assert faults_by_member(value, value.__annotations__.keys() - inherited) == {}
    assert manual().names(module.__name__, name), "the docs never name it"


@pytest.mark.parametrize("kind", CLASS_MEMBERS)
def test_public_members_have_docstrings(kind):
    assert written_docstring(classes()[kind])
    assert faults_by_member(classes()[kind], CLASS_MEMBERS[kind]) == {}


@pytest.mark.parametrize("kind", CLASS_MEMBERS)
def test_public_members_are_in_the_docs(kind):
    assert [name for name in CLASS_MEMBERS[kind] if not manual().names_member(kind, name)] == []


@pytest.mark.parametrize("kind", [*ADAPTERS, jpenv.Agent], ids=lambda kind: kind.__name__)
def test_the_members_of_envs_and_agents_have_docstrings(kind):
    own = [name for name in vars(kind) if not name.startswith("_") and name != "metadata"]
    assert written_docstring(kind)
    assert faults_by_member(kind, own) == {}


@dataclasses.dataclass
class Sample:
    """Has a size.

    Attributes:
        colour: Explained.
        weight:
    """

    colour: str
    weight: int
    size: int

    def good(self, first, *rest):
        """Explains all.

        Args:
            first: One.
            *rest: More.
        """

    def partly(self, first, second):
        """Takes `second` too.

        Args:
            first: One.

        Returns:
            second: No argument.
        """

    def bare(self):
        pass

    @property
    def silent(self):
        pass


def test_a_docstring_that_leaves_something_out_fails():
    names = ["colour", "weight", "size", "good", "partly", "bare", "silent"]
    assert faults_by_member(Sample, names) == {
        "weight": ["not under Attributes of Sample"],
        "size": ["not under Attributes of Sample"],
        "partly": ["`second` is not under Args"],
        "bare": ["no docstring"],
        "silent": ["no docstring"],
    }


PAGE = """
A sample has a `size`, and sample.weight is no code. `sample.colour` is, and so is `other.shape`.

| Of a `Sample` | Meaning |
|---|---|
| `good(first)`, `bare()` | Unlike `partly` |

| Of an `Other` | Meaning |
|---|---|
| `silent` | As for a `Sample` |
| `Sample` | It has a `length` |
"""


def test_a_word_that_is_about_something_else_does_not_document_a_member():
    documented = ["colour", "good", "bare", "length"]
    undocumented = ["size", "weight", "col", "shape", "first", "partly", "silent"]
    assert [
        name for name in documented + undocumented if Manual([PAGE]).names_member("Sample", name)
    ] == documented
    assert not Manual([PAGE]).names("jpenv", "size")
    assert not manual().names_member("Batch", "legal_actions"), "only positions and views have it"
