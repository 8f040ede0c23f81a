import numpy as np

from pymoo_fuzzy.problems.chromosome import Chromosome
from pymoo_fuzzy.search.vocabulary import Vocabulary


def test_solutions_and_rules_lead_back_to_their_terms(data):
    vocabulary, rng = Vocabulary(data, ranges=True, ramps=True), np.random.default_rng(0)
    chromosome = Chromosome(vocabulary, 3)
    X = rng.integers(chromosome.upper + 1, size=(50, len(chromosome.upper)))
    X[:, :-1] *= rng.random(X[:, :-1].shape) < 0.3
    terms, classes = chromosome.decode(X)
    again = chromosome.decode(chromosome.encode(terms, classes))
    assert (again[0].tolist(), again[1].tolist()) == (terms.tolist(), classes.tolist())
    unused = Vocabulary(data, ranges=True, ramps=True)
    for row, k in zip(terms, classes, strict=True):
        assert unused.terms_of(vocabulary.rule(row, k)) == tuple(row[row >= 0])
