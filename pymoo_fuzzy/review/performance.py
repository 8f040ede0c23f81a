"""How well one class is told from the rest, as tables."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from pymoo_fuzzy.data.weights import RowWeights
from pymoo_fuzzy.review import intervals
from pymoo_fuzzy.review.intervals import Estimate

_DECILES = np.arange(1, 10) / 10
_GAINS_AT = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75])


@dataclass(frozen=True)
class Outcomes:
    """For each row: whether it is of the class, its risk, whether it got the class, its weight."""

    is_positive: np.ndarray
    risks: np.ndarray
    is_alert: np.ndarray
    weights: RowWeights

    def of(self, rows: np.ndarray) -> "Outcomes":
        """Return the outcomes of some of the rows."""
        weights = self.weights._replace(counts=self.weights.counts[rows])
        return Outcomes(self.is_positive[rows], self.risks[rows], self.is_alert[rows], weights)

    def scores(self) -> dict[str, Estimate]:
        """Return how well the risks rank the rows, and how good the decisions are."""
        positive, alert = self.is_positive, self.is_alert
        counts, units = self.weights.counts, self.weights.units
        return {
            "roc_auc": intervals.roc_auc(positive, self.risks, counts, units),
            "average_precision": intervals.average_precision(positive, self.risks, counts, units),
            "recall": intervals.rate(alert, counts * positive, units),
            "precision": intervals.rate(positive, counts * alert, units),
            "false_positive_rate": intervals.rate(alert, counts * ~positive, units),
            "alert_rate": intervals.rate(alert, counts, units),
        }

    def summary(self) -> dict[str, float]:
        """Return the rows, their mean risk, the class's rate and the scores, as one table row."""
        return self._rates(self.scores())

    def calibration(self) -> pd.DataFrame:
        """Return the mean risk beside the observed rate, for up to ten bands of risk."""
        counts = self.weights.counts
        edges = np.quantile(self.risks, _DECILES, weights=counts, method="inverted_cdf")
        bands = np.searchsorted(edges, self.risks)
        parts = [self.of(bands == band) for band in np.unique(bands)]
        rows = [
            {"risk_from": part.risks.min(), "risk_to": part.risks.max(), **part._rates({})}
            for part in parts
        ]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="band"))

    def gains(self) -> pd.DataFrame:
        """Return what the riskiest rows hold. Of rows that tie, a fair share is taken."""
        counts = self.weights.counts
        rate = np.average(self.is_positive, weights=counts)
        recall = np.full(len(_GAINS_AT), np.nan)
        if 0 < rate < 1:
            fpr, tpr, _ = roc_curve(self.is_positive, self.risks, sample_weight=counts)
            recall = np.interp(_GAINS_AT, rate * tpr + (1 - rate) * fpr, tpr)
        lift = recall / _GAINS_AT
        columns = {"recall": recall, "precision": lift * rate, "lift": lift}
        return pd.DataFrame(columns, pd.Index(_GAINS_AT, name="share_of_rows"))

    def _rates(self, scores: dict[str, Estimate]) -> dict[str, float]:
        counts, units = self.weights.counts, self.weights.units
        estimates = {"observed_rate": intervals.rate(self.is_positive, counts, units), **scores}
        row = {
            "rows": self.weights.n_rows.sum(),
            "mean_risk": np.average(self.risks, weights=counts),
        }
        for name, (value, low, high) in estimates.items():
            row |= {name: value, f"{name}_low": low, f"{name}_high": high}
        return row
