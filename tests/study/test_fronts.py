import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from pymoo_fuzzy import FuzzyRuleClassifier, PittsburghClassifier
from pymoo_fuzzy.study import run_study
from pymoo_fuzzy.study.results import fronts_table, results_table


def outcome(objectives=(), **columns):
    return {"scores": {}, "objectives": list(objectives), "front": columns}


def volumes(**outcomes):
    by_fit = {("data", method, 1, 0): outcome for method, outcome in outcomes.items()}
    results, bounds = results_table(by_fit, fronts_table(by_fit), own_measures=[])
    return results[["train_hypervolume", "hypervolume"]].to_numpy(), bounds["data"]


SIZES = {"rules": [1, 5], "train_balanced_accuracy": [0.7, 1], "balanced_accuracy": [0.6, 0.5]}


def test_all_methods_share_one_scale():
    lone = outcome(rules=[3], train_balanced_accuracy=[0.75], balanced_accuracy=[0.75])
    found, bounds = volumes(a=outcome(**SIZES), b=lone, no_front={"scores": {}})
    assert bounds == {"1 - balanced_accuracy": [0, 0.5], "rules": [1, 5]}
    # Scaled, a has (0.6, 0) and (0, 1) in training, and on test rows (0.8, 0) dominates (1, 1).
    areas = [[0.5 * 1.1 + 0.6 * 0.1, 0.3 * 1.1], [0.6 * 0.6] * 2, [np.nan] * 2]
    np.testing.assert_allclose(found, np.divide(areas, 1.1**2))


def test_own_objectives_count_only_if_all_methods_share_them():
    rates = {"train_fnr": [0, 1], "fnr": [0, 1], "train_fpr": [1, 0], "fpr": [1, np.nan]}
    first, second = (outcome(names, **rates, **SIZES) for names in (["fnr", "fpr"], ["fpr", "fnr"]))
    found, bounds = volumes(a=first, b=second)
    assert list(bounds) == ["fnr", "fpr"]
    np.testing.assert_allclose(found, [[0.21 / 1.21, np.nan]] * 2)
    assert list(volumes(a=first, b=outcome(**SIZES))[1]) == ["1 - balanced_accuracy", "rules"]


def test_one_objective():
    found, _ = volumes(a=outcome(["loss"], train_loss=[2.0], loss=[4.0]))
    np.testing.assert_allclose(found, [[1, 0.1 / 1.1]])


def test_a_study_records_each_front_even_inside_a_pipeline(tmp_path, write_dataset):
    write_dataset(tmp_path / "data" / "two.csv", n_rows=200)
    ours = FuzzyRuleClassifier(tuning=False)
    methods = {"ours": ours, "piped": make_pipeline(StandardScaler(), ours), "bayes": GaussianNB()}
    study = run_study(tmp_path / "data", methods, tmp_path / "out", n_folds=2, n_jobs=1)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out" / "fronts.csv"), study.fronts)

    results = study.results.set_index(["method", "fold"])
    fitted = study.fronts.groupby(["method", "fold"]).last()
    assert set(fitted.index.get_level_values("method")) == {"ours", "piped"}
    for fit, point in fitted.iterrows():
        assert point["balanced_accuracy"] == pytest.approx(results.loc[fit, "balanced_accuracy"])
        assert 0 < results.loc[fit, "hypervolume"] <= 1
    assert results.loc["bayes", "hypervolume"].isna().all()


def test_a_whole_rule_base_is_measured_in_its_own_objectives(tmp_path, write_dataset):
    write_dataset(tmp_path / "data" / "two.csv")
    methods = {"a": PittsburghClassifier(termination=("n_gen", 2))}
    study = run_study(tmp_path / "data", methods, tmp_path / "out", n_folds=2, n_jobs=1)
    assert "Hypervolume is of n_conditions against penalised_loss" in study.summary
    assert study.results["hypervolume"].between(0, 1, inclusive="right").all()
