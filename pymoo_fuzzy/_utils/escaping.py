"""Keep users' text as text in other languages."""

import re
import unicodedata
from collections.abc import Iterable

_LATEX_WORDS = (
    dict(zip("ßæÆœŒøØłŁı", ("ss", "ae", "AE", "oe", "OE", "o", "O", "l", "L", "i"), strict=True))
    | {"\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "|": "textbar"}
    | {"<": "textless", ">": "textgreater", "…": "dots", "£": "pounds", "€": "texteuro"}
)
_LATEX_MATH = (
    {"±": "pm", "×": "times", "≤": "leq", "≥": "geq", "≠": "neq", "→": "to", "∞": "infty"}
    | {letter: unicodedata.name(letter).split()[-1].lower() for letter in "αβγδεζηθικμνξπρστυφχψω"}
    | {letter: unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΥΦΨΩ"}
    | {"λ": "lambda", "Λ": "Lambda", "µ": "mu", "≈": "approx"}
)
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[*"}  # options of a line break
    | {character: rf"\{command}{{}}" for character, command in _LATEX_WORDS.items()}
    | {character: rf"$\{command}$" for character, command in _LATEX_MATH.items()}
    | {"−": "$-$", "–": "--", "—": "---", "°": r"$^\circ$"}
    | {"‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}"}
    | {"\u200c": "{}"}  # the non-joiner, which keeps two hyphens from becoming a dash
)
# The accents that pdfLaTeX can set without a package.
_LATEX_ACCENTS = {
    unicodedata.normalize("NFD", example)[1]: command
    for example, command in zip("àáâãāăżäåőčç", "`'^~=u.\"rHvc", strict=True)
}
# A number or a lone sign is a common class name, and no formula.
_FORMULA = re.compile(r"(?![+-]\d*\.?\d*$)[=+\-@\t\r]")


def latex_text(text: str) -> str:
    """Escape text so that it compiles under any engine and preamble.

    A character that LaTeX's own fonts lack is written as its code point, such as [U+4E2D].
    """
    spaced_dashes = re.sub("-(?=-)", "-\u200c", unicodedata.normalize("NFC", text))
    escaped = spaced_dashes.translate(_LATEX)
    return re.sub(r"[^ -~]", lambda match: _latex_character(match[0]), escaped)


def _latex_character(character: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], parts[1:]
    if character.isspace():
        return " "
    if letter.isascii() and accent in _LATEX_ACCENTS:
        return rf"\{_LATEX_ACCENTS[accent]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}]"


def latex_tabular(cells: Iterable[Iterable[str]], layout: str) -> str:
    """Return rows of LaTeX, the first of them the heading, as a table that needs no package."""
    heading, *rows = (" & ".join(row) + r" \\" for row in cells)
    body = [r"\hline", heading, r"\hline", *rows, r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{layout}}}", *body, r"\end{tabular}"])


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def plot_text(text: object) -> str:
    """Escape what matplotlib would take for mathematics."""
    return str(text).replace("$", r"\$")
