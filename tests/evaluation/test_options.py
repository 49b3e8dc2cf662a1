"""The options that editors and type checkers see are the ones that are checked at run time."""

import dataclasses
import inspect
import re
from typing import get_type_hints

import pytest
from typing_extensions import Unpack

from jpenv_agents import Result, evaluate, evaluate_suite
from jpenv_agents.evaluation.evaluating import Running, RunningOptions
from tests.public_api import RESULT_PARTS


def explained(thing):
    return set(re.findall(r"^    \**(\w+): ", inspect.getdoc(thing), re.MULTILINE))


def test_the_typed_options_are_those_of_the_schema():
    checked = get_type_hints(Running)
    assert get_type_hints(RunningOptions) == {name: checked[name] for name in Running.model_fields}
    assert not RunningOptions.__required_keys__
    assert not any(field.is_required() for field in Running.model_fields.values())


@pytest.mark.parametrize("function", [evaluate, evaluate_suite])
def test_the_entry_points_take_the_typed_options(function):
    assert get_type_hints(function)["running"] == Unpack[RunningOptions]


def test_evaluate_explains_every_parameter_and_option():
    assert explained(evaluate) == {*inspect.signature(evaluate).parameters, *Running.model_fields}


@pytest.mark.parametrize("function", [evaluate_suite, Result.load, Result.replay, Result.save])
def test_every_parameter_is_explained(function):
    assert explained(function) == inspect.signature(function).parameters.keys() - {"self"}


@pytest.mark.parametrize("finding", RESULT_PARTS)
def test_every_field_of_a_finding_is_explained(finding):
    assert explained(finding) == {field.name for field in dataclasses.fields(finding)}
