"""Lay out the formulas that score a pasted row, and those that say when it cannot be scored."""

from pymoo_fuzzy.export.description import Description
from pymoo_fuzzy.export.expressions import one_line
from pymoo_fuzzy.export.sheet_inputs import PASTED, Reader, column_position
from pymoo_fuzzy.export.sheets import (
    GAP,
    NOT_A_NUMBER,
    ROW,
    UNSEEN,
    Formula,
    FormulaWriter,
    Scores,
    Tables,
)


class ScoringSheet:
    """The content of the sheets Scores and Tables.

    Attributes
    ----------
    scores : Scores
        Kept columns, results and a note, which together are `n_results` columns; then the steps.
    tables : Tables
    needed : list of str
        The columns that a pasted table must have.
    status : str
        A formula that says whether all pasted rows are scored.
    """

    def __init__(self, model: Description, kept: list[str]) -> None:
        self.n_results = len(kept) + len(model.outputs) + 1
        self.scores, self.tables = Scores(self.n_results), Tables()
        self.needed = list(
            dict.fromkeys([*kept, *(value.partition.name for value in model.inputs)])
        )
        cells, absent = self._find_columns()
        in_use, overflow = self._count_rows()
        active = self.scores.add("is read", f'AND({in_use},{absent}="")')

        reader, inputs = Reader(self.scores, self.tables, active), {}
        readings = [reader.value(value, cells[value.partition.name]) for value in model.inputs]
        for value, reading in zip(model.inputs, readings, strict=True):
            heading = f"{value.name}: {one_line(value.partition.name)}"
            inputs[value] = self.scores.add(heading, f'IF({active},{reading},"")')
        values = list(inputs.values()) or [active]
        block = f"{values[0]}:{values[-1]}"
        scored = self.scores.add("is scored", f"AND({active},COUNTIF({block},{NOT_A_NUMBER})=0)")

        writer = FormulaWriter(self.scores, self.tables, inputs, scored)
        for column in (column for stage in model.stages for column in stage.columns):
            heading = f"{column.name}: {one_line(column.comment)}".removesuffix(": ")
            writer.cells[column] = self.scores.add(heading, writer.if_scored(column.expression))

        names = self.tables.add("features", [v.partition.name for v in model.inputs] or [""])
        findings = (
            _finding(block, names, NOT_A_NUMBER, "Not scored, not a number"),
            _finding(block, names, GAP, "Missing"),
            _finding(block, names, UNSEEN, "Not seen in training"),
        )
        note = f'IF({in_use},TRIM({absent}&{overflow}&{"&".join(findings)}),"")'
        results = [(column.name, writer.if_scored(column.expression)) for column in model.outputs]
        self.scores.columns[: self.n_results] = [
            *((n, f'IF({active},IF(ISBLANK({cells[n]}),"",{cells[n]}),"")') for n in kept),
            *results,
            ("scoring note" if "note" in kept else "note", note),
        ]
        self.status = f'IF({absent}&{overflow}="","Ready to score.",{absent}&{overflow})'

    def _find_columns(self) -> tuple[dict[str, str], str]:
        """Return each needed column's pasted cell, and a cell that says why one is not found."""
        if not self.needed:
            return {}, '""'
        names = self.tables.add("columns needed", self.needed)
        numbers = range(1, len(self.needed) + 1)
        positions = self.tables.add(
            "found in column", [column_position(f"INDEX({names},{n})") for n in numbers]
        )
        first_absent = f"INDEX({names},MATCH(0,{positions},0))"
        message = f'"Not scored: row 1 of Rows needs exactly one column named "&{first_absent}&". "'
        # A table pasted below the old names would be read in their order.
        below = self.tables.add(
            "found in row 2", [column_position(f"INDEX({names},{n})", row=2) for n in numbers]
        )
        too_low = '"Not scored: the column names stand in row 2 of Rows. Paste at A1. "'
        problem = f'IF(MIN({below})>0,{too_low},IF(MIN({positions})=0,{message},""))'
        absent = self.tables.add("problem", [Formula(problem)])
        column = positions.partition("$2")[0]
        cells = [f"INDEX({PASTED},ROW(),{column}${number + 1})" for number in numbers]
        return dict(zip(self.needed, cells, strict=True)), absent

    def _count_rows(self) -> tuple[str, str]:
        """Return whether a row is in the pasted table, and a cell that warns of too many."""
        filled = self.scores.add("filled cells", f"COUNTA(INDEX({PASTED},ROW(),0))")
        number = self.scores.add("row, if filled", f"IF({filled}>0,ROW(),0)")
        # An empty row above the last is scored as a row of gaps.
        last = self.tables.add("last row", [Formula(f"MAX({_whole_column(number)})")])
        is_too_long = f"COUNTA({PASTED})>COUNTA(INDEX({PASTED},1,0))+SUM({_whole_column(filled)})"
        message = (
            f'"Only the first "&COUNT({_whole_column(filled)})&" rows are scored: '
            'fill the last row of Scores down. "'
        )
        overflow = self.tables.add("problem", [Formula(f'IF({is_too_long},{message},"")')])
        return f'OR(ROW()<={last},{overflow}<>"")', overflow


def _whole_column(cell: str) -> str:
    letter = cell.removesuffix(ROW)
    return f"Scores!${letter}:${letter}"


def _finding(block: str, names: str, marker: str, title: str) -> str:
    """Return a sentence on the first value in the block that is this marker, and on their count."""
    count, name = f"COUNTIF({block},{marker})", f"INDEX({names},MATCH({marker},{block},0))"
    others = f'IF({count}>1," and "&({count}-1)&" more","")'
    return f'IF({count}>0,"{title}: "&{name}&{others}&". ","")'
