"""Finds the move in a language model's answer. Where that takes a guess, it refuses."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from jpenv.errors import listing

Words = tuple[str, ...]

_THOUGHTS = re.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*$", re.DOTALL)
# Such as `Move:`, `**Final answer**:`, `"action":`, `<move>` and `\boxed{`.
_LABEL = re.compile(
    r"\b(?:move|action|answer|choice)(?: is)?[*_`\"' ]*[:=]|<(?:move|action|answer)>|\\boxed\{(?:\\text\{)?"
)
# Where a remark on a move begins.
_REMARK = re.compile(r"[(|]|\bbecause\b|\bsince\b|\"\s*,\s*\"\w+\"\s*:|[.!?;](?:\s|$)")
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n")
_DECIDING = re.compile(
    r"\b(?:i|we)(?:'ll| will| shall)? (?:choose|pick|play|select|go with)\b|\b(?:i|we)(?:'ll| will)\b"
    r"|\b(?:so|therefore|thus|best|final|let's|my (?:move|answer|choice))\b"
)
_DOUBTING = re.compile(r"\b(?:not|never|cannot|avoid|than|instead of|if|later|next turn|or)\b|n't\b")
_CLAUSE_END = re.compile(r"[,:()]")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_PAIR = re.compile(r"(\d+)-(\d+)")
_FILLERS = ("the", "gap")


class UnclearAnswerError(ValueError):
    """Its message is written for the model."""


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
        self._longest = max(map(len, self._by_words), default=0)

    def read(self, answer: str, legal: Sequence[int]) -> int:
        """The legal action that the answer chooses. Raises UnclearAnswerError if there is none."""
        meant = self._meant(_THOUGHTS.sub("", _plain(answer)).strip())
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

    def _meant(self, text: str) -> set[int]:
        if text in self._exact:
            return {self._exact[text]}
        *before, text = _LABEL.split(text)
        if before:
            # The last label counts, and nothing before it. Its move may stand on the next line.
            line = next((each.strip() for each in text.splitlines() if _words(each)), "")
            choice = _REMARK.split(line.lstrip("( "))[0]
            if line in self._exact:
                return {self._exact[line]}
            if found := self._alone(choice):
                return found
        return self._unlabelled(text)

    def _unlabelled(self, text: str) -> set[int]:
        lines = [line for line in text.splitlines() if _words(line)]
        alone = [self._alone(line.partition("|")[0]) for line in lines]
        if any(alone) and (alone[0] or alone[-1]):
            # Two lines in a row that are each a move are a list, not a choice.
            if alone[-1] and not any(alone[-2:-1]) and not (alone[0] and alone[0] != alone[-1]):
                return alone[-1]
            if sum(map(bool, alone)) > 1 or not self._decided("\n".join(lines[1:])):
                return set().union(*alone)
        sentences = _SENTENCE_END.split(text)
        mentioned = set().union(*map(self._mentions, sentences))
        if len(mentioned) == 1:
            is_chosen = any(self._mentions(each) and not _DOUBTING.search(each) for each in sentences)
            return mentioned if is_chosen else set()
        return self._decided(text) or mentioned

    def _decided(self, text: str) -> set[int]:
        """The moves in the sentences that announce a decision."""
        deciding = (each for each in _SENTENCE_END.split(text) if _DECIDING.search(each))
        clauses = (clause for each in deciding for clause in re.split(r",? (?=so |therefore )", each)[-1:])
        return set().union(*(self._mentions(each) for each in clauses if not _DOUBTING.search(each)))

    def _alone(self, text: str) -> set[int]:
        """The action that the text names, if it says nothing else."""
        return self._by_words.get(_words(text), set())

    def _mentions(self, text: str) -> set[int]:
        return {action for clause in _CLAUSE_END.split(text) for action in self._in_clause(_words(clause))}

    def _in_clause(self, words: Words) -> Iterator[int]:
        start = 0
        while start < len(words):
            ends = range(min(start + self._longest, len(words)), start, -1)
            end = next((end for end in ends if words[start:end] in self._by_words), start + 1)
            # A name of one word, such as "pass", is too common in prose to count in the middle of a clause.
            if end - start > 1 or words[end : end + 1] in ((), ("or",)):
                yield from self._by_words.get(words[start:end], ())
            start = end


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("\u2019", "'").strip()


def _words(text: str) -> Words:
    """Without Markdown or other punctuation, and in one spelling."""
    return tuple(word.replace("ize", "ise") for word in _WORD.findall(text) if word not in _FILLERS)
