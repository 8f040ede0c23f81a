import numpy as np
import pandas as pd
import pytest

from pymoo_fuzzy import TrainingSet
from pymoo_fuzzy.problems.chromosome import Chromosome
from tests import reference, tables


@pytest.fixture(scope="module")
def data():
    """Every kind of term: an ordered column and gaps that tell the class join the loans."""
    X, y = tables.loans()
    X["grade"] = pd.cut(X["income"].rank(), 4, labels=list("dcba"))
    X["savings"] = X["income"].mask((y == "bad") & X["owner"])
    return TrainingSet.from_table(X, y)


def draw(chromosome, size):
    """Return the terms and classes of rules of one to three conditions, and marks for them."""
    rng = np.random.default_rng(0)
    X = rng.integers(chromosome.upper + 1, size=(size, len(chromosome.upper)))
    X[:, :-1] *= rng.random(X[:, :-1].shape) < 0.3
    terms, classes = chromosome.decode(X)
    n_rows = chromosome.firing(terms[:1]).shape[1]
    marks = rng.normal(size=(3, 2, n_rows)).astype(np.float32)
    marks[1] = np.abs(marks[1])
    return terms, classes, marks


@pytest.mark.parametrize("t_norm", ["product", "minimum", "lukasiewicz"])
@pytest.mark.parametrize(("ranges", "ramps"), [(False, False), (True, False), (True, True)])
def test_firing_and_sums_equal_plain_numpy(data, t_norm, ranges, ramps):
    chromosome = Chromosome(data, 3, ranges, t_norm, ramps)
    terms, classes, marks = draw(chromosome, 200)
    base = data.knowledge_base(map(chromosome.rule, terms, classes), t_norm=t_norm)
    firing, found = reference.firing(base, data.values), chromosome.firing(terms)
    # A knowledge base's means have three digits, and the search's are exact.
    complete = ~np.isnan(data.values).any(axis=1)
    np.testing.assert_allclose(found[:, complete], firing[:, complete], atol=1e-5)
    np.testing.assert_allclose(found, firing, atol=1.5e-3)

    first, second, third = marks[:, classes].astype(float)
    expected = np.sum([first * found, second * found, second * found**2, third * found], axis=2)
    np.testing.assert_allclose(chromosome.sums(terms, classes, marks), expected, atol=1e-3)


@pytest.mark.parametrize(("ranges", "ramps"), [(False, False), (True, False), (True, True)])
def test_histograms_give_the_sums_of_every_longer_rule(data, ranges, ramps):
    chromosome = Chromosome(data, 3, ranges, "product", ramps)
    assert any(condition.asks_if_missing for condition in chromosome.conditions)
    terms, classes, marks = draw(chromosome, 12)
    terms[0] = -1
    found = chromosome.histograms.sums(chromosome.firing(terms), classes, marks)
    n_terms = len(chromosome.conditions)
    for rule, (own, k) in enumerate(zip(terms, classes, strict=True)):
        longer = np.column_stack([np.arange(n_terms), np.tile(own, (n_terms, 1))])
        expected = chromosome.sums(longer, np.full(n_terms, k), marks)[:3]
        np.testing.assert_allclose(found[:, rule], expected, rtol=1e-4, atol=2e-3)


def test_solutions_and_rules_lead_back_to_their_terms(data):
    chromosome = Chromosome(data, 3, True, "product", True)
    terms, classes, _ = draw(chromosome, 50)
    again = chromosome.decode(chromosome.encode(terms, classes))
    assert (again[0].tolist(), again[1].tolist()) == (terms.tolist(), classes.tolist())
    rules = list(map(chromosome.rule, terms, classes))
    np.testing.assert_array_equal(chromosome.terms_of(rules), terms)
