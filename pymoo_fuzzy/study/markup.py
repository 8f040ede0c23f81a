"""Set a summary in Markdown or LaTeX, with names kept as plain text."""

import re
from collections.abc import Iterable

from pymoo_fuzzy._utils.escaping import latex_tabular, latex_text
from pymoo_fuzzy.study.summary import Section

# An underscore inside a word means nothing in Markdown, and reads better bare in a terminal.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]|$~]|^#|(?<![^\W_])_|_(?![^\W_])")
_HTML_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": " "})


def as_markdown(sections: Iterable[Section]) -> str:
    """Markdown whose tables line up in a terminal too."""
    blocks = []
    for section in sections:
        blocks += [f"## {section.title}", *map(_markdown_text, section.notes)]
        blocks += map(_markdown_table, section.tables)
    return "\n\n".join(blocks) + "\n"


def as_latex(sections: Iterable[Section]) -> str:
    """A fragment to `\\input`, which needs no package."""
    blocks = []
    for section in sections:
        blocks += [rf"\subsection*{{{section.title}}}", *map(latex_text, section.notes)]
        blocks += map(_latex_table, section.tables)
    return "\n\n".join(blocks) + "\n"


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text).translate(_HTML_ENTITIES)


def _markdown_table(table: list[list[str]]) -> str:
    rows = [[_markdown_text(cell) for cell in row] for row in table]
    first, *others = (max(3, *map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ["-" * first, *(":".rjust(width, "-") for width in others)])
    padded = ([name.ljust(first), *map(str.rjust, cells, others)] for name, *cells in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _latex_table(table: list[list[str]]) -> str:
    return latex_tabular(table, "l" + "r" * (len(table[0]) - 1))
