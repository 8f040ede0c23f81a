"""Give every column of a table its partition."""

import numpy as np

from pymoo_fuzzy._utils.threads import parallel_map
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.data.rows import sample_rows
from pymoo_fuzzy.data.tables import Table
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, Partition


def place_labels(
    table: Table,
    y: np.ndarray,
    counts: np.ndarray,
    class_factors: np.ndarray,
    labels: Labels,
    seed: int,
) -> list[Partition]:
    """Return the partitions, and recode the categorical columns, which are our own copies."""
    numeric = {name for feature, name in enumerate(table.names) if feature not in table.categories}
    if unknown := [name for name in labels.features if name not in numeric]:
        raise ValueError(f"labels names {unknown}, which are not numeric columns of X.")
    domains = labels.domains_of(table.names)
    if labels.spacing == "uniform":
        values, weights = table.values, counts
    else:
        rows, row_counts = sample_rows(y, counts, seed)
        values, weights = table.values[rows], row_counts * class_factors[y[rows]]

    def place(feature: int) -> Partition:
        name = table.names[feature]
        if feature not in table.categories:
            return labels.partition(name, values[:, feature], weights, domains[feature])
        categories = _drop_absent(table.values[:, feature], table.categories[feature])
        return CategoricalPartition(name, categories, ordered=feature in table.ordered)

    return parallel_map(place, range(len(table.names)))


def _drop_absent(column: np.ndarray, categories: tuple[str, ...]) -> tuple[str, ...]:
    """Drop the categories that no row has, or only rows without weight, and recode in place."""
    known = column >= 0
    codes = column[known].astype(np.int64)
    present = np.bincount(codes, minlength=len(categories)) > 0
    if not present.all():
        column[known] = (present.cumsum() - 1)[codes]
    return tuple(categories[code] for code in np.flatnonzero(present))
