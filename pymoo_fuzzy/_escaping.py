"""Keep users' text as text in other languages."""

import re

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: "{" + character + "}" for character in "[*"}  # options of a line break
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
        "\n": " ",
    }
)
_FORMULA = re.compile(r"(?![+-]?(\d+\.?\d*|\.\d+)$)[=+\-@\t\r]")


def latex_text(text: str) -> str:
    """Escape what LaTeX would take for a command."""
    return text.translate(_LATEX)


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def plot_text(text: object) -> str:
    """Escape what matplotlib would take for mathematics."""
    return str(text).replace("$", r"\$")
