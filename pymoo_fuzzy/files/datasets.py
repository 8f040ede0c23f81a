"""Read data files into pandas objects."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from pymoo_fuzzy.data.numerals import SPREADSHEET_ERRORS
from pymoo_fuzzy.data.spelling import category_text, respell, without_case
from pymoo_fuzzy.files._delimited import read_delimited
from pymoo_fuzzy.files._excel import read_excel
from pymoo_fuzzy.files._expected import ExpectedColumns
from pymoo_fuzzy.files._keel import check_classes, declared_features, declared_target, read_keel
from pymoo_fuzzy.files._keel_header import Header
from pymoo_fuzzy.files._parquet import read_parquet
from pymoo_fuzzy.files._quoting import quote, quote_all
from pymoo_fuzzy.files._tables import to_frame, trim
from pymoo_fuzzy.files._text import DECOMPRESSORS, read_as_utf8, unpacked_name

_TEXT_SUFFIXES = (".dat", ".arff", ".csv", ".tsv", ".tab", ".psv", ".txt", ".data")
DATA_SUFFIXES = (*_TEXT_SUFFIXES, ".xlsx", ".parquet")
"""The suffixes of the files that are read, in any letter case. Text may be compressed as well."""
# "NA" and "None" are not here, because real classes have those names.
_NO_CLASS = SPREADSHEET_ERRORS | {"?", ".", "n/a", "nan", "<null>"}

Marks = str | float | Collection[str | float]


def read_dataset(
    path: str | PathLike[str],
    target: str | None = None,
    *,
    drop: Collection[str] = (),
    categorical: Collection[str] = (),
    missing_values: Marks = (),
    encoding: str = "UTF-8",
) -> tuple[pd.DataFrame, pd.Series]:
    """Read the features and classes in a KEEL, ARFF, CSV, TSV, Excel or Parquet file.

    Parameters
    ----------
    path : str or path
        A file with one of the ``DATA_SUFFIXES``.
    target : str, optional
        The class column. By default the declared output, else the last column.
    drop : collection of str, optional
        Columns to leave out. They may hold anything.
    categorical : collection of str, optional
        Columns to read as categories, such as numeric codes. They become pandas categoricals.
    missing_values : str, number or collection of them, optional
        More marks for a gap, such as ``"refused"`` or ``-99``. They count in every column.
    encoding : str, optional
        That of a text file, by any of Python's names, such as ``"cp1252"`` or ``"utf-16"``.

    Returns
    -------
    X : pandas.DataFrame
        The features, with NaN for missing values. For KEEL and ARFF files,
        ``X.attrs["domains"]`` maps each column with a declared range to ``(low, high)``,
        and ``X.attrs["sample_weight"]`` holds the weights of the rows, if the file gives any.
    y : pandas.Series
        The class of each row.

    Raises
    ------
    ValueError
        If the file is broken or ambiguous. The message names the cause and the line.
    OSError
        If the file cannot be opened.
    """
    with _naming(path) as file:
        expected = ExpectedColumns(text=frozenset(categorical), dropped=frozenset(drop))
        table, header = _read(file, expected, missing_values, encoding)
        if target is None:
            target = declared_target(header) if header else table.columns[-1]
        _check_present(table, [target, *drop, *categorical])
        if target in drop:
            raise ValueError(f"the target {quote(target)} cannot be left out; name another")
        for name in categorical:
            if not isinstance(table[name].dtype, pd.CategoricalDtype):
                table[name] = pd.Categorical(respell(table[name], ()))
        # Classes are plain values, so that one which is declared but has no rows is no class.
        y = table[target].copy()
        if isinstance(y.dtype, pd.CategoricalDtype):
            y = pd.Series(y.to_numpy(), name=target)
        # `pop` would leave each column in a block of its own, which is slow on a wide table.
        table = table.drop(columns=[target, *drop])
        if header:
            check_classes(y, header.attributes[target])
            features = [name for name in declared_features(header, target) if name not in drop]
            table = table if len(features) == table.shape[1] else table[features].copy()
            domains = {name: header.attributes[name].domain for name in features}
            table.attrs["domains"] = {name: pair for name, pair in domains.items() if pair}
            if any(weight != 1 for weight in header.weights):
                table.attrs["sample_weight"] = header.weights
                message = f"{path}: the rows have weights, which count only if fit is given"
                warnings.warn(f"{message} sample_weight=X.attrs['sample_weight'].", stacklevel=2)
        else:
            _check_spelling(y)
        if table.columns.empty:
            raise ValueError(f"there is no feature column besides the target {quote(target)}")
        return table, y


def read_table(
    path: str | PathLike[str],
    categories: Mapping[str, Collection[str]] | None = None,
    columns: Iterable[str] | None = None,
    *,
    verbatim: Collection[str] = (),
    missing_values: Marks = (),
    encoding: str = "UTF-8",
) -> pd.DataFrame:
    """Read every column of a data file, such as the rows that a model is to predict.

    Parameters
    ----------
    path : str or path
        A file with one of the ``DATA_SUFFIXES``.
    categories : mapping of str to collection of str, optional
        The category texts that the model knows, by column. These columns come back as text:
        ``007`` keeps its zeros, ``TRUE`` finds ``"True"`` and ``1.0`` finds ``"1"``.
    columns : iterable of str, optional
        The columns that the model needs, which help to find the header. Those that are not in
        ``categories`` are expected to hold numbers. Other columns may hold anything.
    verbatim : collection of str, optional
        Columns to give as the text in the file, such as identifiers: ``007``, ``1.50`` and ``NA``
        stay as they are, and only an empty cell is missing.
    missing_values, encoding : optional
        As in `read_dataset`.

    Returns
    -------
    pandas.DataFrame
        The rows in file order. A wholly empty row is skipped as a blank line, except in a
        table of one column, where it is a missing value. Weights are as in `read_dataset`.

    Raises
    ------
    ValueError
        If the file is broken or ambiguous. The message names the cause and the line.
    OSError
        If the file cannot be opened.
    """
    known = categories or {}
    needed = None if columns is None else frozenset(columns)
    with _naming(path) as file:
        expected = ExpectedColumns(needed, frozenset(known), frozenset(verbatim))
        table, header = _read(file, expected, missing_values, encoding)
        _check_present(table, verbatim)
    for name in known:
        if name in table.columns and name not in verbatim:
            table[name] = respell(table[name], known[name])
    if header and any(weight != 1 for weight in header.weights):
        table.attrs["sample_weight"] = header.weights
    return table


@contextmanager
def _naming(path: str | PathLike[str]) -> Iterator[Path]:
    """Put the file's name before the message of any refusal."""
    try:
        yield Path(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _check_present(table: pd.DataFrame, names: Iterable[str]) -> None:
    if absent := [name for name in names if name not in table.columns]:
        raise ValueError(
            f"there is no column {quote(str(absent[0]))}; "
            f"the columns are {quote_all(table.columns)}"
        )


def _check_spelling(classes: pd.Series) -> None:
    """Refuse what would pass for one more class: a ? for a gap, or Yes and yes. beside yes."""
    column, spellings = quote(str(classes.name)), dict[str, str]()
    for text in classes.unique():
        if isinstance(text, str) and text.lower() in _NO_CLASS:
            raise ValueError(
                f"the class {quote(text)} in column {column} marks a missing value; "
                "remove those rows, or give the class another name"
            )
        # Short codes such as Aa and AA may differ in case alone.
        if isinstance(text, str) and len(text) > 2:
            first = spellings.setdefault(without_case(normalize("NFKC", text)).rstrip("."), text)
            if first != text:
                raise ValueError(
                    f"the classes {quote(first)} and {quote(text)} in column {column} differ only "
                    "in letter case or the like; use one spelling"
                )


def _read(
    path: Path, expected: ExpectedColumns, missing_values: Marks, encoding: str
) -> tuple[pd.DataFrame, Header | None]:
    given = [missing_values] if isinstance(missing_values, str | int | float) else missing_values
    marks = [category_text(mark).strip() for mark in given]
    table, header = _read_format(path, replace(expected, gaps=frozenset(marks)), encoding)
    if marks:
        # The readers have removed the texts. A number can be stored or spelled in many ways.
        numbers = pd.to_numeric(pd.Series(marks), errors="coerce").dropna()
        for name, column in table.select_dtypes(["number", "category"]).items():
            table[name] = column.mask(column.isin([*marks, *numbers]))
    return table, header


def _read_format(
    path: Path, expected: ExpectedColumns, encoding: str
) -> tuple[pd.DataFrame, Header | None]:
    suffix = unpacked_name(path).suffix.lower()
    if suffix in _TEXT_SUFFIXES:
        content = read_as_utf8(path, encoding)
        # SPSS calls its tab-separated text .dat too.
        if suffix == ".arff" or (suffix == ".dat" and re.search(rb"(?i)@(attr|data\s)", content)):
            return read_keel(content, expected)
        grid = read_delimited(content, expected, spaces=suffix in (".txt", ".dat", ".data"))
    elif path.suffix.lower() == ".xlsx":
        grid = read_excel(path, expected)
    elif path.suffix.lower() == ".parquet":
        return read_parquet(path, expected), None
    else:
        raise ValueError(
            f"the suffix {quote(path.suffix)} is not supported; save the table as one of "
            f"{', '.join(DATA_SUFFIXES)}. Text may be compressed as {', '.join(DECOMPRESSORS)}"
        )
    return to_frame(trim(grid, expected), expected), None
