"""Objectives of a whole classifier: how much there is to read, and to measure."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.objectives.base import Objective
from pymoo_fuzzy.objectives.variants import Variants


def n_rules(variants: Variants) -> np.ndarray:
    """The number of rules."""
    return variants.n_rules


def n_conditions(variants: Variants) -> np.ndarray:
    """The number of conditions, summed over the rules."""
    return variants.n_conditions


def n_features(variants: Variants) -> np.ndarray:
    """The number of features that some rule uses."""
    return variants.features.sum(axis=1)


def feature_cost(costs: Mapping[str, float]) -> Objective:
    """Return the objective that adds up the costs of the features that some rule uses.

    Parameters
    ----------
    costs : mapping or Series
        What it costs to measure each feature, by name. Those that are left out are free.
    """
    if not hasattr(costs, "items"):
        raise ValueError(
            f"feature_cost takes a cost for each name, as in {{'x0': 5}}; got {costs!r}."
        )
    return FeatureCost({str(name): cost for name, cost in costs.items()})


@dataclass(frozen=True)
class FeatureCost:
    """What `feature_cost` returns. It is an object, so that a model file can hold it."""

    costs: Mapping[str, float]
    __name__ = "feature_cost"

    def __post_init__(self) -> None:
        for name, cost in self.costs.items():
            check_number(f"The cost of {name!r}", cost, 0, 1e300)

    def __call__(self, variants: Variants) -> np.ndarray:
        names = [partition.name for partition in variants.partitions]
        if unknown := sorted(self.costs.keys() - names):
            raise ValueError(f"feature_cost names {unknown}, which are not columns of X.")
        return (variants.features * [self.costs.get(name, 0) for name in names]).sum(axis=1)
