"""The first stages of a query, which read cells as the library reads a frame's."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from pymoo_fuzzy.data.numerals import GAP_WORDS
from pymoo_fuzzy.data.spelling import without_case
from pymoo_fuzzy.export.categories import (
    Spellings,
    float_spellings,
    letter_replacements,
    spellings,
)
from pymoo_fuzzy.export.dialects import Dialect
from pymoo_fuzzy.export.expressions import Input
from pymoo_fuzzy.limits import MAX_MAGNITUDE

# SQLite's parser overflows at about 25 nested calls.
_MAX_NESTED_CALLS = 12
# How DuckDB prints the NaN that some processors make.
_SIGNED_NAN = "-nan"


class Item(NamedTuple):
    """One entry of a SELECT list."""

    sql: str
    name: str
    comment: str = ""


def reading_stages(inputs: Sequence[Input], dialect: Dialect) -> dict[str, list[Item]]:
    """Return the stages from each input's `<name>_cell` to its value, which is NULL if unknown.

    They need a column `spaces` that holds the dialect's.
    """
    steps = [
        _number_steps(value, dialect)
        if value.partition.numeric
        else _category_steps(value, dialect)
        for value in inputs
    ]
    # Counted from the end, so that all values stand together in the last stage.
    stages = [list(filter(None, items)) for items in zip_longest(*map(reversed, steps))][::-1]
    names = [f"reading_{number}" for number in range(1, len(stages))]
    return dict(zip([*names, "inputs"], stages, strict=False))


def is_gap(value: Input) -> str:
    """Return the test that tells a gap from a category that was not seen in training."""
    test = f"{value.name} IS NULL"
    return test if value.partition.numeric else f"{test} AND COALESCE({value.name}_folded, '') = ''"


def _number_steps(value: Input, dialect: Dialect) -> list[Item]:
    name, number = value.partition.name, f"{value.name}_number"
    text = f"CAST({value.name}_cell AS TEXT)"
    message = dialect.text(f"Column {name} must hold finite numbers, not ")
    checked = (
        f"CASE WHEN ABS({number}) <= {dialect.number(MAX_MAGNITUDE)} THEN {number} "
        f"WHEN LOWER(TRIM(COALESCE({text}, ''), spaces)) "
        f"NOT IN {dialect.text_list(sorted({*GAP_WORDS, _SIGNED_NAN}))} "
        f"THEN {dialect.error(f'{message} || {text}')} END"
    )
    return [Item(dialect.to_number(f"{value.name}_cell"), number), Item(checked, value.name, name)]


def _category_steps(value: Input, dialect: Dialect) -> list[Item]:
    categories, text = value.partition.labels, f"{value.name}_text"
    steps = [Item(_cell_text(f"{value.name}_cell", categories, dialect), text)]
    replaced = text
    for count, (old, new) in enumerate(letter_replacements(categories).items(), 1):
        replaced = f"REPLACE({replaced}, {dialect.text(old)}, {dialect.text(new)})"
        if count % _MAX_NESTED_CALLS == 0:
            steps.append(Item(replaced, f"{text}_{len(steps)}"))
            replaced = steps[-1].name
    folded = f"TRIM({dialect.lower(replaced)}, spaces)"
    if any(" " in without_case(category) for category in categories):
        steps.append(Item(folded, f"{value.name}_trimmed"))
        folded = dialect.single_spaced(steps[-1].name)
    steps.append(Item(folded, f"{value.name}_folded"))
    found = [f"CASE WHEN {text} IN {dialect.text_list(categories)} THEN {text} END"]
    found += [_respelled(value, table, dialect) for table in spellings(categories)[1:]]
    category = f"COALESCE({', '.join(found)})" if len(found) > 1 else found[0]
    return [*steps, Item(category, value.name, value.partition.name)]


def _cell_text(cell: str, categories: Sequence[str], dialect: Dialect) -> str:
    """Return a cell as `category_text` spells it, or NULL for a NaN."""
    text, is_float = f"CAST({cell} AS TEXT)", dialect.has_type(cell, dialect.float_types)
    branches = []
    if dialect.stores_nan:
        branches.append(f"WHEN {is_float} AND LOWER({text}) IN ('nan', '{_SIGNED_NAN}') THEN NULL")
    if floats := float_spellings(categories):
        texts = {dialect.number(number): dialect.text(word) for number, word in floats.items()}
        spelled = _switch(f"({dialect.to_number(cell)})", texts)
        branches.append(f"WHEN {is_float} THEN COALESCE({spelled}, {text})")
    if dialect.boolean_types and {"true", "false"} & set(categories):
        words = _switch(text, {"'true'": "'True'", "'false'": "'False'"})
        branches.append(f"WHEN {dialect.has_type(cell, dialect.boolean_types)} THEN {words}")
    if branches:
        text = f"CASE {' '.join(branches)} ELSE {text} END"
    return f"{text} COLLATE {dialect.binary}"


def _respelled(value: Input, table: Spellings, dialect: Dialect) -> str:
    text = f"{value.name}_folded" if table.folded else f"{value.name}_text"
    results = {
        dialect.text(key.rstrip("0") if table.decimal else key): dialect.text(
            value.partition.labels[code]
        )
        for key, code in table.categories.items()
    }
    if not table.decimal:
        return _switch(text, results)
    without_zeros = _switch(f"RTRIM(REPLACE({text}, ',', '.'), '0')", results)
    return f"CASE WHEN RTRIM({text}, '.,') = {text} THEN {without_zeros} END"


def _switch(subject: str, results: Mapping[str, str]) -> str:
    branches = " ".join(f"WHEN {key} THEN {result}" for key, result in results.items())
    return f"CASE {subject} {branches} END"
