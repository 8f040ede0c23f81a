"""A front that is read together gives what each of its classifiers gives alone."""

import numpy as np
import pytest
from sklearn.datasets import load_wine

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier
from pymoo_fuzzy.fuzzy import front as reader


@pytest.mark.parametrize("max_results", [2**24, 400])
def test_each_classifier_is_read_as_it_is_alone(max_results, monkeypatch):
    monkeypatch.setattr(reader, "_MAX_RESULTS", max_results)
    X, y = load_wine(return_X_y=True)
    grown = FuzzyRuleClassifier(random_state=0).fit(X, y)
    # Half the rows give the same conditions other mean degrees, which the gaps below then take.
    models = [grown.at(point) for point in grown.trade_off().index]
    models += [ChiClassifier().fit(X[rows], y[rows]) for rows in (slice(None), slice(0, None, 2))]
    front = [model.knowledge_base_ for model in models]
    X[::5, [0, 6, 12]] = np.nan

    firsts = reader.read_each(front, X, lambda base, probabilities: probabilities[:, 0])
    for base, first, predicted in zip(front, firsts, reader.predictions(front, X), strict=True):
        alone = base.probabilities(X)
        np.testing.assert_allclose(first, alone[:, 0], atol=1e-12)
        np.testing.assert_array_equal(predicted, base.decide(alone))
