"""From probabilities to risks, and from risks to a class."""

from typing import NamedTuple

import numpy as np

from pymoo_fuzzy.fuzzy.scales import softmax

#: Shares of the votes that differ by less than this are the same.
SAME_SHARE = 1e-12


class RiskMap(NamedTuple):
    """Risks are softmax(slope × z + intercept), with one slope and intercept for each class.

    z is the logarithm of the class's probability if scores are log-odds, and otherwise its share
    of the votes, which is too often exactly 0 or 1 to take logarithms.
    """

    slopes: tuple[float, ...]
    intercepts: tuple[float, ...]
    #: The risks where the votes are the baseline's, as they are if no rule fires.
    defaults: tuple[float, ...] = ()

    def risks(self, inputs: np.ndarray) -> np.ndarray:
        """Return rows × classes of risks, for classes × rows of z."""
        slopes, intercepts = np.array([self.slopes, self.intercepts])[:, :, None]
        return softmax(inputs * slopes + intercepts).T


class Threshold(NamedTuple):
    """An operating point: a row gets this class exactly if its risk is at least `risk`."""

    class_index: int
    risk: float

    def decide(self, probabilities: np.ndarray, risks: np.ndarray) -> np.ndarray:
        """Return each row's class index. Below the threshold it is the likeliest other class."""
        others = probabilities.copy("K")
        others[:, self.class_index] = -1
        reached = risks[:, self.class_index] >= self.risk
        return np.where(reached, self.class_index, likeliest(others))


def likeliest(probabilities: np.ndarray) -> np.ndarray:
    """Return each row's likeliest class, the first on a tie."""
    if probabilities.shape[1] > 2:
        return probabilities.argmax(axis=1)
    # Ten times as fast as `argmax` along so short an axis.
    return (probabilities[:, 1] > probabilities[:, 0]).astype(np.intp)
