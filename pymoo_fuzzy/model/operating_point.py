"""Turn what is asked of a classifier's alerts into a threshold on one class's risk."""

import warnings
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.data.targets import class_index, rarest_class
from pymoo_fuzzy.fuzzy.decisions import Threshold
from pymoo_fuzzy.model.assessment import Assessment

# Risks that differ by less than this share are tied: other arithmetic could swap them.
_TIE = 1e-9


class Rows(NamedTuple):
    """Encoded rows, their class indices if they are known, and how many each row stands for."""

    values: np.ndarray
    y: np.ndarray | None
    counts: np.ndarray


@dataclass(frozen=True)
class OperatingPoint:
    """What `with_threshold` was asked for: exactly one of `recall`, `alert_rate` and `risk`."""

    recall: float | None = None
    alert_rate: float | None = None
    risk: float | None = None
    pos_label: Any = None

    def __post_init__(self) -> None:
        given = [name for name in ("recall", "alert_rate", "risk") if vars(self)[name] is not None]
        if len(given) != 1:
            raise ValueError(f"Give exactly one of recall, alert_rate and risk; got {given}.")
        check_number(given[0], vars(self)[given[0]], 0, 1)
        object.__setattr__(self, given[0], float(vars(self)[given[0]]))
        if isinstance(self.pos_label, np.generic):
            object.__setattr__(self, "pos_label", self.pos_label.item())

    def apply(self, model: Assessment, rows: Rows | None, warn: bool) -> Assessment:
        """Return the model with the threshold that meets this point on the rows."""
        base, positive = model.knowledge_base, positive_class(model, self.pos_label)
        threshold = self.risk
        if threshold is None:
            assert rows is not None
            values, y, counts = rows
            risks = base.risks(base.probabilities(values))[:, positive]
            if self.recall is not None:
                counts = counts * (y == positive)
                if not counts.any():
                    raise ValueError(f"A recall needs rows of {base.classes[positive]!r} in y.")
            threshold = self._threshold(risks, counts, warn)
        base = base.with_risk(base.risk, Threshold(positive, threshold))
        return replace(model, knowledge_base=base)

    def _threshold(self, risks: np.ndarray, counts: np.ndarray, warn: bool) -> float:
        """Cut between two rows. Recall takes all of a tie, and an alert rate none of it."""
        order = np.argsort(-risks)
        # A cut may fall above the first row or below the last, so 1 and 0 stand at the ends.
        ranked = np.concatenate([[1], risks[order], [0]])
        alerted = np.concatenate([[0], (counts[order] / counts.max()).cumsum()])
        shares = alerted / alerted[-1]
        is_cut = ranked[1:] < ranked[:-1] * (1 - _TIE)
        is_cut[-1] = True
        if self.recall is not None:
            cut = np.flatnonzero(is_cut & (shares >= self.recall))[0]
            if warn and cut == len(risks) and self.recall < 1:
                message = f"A recall of {self.recall:g} needs the rows that share the lowest risk"
                warnings.warn(f"{message}, so every row is an alert.", stacklevel=6)
        else:
            cuts = np.flatnonzero(is_cut & (shares <= self.alert_rate))
            tied = shares[1:][is_cut[1:]][0]
            message = f"{tied:.2%} of the rows share the highest risk, which is over the alert rate"
            if not len(cuts):
                raise ValueError(f"{message}; ask for a higher one.")
            cut = cuts[-1]
            if warn and cut == 0:
                warnings.warn(f"{message}, so no row is an alert.", stacklevel=6)
        return round_between(float(ranked[cut + 1]), float(ranked[cut]))

    def __str__(self) -> str:
        if self.recall is not None:
            return f"a recall of at least {100 * self.recall:g}%"
        if self.alert_rate is not None:
            return f"an alert rate of at most {100 * self.alert_rate:g}%"
        return f"a risk of at least {self.risk:g}"


def positive_class(model: Assessment, pos_label: Any = None) -> int:
    """Return the index of the class named, else of the threshold's, else of the rarest."""
    base = model.knowledge_base
    if pos_label is not None:
        return class_index("pos_label", pos_label, base.classes)
    return base.threshold.class_index if base.threshold else rarest_class(model.class_sizes)


def round_between(low: float, high: float) -> float:
    """Return the number with the fewest decimals that keeps clear of both ends."""
    middle, margin = (low + high) / 2, high * _TIE / 4
    candidates = (round(middle, decimals) for decimals in count(1))
    return next(c for c in candidates if c == middle or low + margin < c < high - margin)
