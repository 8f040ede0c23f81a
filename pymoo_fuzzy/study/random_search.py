"""The baseline that every algorithm should beat."""

from pymoo.core.population import Population

from pymoo_fuzzy.nsga2 import ArrayNSGA2


class RandomSearch(ArrayNSGA2):
    """Draw every generation afresh from the sampling, and repair it.

    Parameters
    ----------
    pop_size : int
        How many solutions are drawn at a time.
    sampling, repair : pymoo operators, optional
        By default the problem's.
    """

    def _infill(self) -> Population:
        return self._initialize_infill()
