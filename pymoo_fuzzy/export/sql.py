"""A model as one SQL SELECT."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.export.description import Description
from pymoo_fuzzy.export.dialects import DIALECTS, Dialect
from pymoo_fuzzy.export.expressions import (
    Call,
    Case,
    ClassLabel,
    Column,
    Expression,
    Input,
    IsAmong,
    Lookup,
    Unrounded,
    Writer,
    call,
    one_line,
)
from pymoo_fuzzy.export.sql_inputs import Item, is_gap, reading_stages
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase

_LINE_LENGTH = 100
# The logarithm of a number a little above the smallest float.
_LOG_OF_TINY = -744
# A stretch up to the next space outside quotes.
_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|[^ '"])+""")


def to_sql(
    knowledge_base: KnowledgeBase,
    table: str | tuple[str, ...],
    dialect: str,
    *,
    keep: str | Iterable[str] = (),
    columns: Mapping[str, str] | None = None,
) -> str:
    """Return the query that `RuleClassifier.to_sql` describes."""
    check_option("dialect", dialect, DIALECTS)
    engine, model = DIALECTS[dialect], Description(knowledge_base)
    writer, kept = _SqlWriter(engine), model.kept_columns(keep)
    sources = _source_names(knowledge_base, columns or {}, engine)
    for name in (column.name for column in model.outputs):
        if len(engine.name_key(name)) < len(name.encode()):
            raise ValueError(f"{engine.title} would cut the name {name!r} short; rename the class.")
    path = list(table) if isinstance(table, tuple | list) else [table]
    if not path or not all(isinstance(part, str) for part in path):
        raise ValueError(f"table must be a name, or a schema and a name; got {table!r}.")

    # SQLite takes an unknown name in quotes for a text, unless the table's name comes first.
    passed = [Item(f"t.{engine.identifier(name)}", f"kept_{n}") for n, name in enumerate(kept, 1)]
    cells = [
        Item(f"t.{engine.identifier(sources[value.feature])}", f"{value.name}_cell")
        for value in model.inputs
    ]
    query = _Query(path, engine, [item.name for item in passed])
    query.add("cells", [*passed, *cells, Item(engine.spaces, "spaces", "the kinds of white space")])
    for name, items in reading_stages(model.inputs, engine).items():
        query.add(name, items)
    for stage in model.stages:
        query.add(stage.name, list(map(writer.item, stage.columns)), stage.keeps_earlier)
    results = [Item(item.name, name) for item, name in zip(passed, kept, strict=True)]
    results += map(writer.item, model.outputs)
    heading = [f"Fuzzy rules, written by pymoo-fuzzy for {engine.title}.", *engine.advice]
    heading += model.summary
    if model.inputs:
        heading.append('The stages up to "inputs" only read cells. The model starts at "degrees".')
    comments = "".join(f"-- {one_line(line)}\n" for line in heading)
    return comments + query.finish([r._replace(name=engine.identifier(r.name)) for r in results])


class _Query:
    """A chain of common table expressions, each of which reads the one before."""

    def __init__(self, table: list[str], dialect: Dialect, passed: list[str]) -> None:
        self._table, self._dialect, self._passed = table, dialect, passed
        self._source = f"{'.'.join(map(dialect.identifier, table))} AS t"
        self._stages: list[str] = []
        self._n_columns = 0

    def finish(self, items: list[Item]) -> str:
        stages = ",\n".join(self._stages)
        return f"WITH {stages}\nSELECT\n{_select_list([], items)}\nFROM {self._source}\n"

    def add(self, name: str, items: list[Item], keeps_earlier: bool = True) -> None:
        dialect, carried = self._dialect, ["*"] if keeps_earlier else self._passed
        if not self._stages:
            carried = []  # the first stage picks its columns from the user's table
        elif not keeps_earlier:
            self._n_columns = len(self._passed)
        self._n_columns += len(items)
        if self._n_columns > dialect.max_columns:
            raise ValueError(
                f"This model is too large for {dialect.title}: its query needs at least "
                f"{self._n_columns:,} columns, and the limit is {dialect.max_columns:,}."
            )
        if name == self._table[-1].lower():
            name += "_stage"  # or it would hide the user's table
        ending = f"FROM {self._source} {dialect.fence}".rstrip()
        self._stages.append(f"{name} AS (\n  SELECT\n{_select_list(carried, items)}\n  {ending}\n)")
        self._source = name


