import json
import os
import random
from pathlib import Path

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from scipy.special import expit
from sklearn.base import clone

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    Labels,
    Search,
    load_model,
)
from pymoo_fuzzy.choice import knee
from pymoo_fuzzy.data.unknown import UnknownValueWarning
from pymoo_fuzzy.fuzzy.memberships import Gaussian
from pymoo_fuzzy.fuzzy.reasonings import Choquet, Winning
from pymoo_fuzzy.fuzzy.similarity import jaccard
from pymoo_fuzzy.limits import MAX_MODEL_BYTES
from pymoo_fuzzy.marking import HardMarking
from pymoo_fuzzy.model.json_format import VERSION
from tests import tables
from tests.methods import ESTIMATORS

FIXTURES, VERSION_2, VERSION_3 = (Path(__file__).parent / f"version_{n}" for n in (1, 2, 3))
SAVED = sorted(Path(__file__).parent.glob("version_*/*.json"))
CORNERS = ["starts", "full_from", "full_to", "ends"]
CLERKS = ["Ada Byron", "Alan Mathison", "Kay McNulty"]


def labelled(debt):
    return FuzzyRuleClassifier(labels=Labels(features={"debt": debt}), max_rules=3, random_state=1)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("name", ["default", "preset", "chi", "interval"])
def test_version_1_files_open_whole(name, path):
    model = load_model(FIXTURES / f"{name}.json")
    rows = pd.read_csv(FIXTURES / "expected.csv")
    np.testing.assert_allclose(
        model.predict_proba(rows)[:, 0], rows[f"{name} probability"], atol=1e-9
    )
    np.testing.assert_allclose(model.predict_risk(rows)[:, 0], rows[f"{name} risk"], atol=1e-9)
    model.save(path)
    saved, original = (json.loads(file.read_text()) for file in (path, FIXTURES / f"{name}.json"))
    for key in original.keys() - {"version", "estimator", "features", "smaller_models", "runs"}:
        assert saved[key] == original[key]
    for place, feature in enumerate(original["features"]):
        if feature["kind"] == "categorical" and place not in model.fitted_.used_features:
            assert not set(feature.pop("labels")) & set(saved["features"][place]["labels"])
    for key, old_key in (("features",) * 2, ("other_models", "smaller_models"), ("runs",) * 2):
        for new, old in zip(saved[key], original[old_key], strict=True):
            assert old.items() <= new.items()
    np.testing.assert_array_equal(load_model(path).predict_risk(rows), model.predict_risk(rows))
    assert repr(load_model(path)) == repr(model)


@pytest.mark.parametrize("name", ["default", "preset", "chi", "interval"])
def test_version_1_files_say_that_they_hold_no_means_when_they_meet_a_gap(name, recwarn):
    model, rows = load_model(FIXTURES / f"{name}.json"), pd.read_csv(FIXTURES / "expected.csv")
    model.predict(rows[5:18])
    assert not recwarn
    with pytest.warns(UnknownValueWarning, match="'debt' is missing in 2.* holds no mean degrees"):
        model.predict(rows)


def test_version_1_rules_get_their_means_as_the_warning_says(loans):
    old, X = load_model(FIXTURES / "default.json"), loans[0][["income", "debt", "job"]]
    new = FuzzyRuleClassifier.from_knowledge_base(old.knowledge_base_, X, loans[1])
    np.testing.assert_array_equal(new.predict_proba(X.dropna()), old.predict_proba(X.dropna()))
    with pytest.warns(UnknownValueWarning, match="no evidence either way"):
        new.predict(X)


@pytest.mark.parametrize("name", ["default", "threshold", "trapezoids", "pittsburgh"])
def test_version_2_files_predict_the_same_and_lose_nothing_when_saved_again(name, path):
    model, rows = load_model(VERSION_2 / f"{name}.json"), pd.read_csv(VERSION_2 / "expected.csv")
    assert model.predict(rows).tolist() == rows[f"{name} class"].tolist()
    np.testing.assert_allclose(
        model.predict_proba(rows)[:, 0], rows[f"{name} probability"], atol=1e-9
    )
    np.testing.assert_allclose(model.predict_risk(rows)[:, 0], rows[f"{name} risk"], atol=1e-9)
    model.save(path)
    saved, original = (json.loads(file.read_text()) for file in (path, VERSION_2 / f"{name}.json"))
    # An estimator may have other parameters since.
    assert original.pop("estimator")["class"] == saved["estimator"]["class"]
    for part in (saved, *saved["other_models"]):
        for feature in (*part.get("features", ()), *part["tuned_features"]):
            shapes = feature.pop("shapes", ())
            feature["trapezoids"] = [[shape.get(corner) for corner in CORNERS] for shape in shapes]
    assert holds(saved, original | {"version": VERSION})
    np.testing.assert_array_equal(load_model(path).predict_risk(rows), model.predict_risk(rows))


