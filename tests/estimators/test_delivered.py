"""The fitted model is the point that tuning chose."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler
from sklearn.metrics import balanced_accuracy_score, recall_score

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier, IntervalClassifier, Search, Tuning
from pymoo_fuzzy.choice import knee, most_accurate
from pymoo_fuzzy.objectives import (
    Variants,
    equal_opportunity_gap,
    false_negative_rate,
    false_positive_rate,
    inaccuracy,
    length,
    log_loss,
    weighted_error,
)
from tests import tables

preset = FuzzyRuleClassifier.mo_frbcs_irl_id
RATES = [false_negative_rate, false_positive_rate]
METHODS = {
    "default": FuzzyRuleClassifier,
    "preset": preset,
    "chi widths": lambda sampler, **given: IntervalClassifier(
        ChiClassifier(sampler=sampler), **given
    ),
    "default widths": lambda sampler, **given: IntervalClassifier(
        FuzzyRuleClassifier(sampler=sampler), **given
    ),
}
each_method = pytest.mark.parametrize("make", METHODS.values(), ids=list(METHODS))
each_sampler = pytest.mark.parametrize("sampler", [None, SMOTE(), RandomUnderSampler()])


@pytest.fixture(params=["complete", "gaps"])
def table(request):
    X, y = tables.loans(400)
    if request.param == "complete":
        return X.dropna(), y[X.dropna().index]
    return X.mask(np.random.default_rng(0).random(X.shape) < 0.15), y


def chosen(model):
    run = model.runs_[-1]
    return run.F[run.chosen]


def rates(model, X, y):
    return 1 - recall_score(y, model.predict(X), average=None)


def searched_rows(seen):
    """Return a callback that notes the rows on which an algorithm runs."""
    return lambda algorithm: seen.append(algorithm.problem.rows)


@pytest.mark.parametrize("seed", range(3))
def test_the_preset_has_the_balanced_accuracy_that_it_chose(table, seed):
    X, y = table
    model = preset(sampler=None, random_state=seed).fit(X, y)
    assert 1 - balanced_accuracy_score(y, model.predict(X)) == pytest.approx(chosen(model)[0])


def test_with_its_sampler_the_preset_scores_its_choice_on_the_rows_searched(table):
    seen = []
    model = preset(tuning=Tuning(callback=searched_rows(seen)), random_state=0).fit(*table)
    error = weighted_error(Variants.of(model.knowledge_base_, seen[0]))
    assert error == pytest.approx(chosen(model)[0])


@each_method
@each_sampler
def test_ones_own_objectives_and_choice_are_delivered(make, sampler, table):
    tuning = Tuning(objectives=RATES, choice=knee, termination=("n_gen", 3))
    model = make(sampler=sampler, tuning=tuning, random_state=0).fit(*table)
    np.testing.assert_allclose(rates(model, *table), chosen(model), atol=1e-12)


@each_method
def test_a_constraint_holds_for_the_delivered_model(make, table):
    # The untuned rules are in the first population, so they prove this limit feasible.
    untuned = make(sampler=None, tuning=False, random_state=0).fit(*table)
    limit = rates(untuned, *table)[1] + 1e-9
    constraints = [lambda batch: false_positive_rate(batch) - limit]
    tuning = Tuning(
        termination=("n_gen", 3), objectives=RATES, choice=most_accurate, constraints=constraints
    )
    model = make(sampler=None, tuning=tuning, random_state=0).fit(*table)
    np.testing.assert_allclose(rates(model, *table), chosen(model), atol=1e-12)
    assert rates(model, *table)[1] <= limit


@each_sampler
def test_a_tuned_default_has_the_log_loss_of_its_run(sampler, table):
    seen = []
    tuning = Tuning(callback=searched_rows(seen), choice=most_accurate)
    model = FuzzyRuleClassifier(sampler=sampler, tuning=tuning, random_state=0)
    loss = log_loss(Variants.of(model.fit(*table).knowledge_base_, seen[0]))
    assert loss == pytest.approx(chosen(model)[0])
    assert chosen(model)[0] == model.runs_[-1].F[:, 0].min()


@pytest.mark.parametrize("seed", range(3))
def test_polishing_the_weights_never_raises_the_log_loss(table, seed):
    seen = []
    tuning = Tuning(termination=("n_gen", 3), callback=searched_rows(seen))
    model = FuzzyRuleClassifier(tuning=tuning, random_state=seed).fit(*table)
    assert log_loss(Variants.of(model.knowledge_base_, seen[0])) <= chosen(model)[0] + 1e-9


@each_sampler
def test_a_group_that_no_rule_may_use_stays_with_its_rows(sampler, table):
    X, y = table
    X = X.assign(sex=np.where(np.arange(len(X)) % 3, "f", "m"))
    tuning = Tuning(objectives=[equal_opportunity_gap("sex"), weighted_error], choice=knee)
    model = FuzzyRuleClassifier(exclude=["sex"], tuning=tuning, sampler=sampler, random_state=0)
    found = (model.fit(X, y).predict(X) == y)[y == "bad"].groupby(X["sex"]).mean()
    assert abs(found["f"] - found["m"]) == pytest.approx(chosen(model)[0])


def test_an_objective_of_rule_search_reads_an_excluded_column(loans):
    X, y = loans

    def exposure(candidates):
        return candidates.firing @ (candidates.data.counts * candidates.data.column("amount"))

    X = X.assign(amount=np.where(y == "bad", 5, 2))
    search = Search(objectives=[inaccuracy, length, exposure])
    model = FuzzyRuleClassifier(
        max_rules=1, max_conditions=1, exclude=["amount"], search=search, random_state=0
    ).fit(X, y)
    firing = model.knowledge_base_.firing(model.encode(X))[0]
    assert firing @ X["amount"] == pytest.approx(chosen(model)[2])
    assert "amount" not in str(model.knowledge_base_)
