"""What differs between the SQL of SQLite, DuckDB and PostgreSQL."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import groupby
from typing import ClassVar

from pymoo_fuzzy.export.categories import WHITESPACE

_CODE_POINTS = [ord(space) for space in WHITESPACE]


class Dialect(ABC):
    """The methods take and return pieces of SQL. A `cell` may be of any type."""

    title: str
    max_columns: int
    #: Ends a stage, so that the planner does not copy its expressions into every later use.
    fence: str
    #: The collation that compares bytes, whatever the column's own is.
    binary = '"C"'
    #: A text of all kinds of white space.
    spaces = " || ".join(f"CHR({code})" for code in _CODE_POINTS)
    #: The stored types of floats and of booleans, and the function that names a cell's.
    float_types: tuple[str, ...]
    boolean_types: tuple[str, ...]
    type_of = "TYPEOF({})"
    stores_nan = True
    #: Whether a product or a quotient that would round to 0 stops the query.
    refuses_underflow = False
    #: What to tell whoever runs the query.
    advice: tuple[str, ...] = ()
    character_function = "CHR"
    function_names: ClassVar[dict[str, str]] = {"MIN": "LEAST", "MAX": "GREATEST"}

    def text(self, value: str) -> str:
        """Return a literal. What an editor or a server setting could change goes by its code."""
        if "\0" in value:
            raise ValueError(f"{value!r} holds a NUL character, which SQL text cannot.")
        parts = []
        for is_plain, run in groupby(value, lambda c: c.isprintable() and c != "\\"):
            if is_plain:
                parts.append("'" + "".join(run).replace("'", "''") + "'")
            else:
                parts += [f"{self.character_function}({ord(character)})" for character in run]
        return f"({' || '.join(parts)})" if len(parts) > 1 else "".join(parts) or "''"

    def text_list(self, values: Iterable[str]) -> str:
        """Return the right side of an IN."""
        return f"({', '.join(map(self.text, values))})"

    def identifier(self, name: str) -> str:
        """Return a name in quotes."""
        if not isinstance(name, str) or not name or "\0" in name:
            raise ValueError(f"{name!r} cannot be the name of a table or column in SQL.")
        return '"' + name.replace('"', '""') + '"'

    def name_key(self, name: str) -> bytes:
        """Return what the engine tells names apart by."""
        return name.encode().lower()

    def lower(self, text: str) -> str:
        """Return a text with its ASCII letters in lower case."""
        return f"LOWER({text})"

    def has_type(self, cell: str, types: Sequence[str]) -> str:
        """Return whether a cell is stored as one of these types."""
        return f"{self.type_of.format(cell)} IN {self.text_list(types)}"

    @abstractmethod
    def single_spaced(self, text: str) -> str:
        """Return a text with one space for each run of white space."""

    @abstractmethod
    def number(self, value: float) -> str:
        """Return a literal of double precision, which rules out integer and decimal arithmetic."""

    @abstractmethod
    def to_number(self, cell: str) -> str:
        """Return a cell as a double. One that is no number gives NULL, never 0."""

    @abstractmethod
    def error(self, message: str) -> str:
        """Return an expression that stops the query, and shows a message."""


class SQLite(Dialect):
    title = "SQLite"
    max_columns = 2000
    fence = "LIMIT -1 OFFSET 0"
    binary = "BINARY"
    spaces = f"CHAR({', '.join(map(str, _CODE_POINTS))})"
    float_types = ("real",)
    boolean_types = ()
    stores_nan = False
    character_function = "CHAR"
    function_names: ClassVar[dict[str, str]] = {}

    def number(self, value: float) -> str:
        # SQLite reads about one shortest form in 10,000 as the neighbouring float.
        with closing(sqlite3.connect(":memory:")) as connection:
            (read_back,) = connection.execute(f"SELECT {value!r}").fetchone()
        return repr(value) if read_back == value else f"{value:.17e}"

    def single_spaced(self, text: str) -> str:
        # Without regular expressions: runs shrink by way of two control characters.
        for space in "\t\n\r\u00a0\u202f\u3000":
            text = f"REPLACE({text}, {self.text(space)}, ' ')"
        marked = f"REPLACE({text}, ' ', CHAR(1, 2))"
        return f"REPLACE(REPLACE({marked}, CHAR(2, 1), ''), CHAR(1, 2), ' ')"

    def to_number(self, cell: str) -> str:
        # The comparison converts a text only if all of it is a number.
        return f"CASE WHEN CAST({cell} AS NUMERIC) = {cell} THEN CAST({cell} AS REAL) END"

    def error(self, message: str) -> str:
        # Only triggers can raise errors, but a bad JSON path is quoted in one.
        return f"JSON_EXTRACT('{{}}', {message})"


class DuckDB(Dialect):
    title = "DuckDB"
    max_columns = 10_000
    fence = ""
    float_types = ("FLOAT", "DOUBLE")
    boolean_types = ("BOOLEAN",)

    def number(self, value: float) -> str:
        text = repr(value).removesuffix(".0")
        return text if "e" in text else f"{text}e0"

    def lower(self, text: str) -> str:
        # DuckDB's LOWER turns the Turkish capital into a plain i, which Python's does not.
        return f"LOWER(REPLACE({text}, 'İ', 'i' || CHR(775)))"

    def single_spaced(self, text: str) -> str:
        return rf"REGEXP_REPLACE({text}, '[\t-\r\x1c-\x1f\x85\pZ]+', ' ', 'g')"

    def to_number(self, cell: str) -> str:
        return f"TRY_CAST({cell} AS DOUBLE)"

    def error(self, message: str) -> str:
        return f"ERROR({message})"


class PostgreSQL(Dialect):
    title = "PostgreSQL"
    max_columns = 1664
    fence = "OFFSET 0"
    float_types = ("real", "double precision")
    boolean_types = ("boolean",)
    advice = ("With many rules, first SET jit = off: compiling them can take minutes.",)
    type_of = "PG_TYPEOF({})::text"
    refuses_underflow = True

    def number(self, value: float) -> str:
        return f"{value!r}".removesuffix(".0") + "::float8"

    def name_key(self, name: str) -> bytes:
        return name.encode()[:63]

    def single_spaced(self, text: str) -> str:
        return f"REGEXP_REPLACE({text}, '[' || spaces || ']+', ' ', 'g')"

    def to_number(self, cell: str) -> str:
        # By way of text, the one type that every other can be cast to. So a `real` is the 0.3
        # that it shows and that clients get, and not 0.30000001192.
        text, decimal = f"{cell}::text", "[-+]?([0-9]+[.]?|[.][0-9])[0-9]*([eE][-+]?[0-9]+)?"
        return (
            f"CASE WHEN {self.has_type(cell, ['boolean'])} THEN {text}::boolean::int "
            f"WHEN {text} !~ '^[[:space:]]*{decimal}[[:space:]]*$' THEN NULL "
            f"WHEN ABS({text}::numeric) < 3e-324 THEN 0 ELSE {text}::float8 END"
        )

    def error(self, message: str) -> str:
        return f"({message})::float8"


DIALECTS = {"sqlite": SQLite(), "duckdb": DuckDB(), "postgresql": PostgreSQL()}
