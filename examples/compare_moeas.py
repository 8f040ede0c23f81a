"""Compare a variant of NSGA-II with the original. The folder gets the tables and both plots."""

from pymoo.algorithms.moo.nsga2 import NSGA2

from pymoo_fuzzy.study import RandomSearch, compare_algorithms


class Immigrants(NSGA2):
    """NSGA-II in which new random solutions replace a fifth of the children."""

    def infill(self):
        children = super().infill()
        if children is not None and (n_new := len(children) // 5):
            children[:n_new] = self.initialization.do(
                self.problem, n_new, algorithm=self, random_state=self.random_state
            )
        return children


algorithms = {"NSGA-II": NSGA2(40), "Immigrants": Immigrants(40), "Random": RandomSearch(40)}
problems = ["digits_bits", "planted_rules", "cancer_reals"]
comparison = compare_algorithms(algorithms, problems, "comparison", budget=1_000, seeds=range(5))
print(comparison.table())
