"""Would other rows of the same kind have given the same model?"""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy._utils.sections import Section, Sectioned, figure_text
from pymoo_fuzzy._utils.text import class_text, name_text
from pymoo_fuzzy.data.tables import named_table
from pymoo_fuzzy.data.targets import class_indices
from pymoo_fuzzy.data.weights import RowWeights, weigh_rows
from pymoo_fuzzy.estimators.predictor import Predictor
from pymoo_fuzzy.model.operating_point import positive_class

_PROBED_ROWS = 2_000
# Risk "rises" or "falls" with a feature if this share of its effect goes one way.
_ONE_WAY = 0.9
_MAX_SHOWN = 30
# NumPy draws from fewer than a billion items, so more rows than this are drawn in bundles.
_MAX_PIECES = 5e8


class Stability(Sectioned):
    """What `stability` found. Print it, show it in a notebook, or read its frames.

    Attributes
    ----------
    knowledge_base : KnowledgeBase
        The rules that the refitted ones were compared with.
    pos_label
        The class whose risk the directions describe.
    features : DataFrame
        For each feature that any of the models uses: `in_model`, the `direction` of its effect on
        risk, and the shares of the refitted models in which it is `used`, and in which it also has
        the `same_direction`.
    agreement : DataFrame
        For each resample, on the rows that it left out: the share of decisions that agree with the
        model's, in `all` and, as in `predicted_<class>`, where the model predicts each class.
    """

    def __init__(
        self,
        model: Predictor,
        X: Any,
        y: Any,
        sample_weight: Any,
        n_resamples: int,
        pos_label: Any,
        rng: np.random.Generator,
    ) -> None:
        check_integer("n_resamples", n_resamples, 2)
        predicted, classes = _decisions(model, X), model.knowledge_base_.classes
        X = _training_columns(model, X)
        codes = class_indices(classes, y, len(X))
        weights = weigh_rows(X, codes, sample_weight, model._weight_kind())
        if len(np.unique(codes[weights.counts > 0])) < len(classes):
            raise ValueError("Stability needs the training rows, with every class among them.")
        order = list(model.fitted_.class_order)
        positive = positive_class(model.fitted_.model, pos_label)
        rows, counts, n_rows = _distinct_rows(X, codes, weights)
        probe = X.iloc[rng.choice(rows, _PROBED_ROWS, p=counts / counts.sum())]
        # Half of the weights could pass for the other kind.
        template = clone(model)
        kinds = {p: weights.kind for p in template.get_params() if p.endswith("weight_kind")}
        effects, agreement = [], []
        for _ in range(n_resamples):
            drawn = _random_half(codes[rows], counts, n_rows, rng)
            refitted = clone(template).set_params(random_state=int(rng.integers(2**31)), **kinds)
            # The first fit has given the warnings.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                refitted.fit(X, y, sample_weight=np.bincount(rows, drawn, len(X)))
            effects.append(_effects(refitted, probe, positive))
            agrees = _decisions(refitted, X) == predicted
            agreement.append(_agreement(agrees[rows], predicted[rows], counts - drawn, order))

        self.knowledge_base, self.pos_label = model.knowledge_base_, classes[positive]
        self._is_weighted = weights.kind == "relative"
        self.features = _features(_effects(model, probe, positive), effects)
        self.agreement = pd.DataFrame(
            agreement,
            pd.RangeIndex(n_resamples, name="resample"),
            ["all", *(f"predicted_{classes[k]}" for k in order)],
        )

    def sections(self) -> list[Section]:
        features = [["feature", "in this model", "risk", "used", "in the same direction"]]
        for name, in_model, direction, *shares in self.features[:_MAX_SHOWN].itertuples():
            figures = (f"{share:.0%}" for share in shares)
            features.append([name_text(name), "yes" if in_model else "no", direction, *figures])
        on_features = (
            f"The model was fitted again on {len(self.agreement)} random halves of the rows. This "
            "is how often each feature returned, and had the same kind of effect on the risk of "
            f"{class_text(self.pos_label)}. Halves support fewer rules, so these figures err on "
            "the low side."
        )
        if len(self.features) > _MAX_SHOWN:
            on_features += f" Only the first {_MAX_SHOWN} of {len(self.features):,} are shown."
        decisions = [["rows", "mean", "lowest"]]
        for rows, shares in self.agreement.items():
            name = name_text(rows.replace("_", " ", 1))
            decisions.append([name, figure_text(shares.mean()), figure_text(shares.min())])
        on_decisions = (
            "How often a refitted model decides as this one, on rows that it did not see."
        )
        if self._is_weighted:
            on_decisions += " The fits and the shares follow the rows' weights."
        return [
            Section("Stability of the features", on_features, features),
            Section("Stability of the decisions", on_decisions, decisions),
        ]


