"""The released API still holds, and nothing becomes public by accident."""

import ast

import pytest

from tests.public_api import ADDED, RELEASED, lines, surface, unpinned


def parameters_of(line):
    """The positional parameters in order, and the others by name. Each is (kind, name, default)."""
    found = ast.parse(f"def f({line.partition('(')[2]}: ...").body[0].args
    kinds = ["positional"] * len(found.posonlyargs) + ["either"] * len(found.args)
    names = [each.arg for each in found.posonlyargs + found.args]
    defaults = [None] * (len(names) - len(found.defaults)) + [ast.unparse(each) for each in found.defaults]
    others = {
        each.arg: ("keyword", each.arg, default and ast.unparse(default))
        for each, default in zip(found.kwonlyargs, found.kw_defaults, strict=True)
    }
    if found.vararg:
        others["*"] = ("*", found.vararg.arg, "()")
    if found.kwarg:
        others["**"] = ("**", found.kwarg.arg, "{}")
    return list(zip(kinds, names, defaults, strict=True)), others


def extends(new, old):
    """Whether `new` is the signature `old` with more parameters, which no old call would notice."""
    if "(" not in old or "(" not in new or new.partition("(")[0] != old.partition("(")[0]:
        return False
    old_positional, old_others = parameters_of(old)
    new_positional, new_others = parameters_of(new)
    gained_positional = new_positional[len(old_positional) :]
    gained_others = [each for name, each in new_others.items() if name not in old_others]
    return (
        new_positional[: len(old_positional)] == old_positional
        and old_others.items() <= new_others.items()
        and all(default is not None for _, _, default in gained_positional + gained_others)
        and not (gained_positional and "*" in old_others)
    )


def test_every_released_line_still_holds():
    today = surface()
    changed = [line for line in lines(RELEASED) if line not in today]
    assert [old for old in changed if not any(extends(new, old) for new in today)] == []


def test_nothing_is_public_without_being_pinned():
    assert unpinned() == [], "if these are meant: python -m tests.public_api >> tests/public_api_added.txt"


def test_every_added_line_is_true_and_new():
    assert sorted(lines(ADDED)) == sorted(set(lines(ADDED)) & set(surface()) - set(lines(RELEASED)))


@pytest.mark.parametrize(
    ("new", "harmless"),
    [
        ("f(a, /, b=1, new=0, *, c=2, **rest)", True),
        ("f(a, /, b=1, *, new=0, c=2, **rest)", True),
        ("f(a, /, new=0, b=1, *, c=2, **rest)", False),
        ("f(a, /, b=1, *, new, c=2, **rest)", False),
        ("f(a, /, b=5, *, c=2, **rest)", False),
        ("f(a, /, b=1, *, c=3, **rest)", False),
        ("f(a, /, *, b=1, c=2, **rest)", False),
        ("f(a, b=1, *, c=2, **rest)", False),
        ("f(a, /, renamed=1, *, c=2, **rest)", False),
        ("f(a, /, b=1, *, c=2)", False),
        ("g(a, /, b=1, *, c=2, **rest)", False),
        ("f", False),
    ],
)
def test_a_signature_may_only_gain_parameters_that_old_calls_do_not_notice(new, harmless):
    assert extends(new, "f(a, /, b=1, *, c=2, **rest)") == harmless
