"""What would have to change for each row to get another class."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.text import counted, name_text, number_text
from pymoo_fuzzy.data.targets import class_index
from pymoo_fuzzy.estimators.explanation_text import MAX_PRINTED_ROWS
from pymoo_fuzzy.fuzzy.what_if import feature_position
from pymoo_fuzzy.model.counterfactuals import Change, ChangeSearch
from pymoo_fuzzy.model.fitted import Fitted


class Counterfactuals:
    """The smallest change that turns each row's decision. `print` gives the first rows' in words.

    Attributes
    ----------
    changes : DataFrame
        Under the rows' own index: `prediction`, `new_prediction`, and for each changed feature
        its name, old value and new value, in `feature_1`, `from_1`, `to_1`, `feature_2`, `from_2`
        and `to_2`. Where no change was found, all but `prediction` are missing.
    """

    def __init__(
        self,
        fitted: Fitted,
        values: np.ndarray,
        index: pd.Index,
        fixed: str | Iterable[str | int],
        to: Any,
        max_features: int,
    ) -> None:
        base = self._base = fitted.model.knowledge_base
        check_integer("max_features", max_features, 1, 2)
        goal = None if to is None else class_index("to", to, base.classes)
        if not fitted.profiles.keys() >= set(base.used_features):
            raise ValueError(
                "This model does not hold its features' training ranges. Fit it again, or pass its "
                "knowledge_base_ and the training rows to FuzzyRuleClassifier.from_knowledge_base."
            )
        names = [fixed] if isinstance(fixed, str | int) else fixed
        held = {feature_position(base, name) for name in names}
        free = [feature for feature in base.used_features if feature not in held]
        search = ChangeSearch(base, fitted.profiles, free, max_features)

        self._values, self._to, self._max_features = values.copy(), to, max_features
        self._has_fixed = len(free) < len(base.used_features)
        self._before = base.decide(base.probabilities(values))
        self._found, changed = list[Change](), values.copy()
        codes = np.arange(len(base.classes))
        for row, decided in zip(changed, self._before, strict=True):
            is_wanted = codes != decided if goal is None else codes == goal
            change = Change(0) if is_wanted[decided] else search.smallest(row, is_wanted)
            row[list(change.features)] = change.values
            self._found.append(change)
        self._after = base.decide(base.probabilities(changed))
        self.changes = self._frame(fitted.classes, index)

    def paragraphs(self) -> Iterator[str]:
        """Yield each row's change in words."""
        base = self._base
        for row, (name, change) in enumerate(zip(self.changes.index, self._found, strict=True)):
            before, after = (name_text(base.classes[k[row]]) for k in (self._before, self._after))
            start = f"Row {name_text(name)}: {name_text(base.target)} is {before}"
            if change.features:
                pairs = zip(change.features, change.values, strict=True)
                parts = " and ".join(self._supposing(row, *pair) for pair in pairs)
                yield f"{start}. It would be {after} if {parts}."
            else:
                yield f"{start} already." if change.size == 0 else f"{start}. {self._none_found()}"

    def __repr__(self) -> str:
        lines = list(islice(self.paragraphs(), MAX_PRINTED_ROWS))
        if hidden := len(self.changes) - len(lines):
            lines.append(f"... and {counted(hidden, 'more row')}; paragraphs() yields them all.")
        return "\n".join(lines)

    def _supposing(self, row: int, feature: int, value: float) -> str:
        partition = self._base.partitions[feature]
        new = number_text(value) if partition.numeric else partition.cell_text(value)
        old = partition.cell_text(self._values[row, feature])
        return f"{name_text(partition.name)} were {new} instead of {old}"

    def _none_found(self) -> str:
        features = "one feature" if self._max_features == 1 else "one or two features"
        outcome = "turns it" if self._to is None else f"makes it {name_text(self._to)}"
        limits = ", leaving the fixed ones alone," if self._has_fixed else ""
        return (
            f"No change to {features} within the training range{limits} was found that {outcome}."
        )

    def _frame(self, classes: np.ndarray, index: pd.Index) -> pd.DataFrame:
        cells = np.full((len(index), 2, 3), None)
        for row, change in enumerate(self._found):
            for place, (feature, value) in enumerate(
                zip(change.features, change.values, strict=True)
            ):
                partition = self._base.partitions[feature]
                old, new = partition.decode(np.array([self._values[row, feature], value])).tolist()
                cells[row, place] = partition.name, old, new
        columns = [f"{part}_{place}" for place in (1, 2) for part in ("feature", "from", "to")]
        frame = pd.DataFrame(cells.reshape(-1, 6), index, columns, dtype=object)
        is_found = [np.isfinite(change.size) for change in self._found]
        new_classes = np.where(is_found, classes.astype(object)[self._after], None)
        frame.insert(0, "new_prediction", new_classes)
        frame.insert(0, "prediction", classes[self._before])
        return frame
