"""Read a data set and divide it into the folds that all methods share."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from pymoo_fuzzy.files.datasets import read_dataset
from pymoo_fuzzy.study.fingerprint import digest
from pymoo_fuzzy.study.sources import Source


class Rows(NamedTuple):
    """Some rows of a table. The folds of one file share the table, and copy it only when used."""

    X: pd.DataFrame
    y: pd.Series
    positions: np.ndarray | slice

    def take(self) -> tuple[pd.DataFrame, pd.Series]:
        """The features and classes of these rows."""
        return self.X.iloc[self.positions], self.y.iloc[self.positions]


class Fold(NamedTuple):
    """Training and test rows, the seeds to run on them, and a digest of how they came about."""

    dataset: str
    number: int
    seeds: Sequence[int]
    train: Rows
    test: Rows
    digest: str
    kind: str = "stratified"

    @property
    def lacks_a_class(self) -> bool:
        """Whether a class of the training rows has no test row."""
        train, test = (set(y.iloc[rows].unique()) for _, y, rows in (self.train, self.test))
        return not train <= test


def read_folds(
    source: Source, seeds: Sequence[int], n_folds: int, target: str | None
) -> list[Fold]:
    """KEEL's folds where the source has them, otherwise stratified folds for each seed."""
    folds = []
    for number, files in source.fold_files.items():
        train, test = (Rows(*read_dataset(file, target=target), slice(None)) for file in files)
        key = digest([*map(_content, files), target])
        folds.append(Fold(source.name, number, seeds, train, test, key, "from KEEL's files"))
    if folds:
        return folds
    X, y = read_dataset(source.path, target=target)
    content = _content(source.path)
    for seed in seeds:
        try:
            splits = list(StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(X, y))
        except ValueError as error:
            raise ValueError(f"Cannot divide {source.path} into {n_folds} folds: {error}") from None
        for number, positions in enumerate(splits, start=1):
            train, test = (Rows(X, y, rows) for rows in positions)
            key = digest([content, target, n_folds, number, seed])
            folds.append(Fold(source.name, number, [seed], train, test, key))
    return folds


def _content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() + path.suffix
