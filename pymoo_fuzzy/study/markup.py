"""Set notes and tables in Markdown or LaTeX, with names kept as plain text."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from pymoo_fuzzy._utils.escaping import latex_tabular, latex_text

# An underscore inside a word means nothing in Markdown, and reads better bare in a terminal.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]|$~]|^#|(?<![^\W_])_|_(?![^\W_])")
_HTML_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\n": " ", "\r": " "})

# Larger tables are split. The widths are in characters, and LaTeX's sizes fit an article's page.
_MARKDOWN_WIDTH = 120
_LATEX_WIDTH = 82
_LATEX_ROWS = 50


class Bold(str):
    """A cell to be set in bold."""


#: Rows of cells under a row of headings. The first column names the rows.
Table = list[list[str]]


@dataclass(frozen=True)
class Section:
    """A title, paragraphs and tables."""

    title: str
    notes: list[str]
    tables: list[Table] = field(default_factory=list)


def as_markdown(sections: Iterable[Section]) -> str:
    """Markdown whose tables line up in a terminal too."""
    blocks = []
    for section in sections:
        blocks += [f"## {_markdown_text(section.title)}", *map(_markdown_text, section.notes)]
        for table in section.tables:
            blocks += map(markdown_table, _split_columns(table, _MARKDOWN_WIDTH, len))
    return "\n\n".join(blocks) + "\n"


def as_latex(sections: Iterable[Section]) -> str:
    """A fragment to `\\input`, which needs no package."""
    blocks = []
    for section in sections:
        blocks += [rf"\subsection*{{{latex_text(section.title)}}}"]
        blocks += map(latex_text, section.notes)
        for table in section.tables:
            for headings, *rows in _split_columns(table, _LATEX_WIDTH, _typeset_length):
                for start in range(0, len(rows), _LATEX_ROWS):
                    tabular = latex_table([headings, *rows[start : start + _LATEX_ROWS]])
                    blocks.append(f"\\begin{{center}}\\footnotesize\n{tabular}\n\\end{{center}}")
    return "\n\n".join(blocks) + "\n"


def markdown_table(table: Table) -> str:
    """Return one table, with names to the left and numbers to the right."""
    rows = [[_markdown_text(cell) for cell in row] for row in table]
    first, *others = (max(3, *map(len, column)) for column in zip(*rows, strict=True))
    rows.insert(1, ["-" * first, *(":".rjust(width, "-") for width in others)])
    padded = ([name.ljust(first), *map(str.rjust, cells, others)] for name, *cells in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def latex_table(table: Table) -> str:
    """Return one `tabular`, with names to the left and numbers to the right."""
    layout = "l" + "r" * (len(table[0]) - 1)
    return latex_tabular((map(_latex_cell, row) for row in table), layout)


def _markdown_text(text: str) -> str:
    escaped = _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text).translate(_HTML_ENTITIES)
    return f"**{escaped}**" if isinstance(text, Bold) else escaped


def _latex_cell(cell: str) -> str:
    return rf"\textbf{{{latex_text(cell)}}}" if isinstance(cell, Bold) else latex_text(cell)


def _typeset_length(cell: str) -> int:
    """Count a command as one character, and braces and dollars as none."""
    return len(re.sub(r"[{}$]", "", re.sub(r"\\[a-zA-Z]+", "x", latex_text(cell))))


def _split_columns(table: Table, max_width: int, length: Callable[[str], int]) -> Iterator[Table]:
    """Yield tables of as many columns as fit, each of which repeats the first column."""
    widths = [3 + max(map(length, column)) for column in zip(*table, strict=True)]
    start = 1
    for stop in range(2, len(widths) + 1):
        if stop == len(widths) or widths[0] + sum(widths[start : stop + 1]) > max_width:
            yield [[row[0], *row[start:stop]] for row in table]
            start = stop
