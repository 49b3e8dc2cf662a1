"""A report's tables as Markdown and as LaTeX, to paste into a README or a paper."""

import re
from collections.abc import Callable, Iterator

from ...text_tables import printable
from ..statistics.analysis import Analysis
from .sections import Section, headline, provenance, sections

_LATEX_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # In braces, these cannot be taken for the arguments of the line break before them.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
    }
)


def markdown(result: Analysis) -> Iterator[str]:
    yield f"# {_markdown_text(headline(result))}\n\n{_markdown_text(provenance(result))}\n"
    for section in sections(result):
        yield f"\n## {_markdown_text(section.title)}\n\n"
        head, *rows = _escaped_rows(section, _markdown_text)
        for row in (head, _alignments(section, "---", "--:"), *rows):
            yield f"| {' | '.join(row)} |\n"
        if section.note:
            yield f"\n{_markdown_text(section.note)}\n"


def latex(result: Analysis) -> Iterator[str]:
    yield f"% Needs \\usepackage{{booktabs}}.\n% {_one_line(provenance(result))}\n"
    for section in sections(result):
        caption = _latex_text(f"{section.title}. {headline(result)}. {section.note}".strip())
        head, *rows = (f"    {' & '.join(row)} \\\\\n" for row in _escaped_rows(section, _latex_text))
        yield f"\n\\begin{{table}}\n  \\centering\n  \\caption{{{caption}}}\n"
        yield f"  \\begin{{tabular}}{{{''.join(_alignments(section, 'l', 'r'))}}}\n"
        yield f"    \\toprule\n{head}    \\midrule\n{''.join(rows)}    \\bottomrule\n"
        yield "  \\end{tabular}\n\\end{table}\n"


def _escaped_rows(section: Section, escape: Callable[[str], str]) -> list[list[str]]:
    return [list(map(escape, row)) for row in (section.columns, *section.rows)]


def _alignments(section: Section, left: str, right: str) -> list[str]:
    return [left if index in section.text_columns else right for index in range(len(section.columns))]


def _one_line(text: str) -> str:
    return printable(text.replace("\n", " "))


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|#~$&]", r"\\\g<0>", _one_line(text))


def _latex_text(text: str) -> str:
    # Two hyphens would become a dash.
    return re.sub("-(?=-)", "-{}", _one_line(text).translate(_LATEX_ESCAPES))
