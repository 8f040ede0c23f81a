"""Read a model file. Nothing in it is run, and every part is checked before use."""

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.data.labels import Labels
from pymoo_fuzzy.estimators.base import RuleClassifier
from pymoo_fuzzy.estimators.chi import ChiClassifier
from pymoo_fuzzy.estimators.evolutionary import FuzzyRuleClassifier
from pymoo_fuzzy.estimators.interval import IntervalClassifier
from pymoo_fuzzy.fuzzy.knowledge_base import KnowledgeBase
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition, NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule, check_condition
from pymoo_fuzzy.fuzzy.weights import Evidence
from pymoo_fuzzy.limits import MAX_CLASSES, MAX_FEATURES, MAX_MODEL_BYTES
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.model.assessment import Assessment
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.json_format import FORMAT, VERSION
from pymoo_fuzzy.model.saved_settings import from_json
from pymoo_fuzzy.settings import Search, Tuning

_ESTIMATORS = (ChiClassifier, FuzzyRuleClassifier, IntervalClassifier)
_SETTINGS = (HardMarking, Labels, Search, SoftMarking, Tuning)
_PARTITIONS = {"numeric": NumericPartition, "categorical": CategoricalPartition}
_CLASS_TYPES = {"str", "object", "bool", *(np.dtype(code).name for code in "bhilqBHILQefd")}
_DAMAGE = (AttributeError, IndexError, OverflowError, RecursionError, TypeError, ValueError)


def load_model(path: str | os.PathLike[str]) -> RuleClassifier:
    """Return the fitted classifier that `save` wrote to `path`.

    Raises
    ------
    ValueError
        If the file is not a model, is damaged, is too large or comes from a newer version.
    """
    if Path(path).stat().st_size > MAX_MODEL_BYTES:
        raise ValueError(f"{path} is larger than the limit of {MAX_MODEL_BYTES:,} bytes.")
    try:
        document = json.loads(Path(path).read_text(encoding="utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged or is not a model file: {error}") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a pymoo-fuzzy model file.")
    if type(version := document.get("version")) is int and version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, which is newer than this pymoo-fuzzy reads "
            f"({VERSION}). Upgrade pymoo-fuzzy."
        )
    try:
        _require(version == VERSION, f"its version is {version!r}")
        estimator = from_json(document["estimator"], _find_class)
        _require(isinstance(estimator, _ESTIMATORS), "it names no estimator of ours")
        return estimator._restore(_Reader(document).fitted())
    except KeyError as error:
        raise ValueError(f"{path} is damaged: {error} is missing or unknown.") from None
    except _DAMAGE as error:
        raise ValueError(f"{path} is damaged: {error}") from None


