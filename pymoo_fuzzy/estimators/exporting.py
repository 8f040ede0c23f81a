"""Take a fitted classifier out of Python."""

import os
from collections.abc import Iterable, Mapping

from pymoo_fuzzy._utils.atomic import write_atomically
from pymoo_fuzzy.estimators.predictor import Predictor
from pymoo_fuzzy.export.fll import to_fll
from pymoo_fuzzy.export.sql import to_sql
from pymoo_fuzzy.model.json_format import model_json


class ExportMixin(Predictor):
    """The methods of `RuleClassifier` that write it as JSON, SQL, FLL or a workbook."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, whole or not at all. `load_model` reads it."""
        write_atomically(path, model_json(self, self._state()))

    def to_sql(
        self,
        table: str | tuple[str, ...] = "applicants",
        dialect: str = "sqlite",
        *,
        keep: str | Iterable[str] = (),
        columns: Mapping[str, str] | None = None,
    ) -> str:
        """Return one SELECT that gives each row's `prediction` and `risk_<class>`.

        Parameters
        ----------
        table : str or tuple of str
            The table or view to score, or its schema and its name.
        dialect : {"sqlite", "duckdb", "postgresql"}
        keep : str or iterable of str
            Columns to pass through, such as identifiers. They come first.
        columns : mapping of str to str, optional
            The table's name for each feature that it calls otherwise.
        """
        base = self._state().model.knowledge_base
        return to_sql(base, table, dialect, keep=keep, columns=columns)

    def to_fll(self) -> str:
        """Return the model in fuzzylite's language, with an output for each of `classes_`.

        The outputs are the classes' scores. Comments in the text say how categories are coded, and
        how the class follows from the outputs.

        Raises
        ------
        ValueError
            If FLL cannot hold the model exactly.
        """
        return to_fll(self._state().model.knowledge_base)

    def to_excel(
        self,
        path: str | os.PathLike[str],
        *,
        keep: str | Iterable[str] = (),
        n_rows: int | None = None,
    ) -> None:
        """Write a workbook whose formulas score the rows that are pasted into it.

        Parameters
        ----------
        path : str or path
        keep : str or iterable of str
            Columns to show beside the results, such as identifiers.
        n_rows : int, optional
            How many rows get formulas: by default 1,000, or fewer for a very large model.
        """
        from pymoo_fuzzy.export.workbook import write_workbook  # openpyxl is slow to import

        write_workbook(path, self._state().model.knowledge_base, keep=keep, n_rows=n_rows)
