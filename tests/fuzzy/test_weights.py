import numpy as np

from pymoo_fuzzy.fuzzy.weights import gather_evidence
from tests import reference


def test_evidence_equals_plain_numpy(data):
    base = data.knowledge_base(reference.random_rules(data, 20, np.random.default_rng(0)))
    weighted = reference.firing(base, data.values) * data.weights / data.weights.sum()
    shares, totals = gather_evidence(base, data.values, data.y, data.weights)
    np.testing.assert_allclose(totals, weighted.sum(axis=1), atol=1e-9)
    np.testing.assert_allclose(shares[0] * totals, weighted[:, data.y == 0].sum(axis=1), atol=1e-9)
