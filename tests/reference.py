"""Plain NumPy versions of what the kernels do."""

import numpy as np

from pymoo_fuzzy.fuzzy.partitions import NumericPartition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, Trapezoid, numeric_terms


def membership(partition, labels, x):
    if not labels:
        return np.isnan(x).astype(float)
    if not isinstance(partition, NumericPartition):
        return np.isin(x, labels).astype(float)
    peaks = np.array(partition.peaks)
    edge = labels[-1] if labels[0] == 0 else labels[0]
    nearest = np.abs(np.delete(peaks, edge) - peaks[edge]).min()
    heights = np.isin(np.arange(len(peaks)), labels).astype(float)
    return np.nan_to_num(np.interp(x, peaks + partition.shifts[edge] * nearest, heights))


def degree(base, condition, values):
    partition, x = base.partitions[condition.feature], values[:, condition.feature]
    unknown = np.isnan(x) if partition.numeric else np.isnan(x) | (x < 0)
    if isinstance(condition, Trapezoid):
        corners = np.array(condition[1:])
        finite = np.isfinite(corners)
        degrees = np.interp(x, corners[finite], np.array([0, 1, 1, 0])[finite])
    else:
        degrees = membership(partition, condition.labels, x)
        if not condition.labels:
            unknown &= ~np.isnan(x)
    return np.where(unknown, base.means.get(condition, 0), degrees)


def firing(base, values):
    join = {
        "product": lambda degrees: np.prod(degrees, 0),
        "minimum": lambda degrees: np.min(degrees, 0),
        "lukasiewicz": lambda degrees: np.maximum(1 - np.sum(1 - np.array(degrees), 0), 0),
    }[base.t_norm]
    rows = [join([degree(base, c, values) for c in rule.conditions]) for rule in base.rules]
    return np.reshape(rows, (len(base.rules), len(values)))


def probabilities(base, values):
    scores = np.zeros((len(values), len(base.classes)))
    collect = np.add if base.reasoning == "additive" else np.maximum
    for rule, strength in zip(base.rules, firing(base, values), strict=True):
        scores[:, rule.consequent] = collect(scores[:, rule.consequent], strength * rule.weight)
    if base.log_odds:
        scores = np.exp(scores + base.baseline)
    scores[scores.sum(axis=1) == 0] = base.baseline
    return scores / scores.sum(axis=1, keepdims=True)


def random_rules(data, n_rules, rng):
    """Rules with every kind of condition, some of which share their first conditions."""
    conditions = []
    for feature, partition in enumerate(data.partitions):
        count = len(partition.labels)
        if isinstance(partition, NumericPartition):
            terms = numeric_terms(count)
        else:
            terms = [(0,), (0, 1), *([(0, 2, 4)] if count > 4 else [])]
        conditions += [Condition(feature, labels) for labels in [*terms, ()]]
        if partition.numeric and count > 4:
            a, b, c, d = partition.peaks[:4]
            conditions += [Trapezoid(feature, a, c), Trapezoid(feature, full_to=b, ends=d)]
            conditions += [Trapezoid(feature, a, b, c, d)]
    rules = []
    for _ in range(n_rules):
        start = rules[-1].conditions[: rng.integers(3)] if rules else ()
        drawn = [conditions[i] for i in rng.choice(len(conditions), rng.integers(3) + (not start))]
        rules.append(Rule((*start, *drawn), int(rng.integers(len(data.classes))), rng.random()))
    return rules


def gradient_after_refit(g, h, firing, weights, ridge):
    """Return what a Newton step on the intercept and the rules' weights leaves of a gradient."""
    inputs = np.vstack([np.ones(len(g)), firing])
    hessian = inputs * h @ inputs.T + np.diag([0] + [ridge] * len(firing))
    return g - h * (np.linalg.solve(hessian, inputs @ g - ridge * np.append(0, weights)) @ inputs)
