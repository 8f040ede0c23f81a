"""Turn what is asked of a classifier's alerts into a threshold on one class's risk."""

import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from pymoo_fuzzy._utils.checks import check_number
from pymoo_fuzzy.data.targets import class_index, rarest_class
from pymoo_fuzzy.fuzzy.decisions import Threshold
from pymoo_fuzzy.fuzzy.front import read_each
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

    def apply(
        self, models: Sequence[Assessment], chosen: int, rows: Rows | None
    ) -> Iterator[Assessment]:
        """Yield each model with the threshold that meets this point. Only the chosen one warns."""
        bases = [model.knowledge_base for model in models]
        positive = positive_class(models[chosen], self.pos_label)
        if self.risk is not None:
            thresholds = [self.risk] * len(bases)
        else:
            assert rows is not None
            counts = rows.counts if self.recall is None else rows.counts * (rows.y == positive)
            if not counts.any():
                raise ValueError(f"A recall needs rows of {bases[0].classes[positive]!r} in y.")
            counted = np.flatnonzero(counts)
            counts = counts[counted] / counts.max()
            risks = read_each(bases, rows.values, lambda base, p: base.risks(p)[:, positive])
            thresholds = []
            for place, own in enumerate(risks):
                thresholds.append(self._threshold(own, counted, counts, warn=place == chosen))
        for model, base, threshold in zip(models, bases, thresholds, strict=True):
            moved = base.with_risk(base.risk, Threshold(positive, threshold))
            yield replace(model, knowledge_base=moved)

    def _threshold(
        self, risks: np.ndarray, counted: np.ndarray, counts: np.ndarray, warn: bool
    ) -> float:
        """Cut between two rows. Recall takes all of a tie, and an alert rate none of it."""
        # A cut may fall above the first row or below the last, so 1 and 0 stand at the ends.
        ranked = np.concatenate([[1], np.sort(risks)[::-1], [0]])
        is_cut = ranked[1:] < ranked[:-1] * (1 - _TIE)
        is_cut[-1] = True
        cuts, own = np.flatnonzero(is_cut), risks[counted]
        total = (own >= 0) @ counts  # summed like a share, so that all rows give exactly 1

        def share(cut: int) -> float:
            return (own >= ranked[cut]) @ counts / total if cut < len(risks) else 1.0

        if self.recall is not None:
            cut = cuts[bisect_left(cuts, self.recall, key=share)]
            if warn and cut == len(risks) and self.recall < 1:
                message = f"A recall of {self.recall:g} needs the rows that share the lowest risk"
                warnings.warn(f"{message}, so every row is an alert.", stacklevel=5)
        else:
            n_allowed = bisect_right(cuts, self.alert_rate or 0, key=share)
            tied = share(cuts[int(cuts[0] == 0)])
            message = f"{tied:.2%} of the rows share the highest risk, which is over the alert rate"
            if not n_allowed:
                raise ValueError(f"{message}; ask for a higher one.")
            cut = cuts[n_allowed - 1]
            if warn and cut == 0:
                warnings.warn(f"{message}, so no row is an alert.", stacklevel=5)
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
