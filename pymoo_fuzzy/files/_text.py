"""Opening text files, tidying their text, and quoting from them in messages."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

# Cells are converted in batches, so that a large file is never held as one string per cell.
BATCH_CELLS = 200_000

_LONGEST_QUOTE = 60
_LONGEST_LIST = 30


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 file, with its line ends as they are."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield file
    except UnicodeDecodeError:
        raise ValueError("the file is not UTF-8 text; save it as UTF-8") from None


def tidy(text: str) -> str:
    """Remove differences that cannot be seen: padding, no-break spaces, split accents."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip()


def quote(text: str) -> str:
    """Show a piece of a file on one short line."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def quote_all(texts: Iterable[str]) -> str:
    """List pieces of a file on one line."""
    quoted = [quote(text) for text in texts]
    rest = len(quoted) - _LONGEST_LIST
    return ", ".join(quoted[:_LONGEST_LIST]) + (f" and {rest} more" if rest > 0 else "")
