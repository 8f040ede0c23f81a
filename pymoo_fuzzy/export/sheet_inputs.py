"""The formulas that find pasted columns by name, and read cells as the library reads a file's."""

from collections.abc import Mapping

from pymoo_fuzzy.data.numerals import GAP_WORDS
from pymoo_fuzzy.export.categories import (
    Spellings,
    float_spellings,
    letter_replacements,
    spellings,
)
from pymoo_fuzzy.export.expressions import Input
from pymoo_fuzzy.export.sheets import GAP, NOT_A_NUMBER, UNSEEN, Formula, Scores, Tables
from pymoo_fuzzy.limits import MAX_MAGNITUDE

#: The workbook's name for the whole sheet Rows. No formula refers to that sheet in another way.
PASTED = "Pasted"
#: The reference follows a renamed sheet, and is lost only with all of its rows or columns.
PASTED_AREA = 'IF(ISREF(Rows!$1:$1048576),Rows!$1:$1048576,INDIRECT("Rows!1:1048576"))'

# Excel nests 64 calls.
_MAX_NESTED_CALLS = 40
_SPACES = dict.fromkeys("\t\n\r\u00a0\u202f\u3000", " ")
_DIGITS = '{"0","1","2","3","4","5","6","7","8","9"}'


class Reader:
    """Adds the columns that read one pasted row. They are blank unless the cell `active` holds."""

    def __init__(self, scores: Scores, tables: Tables, active: str) -> None:
        self._scores, self._tables, self._active = scores, tables, active
        self._gap_words = tables.add("words for a gap", sorted(filter(None, GAP_WORDS)))

    def value(self, value: Input, cell: str) -> str:
        """Return the formula for a number or a category's number, or for why there is none."""
        if value.partition.numeric:
            return self._number(value, cell)
        return self._category(value, cell)

    def _step(self, heading: str, formula: str) -> str:
        return self._scores.add(heading, f'IF({self._active},{formula},"")')

    def _number(self, value: Input, cell: str) -> str:
        as_text = f'IF(ISTEXT({cell}),LOWER(TRIM({_substituted(cell, {chr(160): " "})})),"")'
        text = self._step(f"{value.name} as text", as_text)
        # Spreadsheets would also read dates, percentages and commas, each in its own way.
        n_digits = f'SUMPRODUCT(LEN({text})-LEN(SUBSTITUTE({text},{_DIGITS},"")))'
        is_plain = f'{n_digits}+(LEFT({text})="-")+ISNUMBER(FIND(".",{text}))=LEN({text})'
        parsed = f'IFERROR(_xlfn.NUMBERVALUE({text},".",","),{NOT_A_NUMBER})'
        return (
            f"IF(ISLOGICAL({cell}),IF({cell},1,0),"
            f"IF(ISNUMBER({cell}),IF(ABS({cell})<={MAX_MAGNITUDE:G},{cell},{NOT_A_NUMBER}),"
            f'IF({text}="",{GAP},IF(SUMPRODUCT(--EXACT({self._gap_words},{text}))>0,{GAP},'
            f"IF(AND({is_plain},{n_digits}>0),{parsed},{NOT_A_NUMBER})))))"
        )

    def _category(self, value: Input, cell: str) -> str:
        categories, plain = value.partition.labels, f'{cell}&""'
        if floats := float_spellings(categories):
            numbers = self._tables.add(f"{value.name} as numbers", list(floats))
            texts = self._tables.add("as text", list(floats.values()))
            spelled = f"IFERROR(INDEX({texts},MATCH({cell},{numbers},0)),{plain})"
            plain = f"IF(ISNUMBER({cell}),{spelled},{plain})"
        text = self._step(
            f"{value.name} as text",
            f'IF(ISERROR({cell}),"",IF(ISLOGICAL({cell}),IF({cell},"True","False"),{plain}))',
        )
        replaced, pairs = text, list((_SPACES | letter_replacements(categories)).items())
        while len(pairs) > _MAX_NESTED_CALLS:
            first, pairs = dict(pairs[:_MAX_NESTED_CALLS]), pairs[_MAX_NESTED_CALLS:]
            replaced = self._step(f"{value.name} partly folded", _substituted(replaced, first))
        folded = self._step(
            f"{value.name} folded", f"LOWER(TRIM({_substituted(replaced, dict(pairs))}))"
        )
        found = [
            self._step(
                f"{value.name} match", self._match(value, table, folded if table.folded else text)
            )
            for table in spellings(categories)
        ]
        first_found = "".join(f"IF({number}>0,{number}," for number in found)
        neither = f'IF({folded}="",{GAP},{UNSEEN})'
        category = first_found + neither + ")" * len(found)
        return f"IF(OR(ISBLANK({cell}),ISERROR({cell})),{GAP},{category})"

    def _match(self, value: Input, table: Spellings, text: str) -> str:
        """Return a category's number, or 0. Only EXACT heeds case and knows no wildcards."""
        keys = self._tables.add(f"spellings of {value.name}", list(table.categories))
        numbers = self._tables.add("category", [code + 1 for code in table.categories.values()])
        if not table.decimal:
            return f"SUMPRODUCT(EXACT({keys},{text})*{numbers})"
        padded = f'LEFT({keys}&REPT("0",LEN({text})),LEN({text}))'
        same = f'EXACT({padded},SUBSTITUTE({text},",","."))*(LEN({keys})<=LEN({text}))'
        return f"SUMPRODUCT({same}*{numbers})"


def column_position(name_cell: str, row: int = 1) -> Formula:
    """Return the column in which a row holds this name, or 0 unless there is exactly one."""
    same = f"EXACT(INDEX({PASTED},{row},0),{name_cell})"
    position = f"SUMPRODUCT({same}*COLUMN(Tables!$1:$1))"
    return Formula(f"IFERROR(IF(SUMPRODUCT(--{same})=1,{position},0),0)")


def _substituted(text: str, replacements: Mapping[str, str]) -> str:
    for old, new in replacements.items():
        text = f"SUBSTITUTE({text},{_literal(old)},{_literal(new)})"
    return text


def _literal(letters: str) -> str:
    return f'"{letters}"' if letters.isprintable() else f"_xlfn.UNICHAR({ord(letters)})"
