"""Keep users' text as text in other languages."""

import re
from collections.abc import Iterable, Sequence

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
# A number or a lone sign is a common class name, and no formula.
_FORMULA = re.compile(r"(?![+-]\d*\.?\d*$)[=+\-@\t\r]")


def latex_text(text: str) -> str:
    """Escape what LaTeX would take for a command."""
    return text.translate(_LATEX)


def latex_tabular(cells: Iterable[Sequence[str]], layout: str) -> str:
    """Return rows of text, the first of them the heading, as a table that needs no package."""
    heading, *rows = (" & ".join(map(latex_text, row)) + r" \\" for row in cells)
    body = [r"\hline", heading, r"\hline", *rows, r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{layout}}}", *body, r"\end{tabular}"])


def spreadsheet_text(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def plot_text(text: object) -> str:
    """Escape what matplotlib would take for mathematics."""
    return str(text).replace("$", r"\$")
