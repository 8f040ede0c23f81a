"""A fitted state from the JSON values that `Writer` made of it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.data.one_hot import FLAG_LABELS, OneHot
from pymoo_fuzzy.data.profiles import Profile
from pymoo_fuzzy.fuzzy.decisions import RiskMap, Threshold
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.memberships import SHAPES
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, NumericPartition, Partition
from pymoo_fuzzy.fuzzy.reasonings import REASONINGS
from pymoo_fuzzy.fuzzy.reasonings.intervals import Intervals
from pymoo_fuzzy.fuzzy.rules import (
    AnyCondition,
    Condition,
    Either,
    Hedged,
    Rule,
    Trapezoid,
    check_condition,
)
from pymoo_fuzzy.fuzzy.weights import Evidence
from pymoo_fuzzy.limits import MAX_CLASSES, MAX_FEATURES
from pymoo_fuzzy.model.assessment import Assessment
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.operating_point import OperatingPoint

_CLASS_TYPES = {"str", "object", "bool", *(np.dtype(code).name for code in "bhilqBHILQefd")}
_OPEN_CORNERS = (-np.inf, -np.inf, np.inf, np.inf)


class Reader:
    """Reads what `Writer` wrote, and raises if a part is missing or makes no sense."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        labels, features = document["classes"], document["features"]
        require(len(labels) <= MAX_CLASSES, f"it has more than {MAX_CLASSES} classes")
        require(0 < len(features) <= MAX_FEATURES, f"it must have 1 to {MAX_FEATURES} features")
        require(document["class_type"] in _CLASS_TYPES, "class_type is unknown")
        self.classes = np.array(labels, document["class_type"])
        is_list = self.classes.ndim == 1 and self.classes.tolist() == labels
        require(is_list and len(set(labels)) == len(labels), "the classes are not valid")
        require(isinstance(document["target"], str), "the target must be text")
        self.partitions = [self.feature(**feature) for feature in features]
        self.places = {partition.name: place for place, partition in enumerate(self.partitions)}
        require(len(self.places) == len(features), "two features have the same name")
        self.conditions: dict[tuple[Any, ...], AnyCondition] = {}

    def fitted(self) -> Fitted:
        document, point = self.document, self.document["point"]
        flags = [document[name] for name in ("from_frame", "has_names", "log_odds")]
        require(all(isinstance(flag, bool) for flag in flags), "a flag is not true or false")
        curves = {self.condition(c["condition"]): tuple(c["degrees"]) for c in document["curves"]}
        style = {name: document[name] for name in ("target", "t_norm", "log_odds")}
        empty = KnowledgeBase(tuple(self.partitions), self.classes.tolist(), curves=curves, **style)
        others, objectives = document["other_models"], document["objectives"]
        require(type(point) is int and 0 <= point <= len(others), "point is not on the front")
        asked, order = document["operating_point"], tuple(document["class_order"])
        require(sorted(order) == list(range(len(self.classes))), "class_order is not valid")
        parts = [*others[:point], document, *others[point:]]
        return Fitted(
            models=tuple(self.model(part, empty) for part in parts),
            point=point,
            objectives={
                name: tuple(_numbers(objectives, name, len(parts)).tolist()) for name in objectives
            },
            classes=self.classes,
            runs=tuple(map(self.run, document["runs"])),
            profiles={self.places[p["feature"]]: self.profile(p) for p in document["profiles"]},
            one_hot=self.one_hot(document["one_hot"]),
            from_frame=document["from_frame"],
            has_names=document["has_names"],
            fitted_by=str(document["fitted_by"]),
            class_order=tuple(map(int, order)),
            operating_point=None if asked is None else OperatingPoint(**asked),
        )

    def model(self, part: dict[str, Any], empty: KnowledgeBase) -> Assessment:
        entries, count = part["rules"], len(self.classes)
        class_of = {label: index for index, label in enumerate(empty.classes)}
        rules = [Rule(self.antecedent(e["if"]), class_of[e["then"]], e["weight"]) for e in entries]
        means = {self.condition(entry["condition"]): entry["mean"] for entry in part["means"]}
        require(all(0 <= mean <= 1 for mean in means.values()), "a mean is not from 0 to 1")
        tuned = {feature["name"]: self.feature(**feature) for feature in part["tuned_features"]}
        threshold = None if part["threshold"] is None else Threshold(**part["threshold"])
        require(not threshold or 0 <= threshold.risk <= 1, "the threshold is not from 0 to 1")
        defaults = _numbers(part, "risk_defaults", count if part["risk_defaults"] else 0)
        require((defaults > 0).all(), "risk_defaults must be above 0")
        base = replace(
            empty,
            partitions=tuple(tuned.get(p.name, p) for p in self.partitions),
            rules=tuple(rules),
            baseline=tuple(_numbers(part, "baseline", count)),
            reasoning=_registered(part["reasoning"], REASONINGS),
            means=means,
            risk=RiskMap(
                tuple(_numbers(part, "risk_slopes", count).tolist()),
                tuple(_numbers(part, "risk_intercepts", count).tolist()),
                tuple(defaults.tolist()),
            ),
            threshold=threshold,
            intervals=self.intervals(part, rules),
            exponents={self.places[name]: float(e) for name, e in part["exponents"].items()},
        )
        _ = [each.engine for each in (base, *base.bounds)]  # compiling checks the curves
        # A reasoning may have numbers for each class, which only a vote of each shows to be there.
        base.bounds[0].aggregation.class_scores(np.ones((count, 1)), np.arange(count), count)
        sizes, rows = (_numbers(self.document, n, count) for n in ("class_sizes", "class_rows"))
        require(min(*sizes, *rows) > 0, "class_sizes and class_rows must be above 0")
        columns = {name: [entry[name] for entry in entries] for name in ("shares", "coverage")}
        shares = _numbers(columns, "shares", len(rules), count) if rules else np.zeros((0, count))
        evidence = Evidence(shares.T, _numbers(columns, "coverage", len(rules)))
        return Assessment(base, sizes, rows, evidence, float(_numbers(part, "balanced_accuracy")))

    def intervals(self, part: dict[str, Any], rules: Sequence[Rule]) -> Intervals | None:
        if part["weight_bounds"] is None:
            return None
        entries = self.document["curve_bounds"]
        require(len(entries) == len(self.document["curves"]), "each curve needs its bounds")
        require(len(part["weight_bounds"]) == len(rules), "each rule needs its weight_bounds")
        return Intervals(
            {
                self.condition(e["condition"]): (tuple(e["lower"]), tuple(e["upper"]))
                for e in entries
            },
            dict(zip(rules, map(tuple, part["weight_bounds"]), strict=True)),
        )

    def feature(self, kind: str, shapes: Sequence[Any] = (), **fields: Any) -> Partition:
        if kind == "numeric":
            return NumericPartition(**fields, shapes=tuple(_registered(s, SHAPES) for s in shapes))
        require(kind == "categorical", f"the kind {kind!r} is unknown")
        return CategoricalPartition(**fields)

    def profile(self, part: dict[str, Any]) -> Profile:
        partition = self.partitions[self.places[part["feature"]]]
        edges = _numbers(part, "edges", len(part["edges"]))
        n_bins = len(edges) + 1 if partition.numeric else len(partition.labels)
        shares = _numbers(part, "shares", n_bins + 1)
        low, high = float(_numbers(part, "low")), float(_numbers(part, "high"))
        values = _numbers(part, "values", len(part["values"]))
        require((np.diff(values) > 0).all(), "a profile's values must increase")
        return Profile(
            low, high, bool(part["whole"]), *(tuple(a.tolist()) for a in (edges, shares, values))
        )

    def one_hot(self, parts: Sequence[dict[str, Any]]) -> tuple[OneHot, ...]:
        groups = tuple(
            OneHot(tuple(self.places[name] for name in part["features"]), bool(part["allows_none"]))
            for part in parts
        )
        members = [self.partitions[feature] for group in groups for feature in group.features]
        are_flags = all(p.numeric or p.labels in FLAG_LABELS for p in members)
        are_apart = len(set(members)) == len(members) and all(group.features for group in groups)
        require(are_flags and are_apart, "one_hot is not valid")
        return groups

    def antecedent(self, conditions: Sequence[Sequence[Any]]) -> tuple[AnyCondition, ...]:
        return tuple(map(self.condition, conditions))

    def condition(self, words: Sequence[Any]) -> AnyCondition:
        if len(words) == 2 and isinstance(words[1], dict):
            feature, [(word, inner)] = self.places[words[0]], words[1].items()
            compound = (
                Either(feature, self.antecedent(inner))
                if word == "or"
                else Hedged(feature, word, self.condition(inner))
            )
            check_condition(compound, self.partitions)
            return compound
        if (key := tuple(words)) not in self.conditions:
            feature, rest = self.places[key[0]], key[1:]
            known = self.partitions[feature].labels
            if rest and not isinstance(rest[0], str):
                pairs = zip(rest, _OPEN_CORNERS, strict=True)
                corners = [side if corner is None else float(corner) for corner, side in pairs]
                self.conditions[key] = Trapezoid(feature, *corners)
            else:
                require(set(rest) <= set(known), f"{list(key)} names an unknown label")
                self.conditions[key] = Condition(feature, tuple(map(known.index, rest)))
            check_condition(self.conditions[key], self.partitions)
        return self.conditions[key]

    def run(self, run: dict[str, Any]) -> Run:
        size, chosen = len(run["F"]), run["chosen"]
        require(chosen is None or (type(chosen) is int and 0 <= chosen < size), "a run's choice")
        objectives, constraints = (tuple(map(str, run[k])) for k in ("objectives", "constraints"))
        return Run(
            algorithm=str(run["algorithm"]),
            objectives=objectives,
            X=_numbers(run, "X", size, len(run["X"][0])),
            F=_numbers(run, "F", size, len(objectives)),
            chosen=chosen,
            convergence=_numbers(run, "convergence", len(run["convergence"]), 2),
            rules=tuple(
                Rule(self.antecedent(r["if"]), int(r["class_index"])) for r in run["rules"]
            ),
            G=_numbers(run, "G", size, len(constraints)) if constraints else None,
            constraints=constraints,
        )


def require(holds: Any, problem: str) -> None:
    """Raise a ValueError that names the problem, unless something holds."""
    if not holds:
        raise ValueError(f"{problem}.")


def _numbers(part: dict[str, Any], name: str, *shape: int) -> np.ndarray:
    numbers = np.array(part[name], float)
    valid = numbers.shape == shape and (np.abs(numbers) <= 1e300).all()
    require(valid, f"{name} must be finite numbers of the shape {shape}")
    return numbers


def _registered(part: Any, kinds: Mapping[str, Any]) -> Any:
    if isinstance(part, str):
        return part
    fields = dict(part)
    return kinds[fields.pop("kind")](**fields)
