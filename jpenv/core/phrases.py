"""Bits of English that logs, pictures and the text observations share."""

from collections.abc import Iterable, Mapping


def counted(number: float, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def with_counts(names: Iterable[str | None], counts: Iterable[float]) -> str:
    """Such as "plant x2, Pterodactyl". It leaves out those with a count of 0."""
    present = [(name, number) for name, number in zip(names, counts, strict=False) if number]
    return ", ".join(f"{name}" if number == 1 else f"{name} x{number}" for name, number in present) or "none"


def with_headings(sections: Mapping[str, Iterable[str]]) -> str:
    """Markdown with each section's lines under its title. It leaves out empty sections."""
    texts = {title: "\n".join(lines) for title, lines in sections.items()}
    return "\n\n".join(f"## {title}\n{text}" for title, text in texts.items() if text)