@pytest.mark.parametrize("name", ["default", "gaussian", "choquet", "hedges", "ivturs"])
def test_version_3_files_predict_the_same_and_lose_nothing_when_saved_again(name, path):
    model, rows = load_model(VERSION_3 / f"{name}.json"), pd.read_csv(VERSION_3 / "expected.csv")
    assert model.predict(rows).tolist() == rows[f"{name} class"].tolist()
    figures = model.predict_proba(rows)[:, 0], model.predict_risk(rows)[:, 0]
    np.testing.assert_allclose(figures, rows[[f"{name} probability", f"{name} risk"]].T, atol=1e-9)
    model.save(path)
    saved, original = (json.loads(file.read_text()) for file in (path, VERSION_3 / f"{name}.json"))
    assert holds(saved, original | {"version": VERSION})


def holds(new, old):
    """Whether a JSON value has all that another has. Objects may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize("name", ["default", "preset", "interval-default", "pittsburgh"])
def test_no_category_of_an_unused_column_is_saved(name, path):
    X = pd.DataFrame({"x": np.arange(300) % 2, "clerk": CLERKS * 100})
    model = clone(ESTIMATORS[name]).fit(X, X["x"] == 1)
    assert model.fitted_.used_features == {0}
    model.save(path)
    assert not [clerk for clerk in CLERKS if clerk in path.read_text()]
    np.testing.assert_array_equal(load_model(path).predict_risk(X), model.predict_risk(X))


def test_nor_is_one_that_only_a_rejected_rule_names(path):
    X = pd.DataFrame({"x": np.arange(300) // 150, "clerk": CLERKS * 100})
    # Votes, since a rule of log-odds would gain the other condition in the next run.
    shortest = Search(HardMarking(), choice=lambda F: F[:, 1].argmin())
    model = FuzzyRuleClassifier(max_rules=1, search=shortest, random_state=0)
    model.fit(X, (X["x"] == 1) & (X["clerk"] != CLERKS[0])).save(path)
    assert model.fitted_.used_features == {0}
    assert 1 in {c.feature for rule in model.runs_[0].rules for c in rule.conditions}
    assert not [clerk for clerk in CLERKS if clerk in path.read_text()]
    assert len(load_model(path).runs_[0].rules) == len(model.runs_[0].rules)


@pytest.mark.parametrize(
    "model",
    [
        FuzzyRuleClassifier(class_weight={"bad": 4}, max_rules=4, random_state=1),
        FuzzyRuleClassifier(search=Search(choice=knee), monotonic_cst={"debt": -1}, random_state=1),
        FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=1),
        IntervalClassifier(ChiClassifier(4, domains={"age": (0, 99)}), "wu_mendel", "gaussian"),
        FuzzyRuleClassifier(labels=Labels(shape="gaussian"), max_rules=3, random_state=1),
        FuzzyRuleClassifier(labels=Labels(shape=Gaussian), max_rules=3, random_state=1),
        labelled({"small": Gaussian(0.2, spread_above=0.2), "large": Gaussian(0.8, 0.2)}),
        labelled({"small": (-np.inf, -np.inf, 0.3, 0.6), "large": (0.3, 0.6, np.inf, np.inf)}),
        ChiClassifier(2, reasoning="choquet"),
        ChiClassifier(2, reasoning=Choquet((0.5, 2))),
        ChiClassifier(2, reasoning=Winning()),
    ],
)
def test_a_loaded_model_is_the_same_and_can_be_fitted_again(model, loans, path):
    model.fit(*loans).save(path)
    loaded = load_model(path)
    assert type(loaded) is type(model)
    assert str(loaded.knowledge_base_) == str(model.knowledge_base_)
    np.testing.assert_array_equal(loaded.predict_risk(loans[0]), model.predict_risk(loans[0]))
    assert str(loaded.audit()) == str(model.audit())
    assert [run.F.tolist() for run in loaded.runs_] == [run.F.tolist() for run in model.runs_]
    np.testing.assert_array_equal(loaded.feature_names_in_, model.feature_names_in_)
    assert clone(loaded).fit(*loans).knowledge_base_ == model.knowledge_base_


@pytest.mark.parametrize(
    "labels",
    [np.array([2, 7], "int8"), np.array([0.0, 1]), np.array([False, True]), np.array(["1", "é"])],
)
def test_label_types_survive(labels, path):
    X, codes = tables.blobs(10, 30)
    ChiClassifier().fit(X, labels[codes]).save(path)
    np.testing.assert_array_equal(load_model(path).predict(X), labels[codes], strict=True)


@pytest.mark.parametrize(
    "model",
    [
        FuzzyRuleClassifier(algorithm=NSGA2(8), max_rules=1),
        FuzzyRuleClassifier(search=Search(choice=lambda F: 0)),
        IntervalClassifier(None, lambda a, b: jaccard(a, b) ** 2, "gaussian"),
        IntervalClassifier(FuzzyRuleClassifier(callback=id)),
    ],
)
def test_code_is_not_saved_yet_the_model_predicts_the_same(model, loans, path):
    model.fit(*loans).save(path)
    loaded = load_model(path)
    np.testing.assert_array_equal(loaded.predict_proba(loans[0]), model.predict_proba(loans[0]))
    with pytest.raises(ValueError, match="did not hold the parameter"):
        loaded.fit(*loans)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        (labelled({"small": lambda x: expit(-x), "large": expit}), "the label 'small' of 'debt'"),
        (ChiClassifier(2, reasoning=lambda votes: votes.mean(axis=0)), "the reasoning <lambda>"),
        (ChiClassifier(2, t_norm=np.minimum), "the t-norm minimum"),
    ],
)
def test_code_that_predictions_need_is_named_and_no_file_is_left(model, cause, loans, path):
    with pytest.raises(ValueError, match=f"holds no code, so it cannot hold {cause}.*cloudpickle"):
        model.fit(*loans).save(path)
    assert not list(path.parent.iterdir())
    copy = cloudpickle.loads(cloudpickle.dumps(model))
    np.testing.assert_array_equal(copy.predict_risk(loans[0]), model.predict_risk(loans[0]))


def test_a_file_that_lacks_a_power_is_refused(loans, path):
    ChiClassifier(2, reasoning=Choquet((0.5, 2))).fit(*loans).save(path)
    path.write_text(path.read_text().replace('"powers": [0.5, 2]', '"powers": [0.5]'))
    with pytest.raises(ValueError, match="damaged: Choquet needs a power for each class"):
        load_model(path)


def test_an_interrupted_save_leaves_the_old_file_whole(loans, path, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ChiClassifier().fit(*loans).save(path)
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [(path.name, "old")]


def test_a_read_only_file_is_left_as_it_was(loans, path):
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        ChiClassifier().fit(*loans).save(path)
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [(path.name, "old")]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: text[:900], "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: '{"a": 1}', "not a pymoo-fuzzy model"),
        (lambda text: text.replace('"version": 1', f'"version": {VERSION + 1}'), "newer"),
        (lambda text: text.replace('"baseline"', '"base"'), "'baseline' is missing"),
        (lambda text: text.replace('["debt",', '["loan",', 1), "'loan' is missing"),
        (lambda text: text.replace('"weight": ', '"weight": -', 1), "weight"),
        (lambda text: text.replace("FuzzyRuleClassifier", "Popen"), "no estimator of ours"),
    ],
)
def test_a_damaged_or_newer_file_names_the_cause(edit, cause, path):
    path.write_text(edit((FIXTURES / "default.json").read_text()))
    with pytest.raises(ValueError, match=cause):
        load_model(path)


def test_a_file_past_the_limit_is_refused(path):
    path.touch()
    os.truncate(path, MAX_MODEL_BYTES + 1)
    with pytest.raises(ValueError, match="limit"):
        load_model(path)


JUNK = [None, -1, 0, 7, 10**30, 1e308, float("nan"), "", "x", True, [], [[]], [0], {}, ["debt"]]


@pytest.mark.parametrize("file", SAVED, ids=lambda file: f"{file.parent.name}-{file.stem}")
def test_a_fuzzed_file_is_refused_or_works(file, path):
    rng, rows, refused = random.Random(0), pd.read_csv(file.parent / "expected.csv"), 0
    for _ in range(250):
        holder = document = json.loads(file.read_text())
        while True:
            key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and rng.random() < 0.85):
                break
            holder = holder[key]
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(JUNK)
        path.write_text(json.dumps(document))
        try:
            model = load_model(path)
        except ValueError as error:
            assert str(error).startswith(str(path))
            refused += 1
            continue
        X = rows.iloc[:, : model.n_features_in_]
        if [p.name for p in model.knowledge_base_.partitions] == list(X):
            np.testing.assert_allclose(model.predict_risk(X).sum(axis=1), 1)
            assert "no rule fires" in str(model.audit())
    assert 100 < refused < 250


def test_a_smaller_point_opens_without_the_columns_of_the_larger_ones(loans, path):
    model = FuzzyRuleClassifier(random_state=0).fit(*loans)
    first, job = model.at(0), loans[0].columns.get_loc("job")
    assert job in model.fitted_.used_features - first.fitted_.used_features
    first.save(path)
    loaded = load_model(path)
    np.testing.assert_array_equal(loaded.predict_risk(loans[0]), first.predict_risk(loans[0]))
    assert set(loaded.fitted_.profiles) == first.fitted_.used_features
