"""The rows of question texts, codes or units that survey programs write below the header."""

import re
from collections import Counter
from dataclasses import replace

from pymoo_fuzzy.files._layout import HEAD_ROWS, Grid, cell_kind
from pymoo_fuzzy.files._quoting import quote_all

# Qualtrics ends its header with a row of these, below the questions.
_IMPORT_ID = re.compile(r"""\{["']ImportId["']:""")
_MIN_ANSWERS = 5


def skip_survey_rows(grid: Grid) -> Grid:
    """Remove the rows that are marked as part of the header."""
    first_cells = grid.cells[0][:2].to_pylist() if grid.cells.num_columns else []
    n_rows = next((n for n, cell in enumerate(first_cells, 1) if _IMPORT_ID.match(str(cell))), 0)
    return replace(
        grid,
        cells=grid.cells[n_rows:],
        locate=lambda row: grid.locate(row if row < 0 else row + n_rows),
    )


def refuse_second_header(grid: Grid) -> None:
    """Refuse a first row with words of its own in every column of numbers or of set answers."""
    strangers = []
    for column in grid.cells[:HEAD_ROWS].itercolumns():
        if not (first := cell_kind(column[0].as_py())):
            continue
        below = Counter(filter(None, map(cell_kind, column[1:].to_pylist())))
        # One more row of the header may be among the answers that occur once.
        n_single = list(below.values()).count(1)
        is_closed = below.total() >= _MIN_ANSWERS and n_single <= 1 + below.total() / 20
        # Below a tick box's heading, its one answer is that heading again.
        if first == "0" or (is_closed and first in below and len(below) > 1):
            return
        if is_closed and first not in below:
            strangers.append(first)
    if len(strangers) > 1:
        raise ValueError(
            f"{grid.locate(0)} looks like a second header ({quote_all(strangers[:3])}); "
            "keep one row of names, or if this row is data, move it down"
        )
