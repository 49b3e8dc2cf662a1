"""Finds the move that a model's answer states as its choice. Where that takes a guess, it refuses."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from jpenv import View
from jpenv.errors import listing

Words = tuple[str, ...]

_THOUGHTS = re.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*$", re.DOTALL)
# Such as "They would reply:", with the line that it introduces.
_SUPPOSITION = re.compile(
    r"^.*\b(?:(?:if|alternatives?|alternatively|otherwise|example)\b[^.\n]*|"
    r"(?:opponents?|rivals?|teammates?|they|their|avoid|consider|candidates?|options?)\b[^.,\n]*)"
    r":[*_ ]*\n\s*.*",
    re.MULTILINE,
)
# Such as `Move:`, `**Final answer**:`, `"action":`, `<move>` and `\boxed{`, but not `Their move:`.
_LABEL = re.compile(
    r"(?:^|(?<=[.!] ))[\W_]*?(?:my |the )?(?:final |chosen |best )?(?:move|action|answer|choice)(?: is)?"
    r"[*_`\"' ]*[:=]|[{,]\s*\"(?:move|action|answer|choice)\"\s*:"
    r"|<(?:move|action|answer)>|\\boxed\{(?:\\text\{)?",
    re.MULTILINE,
)
# Within a clause, as in "we can wait" and "it is actually strong", the first two take nothing back.
_RETRACTION = re.compile(
    r"(?:^|[^\w ] *|\b(?:but|no|oh|i|we) )(?:wait|actually)\b|"
    r"\b(?:hmm+|correction|reconsider|on second thought)\b"
)
# Such as "I choose ..." or "..., so I will ...". The verb may belong to the move, as in "I pick plant".
_DECISION = re.compile(
    r"(?:^\W*|\b(?:so|therefore|then),? )(?:i|we)(?:'ll| will| shall)? "
    r"((?:choose|pick|play|select|go with) )?(.*)"
)
_SENTENCE_END = re.compile(r"[.!;](?:\s|$)|\n")
# Where a remark on a move begins.
_REMARK = re.compile(r"[(|<}]|\bbecause\b|\bsince\b|\"\s*,\s*\"[\w ]+\"\s*:|[.!;](?:\s|$)")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_PAIR = re.compile(r"(\d+)-(\d+)")
_FILLERS = ("the", "gap")


class UnclearAnswerError(ValueError):
    """An answer without a clear move. The message is written for the model."""


class AnswerReader:
    """Reads answers about one game, whose actions have these names by id."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._exact = {_plain(name): action for action, name in enumerate(names)}
        # Names that differ only in punctuation share their words.
        self._by_words: dict[Words, set[int]] = {}
        for action, name in enumerate(names):
            self._by_words.setdefault(_words(_plain(name)), set()).add(action)
        for action, name in enumerate(names):
            self._by_words.setdefault(_words(_PAIR.sub(r"\2-\1", _plain(name))), {action})
        self._by_words.pop((), None)

    def read(self, answer: str, legal: Sequence[int]) -> int:
        """The legal action that the answer chooses. Raises UnclearAnswerError if there is none."""
        text = _SUPPOSITION.sub("", _THOUGHTS.sub("", _plain(answer))).strip()
        meant = self._labelled(text) if _LABEL.search(text) else self._unlabelled(text)
        if not meant:
            raise UnclearAnswerError("Your answer does not choose any of the listed moves.")
        named = listing([f"`{self._names[action]}`" for action in sorted(meant)], 5)
        if len(meant) > 1:
            raise UnclearAnswerError(
                f"Your answer names several moves ({named}), but only one can be played."
            )
        (action,) = meant
        if action not in legal:
            raise UnclearAnswerError(f"{named} is not a legal move now.")
        return action

    def _labelled(self, text: str) -> set[int]:
        """A label replaces the earlier ones only if it is called final, or if they were taken back."""
        meant: set[int] = set()
        for label, rest in zip(_LABEL.findall(text), _LABEL.split(text)[1:], strict=True):
            # The move may stand on the next line.
            line, *later = [each for each in rest.splitlines() if _words(each)] or [""]
            stated = self._stated(line)
            if not stated or _RETRACTION.search("\n".join([line, *later])):
                meant = set()
            else:
                meant = stated if "final" in label else meant | stated
        return meant

    def _unlabelled(self, text: str) -> set[int]:
        """The moves of sentences that announce a decision, and of lines that hold nothing else."""
        lines = [self._named(line.partition("|")[0]) for line in text.splitlines() if _words(line)]
        # In the middle of an answer, such a line is a heading.
        meant = set().union(*lines) if lines and (lines[0] or lines[-1]) else set()
        for decision in filter(None, map(_DECISION.search, _SENTENCE_END.split(text))):
            verb, move = decision.groups("")
            stated = self._stated(verb + move) or self._stated(move)
            if verb and not stated:
                return set()
            if not re.search(r"\b(?:if|later|next)\b", decision.string):
                meant |= stated
        return set() if _RETRACTION.search(text) else meant

    def _stated(self, text: str) -> set[int]:
        """The move that the text begins with, and any that it offers beside that one."""
        if named := self._named(text):
            return named
        choice = _REMARK.split(text.lstrip("( "))[0]
        first, *others = map(self._named, re.split(r",|\s[-\u2013\u2014]\s(?!\d)|\bor\b|\band\b", choice))
        offered = set().union(*others)
        is_undecided = re.search(r"\bor\b", choice) and not offered
        return first | offered if first and not is_undecided else set()

    def _named(self, text: str) -> set[int]:
        """The action that the text names, if it says nothing else."""
        if text.strip() in self._exact:
            return {self._exact[text.strip()]}
        return set() if "?" in text else self._by_words.get(_words(text), set())


reader_for = lru_cache(maxsize=16)(AnswerReader)


def read_move(answer: str, view: View) -> int | None:
    """The legal action that a model's answer chooses, as `ChatAgent` reads it, or None if there is none.

    Args:
        answer: The model's text.
        view: The view that it was asked about.
    """
    try:
        return reader_for(view.game.ruleset.action_names).read(answer, view.legal_actions)
    except UnclearAnswerError:
        return None


def text_of(content: str | Sequence[dict[str, Any]] | None) -> str:
    """The text of a chat message's content, which may be missing or a list of parts."""
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or () if part["type"] == "text")


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").strip()


def _words(text: str) -> Words:
    """Without Markdown or other punctuation, and in one spelling."""
    return tuple(word.replace("ize", "ise") for word in _WORD.findall(text) if word not in _FILLERS)
