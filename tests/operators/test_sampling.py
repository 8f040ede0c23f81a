import numpy as np

from pymoo_fuzzy.marking import HardMarking
from pymoo_fuzzy.operators import ConditionSampling, RowSampling, ScanSampling, TuningSampling
from pymoo_fuzzy.problems import LateralTuningProblem, RuleGenerationProblem


def sample(sampling, problem, size=40):
    return sampling.do(problem, size, random_state=np.random.default_rng(0)).get("X")


def test_the_scan_proposes_the_best_single_condition(data):
    problem = RuleGenerationProblem(data)
    found = problem.candidates(sample(ScanSampling(), problem))
    terms = np.arange(len(problem.chromosome.conditions))[:, None]
    singles = [problem.chromosome.encode(terms, np.full(len(terms), k)) for k in (0, 1)]
    best = problem.candidates(np.concatenate(singles)).accuracy.max()
    assert found.accuracy[found.n_conditions == 1].max() == best
    assert set(found.n_conditions) == {1, 2}


def test_drawn_rules_have_every_length_and_favour_features_that_tell(data):
    problem = RuleGenerationProblem(data)
    X = sample(ConditionSampling(), problem, 400)
    assert set(problem.candidates(X).n_conditions) == {1, 2, 3}
    _, debt, _, _, age, _ = (X > 0).sum(axis=0)
    assert debt > 2 * age > 0


def test_each_rule_is_built_from_an_unmarked_row(data):
    marking, start = HardMarking(), ["IF debt is at most Medium THEN good"]
    problem = RuleGenerationProblem(data, marking, ranges=False, rules=start)
    found = problem.candidates(sample(RowSampling(), problem))
    on_unmarked = (found.firing * (problem.marks[0][found.classes] > 0)).max(axis=1)
    assert (on_unmarked >= 0.5**found.n_conditions).all()


def test_tuning_starts_from_the_untuned_solution_and_downhill_of_it(data):
    rules = ["IF debt is Very high THEN bad", "IF income is at least Medium THEN good"]
    problem = LateralTuningProblem(RuleGenerationProblem(data, rules=rules).learned, data)
    X = sample(TuningSampling(), problem)
    loss = problem.evaluate(X)[:, 0]
    assert not X[0].any()
    assert (loss[1::2] < loss[0]).all()
