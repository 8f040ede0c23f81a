"""Results made of titled tables, which read alike in a terminal, a notebook and the report."""

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from html import escape
from math import isnan
from typing import NamedTuple

_WIDTH = 100


class Section(NamedTuple):
    """A title, how to read the table, and its cells; the first row of them is the heading."""

    title: str
    note: str
    cells: Sequence[Sequence[str]] = ()


class Sectioned(ABC):
    """A result that prints as its sections."""

    @abstractmethod
    def sections(self) -> list[Section]:
        """Return the result in words and formatted figures."""

    def __repr__(self) -> str:
        blocks = (
            [title.upper(), textwrap.fill(note, _WIDTH), text_table(cells)]
            for title, note, cells in self.sections()
        )
        return "\n\n".join("\n".join(filter(None, block)) for block in blocks)

    def _repr_html_(self) -> str:
        return "\n".join(
            f"<h4>{escape(title)}</h4><p>{escape(note)}</p>{html_table(cells) if cells else ''}"
            for title, note, cells in self.sections()
        )


def text_table(cells: Sequence[Sequence[str]]) -> str:
    """Return rows of text as aligned columns."""
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def html_table(cells: Sequence[Sequence[str]]) -> str:
    """Return rows of text, the first of them the heading, as an HTML table."""

    def line(row: Sequence[str], tag: str) -> str:
        parts = (f'<{tag} style="text-align:left">{escape(cell)}</{tag}>' for cell in row)
        return f"<tr>{''.join(parts)}</tr>"

    body = "\n".join(line(row, "td") for row in cells[1:])
    # The classes stop a notebook from typesetting what stands between dollar signs.
    start = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{start}\n<thead>{line(cells[0], 'th')}</thead>\n<tbody>\n{body}\n</tbody>\n</table>"


def figure_text(value: float, form: str = ".1%") -> str:
    """Return a figure for a table, or a dash if there is none."""
    if form == ".1%" and 0 < value < 0.0005:
        return "<0.1%"
    if form == ".1%" and 0.9995 <= value < 1 - 1e-12:
        return ">99.9%"
    return "–" if isnan(value) else format(value, f"z{form}")
