"""Which conditions keep the risk monotonic in a feature."""

from collections.abc import Mapping, Sequence

import numpy as np

from pymoo_fuzzy.data.tables import feature_indices
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rules import AnyCondition

MonotonicCst = Mapping[str | int, int] | Sequence[int] | np.ndarray | None


def allowed_conditions(
    monotonic_cst: MonotonicCst, start: KnowledgeBase, conditions: Sequence[AnyCondition]
) -> np.ndarray:
    """Return whether a rule of each class may use each condition: (n_classes, n_conditions).

    Degrees and weights are never negative. So the risk of the second class rises with a feature
    if that class's conditions on it all rise, and the first class's all fall.

    Raises
    ------
    ValueError
        If the signs cannot apply to these features and classes, or a rule of `start` breaks one.
    """
    signs = _signs(monotonic_cst, start)

    def allows(consequent: int, condition: AnyCondition) -> bool:
        sign = signs.get(condition.feature)
        if not sign or condition.asks_if_missing:
            return True
        direction = condition.membership(start.partitions[condition.feature]).direction
        return direction == (sign if consequent == 1 else -sign)

    if not signs:
        return np.ones((len(start.classes), len(conditions)), bool)
    for rule in start.rules:
        if not all(allows(rule.consequent, condition) for condition in rule.conditions):
            raise ValueError(f"The rule 'IF {start.antecedent(rule)}' breaks monotonic_cst.")
    return np.array([[allows(k, condition) for condition in conditions] for k in (0, 1)], bool)


def _signs(monotonic_cst: MonotonicCst, start: KnowledgeBase) -> dict[int, int]:
    names = start.feature_names
    if monotonic_cst is None:
        return {}
    if isinstance(monotonic_cst, Mapping):
        features = feature_indices("monotonic_cst", monotonic_cst, names)
        given = dict(zip(features, monotonic_cst.values(), strict=True))
    elif np.shape(monotonic_cst) == (len(names),):
        given = dict(enumerate(monotonic_cst))
    else:
        raise ValueError(
            f"monotonic_cst must be a dict, or one sign for each of {len(names)} features."
        )
    if any(sign not in (-1, 0, 1) for sign in given.values()):
        raise ValueError(f"Each monotonic_cst must be -1, 0 or 1; got {monotonic_cst}.")
    signs = {feature: int(sign) for feature, sign in given.items() if sign}
    if signs and not (len(start.classes) == 2 and start.log_odds):
        raise ValueError("monotonic_cst needs two classes, and rules that add up as log-odds.")
    if unordered := [names[f] for f in signs if not start.partitions[f].ordered]:
        raise ValueError(
            f"monotonic_cst names {unordered}, whose categories have no order; make them ordered "
            "pandas categoricals."
        )
    return signs
