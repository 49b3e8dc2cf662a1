"""Tables as Markdown and LaTeX, plots as PDF, and what a report says about its games."""

import re

import pytest
from markdown_it import MarkdownIt

import jpenv
import jpenv_agents

from .helpers import mini, succeed

ODD = r"[a]_b|*c* <i>&amp; 5% $x^2$ #1 {~} \input `q` --"


@pytest.fixture(scope="module")
def result():
    return jpenv_agents.evaluate(mini(), {ODD: "greedy", "b": "random", "c": "heuristic"}, games=10)


def test_markdown_shows_a_name_as_it_is(result, tmp_path):
    result.save(tmp_path / "tables.md")
    tokens = MarkdownIt().enable("table").parse((tmp_path / "tables.md").read_text())
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for cell in cells for child in cell} == {"text"}
    texts = ["".join(child.content for child in cell) for cell in cells]
    first_row = texts.index(ODD)
    assert texts[first_row + 1 : first_row + 3] == ["20", f"{result.agents[0].win_rate:.1%}"]


def test_latex_escapes_every_special_sign(result, tmp_path):
    result.save(tmp_path / "tables.tex")
    text = (tmp_path / "tables.tex").read_text()
    assert (
        r"{[}a{]}\_b\textbar{}{*}c{*} \textless{}i\textgreater{}\&amp; 5\% \$x\textasciicircum{}2\$ \#1 "
        r"\{\textasciitilde{}\} \textbackslash{}input \textasciigrave{}q\textasciigrave{} -{}- & 20 & "
    ) in text
    for columns, body in re.findall(r"begin\{tabular\}\{(\w+)\}(.*?)\\end", text, re.DOTALL):
        rows = [line for line in body.splitlines() if line.endswith(r"\\")]
        assert {len(re.findall(r"(?<!\\)&", row)) for row in rows} == {len(columns) - 1}


def test_the_command_writes_all_three_from_a_saved_result(result, tmp_path):
    result.save(tmp_path / "result.json")
    paths = {"--markdown": tmp_path / "a.md", "--latex": tmp_path / "a.tex", "--pdf": tmp_path / "a.pdf"}
    succeed("--load", tmp_path / "result.json", *(word for pair in paths.items() for word in pair))
    plots = paths["--pdf"].read_bytes()
    assert b"/Count 3" in plots and b"/Type3" not in plots
    assert (
        "Head to head" in paths["--markdown"].read_text() and "Head to head" in paths["--latex"].read_text()
    )


def test_all_agents_are_rated_with_the_same_partners():
    game = jpenv.game("world", players=4, mission="medium")
    result = jpenv_agents.evaluate(game, ["greedy", "heuristic"], games=200, cross_play=True)
    for agent, row in zip(result.agents, result.matrix, strict=True):
        assert agent.with_others.win_rate == pytest.approx((row[0].win_rate + row[1].win_rate) / 2)
    assert result.agents[1].with_others.interval[0] > result.agents[0].with_others.interval[1]
    assert str(result).startswith("Jurassic World, 4 players, medium mission: 800 games")
