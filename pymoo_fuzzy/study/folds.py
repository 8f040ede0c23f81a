"""Read a data set and divide it into the folds that all methods share."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from pymoo_fuzzy.files.datasets import read_dataset
from pymoo_fuzzy.study.fingerprint import digest
from pymoo_fuzzy.study.sources import Source


@dataclass(frozen=True)
class Rows:
    """Some rows of a table. The folds of one file share the table, and copy it only when used."""

    X: pd.DataFrame
    y: pd.Series
    positions: np.ndarray | slice

    def take(self) -> tuple[pd.DataFrame, pd.Series]:
        """The features and classes of these rows."""
        return self.X.iloc[self.positions], self.y.iloc[self.positions]


@dataclass(frozen=True)
class Fold:
    """Training and test rows, the seeds to run on them, and a digest of how they came about."""

    dataset: str
    number: int
    seeds: Sequence[int]
    train: Rows
    test: Rows
    digest: str

    @property
    def lacks_a_class(self) -> bool:
        """Whether a class of the training rows has no test row."""
        train, test = (
            set(rows.y.iloc[rows.positions].unique()) for rows in (self.train, self.test)
        )
        return not train <= test


def read_folds(
    source: Source, seeds: Sequence[int], n_folds: int, target: str | None
) -> list[Fold]:
    """KEEL's folds where the source has them, otherwise stratified folds for each seed."""
    if source.fold_files:
        return [
            _keel_fold(source.name, number, seeds, files, target)
            for number, files in source.fold_files.items()
        ]
    X, y = read_dataset(source.path, target=target)
    content = _content(source.path)
    folds = []
    for seed in seeds:
        try:
            splits = list(StratifiedKFold(n_folds, shuffle=True, random_state=seed).split(X, y))
        except ValueError as error:
            raise ValueError(f"Cannot divide {source.path} into {n_folds} folds: {error}") from None
        for number, (train, test) in enumerate(splits, start=1):
            key = digest([content, target, n_folds, number, seed])
            folds.append(
                Fold(source.name, number, [seed], Rows(X, y, train), Rows(X, y, test), key)
            )
    return folds


def _keel_fold(
    name: str, number: int, seeds: Sequence[int], files: tuple[Path, Path], target: str | None
) -> Fold:
    train, test = (Rows(*read_dataset(file, target=target), slice(None)) for file in files)
    return Fold(name, number, seeds, train, test, digest([*map(_content, files), target]))


def _content(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() + path.suffix
