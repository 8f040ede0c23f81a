"""FLL files, run in pyfuzzylite by a reader who has only their comments to go by."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from pymoo_fuzzy import FuzzyRuleClassifier, Labels, TrainingSet
from tests.export.cases import AWKWARD_CATEGORIES, CASES, case, categories, learned

fuzzylite = pytest.importorskip("fuzzylite")
# pyfuzzylite works out both sides of a choice, and the unused one may divide by 0.
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning:fuzzylite")

REFUSED = {
    "lukasiewicz-additive-False": "Łukasiewicz",
    "lukasiewicz-winning-False": "Łukasiewicz",
    "long rules": "round their firing to 0",
    "underflow": "round their firing to 0",
    "underflow, winning": "round their firing to 0",
}
# These are about the reading of cells or about last digits, which are up to fuzzylite's caller.
LEFT_OUT = "categories|booleans|floats|letters|as text|ties on paper"


@pytest.fixture(autouse=True)
def exact_comparisons(monkeypatch):
    """pyfuzzylite 7 drops firing below its tolerance. Version 8 does not, and has no `lib`."""
    if hasattr(fuzzylite, "lib"):
        monkeypatch.setattr(fuzzylite.lib, "abs_tolerance", 0.0)


def inputs(text, X):
    """Return the rows as numbers, under the names of the inputs."""
    columns = {}
    for name, column, comments in re.findall(
        r"^InputVariable: (\w+)\n  # The column (.*)\n((?:  #.*\n)*)", text, re.M
    ):
        cells = X[json.loads(column)]
        if comments:
            codes = {json.loads(c): int(n) for n, c in re.findall(r"# (\d+) = (.*)", comments)}
            cells = [-2 if pd.isna(cell) else codes.get(str(cell), -1) for cell in cells]
        columns[name] = np.asarray(cells, float)
    return pd.DataFrame(columns, index=X.index)


def outputs(text, rows):
    engine, found = fuzzylite.FllImporter().from_string(text), []
    for row in rows.to_numpy().tolist():
        for variable, value in zip(engine.input_variables, row, strict=True):
            variable.value = value
        engine.process()
        found.append(np.hstack([variable.value for variable in engine.output_variables]))
    return np.array(found)


def class_indices(text, scores):
    if "# The class is that of the largest output." in text:
        return scores.argmax(axis=1)
    lists = re.findall(r"^#   (\w+) = ([-+\de. ]+)$", text, re.M)
    given = {name: np.array(numbers.split(), float) for name, numbers in lists}
    if "p = softmax(outputs)" in text:
        p = softmax(scores, axis=1)
        risks = softmax(given["slopes"] * np.log(p + 1e-300) + given["intercepts"], axis=1)
    else:
        votes = np.where(scores.any(axis=1, keepdims=True), scores, given["shares"])
        p = votes / votes.sum(axis=1, keepdims=True)
        risks = softmax(given["slopes"] * p + given["intercepts"], axis=1)
    if "default_risks" in given:
        risks[(p - given["shares"]).max(axis=1) < 1e-12] = given["default_risks"]
    k = int(re.search(r"that of class(\d+)", text)[1])
    p[:, k] = -1
    return np.where(risks[:, k] >= given["threshold"] * (1 - 1e-12), k, p.argmax(axis=1))


def assert_scores_alike(model, X):
    text, base = model.to_fll(), model.knowledge_base_
    rows = inputs(text, X).dropna()
    X, scores = X.loc[rows.index], outputs(text, rows)
    assert len(X)
    if base.log_odds:
        np.testing.assert_allclose(softmax(scores, axis=1), model.predict_proba(X), atol=1e-12)
    else:
        fired = scores.max(axis=1) > 1e-299
        shares = scores[fired] / scores[fired].sum(axis=1, keepdims=True)
        np.testing.assert_allclose(shares, model.predict_proba(X)[fired], atol=1e-12)
    np.testing.assert_array_equal(model.classes_[class_indices(text, scores)], model.predict(X))


@pytest.mark.parametrize(
    "name", [name for name in CASES if name not in REFUSED and not re.search(LEFT_OUT, name)]
)
def test_pyfuzzylite_gives_our_scores_and_classes(name):
    assert_scores_alike(*case(name))


def test_pyfuzzylite_gives_the_classes_of_hinojosas_preset():
    preset = FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0)
    assert_scores_alike(*learned(preset))


@pytest.mark.parametrize("shape", ["trapezoid", "gaussian"])
def test_hedges_are_exact(shape):
    X = pd.DataFrame({"x": np.linspace(-4e-5, 4e-5, 41), "z": np.arange(41) % 9})
    y = X["z"] > 4
    rules = [
        "IF x is Low or somewhat Medium or very High THEN True",
        "IF x is neither Low nor High AND z is not Low THEN False",
        "IF z is somewhat high (1 to 7) THEN True",
        "IF z is not very at least Medium AND x is somewhat High THEN False",
    ]
    data = TrainingSet.from_table(X, y, labels=Labels(3, shape=shape))
    base = data.knowledge_base(rules, log_odds=True)
    assert_scores_alike(FuzzyRuleClassifier.from_knowledge_base(base, X, y), X)


@pytest.mark.parametrize("name", REFUSED)
def test_what_fuzzylite_would_round_away_is_refused(name):
    with pytest.raises(ValueError, match=REFUSED[name]):
        case(name)[0].to_fll()


def test_each_category_has_its_own_code_and_so_have_gaps_and_unseen_ones():
    known = [*AWKWARD_CATEGORIES, "a\nterm: b Constant 1", "a\u2028b", "a\rb", "is", "not"]
    assert_scores_alike(*categories(known, [*known, None, "unseen"]))


@pytest.mark.parametrize("name", ["awkward names", "awkward categories"])
def test_users_words_stand_only_in_comments(name):
    for line in case(name)[0].to_fll().splitlines():
        assert re.fullmatch(r" *#.*|[\w :.+-]+", line, re.ASCII)