class _SqlWriter(Writer):
    space = " "

    def __init__(self, dialect: Dialect) -> None:
        self._dialect, self.function_names = dialect, dialect.function_names

    def item(self, column: Column) -> Item:
        return Item(self.write(column.expression), column.name, column.comment)

    def number(self, value: float) -> str:
        return self._dialect.number(value)

    def write(self, expression: Expression) -> str:
        match expression:
            case Column() | Input():
                return expression.name
            case Unrounded(operator, left, right):
                return self.write(call(operator, left, right))
            case Case(branches, otherwise):
                tests = (f"WHEN {self.write(test)} THEN {self.write(x)}" for test, x in branches)
                return f"CASE {' '.join(tests)} ELSE {self.write(otherwise)} END"
            case Lookup(position, values):
                entries = (f"WHEN {n} THEN {self.number(x)}" for n, x in enumerate(values) if x)
                if not any(values):
                    return self.number(0.0)
                return f"CASE FLOOR({position.name}) {' '.join(entries)} ELSE 0 END"
            case Call("IS_GAP", [Input() as value]):
                return is_gap(value)
            case Call("IS_UNKNOWN", [Input() as value]):
                return f"{value.name} IS NULL"
            case IsAmong(value, labels):
                categories = (value.partition.labels[label] for label in labels)
                return f"{value.name} IN {self._dialect.text_list(categories)}"
            case ClassLabel(label):
                return self._class_label(label)
            case Call("*" | "/" as operator, operands) if self._dialect.refuses_underflow:
                return self._without_underflow(super().write(expression), operator, operands)
        return super().write(expression)

    def _without_underflow(self, text: str, operator: str, operands: Iterable[Expression]) -> str:
        small = [x for x in operands if not isinstance(x, int | float) or abs(x) < 1]
        if len(small) < 2:
            return text
        # A factor of 0 makes the test NULL, and so the result 0 as well.
        logs = (f"LN(NULLIF(ABS({self.write(x)}), 0))" for x in small)
        size = (" + " if operator == "*" else " - ").join(logs)
        return f"CASE WHEN {size} > {_LOG_OF_TINY} THEN {text} ELSE 0 END"

    def _class_label(self, label: Any) -> str:
        if isinstance(label, int):
            return str(label).upper()  # which also gives TRUE and FALSE
        return self.number(label) if isinstance(label, float) else self._dialect.text(str(label))


def _source_names(base: KnowledgeBase, columns: Mapping[str, str], dialect: Dialect) -> list[str]:
    """Return each feature's column, once it is sure that the engine cannot read another."""
    names = base.feature_names
    if strangers := sorted(set(columns).difference(names), key=str):
        raise ValueError(f"columns names {strangers}, which are not features of the model.")
    sources, features = [columns.get(name, name) for name in names], dict[bytes, list[str]]()
    for name, source in zip(names, sources, strict=True):
        features.setdefault(dialect.name_key(str(source)), []).append(name)
    for feature in base.used_features:
        if len(alike := features[dialect.name_key(str(sources[feature]))]) > 1:
            raise ValueError(
                f"{dialect.title} takes the columns of {alike[0]!r} and {alike[1]!r} for one. "
                f"Say what the table calls them, as in columns={{{alike[1]!r}: 'other_name'}}."
            )
    return sources


def _select_list(carried: list[str], items: list[Item]) -> str:
    entries = [f"    {name}" for name in carried]
    for sql, name, comment in items:
        heading = f"    -- {one_line(comment)}\n" if comment else ""
        entries.append(heading + _wrapped(f"{sql} AS {name}"))
    return ",\n".join(entries)


def _wrapped(entry: str) -> str:
    """Indent an entry, and break a long one before each branch and wherever a line is full."""
    if len(entry) + 4 <= _LINE_LENGTH:
        return f"    {entry}"
    lines, depth = ["   "], 0
    for word in _WORD.findall(entry):
        starts_branch = word in ("WHEN", "ELSE") or lines[-1].endswith("END,")
        if starts_branch or len(lines[-1]) + len(word) >= _LINE_LENGTH:
            lines.append("   " + "  " * (depth if starts_branch else depth + 1))
        lines[-1] += f" {word}"
        depth += (word.rpartition("(")[2] == "CASE") - (word.rstrip("),") == "END")
    return "\n".join(lines)
