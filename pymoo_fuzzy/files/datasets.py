"""Read data files into pandas objects."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from pymoo_fuzzy.files._keel import check_classes, declared_features, declared_target, read_keel
from pymoo_fuzzy.files._keel_header import Header
from pymoo_fuzzy.files._needs import Needs, as_categories
from pymoo_fuzzy.files._text import quote, quote_all

DATA_SUFFIXES = (".dat", ".arff", ".csv", ".tsv", ".txt", ".xlsx", ".parquet")
"""The suffixes of the files that are read, in any letter case."""
# "NA" and "None" are not here, because real classes have those names.
_NO_CLASS = ("?", "n/a", "#n/a", "nan", "<null>")


def read_dataset(
    path: str | PathLike[str], target: str | None = None, *, drop: Collection[str] = ()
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

    Returns
    -------
    X : pandas.DataFrame
        The features, with NaN for missing values. For KEEL and ARFF files,
        ``X.attrs["domains"]`` maps each column with a declared range to ``(low, high)``.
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
        table, header = _read(file, Needs(dropped=frozenset(drop)))
        if target is None:
            target = declared_target(header) if header else table.columns[-1]
        if absent := [name for name in (target, *drop) if name not in table.columns]:
            raise ValueError(
                f"there is no column {quote(str(absent[0]))}; "
                f"the columns are {quote_all(table.columns)}"
            )
        if target in drop:
            raise ValueError(f"the target {quote(target)} cannot be left out; name another")
        y = table.pop(target)
        table = table.drop(columns=list(drop)) if drop else table
        if header:
            check_classes(y, header.attributes[target])
            features = [name for name in declared_features(header, target) if name not in drop]
            table = table if len(features) == table.shape[1] else table[features].copy()
            domains = {name: header.attributes[name].domain for name in features}
            table.attrs["domains"] = {name: pair for name, pair in domains.items() if pair}
        else:
            _check_spelling(y)
        if table.columns.empty:
            raise ValueError(f"there is no feature column besides the target {quote(target)}")
        return table, y


def read_table(
    path: str | PathLike[str],
    categories: Mapping[str, Collection[str]] | None = None,
    columns: Iterable[str] | None = None,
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

    Returns
    -------
    pandas.DataFrame
        The rows in file order. A wholly empty row is skipped as a blank line, except in a
        table of one column, where it is a missing value.

    Raises
    ------
    ValueError
        If the file is broken or ambiguous. The message names the cause and the line.
    OSError
        If the file cannot be opened.
    """
    needs = Needs(categories or {}, None if columns is None else frozenset(columns))
    with _naming(path) as file:
        table, _ = _read(file, needs)
    for name, known in needs.categories.items():
        if name in table.columns:
            table[name] = as_categories(table[name], known)
    return table


@contextmanager
def _naming(path: str | PathLike[str]) -> Iterator[Path]:
    """Put the file's name before the message of any refusal."""
    try:
        yield Path(path)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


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
            first = spellings.setdefault(normalize("NFKC", text).lower().rstrip("."), text)
            if first != text:
                raise ValueError(
                    f"the classes {quote(first)} and {quote(text)} in column {column} differ only "
                    "in letter case or the like; use one spelling"
                )


def _read(path: Path, needs: Needs) -> tuple[pd.DataFrame, Header | None]:
    suffix = path.suffix.lower()
    if suffix not in DATA_SUFFIXES:
        raise ValueError(
            f"the suffix {quote(path.suffix)} is not supported; "
            f"save the table as one of {', '.join(DATA_SUFFIXES)}"
        )
    if suffix in (".dat", ".arff"):
        return read_keel(path, needs)
    # Imported here, so that reading a KEEL file does not load Arrow's readers.
    from pymoo_fuzzy.files._tables import read_plain_table

    return read_plain_table(path, needs), None
