"""Check finished classifiers against the constraints that they were asked to meet."""

from collections.abc import Sequence

import numpy as np

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.objectives.base import Objective, evaluate, name_of
from pymoo_fuzzy.objectives.variants import Variants


def score_each(
    functions: Sequence[Objective],
    bases: Sequence[KnowledgeBase],
    data: TrainingSet,
    rare_class: int | None = None,
) -> np.ndarray:
    """Return classifiers × functions, measured on every row of `data`."""
    batches = (Variants.of(base, data, rare_class=rare_class) for base in bases)
    scores = [evaluate(functions, batch, 1)[0] for batch in batches]
    return np.reshape(scores, (len(bases), len(functions)))


def describe_excess(constraints: Sequence[Objective], excesses: np.ndarray) -> str:
    """Name the constraints that one classifier breaks; an empty text if it is feasible."""
    return ", ".join(
        f"constraints[{index}] ({name_of(constraint)}) by {excess:.3g}"
        for index, (constraint, excess) in enumerate(zip(constraints, excesses, strict=True))
        if excess > 0
    )
