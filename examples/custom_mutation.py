"""Write a mutation that moves one condition to another feature."""

import numpy as np
from pymoo.core.mutation import Mutation
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score

from pymoo_fuzzy import ArrayNSGA2, FuzzyRuleClassifier, Search


class MoveCondition(Mutation):
    """A gene of 0 means "don't care", and the last gene is the class."""

    def _do(self, problem, X, random_state=None, **kwargs):
        X = X.copy()
        for genes in X[:, :-1]:
            if genes.any():
                source = random_state.choice(np.flatnonzero(genes))
                target = random_state.integers(len(genes))
                genes[[source, target]] = genes[[target, source]]
        return np.minimum(X, problem.xu)


X, y = load_wine(return_X_y=True, as_frame=True)
blind = Search(scan=False)  # the scan would leave a mutation little to find
for name, mutation in {"built in": None, "move a condition": MoveCondition()}.items():
    model = FuzzyRuleClassifier(
        algorithm=ArrayNSGA2(mutation=mutation), search=blind, random_state=0
    )
    print(f"{name:18} accuracy {cross_val_score(model, X, y, cv=3).mean():.3f}")
