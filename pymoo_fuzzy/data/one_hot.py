"""Find the columns of 0 and 1 that together hold one category."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from math import exp, lgamma
from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet

#: The categories of a column whose codes mean 0 and 1.
FLAG_LABELS = (("False", "True"), ("0", "1"))
# Rare flags can miss each other by chance. Columns that stand together need less evidence.
_NEIGHBOURS_LEVEL, _STRANGERS_LEVEL = 0.05, 1e-3
# Prefixes that flags share without being one category.
_VERBS = ("has", "is")


class OneHot(NamedTuple):
    """Features of which no training row has two at 1, the commonest first."""

    features: tuple[int, ...]
    #: Whether a row may have none at 1, as where one dummy was dropped.
    allows_none: bool


class _Group(NamedTuple):
    features: tuple[int, ...]
    #: One bit for each row: whether any of the features is 1.
    rows: int
    #: How many real rows those are.
    size: float


def one_hot_groups(real: TrainingSet, used: Collection[int]) -> tuple[OneHot, ...]:
    """Return the groups that hold a used feature."""
    if not any(_is_flag(real, feature) for feature in used):
        return ()
    flags = [feature for feature in range(len(real.partitions)) if _is_flag(real, feature)]
    n_rows, singles = real.counts / real.units, {}
    for feature in flags:
        is_set = real.values[:, feature] == 1
        bits = int.from_bytes(np.packbits(is_set).tobytes())
        singles[feature] = _Group((feature,), bits, n_rows @ is_set)
    names, total = [real.partitions[feature].name for feature in flags], n_rows.sum()
    groups = sorted(_neighbours(list(singles.values()), names, total), key=lambda g: -g.size)
    found, level = [], _STRANGERS_LEVEL / len(flags)
    while group := next((g for g in groups if any(f in used for f in g.features)), None):
        groups.remove(group)
        for other in groups.copy():
            if not group.rows & other.rows and _chance([group, other], total) < level:
                groups.remove(other)
                group = _joined([group, other])
        if len(group.features) > 1:
            features = tuple(sorted(group.features, key=lambda feature: -singles[feature].size))
            allows_none = (real.values[:, features] == 0).all(axis=1).any()
            found.append(OneHot(features, bool(allows_none)))
    return tuple(found)


def _is_flag(real: TrainingSet, feature: int) -> bool:
    partition, column = real.partitions[feature], real.values[:, feature]
    if not partition.numeric:
        return partition.labels in FLAG_LABELS
    # The first rows rule out most columns.
    return all(((part == 0) | (part == 1) | np.isnan(part)).all() for part in (column[:99], column))


def _neighbours(singles: Sequence[_Group], names: Sequence[str], total: float) -> Iterator[_Group]:
    """Cut the columns of each prefix, and those of none, wherever a row would have two at 1."""
    # scikit-learn's ColumnTransformer puts a step's name and "__" first.
    prefixes = [re.split(r"[_=]", name.rpartition("__")[2])[0] for name in names]
    shared, runs_of = Counter(prefixes), dict[str, list[list[_Group]]]()
    for single, prefix in zip(singles, prefixes, strict=True):
        runs = runs_of.setdefault(prefix if shared[prefix] > 1 else "", [[]])
        if any(single.rows & member.rows for member in runs[-1]):
            runs.append([])
        runs[-1].append(single)
    for prefix, runs in runs_of.items():
        is_named = len(runs) == 1 and prefix not in ("", *_VERBS)
        for run in runs:
            yield from (
                [_joined(run)] if is_named or _chance(run, total) < _NEIGHBOURS_LEVEL else run
            )


def _joined(parts: Sequence[_Group]) -> _Group:
    features, rows, sizes = zip(*parts, strict=True)
    return _Group(sum(features, ()), sum(rows), sum(sizes))


def _chance(parts: Sequence[_Group], total: float) -> float:
    """Return the chance that random sets of rows of these sizes do not overlap."""
    alone = sum(lgamma(total + 1) - lgamma(total - part.size + 1) for part in parts)
    return exp(lgamma(total + 1) - lgamma(total - sum(part.size for part in parts) + 1) - alone)
