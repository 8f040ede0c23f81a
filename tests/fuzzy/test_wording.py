"""The printed model is the whole model."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    IntervalClassifier,
    KnowledgeBase,
    Search,
)
from pymoo_fuzzy.fuzzy.partitions import CategoricalPartition
from pymoo_fuzzy.fuzzy.rules import Condition, Rule
from tests import reader, tables

pytestmark = pytest.mark.filterwarnings("ignore:No rule was worth:UserWarning")
DEFAULT = FuzzyRuleClassifier(random_state=0)
AWKWARD = [
    "missing",
    "not known",
    "known",
    "this or that",
    "R AND D",
    "a; b",
    "at least once",
    "now THEN",
    ' "padded" ',
    "line\nbreak",
    "1,000: (weight 2)",
    "naïve",
]


def with_gaps(X):
    return X.mask(np.random.default_rng(0).random(X.shape) < 0.2)


def assert_a_reader_gets_the_risks(model, X, atol):
    read = reader.risks(str(model.knowledge_base_), X)[[str(c) for c in model.classes_]]
    np.testing.assert_allclose(read, model.predict_risk(X), atol=atol)


def assert_it_reads_back(base):
    blank = KnowledgeBase(base.partitions, base.classes, target=base.target)
    again = blank.with_text(str(base))
    assert again == base
    assert again.risk == base.risk
    assert again.means == {condition: base.means[condition] for condition in base.conditions}


@pytest.mark.parametrize("seed", range(60, 90))
def test_the_defaults_printed_numbers_are_its_model(seed):
    X, y = tables.random_table(seed)
    model = clone(DEFAULT).fit(X, y)
    assert_a_reader_gets_the_risks(model, pd.concat([X, with_gaps(X)], ignore_index=True), 1e-9)
    assert_it_reads_back(model.knowledge_base_)


@pytest.mark.parametrize("seed", range(60, 72))
@pytest.mark.parametrize(
    "model", [FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0), ChiClassifier()]
)
def test_a_reader_gets_the_class_of_rules_that_vote(model, seed):
    X, y = tables.random_table(seed)
    model = clone(model).fit(X, y)
    shares = reader.scores(str(model.knowledge_base_), X)
    # These labels and weights are printed to a few digits, which may turn a close vote.
    clear = np.diff(np.sort(shares, axis=1))[:, -1] > 0.02
    assert (shares.idxmax(axis=1) == model.predict(X).astype(str))[clear].all()


@pytest.mark.parametrize(
    ("model", "atol"),
    [
        (DEFAULT, 1e-9),
        (FuzzyRuleClassifier(search=Search(t_norm="minimum"), random_state=0), 1e-9),
        (FuzzyRuleClassifier(search=Search(t_norm="lukasiewicz"), random_state=0), 1e-9),
        (FuzzyRuleClassifier(search=Search(ranges=False), random_state=0), 2e-3),
        (FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0), 1e-2),
    ],
)
def test_a_reader_gets_the_risks_of_new_rows_with_gaps_and_new_categories(model, atol, loans):
    X = with_gaps(tables.loans(200, seed=1)[0])
    X.loc[::7, "job"] = "pilot"
    assert_a_reader_gets_the_risks(clone(model).fit(*loans), X, atol)


@pytest.mark.parametrize("name", ["R and D", "then", "cost (€), net", "R1: x", " padded", "a\nb"])
def test_awkward_names_are_read_by_people_and_by_the_parser(name):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({name: rng.normal(3e4, 1e4, 900), "kind": rng.choice(AWKWARD, 900)})
    flagged = X["kind"].isin(AWKWARD[::3]) | (X[name] > 4e4)
    model = clone(DEFAULT).fit(X, pd.Series(np.where(flagged, "late, >30", "then"), name=name))
    assert model.knowledge_base_.used_features == [0, 1]
    assert_a_reader_gets_the_risks(model, with_gaps(X), 1e-9)
    assert_it_reads_back(model.knowledge_base_)


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("name", ["kind", "this is it", "a AND b", "x THEN y"])
def test_any_set_of_awkward_categories_reads_back(name, ordered):
    count, rng = len(AWKWARD), np.random.default_rng(0)
    sets = [(), *((code,) for code in range(count))]
    sets += [tuple(sorted(set(range(count)) - set(labels))) for labels in sets[1:]]
    sets += [tuple(range(cut)) for cut in range(2, count)]
    sets += [tuple(np.flatnonzero(rng.random(count) < 0.5).tolist()) for _ in range(30)]
    rules = [Rule((Condition(0, labels),), 1) for labels in sets]
    base = KnowledgeBase((CategoricalPartition(name, AWKWARD, ordered),), (0, 1), rules)
    assert base.with_text(str(base)) == base


def test_an_operating_point_and_every_smaller_model_read_back(loans):
    model = clone(DEFAULT).fit(*loans).with_threshold(*loans, recall=0.9)
    for point in model.trade_off().index:
        assert_it_reads_back(model.at(point).knowledge_base_)


def test_an_edited_weight_is_read(loans):
    base = clone(DEFAULT).fit(*loans).knowledge_base_
    edited = base.with_text(str(base).replace(f"(weight {base.weights[0]:g})", "(weight 9.5)", 1))
    assert edited == replace(base, rules=(base.rules[0]._replace(weight=9.5), *base.rules[1:]))


def test_a_text_that_does_not_hold_the_whole_model_is_refused(loans):
    chi = ChiClassifier().fit(*loans).knowledge_base_
    with pytest.raises(ValueError, match="not a printed model"):
        chi.with_text("IF debt is High THEN bad")
    with pytest.raises(ValueError, match="other shapes"):
        chi.with_text(str(IntervalClassifier().fit(*loans).knowledge_base_))
    with pytest.raises(ValueError, match="other shapes"):
        chi.with_text(str(ChiClassifier(domains={"age": (0, 200)}).fit(*loans).knowledge_base_))


@pytest.mark.parametrize("values", [(0, 1), (36, 60), (-0.5, 2.5)])
def test_a_column_of_two_values_is_said_by_its_value(values):
    rng = np.random.default_rng(0)
    is_high = rng.random(600) < 0.3
    X = pd.DataFrame({"frontal": np.take(values, is_high)})
    model = clone(DEFAULT).fit(X, rng.random(600) < np.where(is_high, 0.7, 0.05))
    words, base = f"frontal is {values[1]}", model.knowledge_base_
    assert str(base).startswith(f"R1: IF {words} THEN class is True")
    assert model.audit().rules["rule"].iloc[0] == words
    assert words in str(model.audit())
    assert (f"\n{words}: " in str(base)) == (values != (0, 1))
    assert_it_reads_back(base)
    assert_a_reader_gets_the_risks(model, with_gaps(X), 1e-9)
    assert base.with_rules(["IF frontal is High THEN True"]).rules[0][:2] == base.rules[0][:2]


@pytest.mark.parametrize(("n_risky", "phrase"), [(10, "in list 1"), (22, "not in list 1")])
def test_a_long_list_of_categories_is_numbered_and_spelled_out_once(n_risky, phrase):
    rng = np.random.default_rng(0)
    names, codes = np.array([f"shop{code:02}" for code in range(30)]), rng.integers(30, size=3000)
    X, y = pd.DataFrame({"shop": names[codes]}), rng.random(3000) < 0.02 + 0.5 * (codes < n_risky)
    model = clone(DEFAULT).fit(X, y)
    listed = min(names[:n_risky], names[n_risky:], key=len)
    assert model.audit().rules["rule"].iloc[0] == f"shop is {phrase}"
    for text in (str(model.knowledge_base_), str(model.audit())):
        assert f"List 1 is {' or '.join(listed)}." in " ".join(text.split())
        assert [text.count(name) for name in listed] == [1] * len(listed)
    assert_it_reads_back(model.knowledge_base_)
    X.loc[::7, "shop"] = "new"
    assert_a_reader_gets_the_risks(model, with_gaps(X), 1e-9)


@pytest.mark.parametrize("name", ["in list 1", "not in list 1", "shop in list 1 too"])
def test_a_name_that_reads_like_a_list_reads_back(name):
    partitions = (CategoricalPartition("kind", [*"abcdefghijklmn", name]),)
    rules = [Rule((Condition(0, labels),), 1) for labels in (tuple(range(7)), (14,))]
    base = KnowledgeBase(partitions, (0, 1), rules)
    assert "List 1 is" in str(base)
    assert base.with_text(str(base)) == base
