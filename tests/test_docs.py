"""The README and the docs work as written."""

import importlib
import re
import shlex
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
import typer
from markdown_it import MarkdownIt
from sb3_contrib import MaskablePPO

import jpenv
from jpenv_agents.cli import main, make_app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SCRIPTS = {"train.py": "train", "evaluate.py": "evaluate"}


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def python_blocks(page):
    return [each for each in tokens(page) if each.type == "fence" and each.info.split()[:1] == ["python"]]


def each_of(pages):
    return pytest.mark.parametrize("page", list(pages), ids=lambda page: page.name)


@each_of(filter(python_blocks, PAGES))
def test_the_code_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # One rollout stands in for the minutes of training that the pages ask for.
    learn = MaskablePPO.learn
    monkeypatch.setattr(MaskablePPO, "learn", lambda model, steps, **keys: learn(model, 1, **keys))
    namespace = {"__name__": "__main__"}
    monkeypatch.syspath_prepend(tmp_path)
    for block in python_blocks(page):
        if titled := re.search(r'title="(.+)"', block.info):
            (tmp_path / titled[1]).write_text(block.content)
            importlib.invalidate_caches()
        # The blank lines make a traceback name the page's own line.
        exec(compile("\n" * (block.map[0] + 1) + block.content, page, "exec"), namespace)


def test_the_readme_shows_the_maskable_ppo_that_was_measured():
    measured = python_blocks(ROOT / "docs" / "stable-baselines3.md")[0].content
    assert measured in [block.content for block in python_blocks(ROOT / "README.md")]


def anchors(page):
    found = tokens(page)
    titles = [found[at + 1].content for at, each in enumerate(found) if each.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def leads_somewhere(link, page):
    address = urlsplit(unquote(link))
    target = page.parent / address.path if address.path else page
    return address.scheme or (
        target.exists() and (not address.fragment or address.fragment in anchors(target))
    )


@each_of(PAGES)
def test_links_lead_somewhere(page):
    links = filter(None, (each.attrs.get("href") or each.attrs.get("src") for each in tokens(page)))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def commands(page):
    for each in tokens(page):
        if each.type == "code_inline" or (each.type == "fence" and each.info in ("", "sh", "bash")):
            for line in each.content.replace("\\\n", " ").splitlines():
                if found := re.match(r"(?:\w+=\w+ |\.venv/bin/)*((?:jpenv|python|make) .*)", line):
                    yield shlex.split(found[1], comments=True)


@each_of(PAGES)
def test_commands_exist_and_take_their_flags(page):
    subcommands = typer.main.get_command(make_app()).commands
    makefiles = "\n".join(path.read_text() for path in (ROOT / "Makefile", *ROOT.glob("*.mk")))
    for program, first, *arguments in commands(page):
        if program == "make":
            assert re.search(f"^{first}:", makefiles, re.MULTILINE), first
        elif first == "--version":
            assert program == "jpenv"
        elif program == "jpenv" or first in SCRIPTS:
            command = subcommands[SCRIPTS.get(first, first)]
            if arguments and "--help" not in arguments:
                # `N` stands for a number.
                command.make_context(first, ["1" if each == "N" else each for each in arguments])
        elif first.endswith(".py"):
            assert (ROOT / first).exists()
        elif first == "-m" and arguments[0].startswith("tests"):
            module = ROOT / arguments[0].replace(".", "/")
            assert module.with_suffix(".py").exists() or (module / "__main__.py").exists()


def test_the_citation_and_the_command_give_the_present_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out == f"jpenv {jpenv.__version__}\n"
    assert f"\nversion: {jpenv.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
