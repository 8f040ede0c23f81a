import numpy as np
import pandas as pd
import pytest
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import Problem
from pymoo.core.sampling import Sampling
from pymoo.indicators.hv import HV
from pymoo.indicators.igd_plus import IGDPlus
from pymoo.problems import get_problem as pymoo_problem
from pymoo.util.ref_dirs import get_reference_directions

from pymoo_fuzzy import ArrayNSGA2
from pymoo_fuzzy.study import RandomSearch, compare_algorithms
from pymoo_fuzzy.study.store import JOURNAL

SCORES = ["evaluations", "hypervolume", "igd_plus"]


class Frontless(Problem):
    def __init__(self, **kwargs):
        super().__init__(n_var=2, n_obj=2, xl=0, xu=1, **kwargs)

    def _evaluate(self, X, out, *args, **kwargs):
        out["F"] = np.column_stack([X[:, 0], 1 - X[:, 0] + X[:, 1]]) * [10, 2] + 5


class Line(Frontless):
    """Its front runs from (5, 7) to (15, 5), and all is 0.2 worse on held-out rows."""

    def _calc_pareto_front(self):
        return np.linspace([5, 7], [15, 5], 11)

    def held_out(self, X):
        return Frontless().evaluate(X) + 0.2


def moead(problem):
    return MOEAD(get_reference_directions("das-dennis", problem.n_obj, n_partitions=9))


@pytest.fixture
def compare(tmp_path):
    def run(algorithms, problems, out="out", **settings):
        settings = {"budget": 45, "seeds": [0], "n_jobs": 1, "n_checkpoints": 3} | settings
        return compare_algorithms(algorithms, problems, tmp_path / out, **settings)

    return run


@pytest.mark.parametrize("algorithm", [NSGA2(10), ArrayNSGA2(10), RandomSearch(100), moead])
def test_scores_are_those_of_the_first_feasible_evaluations(compare, algorithm):
    seen, is_constrained = [], algorithm is not moead

    class Watched(Line):
        def _evaluate(self, X, out, *args, **kwargs):
            super()._evaluate(X, out)
            if is_constrained:
                out["G"] = 0.2 - X[:, 1]
            seen.extend(np.column_stack([out["F"], X[:, 1]]))

    comparison = compare({"a": algorithm}, Watched(n_ieq_constr=int(is_constrained)))
    assert len(seen) > 45
    assert list(comparison.curves["evaluations"]) == [15, 30, 45]
    for row in comparison.curves.itertuples():
        first = np.array(seen[: row.evaluations])
        F = (first[first[:, 2] >= 0.2 * is_constrained, :2] - 5) / [10, 2]
        volume = HV(ref_point=np.full(2, 1.1))
        assert row.hypervolume == pytest.approx(volume(F) / 1.21)
        assert row.held_out_hypervolume == pytest.approx(volume(np.add(F, [0.02, 0.1])) / 1.21)
        assert row.igd_plus == pytest.approx(IGDPlus(np.linspace([0, 1], [1, 0], 11))(F))
    assert list(comparison.results[SCORES].iloc[0]) == list(comparison.curves[SCORES].iloc[-1])


def test_held_out_scores_beyond_the_training_scale_still_have_a_volume(compare):
    results = compare({"a": ArrayNSGA2(20)}, ["cancer_reals"], budget=400).results
    assert 0.05 < results["held_out_hypervolume"][0] < 1


def test_what_operators_evaluate_is_charged(compare):
    class Costly(Sampling):
        def _do(self, problem, n_samples, *, algorithm, random_state, **_):
            algorithm.evaluator.n_eval += 30
            return random_state.random((n_samples, 2)) * [1, 0]

    curves = compare({"a": NSGA2(10, sampling=Costly())}, Line()).curves
    assert list(curves["hypervolume"] > 0) == [False, False, True]


def test_random_search_draws_only_from_the_problems_sampling(compare):
    class Middle(Sampling):
        def _do(self, problem, n_samples, **_):
            return np.full((n_samples, 2), 0.5)

    class Sampled(Line):
        def operators(self):
            return {"sampling": Middle()}

    fronts = compare({"a": RandomSearch(5)}, Sampled()).fronts
    assert fronts[["f1", "f2"]].to_numpy().tolist() == [[10, 7]]


