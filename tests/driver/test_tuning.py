import numpy as np
import pytest

from pymoo_fuzzy import Tuning
from pymoo_fuzzy.driver.tuning import tune
from pymoo_fuzzy.objectives import Variants, displacement, log_loss, weighted_error
from pymoo_fuzzy.problems import LateralTuningProblem

SLOPED = [
    "IF debt is high (0.3 to 0.6) THEN bad (weight 3)",
    "IF income is at least Medium AND job is not temp THEN good (weight 2)",
]
CRISP = ["IF job is temp THEN bad"]


def tuned(data, rules, tuning):
    base = data.knowledge_base(rules, log_odds=True)
    problem = LateralTuningProblem(base, data, tuning.objectives, constraints=tuning.constraints)
    return base, *tune(problem, tuning, np.random.default_rng(0))


def test_the_chosen_solution_is_returned_with_its_weights_untouched(data):
    before, after, (run,) = tuned(data, SLOPED, Tuning())
    losses = [log_loss(Variants.of(base, data))[0] for base in (before, after)]
    assert losses[0] > losses[1] == pytest.approx(run.F[run.chosen, 0])
    assert after.weights.tolist() == [3, 2]


def test_a_choice_of_no_change_returns_the_rules_as_they_were(data):
    before, after, _ = tuned(data, SLOPED, Tuning(choice=lambda F: F[:, 1].argmin()))
    assert after == before


def test_a_constraint_narrows_the_front(data):
    free = tuned(data, SLOPED, Tuning())[2][0]
    bound = tuned(data, SLOPED, Tuning(constraints=[lambda v: displacement(v) - 0.05]))[2][0]
    assert 0 < bound.F[:, 1].max() <= 0.05 < free.F[:, 1].max()


def test_rules_without_a_slope_need_no_run(data):
    before, after, runs = tuned(data, CRISP, Tuning())
    assert (after, runs) == (before, [])


@pytest.mark.parametrize(("rules", "cause"), [(SLOPED, "no labels that"), (CRISP, "no label to")])
def test_a_constraint_that_cannot_be_met_is_an_error(data, rules, cause):
    with pytest.raises(ValueError, match=cause):
        tuned(data, rules, Tuning(constraints=[weighted_error]))
