"""Plain pymoo problems with genes that are not real. The best first objective of each is 0."""

import numpy as np
from pymoo.core.problem import ElementwiseProblem, Problem
from pymoo.core.variable import Binary, Choice, Integer, Real


class Bits(Problem):
    def __init__(self):
        super().__init__(n_var=10, n_obj=2, xl=0, xu=1, vtype=bool)

    def _evaluate(self, X, out, **kwargs):
        assert X.dtype == bool
        out["F"] = [(np.arange(10) % 2 != X).sum(axis=1), X.sum(axis=1)]


class Integers(Problem):
    def __init__(self):
        super().__init__(n_var=3, n_obj=2, xl=0, xu=9, vtype=int)

    def _evaluate(self, X, out, **kwargs):
        assert not (X % 1).any()
        out["F"] = [np.abs(X - [9, 2, 5]).sum(axis=1), X[:, 0]]


class Mixed(ElementwiseProblem):
    def __init__(self):
        genes = {
            "size": Real(bounds=(0, 1)),
            "count": Integer(bounds=(0, 4)),
            "is_on": Binary(),
            "shape": Choice(options=["round", "square"]),
        }
        super().__init__(vars=genes, n_obj=2)

    def _evaluate(self, x, out, **kwargs):
        misses = abs(x["count"] - 3) + (not x["is_on"]) + (x["shape"] != "round")
        out["F"] = [(x["size"] - 0.5) ** 2 + misses, x["count"]]