def _training_columns(model: Predictor, X: Any) -> pd.DataFrame:
    """Return the columns that the model could choose from, and no others."""
    names = model.knowledge_base_.feature_names
    table = named_table(X, names, by_name=model.fitted_.from_frame)
    if absent := [name for name in names if name not in table.columns]:
        raise ValueError(f"Stability needs every training column, but X lacks {absent}.")
    return table[names]


def _distinct_rows(
    X: pd.DataFrame, y: np.ndarray, weights: RowWeights
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the position, the count and the real rows of each distinct row.

    Their order follows their content, so a table of counts gives what its expanded rows give.
    """
    kept = np.flatnonzero(weights.counts)
    content = pd.util.hash_pandas_object(X, index=False).to_numpy()
    if weights.kind == "relative":  # two rows hold more evidence than one of twice the weight
        content = np.arange(len(y))
    keys = np.rec.fromarrays([y, content])[kept]
    _, first, group = np.unique(keys, return_index=True, return_inverse=True)
    counts, n_rows = (np.bincount(group, part[kept]) for part in (weights.counts, weights.n_rows))
    return kept[first], counts, n_rows


def _random_half(
    y: np.ndarray, counts: np.ndarray, n_rows: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Return the part of each count that falls into a half of each class's real rows.

    Halves vary as much as bootstrap samples do. But those repeat rows, which a learner takes for
    more evidence, so that even a useless feature would keep returning.
    """
    pieces = np.ceil(n_rows / max(n_rows.sum() / _MAX_PIECES, 1)).astype(np.int64)
    drawn = np.zeros(len(y))
    for code in np.unique(y):
        own = pieces[y == code]
        drawn[y == code] = rng.multivariate_hypergeometric(own, (own.sum() + 1) // 2)
    return drawn * (counts / pieces)


def _decisions(model: Predictor, X: Any) -> np.ndarray:
    base = model.knowledge_base_
    return base.decide(base.probabilities(model.encode(X)))


def _agreement(
    agrees: np.ndarray, predicted: np.ndarray, counts: np.ndarray, order: list[int]
) -> np.ndarray:
    same, total = (
        np.bincount(predicted, part, len(order))[order] for part in (counts * agrees, counts)
    )
    with np.errstate(invalid="ignore"):  # no such row was left out
        return np.append(same.sum(), same) / np.append(total.sum(), total)


def _effects(model: Predictor, rows: pd.DataFrame, positive: int) -> dict[str, np.ndarray]:
    """Give each row its neighbour's value of a feature.

    For each used feature, return the rows' changes in risk, and below them the signs of the
    changes in value. These are 0 for gaps, and for categories that have no order.
    """
    base, values = model.knowledge_base_, np.array(model.encode(rows))
    risks, effects = base.risks(base.probabilities(values))[:, positive], {}
    for feature in base.used_features:
        partition, column = base.partitions[feature], values[:, feature].copy()
        values[:, feature] = np.roll(column, 1)
        changes = base.risks(base.probabilities(values))[:, positive] - risks
        steps = np.nan_to_num(np.sign(values[:, feature] - column)) * partition.ordered
        effects[partition.name] = np.array([changes, steps])
        values[:, feature] = column
    return effects


def _features(own: dict[str, np.ndarray], refitted: list[dict[str, np.ndarray]]) -> pd.DataFrame:
    rows = []
    for name in dict.fromkeys(name for effects in (own, *refitted) for name in effects):
        found = [effects[name] for effects in refitted if name in effects]
        changes, steps = own[name] if name in own else np.mean(found, axis=0)
        n_same = sum(changes @ effect[0] > 0 for effect in found)
        shares = len(found) / len(refitted), n_same / len(refitted)
        rows.append((name, name in own, _direction(changes, steps), *shares))
    columns = ["feature", "in_model", "direction", "used", "same_direction"]
    frame = pd.DataFrame(rows, columns=columns).set_index("feature")
    return frame.sort_values(["in_model", "same_direction", "used"], ascending=False)


def _direction(changes: np.ndarray, steps: np.ndarray) -> str:
    slopes = changes * steps
    if not slopes.any():
        return "differs by category" if changes.any() else "no effect"
    rising = slopes[slopes > 0].sum() / np.abs(slopes).sum()
    return (
        "rises" if rising >= _ONE_WAY else "falls" if rising <= 1 - _ONE_WAY else "goes both ways"
    )
