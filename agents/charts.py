"""What all Matplotlib figures share."""

import io
from typing import Any

from jpenv.errors import needs_extra


def new_figure(width: float, height: float) -> Any:
    """A figure of so many inches, which needs no screen."""
    with needs_extra("plot", "plotting"):
        from matplotlib.figure import Figure
    return Figure(figsize=(width, height), dpi=120, layout="constrained")


def literal(text: str) -> str:
    """Matplotlib would read what is between two dollar signs as mathematics."""
    return text.replace("$", r"\$")


def file_content(figure: Any, form: str) -> bytes:
    """The figure as "png", "pdf" or "svg"."""
    content = io.BytesIO()
    figure.savefig(content, format=form)
    return content.getvalue()
