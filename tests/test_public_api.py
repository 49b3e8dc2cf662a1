"""Nothing enters or leaves the public API by accident."""

from tests.public_api import LISTED, surface


def test_the_public_api_is_the_listed_one():
    hint = "if that is meant, run `python -m tests.public_api`; a line that goes needs an upgrade step"
    assert surface() == LISTED.read_text(encoding="utf-8").splitlines(), hint
