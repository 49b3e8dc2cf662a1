"""Judges whether a name is explained in its docstring, and whether the docs speak of it."""

import ast
import inspect
import re
import textwrap
from functools import cached_property
from itertools import chain, pairwise, product

from markdown_it import MarkdownIt


def written_docstring(thing):
    """The docstring in the source. A dataclass or a NamedTuple makes one up if there is none."""
    definition = ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]
    return ast.get_docstring(definition) or ""


def explained(docstring, section):
    """The names that a section such as `Args:` lists, each with some words after its colon."""
    bodies = re.findall(rf"(?m)^{section}:\n((?:(?: +.*)?\n)*)", docstring + "\n")
    return set(re.findall(r"(?m)^    \*{0,2}(\w+): *(?:\n {8})?\S", "".join(bodies)))


def call_faults(thing):
    """What the docstring of a function, or of a class that users call, leaves out."""
    docstring = written_docstring(thing)
    if not docstring:
        return ["no docstring"]
    listed = explained(docstring, "Args")
    if inspect.isclass(thing):
        listed |= explained(docstring, "Attributes")
    parameters = [name for name in inspect.signature(thing).parameters if name not in ("self", "cls")]
    return [f"`{name}` is not under Args" for name in parameters if name not in listed]


def member_faults(kind, name):
    """A method or a property has a docstring of its own. A plain attribute is in that of its class."""
    member = inspect.getattr_static(kind, name, None)
    if isinstance(member, property | cached_property):
        getter = member.fget if isinstance(member, property) else member.func
        return [] if written_docstring(getter) else ["no docstring"]
    if inspect.isfunction(inspect.unwrap(member)):
        return call_faults(inspect.unwrap(member))
    listed = explained(inspect.cleandoc(kind.__doc__ or ""), "Attributes")
    return [] if name in listed else [f"not under Attributes of {kind.__name__}"]


def code_of(token):
    return [child.content for child in token.children or () if child.type == "code_inline"]


def first_word(code):
    return re.match(r"\w*", code)[0]


def tables(tokens):
    """Each table as rows of cells, and each cell as its spans of code."""
    found = []
    for token, following in pairwise(tokens):
        if token.type == "table_open":
            found.append([])
        elif token.type == "tr_open":
            found[-1].append([])
        elif token.type in ("th_open", "td_open"):
            found[-1][-1].append(code_of(following))
    return found


class Manual:
    """The code and the tables of some Markdown pages."""

    def __init__(self, pages):
        self.code = []
        # The pairs of a class's name and a member's name that some table relates.
        self.tabled = set()
        for page in pages:
            tokens = MarkdownIt().enable("table").parse(page)
            for token in tokens:
                self.code += [token.content] if token.type == "fence" else code_of(token)
            for heading, *rows in tables(tokens):
                for first, *others in rows:
                    self.tabled.update(product(heading[0], map(first_word, first)))
                    if len(first) == 1:
                        self.tabled.update(product(first, map(first_word, chain(*others))))

    def names(self, module, name):
        """Whether code says `module.name`, or a span of code is about a class of that name."""
        imported_as = module.rpartition(".")[2]
        pattern = rf"\b{imported_as}\.{name}\b" + (rf"|^{name}\b" if name[0].isupper() else "")
        return any(re.search(pattern, code) for code in self.code)

    def names_member(self, kind, name):
        """Whether the docs speak of this member of this class.

        They do if code says `Kind.name` or `kind.name`, if the name is in the first column of a table that is
        headed `Kind`, or if it is in a row whose first cell is `Kind` alone.
        """
        instance = re.sub(r"(?<=.)([A-Z])", r"_\1", kind).lower()
        in_code = any(re.search(rf"\b({kind}|{instance})\.{name}\b", code) for code in self.code)
        return in_code or (kind, name) in self.tabled
