"""Print numbers and names so that a reader can recognise them and tell them apart."""

import json
import re

# Below this a separator would turn the year 2026 into 2,026.
_GROUPED_FROM = 10_000


def number_text(value: float, digits: int = 15) -> str:
    """Return a number in full, or to so many significant digits, as people write it."""
    value = float(f"{value:.{digits}g}") + 0.0  # adding 0 turns -0 into 0
    return f"{value:,.15g}" if abs(value) >= _GROUPED_FROM else f"{value:.15g}"


def name_text(name: object, unclear: str | None = None) -> str:
    """Return a name as it is, or in quotes if part of it is invisible or matches `unclear`."""
    text = str(name)
    is_plain = text and text.isprintable() and text == text.strip() and not text.startswith('"')
    if is_plain and not (unclear and re.search(unclear, text, re.IGNORECASE)):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())
