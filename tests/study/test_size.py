from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from pymoo_fuzzy.study.size import model_size


@pytest.mark.parametrize(
    ("model", "size"),
    [
        (DecisionTreeClassifier(), (3, 5)),
        (make_pipeline(StandardScaler(), DecisionTreeClassifier()), (3, 5)),
        (FixedThresholdClassifier(DecisionTreeClassifier()), (3, 5)),
        (RandomForestClassifier(4, bootstrap=False, random_state=0), (12, 20)),
        (GradientBoostingClassifier(n_estimators=3, max_depth=1, random_state=0), (6, 6)),
        (GaussianNB(), (np.nan, np.nan)),
    ],
)
def test_sizes_on_a_class_between_two_cuts(model, size):
    np.testing.assert_equal(model_size(model.fit([[0], [1], [2]], [0, 1, 0])), size)


def test_models_that_state_their_size():
    knowledge_base = SimpleNamespace(n_rules=2, n_conditions=5)
    assert model_size(SimpleNamespace(knowledge_base_=knowledge_base)) == (2, 5)
    assert model_size(SimpleNamespace(n_rules_=3, n_conditions_=4)) == (3, 4)