def test_only_new_and_edited_algorithms_run_again(compare, tmp_path):
    def variant(n_kept):
        class Variant(NSGA2):
            def infill(self):
                return super().infill()[:n_kept]

        return Variant(10)

    def n_stored():
        return (tmp_path / "out" / JOURNAL).read_text().count("\n")

    problems = ["wine_bits", pymoo_problem("zdt1", n_var=3)]
    first = compare({"a": NSGA2(10), "b": variant(8)}, problems)
    again = compare({"a": NSGA2(10), "b": variant(8)}, problems)
    assert n_stored() == 4
    pd.testing.assert_frame_equal(first.results, again.results)
    compare({"a": NSGA2(10), "b": variant(9)}, problems)
    assert n_stored() == 6
    compare({"a": NSGA2(10)}, ["wine_bits", pymoo_problem("zdt1", n_var=4)])
    assert n_stored() == 7


def test_dask_and_other_algorithms_change_no_score(compare, cluster):
    problems = {"bits": "wine_bits", "plain": pymoo_problem("bnh")}
    alone = compare({"a": NSGA2(10)}, problems).results
    algorithms = {"b": RandomSearch(10), "a": lambda problem: NSGA2(10)}
    both = compare(algorithms, problems, "dask", scheduler=cluster.scheduler_address).results
    assert alone["error"].isna().all()
    assert np.array_equal(alone[SCORES], both[both["algorithm"] == "a"][SCORES])


def test_what_cannot_run_or_fails_stops_nothing_else(compare):
    algorithms = {"NSGA-II": NSGA2(10), "MOEA/D": moead, "broken": lambda problem: 1 / 0}
    comparison = compare(algorithms, [pymoo_problem("zdt1"), pymoo_problem("bnh")])
    assert list(comparison.results["error"].isna()) == [True, True, False, True, False, False]
    assert (comparison.table().count("cannot run"), comparison.table().count("failed")) == (1, 2)
    assert "MOEA/D on BNH. Cannot run: MOEAD cannot handle constraints" in comparison.summary
    assert "broken on ZDT1, BNH. ZeroDivisionError" in comparison.summary


def test_a_comparison_with_no_result_says_why(compare):
    assert "must return a pymoo algorithm" in compare({"a": lambda problem: None}, Line()).summary


def test_nothing_feasible_scores_worst(compare):
    class Impossible(Line):
        def _evaluate(self, X, out, *args, **kwargs):
            super()._evaluate(X, out)
            out["G"] = np.ones(len(X))

    comparison = compare({"a": NSGA2(10)}, Impossible(n_ieq_constr=1), seeds=[0, 1])
    assert comparison.results[SCORES].to_numpy().tolist() == [[45, 0, np.inf]] * 2
    assert comparison.plot_anytime("igd_plus").axes


def test_a_scale_without_a_front_gives_a_hypervolume_and_no_igd(compare):
    class Scaled(Frontless):
        def ideal_point(self):
            return [5, 5]

        def nadir_point(self):
            return [15, 7]

    results = compare({"a": NSGA2(10)}, [Scaled(), Line()]).results
    assert results["hypervolume"][0] == results["hypervolume"][1] > 0
    assert list(results["igd_plus"].isna()) == [True, False]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"algorithms": [NSGA2()]}, "algorithms must name"),
        ({"algorithms": {"a": NSGA2}}, "algorithm object"),
        ({"algorithms": {"a": NSGA2().setup(Line())}}, "already been set up"),
        ({"problems": []}, "problems must list"),
        ({"problems": ["nonesuch"]}, "nonesuch"),
        ({"problems": [Line(), Line()]}, "share the names"),
        ({"problems": Frontless()}, "no Pareto front to fix the scale"),
        ({"problems": pymoo_problem("dtlz2", n_obj=5)}, "could not give its Pareto front"),
        ({"problems": pymoo_problem("sphere")}, "one objective"),
        ({"control": "b"}, "control"),
        ({"budget": 0}, "budget"),
        ({"seeds": 3}, "seeds"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(compare, tmp_path, change, message):
    with pytest.raises(ValueError, match=message):
        compare(**{"algorithms": {"a": NSGA2(10)}, "problems": Line()} | change)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("files", [["curves.csv"], [JOURNAL, "study.json"]])
def test_files_of_a_user_or_a_study_are_not_replaced(compare, tmp_path, files):
    for name in files:
        (tmp_path / name).touch()
    with pytest.raises(ValueError, match="not from a comparison"):
        compare({"a": NSGA2(10)}, Line(), out=".")
