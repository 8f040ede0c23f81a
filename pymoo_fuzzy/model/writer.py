"""A fitted state as plain JSON values. `Reader` mirrors `Writer`, method for method."""

from collections.abc import Mapping
from dataclasses import asdict
from math import inf, isfinite
from typing import Any

import numpy as np

from pymoo_fuzzy._utils.text import function_name
from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.fuzzy.memberships import SHAPES
from pymoo_fuzzy.fuzzy.partitions import Partition
from pymoo_fuzzy.fuzzy.reasonings import REASONINGS
from pymoo_fuzzy.fuzzy.rules import AnyCondition, Either, Hedged, Trapezoid
from pymoo_fuzzy.model.assessment import Assessment
from pymoo_fuzzy.model.fitted import Fitted

# Stands for the categories of a column that only a run's rejected rules name.
_WITHHELD = "(not saved)"
_CODE = "A model file holds no code, so it cannot hold {}. Save the model with cloudpickle."


class Writer:
    """Writes a fitted state. The categories of unused columns, which can be names, are left out."""

    def __init__(self, fitted: Fitted) -> None:
        self.fitted, self.partitions = fitted, fitted.model.knowledge_base.partitions
        self.used = used = fitted.used_features
        self.one_hot = [group for group in fitted.one_hot if used.intersection(group.features)]
        kept = used.union(*(group.features for group in self.one_hot))
        self.withheld = {f for f, p in enumerate(self.partitions) if not (p.numeric or f in kept)}
        self.in_runs = {c.feature for run in fitted.runs for r in run.rules for c in r.conditions}

    def document(self) -> dict[str, Any]:
        fitted, base = self.fitted, self.fitted.model.knowledge_base
        kind = fitted.classes.dtype
        others = fitted.models[: fitted.point] + fitted.models[fitted.point + 1 :]
        bases = [model.knowledge_base for model in fitted.models]
        curves = {c: b.curves[c] for b in bases for c in b.conditions if c in b.curves}
        bounds = {c: pair for b in bases if b.intervals for c, pair in b.intervals.curves.items()}
        if callable(base.t_norm):
            raise ValueError(_CODE.format(f"the t-norm {function_name(base.t_norm)}"))
        return {
            "target": base.target,
            "t_norm": base.t_norm,
            "log_odds": base.log_odds,
            "classes": list(base.classes),
            "class_type": "str" if kind.kind == "U" else kind.name,
            "class_sizes": fitted.model.class_sizes.tolist(),
            "class_rows": fitted.model.class_rows.tolist(),
            "class_order": fitted.class_order,
            **self.model(fitted.model),
            "features": [self.feature(f, partition) for f, partition in enumerate(self.partitions)],
            "profiles": [
                {"feature": self.partitions[feature].name, **profile._asdict()}
                for feature, profile in fitted.profiles.items()
                if feature in self.used
            ],
            "one_hot": [
                {**group._asdict(), "features": [self.partitions[f].name for f in group.features]}
                for group in self.one_hot
            ],
            "curves": [
                {"condition": self.condition(condition), "degrees": curve}
                for condition, curve in curves.items()
            ],
            "curve_bounds": [
                {"condition": self.condition(condition), "lower": lower, "upper": upper}
                for condition, (lower, upper) in bounds.items()
                if condition in curves
            ],
            "from_frame": fitted.from_frame,
            "has_names": fitted.has_names,
            "fitted_by": fitted.fitted_by,
            "operating_point": fitted.operating_point and asdict(fitted.operating_point),
            "point": fitted.point,
            "objectives": dict(fitted.objectives),
            "other_models": [self.model(model) for model in others],
            "runs": [self.run(run) for run in fitted.runs],
        }

    def model(self, model: Assessment) -> dict[str, Any]:
        base, evidence = model.knowledge_base, model.evidence
        written = {condition: self.condition(condition) for condition in base.conditions}
        rows = zip(base.rules, evidence.coverage.tolist(), evidence.shares.T.tolist(), strict=True)
        reasoning = base.bounds[0].aggregation
        slopes, intercepts, defaults = base.risk or ((), (), ())
        return {
            "rules": [
                {
                    "if": [written[condition] for condition in rule.conditions],
                    "then": base.classes[rule.consequent],
                    "weight": rule.weight,
                    "coverage": coverage,
                    "shares": shares,
                }
                for rule, coverage, shares in rows
            ],
            "weight_bounds": base.intervals and list(map(base.intervals.weight, base.rules)),
            "exponents": {self.partitions[f].name: e for f, e in base.exponents.items()},
            "baseline": base.baseline,
            "reasoning": base.reasoning
            if isinstance(base.reasoning, str)
            else _registered(reasoning, REASONINGS, f"the reasoning {reasoning!r}"),
            "means": [
                {"condition": words, "mean": base.means[condition]}
                for condition, words in written.items()
                if condition in base.means
            ],
            "risk_slopes": slopes,
            "risk_intercepts": intercepts,
            "risk_defaults": defaults,
            "threshold": base.threshold and base.threshold._asdict(),
            "balanced_accuracy": model.balanced_accuracy,
            "tuned_features": [
                self.feature(feature, partition)
                for feature, partition in enumerate(base.partitions)
                if partition != self.partitions[feature]
            ],
        }

    def feature(self, feature: int, partition: Partition) -> dict[str, Any]:
        fields = {"kind": "numeric" if partition.numeric else "categorical", **vars(partition)}
        if feature in self.withheld:
            fields["labels"] = [_WITHHELD] if feature in self.in_runs else []
        if partition.numeric:
            fields["shapes"] = [
                _registered(shape, SHAPES, f"the label {label!r} of {partition.name!r}")
                for label, shape in zip(partition.labels, partition.shapes, strict=False)
            ]
        return fields

    def condition(self, condition: AnyCondition) -> list[Any]:
        partition = self.partitions[condition.feature]
        if isinstance(condition, Hedged):
            return [partition.name, {condition.word: self.condition(condition.condition)}]
        if isinstance(condition, Either):
            return [partition.name, {"or": list(map(self.condition, condition.conditions))}]
        if isinstance(condition, Trapezoid):
            return [partition.name, *(c if isfinite(c) else None for c in condition.corners())]
        if condition.labels and condition.feature in self.withheld:
            return [partition.name, _WITHHELD]
        return [partition.name, *(partition.labels[label] for label in condition.labels)]

    def run(self, run: Run) -> dict[str, Any]:
        rules = [
            {"if": list(map(self.condition, rule.conditions)), "class_index": rule.consequent}
            for rule in run.rules
        ]
        fields = {**run._asdict(), "rules": rules}
        return {k: v.tolist() if isinstance(v, np.ndarray) else v for k, v in fields.items()}


def _registered(part: Any, kinds: Mapping[str, type], description: str) -> dict[str, Any]:
    """Return a shape or a reasoning as its name and its fields. Infinite ones are their default."""
    for name, kind in kinds.items():
        if type(part) is kind:
            return {"kind": name} | {k: v for k, v in vars(part).items() if v not in (inf, -inf)}
    raise ValueError(_CODE.format(description))
