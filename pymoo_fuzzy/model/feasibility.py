"""Keep a front true to its constraints when its thresholds have moved."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from pymoo_fuzzy.data.targets import rarest_class
from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.objectives import Objective, Variants
from pymoo_fuzzy.objectives.base import name_of
from pymoo_fuzzy.objectives.constraints import describe_excess, score_each


def feasible_points(
    fitted: Fitted, constraints: Sequence[Objective], rows: TrainingSet | None
) -> Fitted:
    """Return the points that are feasible on the rows, or raise if the one that predicts is not."""
    if rows is None:
        _require_independence_of_rows(fitted, constraints)
        return fitted
    bases = [model.knowledge_base for model in fitted.models]
    G = score_each(constraints, bases, rows, rarest_class(fitted.model.class_sizes))
    if broken := describe_excess(constraints, G[fitted.point]):
        raise ValueError(
            f"With this threshold the model exceeds {broken}. Ask for the operating point as an "
            "objective or a constraint of the search instead."
        )
    kept = np.flatnonzero((G <= 0).all(axis=1)).tolist()
    return fitted._replace(
        models=tuple(fitted.models[point] for point in kept),
        point=kept.index(fitted.point),
        objectives={name: tuple(F[p] for p in kept) for name, F in fitted.objectives.items()},
    )


class _NoRows:
    def __getattr__(self, name: str) -> NoReturn:
        raise LookupError(name)


def _require_independence_of_rows(fitted: Fitted, constraints: Sequence[Objective]) -> None:
    """A limit on size holds at any threshold. Any other can only be checked on rows."""
    base = fitted.model.knowledge_base
    for index, constraint in enumerate(constraints):
        try:
            constraint(Variants.of(base, _NoRows()))  # type: ignore[arg-type]
        except LookupError:
            raise ValueError(
                f"A threshold could break constraints[{index}] ({name_of(constraint)}). Give "
                "with_threshold both X and y, so that it can be checked."
            ) from None
