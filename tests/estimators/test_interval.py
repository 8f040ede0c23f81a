import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier, Tuning
from pymoo_fuzzy.fuzzy.similarity import MEASURES, jaccard
from pymoo_fuzzy.objectives import displacement, log_loss, weighted_error

WINE = load_wine(return_X_y=True)


def wine_score(model):
    return cross_val_score(model, *WINE, cv=StratifiedKFold(5, shuffle=True, random_state=0)).mean()


@pytest.mark.parametrize("inputs", ["gaussian", "interval_gaussian"])
@pytest.mark.parametrize("similarity", MEASURES)
@pytest.mark.parametrize("learner", [ChiClassifier(), FuzzyRuleClassifier(random_state=0)])
def test_every_measure_works_on_wine(learner, similarity, inputs):
    assert wine_score(IntervalClassifier(learner, similarity, inputs)) > 0.88


@pytest.mark.parametrize("t_norm", ["product", "minimum"])
@pytest.mark.parametrize("reasoning", ["winning", "additive"])
def test_the_defaults_work_and_equal_plain_interval_matching(t_norm, reasoning):
    chi = ChiClassifier(3, t_norm, reasoning)
    default, plain = IntervalClassifier(chi).fit(*WINE), IntervalClassifier(chi, None).fit(*WINE)
    np.testing.assert_allclose(default.predict_proba(WINE[0]), plain.predict_proba(WINE[0]))
    assert wine_score(default) > 0.88
    assert not hasattr(chi, "knowledge_base_")


def test_a_width_of_zero_is_the_wrapped_classifier():
    expected = ChiClassifier().fit(*WINE).predict_proba(WINE[0])
    model = IntervalClassifier(width=0).fit(*WINE)
    np.testing.assert_allclose(model.predict_proba(WINE[0]), expected, atol=1e-9)


@pytest.mark.parametrize("learner", [ChiClassifier(), ChiClassifier(7), FuzzyRuleClassifier()])
def test_bustince_with_singletons_does_not_pass_for_a_model(learner):
    with pytest.raises(ValueError, match="cannot tell labels apart"):
        IntervalClassifier(learner, "bustince").fit(*WINE)


@pytest.mark.parametrize(
    ("learner", "similarity"),
    [
        (None, "zeng_li"),
        (None, "mitchell"),
        (FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0), "zeng_li"),
    ],
)
def test_a_measure_that_collapses_with_singletons_warns(learner, similarity):
    with pytest.warns(UserWarning, match="barely tell labels apart"):
        IntervalClassifier(learner, similarity).fit(*WINE)


def test_a_users_own_measure_is_used():
    own = IntervalClassifier(None, lambda a, b: jaccard(a, b) ** 2, "gaussian").fit(*WINE)
    stock = IntervalClassifier(None, "jaccard", "gaussian").fit(*WINE)
    squared = stock.knowledge_base_.memberships(WINE[0]) ** 2
    np.testing.assert_allclose(own.knowledge_base_.memberships(WINE[0]), squared, atol=1e-3)


def test_products_over_many_features_do_not_tie():
    rng = np.random.default_rng(0)
    y = np.arange(60) % 2
    X = rng.normal(size=(60, 1500)) + y[:, None]
    model = IntervalClassifier(None, "jaccard", "gaussian").fit(X[:40], y[:40])
    assert model.score(X[40:], y[40:]) == 1
    assert model.explain(X[40:41]).rules["rule"].size == 40


def test_tuning_sets_each_labels_width():
    X, y = load_iris(return_X_y=True)
    tuned = IntervalClassifier(tuning=True, random_state=0).fit(X, y)
    assert len({width for p in tuned.knowledge_base_.partitions for width in p.widths}) > 2
    assert tuned.score(X, y) > IntervalClassifier().fit(X, y).score(X, y)


@pytest.mark.parametrize("kind", [FuzzyRuleClassifier, IntervalClassifier])
def test_tuning_uses_the_objectives_that_it_is_given(kind):
    tuning = Tuning(objectives=[weighted_error, log_loss, displacement], termination=("n_gen", 2))
    run = kind(tuning=tuning).fit(*load_iris(return_X_y=True)).runs_[-1]
    assert run.objectives == ("weighted_error", "log_loss", "displacement")
    assert run.F.shape[1] == 3
