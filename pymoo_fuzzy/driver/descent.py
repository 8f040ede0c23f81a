"""Tune the corners and weights of log-odds rules together, along the gradient of the log loss."""

from dataclasses import replace

import numpy as np
from scipy.optimize import fmin_l_bfgs_b

from pymoo_fuzzy.data.training_set import TrainingSet
from pymoo_fuzzy.driver._descent_kernel import GAP, Rules, loss_and_slopes
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.rounding import roundest
from pymoo_fuzzy.fuzzy.rules import Rule, Trapezoid
from pymoo_fuzzy.problems.tuning_genes import LateralGenes

_MAX_EVALUATIONS = 12
# Rounding one corner may cost this much log loss, plus this share of it.
_ROUNDING_LOSS, _ROUNDING_SHARE = 0.02, 2e-5
# Scaled values are clipped here, and an open side's corners lie beyond.
_FAR = 1e6


class Descent:
    """The log loss of a knowledge base with product firing, as a function of genes and weights."""

    def __init__(self, genes: LateralGenes, rows: TrainingSet, ridge: float, price: float) -> None:
        self.genes, base = genes, genes.original
        sloped = np.flatnonzero((genes.index >= 0).any(axis=1))
        self._rules, corners, scales = _compile(base, sloped.tolist(), rows)
        n_genes, n_classes = len(genes.origin), len(base.classes)
        # The kernel's parameters are `_fixed` + `_units` × the variables at `_index`.
        index = genes.index[sloped].ravel()
        units = np.where(index >= 0, genes.unit[index] / np.repeat(scales, 4), 0)
        others = np.arange(base.n_rules + n_classes)
        self._index = np.concatenate([np.maximum(index, 0), n_genes + others])
        self._units = np.concatenate([units, np.ones(len(others))])
        self._fixed = np.concatenate([corners.ravel(), np.zeros(len(others))])
        self._penalties = np.repeat([2 * price, ridge, 0], [n_genes, base.n_rules, n_classes])
        self._start = np.concatenate([genes.origin, base.weights, base.baseline])
        self._low = np.concatenate([genes.low, np.zeros(base.n_rules), np.full(n_classes, -np.inf)])
        self._high = np.concatenate([genes.high, np.full(len(others), np.inf)])

    def run(self) -> tuple[np.ndarray, KnowledgeBase, list[float]]:
        """Return the best genes, their rules with round corners, and each evaluation's loss."""
        # In these units the loss curves about equally along every variable.
        scales = 1 / np.sqrt(self._curvature(self._start) + self._penalties + 1e-6)
        losses = []

        def objective(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            variables, slopes = scaled * scales, np.zeros(len(self._fixed))
            losses.append(loss_and_slopes(self._rules, self._parameters(variables), False, slopes))
            gradient = np.bincount(self._index, slopes * self._units, len(scaled))
            penalty = self._penalties * variables
            return losses[-1] + penalty @ variables / 2, (gradient + penalty) * scales

        bounds = np.column_stack([self._low / scales, self._high / scales])
        scaled = fmin_l_bfgs_b(
            objective,
            self._start / scales,
            bounds=bounds,
            factr=1e11,
            maxfun=_MAX_EVALUATIONS,
            maxls=4,
        )[0]
        best, n_genes = np.clip(scaled * scales, self._low, self._high), len(self.genes.origin)
        tuned = self.genes.knowledge_base(best[:n_genes], self._round_corners(best, min(losses)))
        weights, baseline = np.split(best[n_genes:], [tuned.n_rules])
        rules = [
            rule._replace(weight=w) for rule, w in zip(tuned.rules, weights.tolist(), strict=True)
        ]
        return best[:n_genes], replace(tuned, rules=tuple(rules), baseline=tuple(baseline)), losses

    def _parameters(self, variables: np.ndarray) -> np.ndarray:
        return self._fixed + self._units * variables[self._index]

    def _curvature(self, variables: np.ndarray) -> np.ndarray:
        slopes = np.zeros(len(self._fixed))
        loss_and_slopes(self._rules, self._parameters(variables), True, slopes)
        return np.bincount(self._index, slopes * self._units**2, len(variables))

    def _round_corners(self, variables: np.ndarray, loss: float) -> dict[int, float]:
        """Return the roundest place for each corner that the loss, and its neighbours, allow."""
        genes, n_genes = self.genes, len(self.genes.origin)
        allowed = 2 * (_ROUNDING_LOSS + _ROUNDING_SHARE * loss)
        slack = genes.unit * np.sqrt(allowed / (self._curvature(variables)[:n_genes] + 1e-9))
        moves = np.append(variables[:n_genes] * genes.unit, 0)
        placed: dict[int, float] = {}
        for condition, index in zip(genes.original.conditions, genes.index.tolist(), strict=True):
            if not isinstance(condition, Trapezoid):
                continue
            exact, whole = (
                (condition.corners() + moves[index]).tolist(),
                genes.whole[condition.feature],
            )
            corners = list(condition.corners())
            for foot, top in ((0, 1), (3, 2)):
                length = abs(exact[top] - exact[foot]) if index[foot] >= 0 else 0
                for corner in (foot, top) if length else ():
                    tolerance = min(slack[index[corner]], length / 5)
                    corners[corner] = roundest(exact[corner], float(tolerance), whole)
                if length and corners[foot] == corners[top]:  # both rounded to one whole number
                    toward = 1 if exact[top] > exact[foot] else -1
                    if abs(exact[foot] - corners[foot]) > abs(exact[top] - corners[top]):
                        corners[foot] -= toward
                    else:
                        corners[top] += toward
            in_order = corners if corners == sorted(corners) else condition.corners()
            placed.update(zip(index, in_order, strict=True))
        return placed


def _compile(
    base: KnowledgeBase, sloped: list[int], rows: TrainingSet
) -> tuple[Rules, np.ndarray, np.ndarray]:
    """Return the kernel's rules, their untuned corners on its scale, and each scale's unit."""
    conditions = [base.conditions[place] for place in sloped]
    place_of = {condition: place for place, condition in enumerate(conditions)}
    corners = np.array([c.corners(base.partitions[c.feature], False) for c in conditions])
    finite = np.where(np.isfinite(corners), corners, np.nan)
    lows = np.fmin.reduce(finite, axis=1)[:, None]
    scales = np.fmax.reduce(finite, axis=1)[:, None] - lows
    scales[scales == 0] = 1
    columns = rows.values.T[[condition.feature for condition in conditions]]
    values = ((columns.clip(lows - _FAR * scales, lows + _FAR * scales) - lows) / scales).astype(
        np.float32
    )
    values[np.isnan(values)] = GAP
    open_sides = np.array([2, 1, -1, -2]) * GAP / 4
    corners = np.where(
        np.isfinite(corners), (corners - lows) / scales + [-1e-6, 0, 0, 1e-6], open_sides
    )

    places = np.full((base.n_rules, max(len(rule.conditions) for rule in base.rules)), -1)
    crisp_parts = {}
    for number, rule in enumerate(base.rules):
        places[number, : len(rule.conditions)] = [place_of.get(c, -1) for c in rule.conditions]
        if others := tuple(c for c in rule.conditions if c not in place_of):
            crisp_parts[number] = Rule(others, 0)
    crisp = np.ones((base.n_rules, len(rows.y)), np.float32)
    if crisp_parts:
        crisp[list(crisp_parts)] = base.with_rules(crisp_parts.values()).firing(rows.values)
    rules = Rules(
        values=np.ascontiguousarray(values),
        means=np.array([base.means.get(condition, 0) for condition in conditions], np.float32),
        conditions=places,
        crisp=crisp,
        consequents=base.consequents,
        y=rows.y.astype(np.int32),
        sample_weight=rows.weights.astype(np.float32),
    )
    return rules, corners, scales.ravel()
