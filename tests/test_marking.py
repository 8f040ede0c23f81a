import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from pymoo_fuzzy import FuzzyRuleClassifier, Search, TrainingSet
from pymoo_fuzzy.marking import HardMarking, SoftMarking
from pymoo_fuzzy.problems import RuleGenerationProblem

X = pd.DataFrame({"x": [0, 1, 5, 9, 10, 10]})
DATA = TrainingSet.from_table(X, list("aaabbb"), labels=2, class_weight=None)


def test_hard_marking_weighs_by_penalised_certainty_and_marks_above_the_threshold():
    problem = RuleGenerationProblem(DATA, HardMarking(), rules=["IF x is High THEN b"])
    assert problem.learned.weights == pytest.approx([(2.9 - 0.6) / 3.5])
    assert (problem.marks[0] > 0).tolist() == [[True] * 3 + [False] * 2, [False] * 5]
    assert not problem.exhausted
    problem.add(problem.learned.with_rules(["IF x is Low THEN a"]).rules[0])
    assert problem.exhausted


def test_soft_marks_are_the_gradient_and_hessian_at_the_refitted_weights(data):
    problem = RuleGenerationProblem(
        data, SoftMarking(ridge=2), rules=["IF debt is at least High THEN bad"]
    )
    g, h = problem.marks[:, 0]
    # The class weights are in the baseline, and no part of the loss.
    p = softmax(problem.learned.scores(data.values) - data.likelihood.shifts, axis=1)[:, 0]
    np.testing.assert_allclose(g, data.loss_weights * ((data.y == 0) - p), atol=1e-4)
    np.testing.assert_allclose(h, data.loss_weights * p * (1 - p), atol=1e-4)
    assert g.sum() == pytest.approx(0, abs=0.02)
    slope = g @ problem.learned.firing(data.values)[0]
    assert slope == pytest.approx(2 * problem.learned.weights[0], rel=0.01)


def test_a_users_own_marking_is_used(loans):
    class OnlyTheRareClass(HardMarking):
        def marks(self, knowledge_base, data):
            marks = super().marks(knowledge_base, data)
            marks[0, data.class_sizes.argmax()] = 0
            return marks

    model = FuzzyRuleClassifier(search=Search(OnlyTheRareClass()), random_state=0).fit(*loans)
    assert set(model.audit().rules["class"]) == {"bad"}
