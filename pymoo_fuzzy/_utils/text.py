"""Print numbers and names so that a reader can recognise them and tell them apart."""

import json
import re
from functools import lru_cache

# Below this a separator would turn the year 2026 into 2,026.
_GROUPED_FROM = 10_000


def number_text(value: float, digits: int = 15) -> str:
    """Return a number in full, or to so many significant digits, as people write it."""
    text = f"{value + 0.0:.{digits}g}"  # adding 0 turns -0 into 0
    if -1000 < value < 1000 and "e" not in text:
        return text
    value = float(text)
    return f"{value:,.15g}" if abs(value) >= _GROUPED_FROM else f"{value:.15g}"


def value_text(value: float) -> str:
    """Return a cell's number: in full if someone could have typed it, or else without its noise."""
    if float(f"{value:.12g}") == value:
        return number_text(value)
    return number_text(value, min(max(len(f"{abs(value):.0f}") + 3, 7), 15))


def digits_apart(a: float, b: float, digits: int = 3) -> int:
    """Return how many significant digits, from `digits` up, tell two numbers apart."""
    if abs(a - b) > 0.1 * abs(a):
        return digits
    enough = (n for n in range(digits, 16) if number_text(a, n) != number_text(b, n))
    return next(enough, digits)


def counted(number: int, noun: str) -> str:
    """Return "1 rule" or "1,200 rules"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


@lru_cache(maxsize=256, typed=True)
def class_text(label: object) -> str:
    """Return a class as a sentence names it, so that the class 1 is not read as a figure."""
    text = name_text(label)
    return f"class {text}" if re.fullmatch(r"[-+.\d]+", text) else text


def name_text(name: object, unclear: str | None = None) -> str:
    """Return a name as it is, or in quotes if part of it is invisible or matches `unclear`."""
    text = str(name)
    is_plain = text and text.isprintable() and text == text.strip() and not text.startswith('"')
    if is_plain and not (unclear and re.search(unclear, text, re.IGNORECASE)):
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def function_name(function: object) -> str:
    """Return what a function, or a setting that may be one, is called."""
    return (
        function
        if isinstance(function, str)
        else getattr(function, "__name__", type(function).__name__)
    )
