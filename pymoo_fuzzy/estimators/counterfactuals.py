"""What would have to change for each row to get another class."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.text import name_text
from pymoo_fuzzy.data.targets import class_index
from pymoo_fuzzy.model.fitted import Fitted
from pymoo_fuzzy.review.alternatives import Alternatives
from pymoo_fuzzy.review.change_limits import Limit, checked_limit
from pymoo_fuzzy.review.counterfactuals import Change, ChangeSearch, Option
from pymoo_fuzzy.review.explanation_text import MAX_PRINTED_ROWS, unprinted_rows
from pymoo_fuzzy.review.one_hot_alternatives import OneHotAlternatives
from pymoo_fuzzy.review.what_if import feature_position


class Counterfactuals:
    """The smallest change that turns each row's decision. `print` gives the first rows' in words.

    Attributes
    ----------
    changes : DataFrame
        Under the rows' own index: `prediction`, `new_prediction`, and for each changed feature
        its name, old value and new value, in `feature_1`, `from_1`, `to_1`, `feature_2`, `from_2`
        and `to_2`. Where no change was found, all but `prediction` are missing. A one-hot group
        is one feature, whose values name the column that is 1, or are None if none is.
    """

    def __init__(
        self,
        fitted: Fitted,
        values: np.ndarray,
        index: pd.Index,
        fixed: str | Iterable[str | int],
        limits: Mapping[Any, Any] | None,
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
        self._options = _options(fitted, fixed, limits)
        search = ChangeSearch(base, self._options, max_features)

        self._values, self._to, self._max_features = values, to, max_features
        self._has_fixed = sum(len(o.features) for o in self._options) < len(base.used_features)
        self._has_limits = bool(limits)
        self._before = base.decide(base.probabilities(values))
        self._found, changed = list[Change](), values.copy()
        codes = np.arange(len(base.classes))
        for row, decided in zip(changed, self._before, strict=True):
            is_wanted = codes != decided if goal is None else codes == goal
            change = Change(0) if is_wanted[decided] else search.smallest(row, is_wanted)
            for option, place in self._moves(change):
                row[option.features] = option.points[place]
            self._found.append(change)
        self._after = base.decide(base.probabilities(changed))
        self.changes = self._frame(fitted.classes, index)

    def paragraphs(self) -> Iterator[str]:
        """Yield each row's change in words."""
        base = self._base
        for row, (name, change) in enumerate(zip(self.changes.index, self._found, strict=True)):
            before, after = (name_text(base.classes[k[row]]) for k in (self._before, self._after))
            start = f"Row {name_text(name)}: {name_text(base.target)} is {before}"
            if change.options:
                parts = " and ".join(self._supposing(row, *move) for move in self._moves(change))
                yield f"{start}. It would be {after} if {parts}."
            else:
                yield f"{start} already." if change.size == 0 else f"{start}. {self._none_found()}"

    def __repr__(self) -> str:
        shown = islice(self.paragraphs(), MAX_PRINTED_ROWS)
        return "\n".join([*shown, *unprinted_rows(len(self.changes))])

    def _moves(self, change: Change) -> Iterator[tuple[Option, int]]:
        return zip((self._options[index] for index in change.options), change.places, strict=True)

    def _supposing(self, row: int, option: Option, place: int) -> str:
        old, new = option.texts(self._values[row], place)
        return f"{name_text(option.name)} were {new} instead of {old}"

    def _none_found(self) -> str:
        features = "one feature" if self._max_features == 1 else "one or two features"
        outcome = "turns it" if self._to is None else f"makes it {name_text(self._to)}"
        scope = "the training range and the limits" if self._has_limits else "the training range"
        fixed = ", leaving the fixed ones alone," if self._has_fixed else ""
        return f"No change to {features} within {scope}{fixed} was found that {outcome}."

    def _frame(self, classes: np.ndarray, index: pd.Index) -> pd.DataFrame:
        cells = np.full((len(index), 2, 3), None)
        for row, change in enumerate(self._found):
            for number, (option, place) in enumerate(self._moves(change)):
                cells[row, number] = option.name, *option.cells(self._values[row], place)
        columns = [f"{part}_{place}" for place in (1, 2) for part in ("feature", "from", "to")]
        frame = pd.DataFrame(cells.reshape(-1, 6), index, columns, dtype=object)
        is_found = [np.isfinite(change.size) for change in self._found]
        new_classes = np.where(is_found, classes.astype(object)[self._after], None)
        frame.insert(0, "new_prediction", new_classes)
        frame.insert(0, "prediction", classes[self._before])
        return frame


def _options(
    fitted: Fitted, fixed: str | Iterable[str | int], given: Mapping[Any, Any] | None
) -> list[Option]:
    """Return what may move: each used feature, or its one-hot group, unless it is fixed."""
    base = fitted.model.knowledge_base
    if not isinstance(given, Mapping | None):
        raise ValueError(f"limits must map features to their limits; got {given!r}.")
    limits = {}
    for name, limit in (given or {}).items():
        if base.partitions[feature := feature_position(base, name)].labels:
            limits[feature] = checked_limit(base.partitions[feature], limit)
    groups = {group: OneHotAlternatives(base, group, limits) for group in fitted.one_hot}
    names = [fixed] if isinstance(fixed, str | int) else list(fixed)
    group_names = {option.name for option in groups.values()}.difference(base.feature_names)
    held = {feature_position(base, name) for name in names if name not in group_names}
    grouped = {feature for group in groups for feature in group.features}
    options: list[Option] = [
        Alternatives(base, feature, fitted.profiles[feature], limits.get(feature, Limit()))
        for feature in base.used_features
        if feature not in held and feature not in grouped
    ]
    return options + [
        option
        for group, option in groups.items()
        if option.features and option.name not in names and held.isdisjoint(group.features)
    ]