class _Reader:
    def __init__(self, document: dict[str, Any]) -> None:
        self.document = document
        labels, features = document["classes"], document["features"]
        _require(len(labels) <= MAX_CLASSES, f"it has more than {MAX_CLASSES} classes")
        _require(0 < len(features) <= MAX_FEATURES, f"it must have 1 to {MAX_FEATURES} features")
        _require(document["class_type"] in _CLASS_TYPES, "class_type is unknown")
        self.classes = np.array(labels, document["class_type"])
        is_list = self.classes.ndim == 1 and self.classes.tolist() == labels
        _require(is_list and len(set(labels)) == len(labels), "the classes are not valid")
        _require(isinstance(document["target"], str), "the target must be text")
        self.partitions = [_partition(**feature) for feature in features]
        self.places = {partition.name: place for place, partition in enumerate(self.partitions)}
        _require(len(self.places) == len(features), "two features have the same name")
        self.conditions: dict[tuple[str, ...], Condition] = {}

    def fitted(self) -> Fitted:
        document = self.document
        flags = [document[name] for name in ("from_frame", "has_names", "log_odds")]
        _require(all(isinstance(flag, bool) for flag in flags), "a flag is not true or false")
        curves = {self.condition(c["condition"]): tuple(c["degrees"]) for c in document["curves"]}
        shared = {name: document[name] for name in ("t_norm", "reasoning", "log_odds", "target")}
        empty = KnowledgeBase(
            tuple(self.partitions), self.classes.tolist(), curves=curves, **shared
        )
        models = [self.model(part, empty) for part in [*document["smaller_models"], document]]
        runs = tuple(map(self.run, document["runs"]))
        return Fitted(tuple(models), self.classes, runs, *flags[:2])

    def model(self, part: dict[str, Any], empty: KnowledgeBase) -> Assessment:
        entries, count = part["rules"], len(self.classes)
        class_of = {label: index for index, label in enumerate(empty.classes)}
        rules = [Rule(self.antecedent(e["if"]), class_of[e["then"]], e["weight"]) for e in entries]
        base = replace(empty, rules=tuple(rules), baseline=tuple(_numbers(part, "baseline", count)))
        _ = base.engine  # compiling checks the curves
        sizes = _numbers(self.document, "class_sizes", count)
        _require(sizes.min() > 0, "class_sizes must be above 0")
        evidence = {name: [entry[name] for entry in entries] for name in ("shares", "coverage")}
        shares = _numbers(evidence, "shares", len(rules), count) if rules else np.zeros((0, count))
        return Assessment(
            base,
            sizes,
            Evidence(shares.T, _numbers(evidence, "coverage", len(rules))),
            _numbers(part, "risk_slopes", count),
            _numbers(part, "risk_intercepts", count),
            float(_numbers(part, "balanced_accuracy")),
        )

    def run(self, run: dict[str, Any]) -> Run:
        size, names, chosen = len(run["F"]), tuple(map(str, run["objectives"])), run["chosen"]
        _require(chosen is None or (type(chosen) is int and 0 <= chosen < size), "a run's choice")
        rules = tuple(Rule(self.antecedent(r["if"]), int(r["class_index"])) for r in run["rules"])
        X, F = _numbers(run, "X", size, len(run["X"][0])), _numbers(run, "F", size, len(names))
        convergence = _numbers(run, "convergence", len(run["convergence"]), 2)
        constraints = tuple(map(str, run.get("constraints", ())))
        G = _numbers(run, "G", size, len(constraints)) if constraints else None
        return Run(str(run["algorithm"]), names, X, F, chosen, convergence, rules, G, constraints)

    def antecedent(self, conditions: Sequence[Sequence[str]]) -> tuple[Condition, ...]:
        return tuple(map(self.condition, conditions))

    def condition(self, words: Sequence[str]) -> Condition:
        if (key := tuple(words)) not in self.conditions:
            feature = self.places[key[0]]
            known = self.partitions[feature].labels
            _require(set(key[1:]) <= set(known), f"{list(key)} names an unknown label")
            self.conditions[key] = Condition(feature, tuple(map(known.index, key[1:])))
            check_condition(self.conditions[key], self.partitions)
        return self.conditions[key]


def _partition(kind: str, **fields: Any) -> Partition:
    return _PARTITIONS[kind](**fields)


def _numbers(part: dict[str, Any], name: str, *shape: int) -> np.ndarray:
    numbers = np.array(part[name], float)
    valid = numbers.shape == shape and (np.abs(numbers) < 1e200).all()
    _require(valid, f"{name} must be finite numbers of the shape {shape}")
    return numbers


def _require(holds: Any, problem: str) -> None:
    if not holds:
        raise ValueError(f"{problem}.")


def _find_class(name: str) -> Any:
    ours = {cls.__name__: cls for cls in (*_ESTIMATORS, *_SETTINGS)}
    if name in ours:
        return ours[name]
    from pymoo_fuzzy.resampling import SAMPLERS  # imbalanced-learn is slow to import

    return {cls.__name__: cls for cls in SAMPLERS.values()}.get(name)
