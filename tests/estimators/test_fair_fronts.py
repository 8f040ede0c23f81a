import moocore
import numpy as np
import pytest
from pymoo.algorithms.moo.ctaea import CTAEA
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.rvea import RVEA
from sklearn.datasets import make_classification

from pymoo_fuzzy import ArrayNSGA2, PittsburghClassifier, RuleSelectionClassifier, load_model
from pymoo_fuzzy.driver import thinning
from pymoo_fuzzy.objectives import (
    false_negative_rate,
    false_positive_rate,
    n_conditions,
    n_rules,
    weighted_error,
)

X, y = make_classification(200, 6, weights=[0.7], flip_y=0.2, random_state=0)
MANY = {
    "objectives": [false_negative_rate, false_positive_rate, n_conditions],
    "constraints": [lambda batch: n_rules(batch) - 4],
    "algorithm": ArrayNSGA2(10),
    "termination": ("n_gen", 30),
    "random_state": 0,
}


@pytest.mark.parametrize("kind", [PittsburghClassifier, RuleSelectionClassifier])
def test_the_front_is_that_of_all_feasible_evaluations(kind, tmp_path):
    seen = []
    model = kind(callback=lambda run: seen.extend(run.off[run.off.get("feas")].get("F")), **MANY)
    front = model.fit(X, y).trade_off(X, y)
    F = front[[f"train_{name}" for name in model.objective_names_]].to_numpy()
    np.testing.assert_array_equal(F, np.unique(moocore.filter_dominated(np.array(seen)), axis=0))
    np.testing.assert_allclose(front[list(model.objective_names_)], F)
    assert len(front) > 10 >= len(kind(archive=False, **MANY).fit(X, y).trade_off())
    assert front["rules"].max() <= 4
    model.save(tmp_path / "model.json")
    loaded = load_model(tmp_path / "model.json")
    for point in front.index:
        np.testing.assert_array_equal(loaded.at(point).predict(X), model.at(point).predict(X))


def test_a_long_front_keeps_its_choice_and_its_ends(monkeypatch):
    whole = PittsburghClassifier(choice=lambda F: len(F) // 2, **MANY).fit(X, y)
    monkeypatch.setattr(thinning, "_MAX_POINTS", 8)
    short = PittsburghClassifier(choice=lambda F: len(F) // 2, **MANY).fit(X, y)
    assert len(short.trade_off()) == len(short.runs_[0].G) == 8 < len(whole.trade_off())
    assert short.knowledge_base_.rules == whole.knowledge_base_.rules
    np.testing.assert_array_equal(short.runs_[0].F.min(axis=0), whole.runs_[0].F.min(axis=0))


@pytest.mark.parametrize("kind", [MOEAD, RVEA, CTAEA])
def test_units_do_not_steer_the_search_and_are_kept(kind):
    def fit(size):
        seen = []
        model = PittsburghClassifier(
            informed=False,
            objectives=[weighted_error, size],
            algorithm=kind(np.linspace([0, 1], [1, 0], 10)),
            termination=("n_gen", 5),
            callback=lambda run: seen.extend(run.pop.get("F")),
            random_state=0,
        )
        return model.fit(X, y), np.array(seen)

    (plain, seen), (small, seen_small) = fit(n_rules), fit(lambda batch: n_rules(batch) / 1024)
    np.testing.assert_array_equal(seen, seen_small * [1, 1024])
    np.testing.assert_array_equal(plain.runs_[0].F, small.runs_[0].F * [1, 1024])
    assert plain.trade_off()["train_n_rules"].tolist() == plain.trade_off()["rules"].tolist()
