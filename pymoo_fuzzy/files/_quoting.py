"""Quote from a file in messages."""

from collections.abc import Iterable

_MAX_QUOTE_LENGTH = 60
_MAX_LISTED = 30


def quote(text: str) -> str:
    """Show a piece of a file on one short line."""
    return repr(text if len(text) <= _MAX_QUOTE_LENGTH else text[:_MAX_QUOTE_LENGTH] + "...")


def quote_all(texts: Iterable[str]) -> str:
    """List pieces of a file on one line."""
    quoted = [quote(text) for text in texts]
    rest = len(quoted) - _MAX_LISTED
    return ", ".join(quoted[:_MAX_LISTED]) + (f" and {rest} more" if rest > 0 else "")
