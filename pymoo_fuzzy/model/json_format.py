"""Write a fitted classifier as readable JSON. docs/model-format.md describes the file."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from pymoo_fuzzy._utils.atomic import write_atomically
from pymoo_fuzzy.callbacks import Run
from pymoo_fuzzy.fuzzy.partitions import NumericPartition, Partition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from pymoo_fuzzy.limits import MAX_MODEL_BYTES
from pymoo_fuzzy.model.assessment import Assessment
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.model.saved_settings import to_json

FORMAT, VERSION = "pymoo-fuzzy model", 1


def write_model(path: str | os.PathLike[str], estimator: Any, fitted: Fitted) -> None:
    """Write the file whole or not at all."""
    base, kind = fitted.model.knowledge_base, fitted.classes.dtype
    partitions = base.partitions
    # A user's subclass loads as the class of ours that it extends.
    ours = next(cls for cls in type(estimator).__mro__ if cls.__module__.startswith("pymoo_fuzzy."))
    settings = {name: to_json(getattr(estimator, name)) for name in ours().get_params(deep=False)}
    document = {
        "format": FORMAT,
        "version": VERSION,
        "target": base.target,
        "classes": list(base.classes),
        "class_type": "str" if kind.kind == "U" else kind.name,
        "class_sizes": fitted.model.class_sizes.tolist(),
        "t_norm": base.t_norm,
        "reasoning": base.reasoning,
        "log_odds": base.log_odds,
        **_model(fitted.model),
        "features": [_feature(partition) for partition in partitions],
        "from_frame": fitted.from_frame,
        "has_names": fitted.has_names,
        "estimator": {"class": ours.__name__, "parameters": settings},
        "curves": [
            {"condition": _condition(condition, partitions), "degrees": curve}
            for condition, curve in sorted(base.curves.items())
        ],
        "smaller_models": [_model(model) for model in fitted.models[:-1]],
        "runs": [_run(run, partitions) for run in fitted.runs],
    }
    lines = ",\n".join(f"  {_json(key)}: {_lines(value)}" for key, value in document.items())
    content = f"{{\n{lines}\n}}\n".encode()
    if len(content) > MAX_MODEL_BYTES:
        raise ValueError(f"The model would take more than the limit of {MAX_MODEL_BYTES:,} bytes.")
    write_atomically(path, content)


def _model(model: Assessment) -> dict[str, Any]:
    base = model.knowledge_base
    written = {c: _condition(c, base.partitions) for c in base.engine.conditions}
    evidence = zip(
        base.rules, model.evidence.coverage.tolist(), model.evidence.shares.T.tolist(), strict=True
    )
    return {
        "rules": [
            {
                "if": [written[condition] for condition in rule.conditions],
                "then": base.classes[rule.consequent],
                "weight": rule.weight,
                "coverage": coverage,
                "shares": shares,
            }
            for rule, coverage, shares in evidence
        ],
        "baseline": base.baseline,
        "risk_slopes": model.risk_slopes.tolist(),
        "risk_intercepts": model.risk_intercepts.tolist(),
        "balanced_accuracy": model.balanced_accuracy,
    }


def _feature(partition: Partition) -> dict[str, Any]:
    kind = "numeric" if isinstance(partition, NumericPartition) else "categorical"
    return {"kind": kind, **asdict(partition)}


def _condition(condition: Condition, partitions: Sequence[Partition]) -> list[str]:
    partition = partitions[condition.feature]
    return [partition.name, *(partition.labels[label] for label in condition.labels)]


def _run(run: Run, partitions: Sequence[Partition]) -> dict[str, Any]:
    def written(rule: Rule) -> dict[str, Any]:
        conditions = [_condition(condition, partitions) for condition in rule.conditions]
        return {"if": conditions, "class_index": rule.consequent}

    arrays = {name: getattr(run, name).tolist() for name in ("X", "F", "convergence")}
    fields = {**run._asdict(), **arrays, "rules": [written(rule) for rule in run.rules]}
    if run.G is None:
        return {name: value for name, value in fields.items() if name not in ("G", "constraints")}
    return {**fields, "G": run.G.tolist()}


def _lines(value: Any) -> str:
    """One line for each rule, feature, curve or run."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[\n    " + ",\n    ".join(map(_json, value)) + "\n  ]"
    return _json(value)


_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
