"""pymoo's algorithms and random search on the whole suite."""

from itertools import combinations
from time import perf_counter

import pandas as pd
from pymoo.algorithms.moo.moead import MOEAD
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.util.ref_dirs import get_reference_directions

from benchmarks.measure import table
from pymoo_fuzzy import ArrayNSGA2
from pymoo_fuzzy.study import RandomSearch, compare_algorithms
from pymoo_fuzzy.study.comparison_tables import marks_against
from pymoo_fuzzy.study.statistics import ALPHA, holm_correction, rank_sum_tests
from pymoo_fuzzy.suite import PROBLEMS

OUT = "build/baselines"
POP_SIZE = 60
RANDOM = "Random search"
# For each number of objectives, what gives the number of directions nearest to POP_SIZE.
PARTITIONS = {2: 59, 3: 9, 4: 5, 5: 4}


def directions(problem):
    n_partitions = PARTITIONS[problem.n_obj]
    return get_reference_directions("das-dennis", problem.n_obj, n_partitions=n_partitions)


ALGORITHMS = {
    "NSGA-II": NSGA2(POP_SIZE),
    "ArrayNSGA2": ArrayNSGA2(POP_SIZE),
    "SMS-EMOA": SMSEMOA(POP_SIZE),
    "NSGA-III": lambda problem: NSGA3(directions(problem)),
    "MOEA/D": lambda problem: MOEAD(directions(problem)),
    RANDOM: RandomSearch(POP_SIZE),
}


def on_the_suite(problems=PROBLEMS, out=OUT, budget=10_000, seeds=range(11)):
    """Run on two workers. MOEA/D comes last, so that the others can be timed without it."""
    settings = {"budget": budget, "seeds": seeds, "n_jobs": 2, "progress": True}
    others = {name: algorithm for name, algorithm in ALGORITHMS.items() if name != "MOEA/D"}
    start = perf_counter()
    cpu = compare_algorithms(others, problems, out, **settings).results["cpu_seconds"].sum()
    wall = perf_counter() - start
    comparison = compare_algorithms(ALGORITHMS, problems, out, **settings)

    print(f"\n{comparison.table()}")
    volumes = [
        runs.pivot(index="seed", columns="algorithm", values="hypervolume").dropna(axis="columns")
        for _, runs in comparison.results.groupby("problem")
    ]
    headings = ["Against random search", "Problems run", "Higher mean", "Significantly better"]
    table(headings, _against_random_search(volumes))
    n_separated = sum(_separates(values.drop(columns=RANDOM)) for values in volumes)
    print(
        f"\nTwo MOEAs differ significantly on {n_separated} of {len(volumes)} problems, "
        "with Holm's correction over all pairs."
        f"\n\nWithout MOEA/D: {cpu:.0f} s of CPU time in all runs, and {wall:.0f} s of wall time "
        f"for those that {out} did not hold yet."
    )


def _against_random_search(volumes):
    marks = [marks_against(values, RANDOM) for values in volumes]
    for name in ALGORITHMS:
        if name != RANDOM:
            leads = [v[name].mean() > v[RANDOM].mean() for v in volumes if name in v]
            yield name, len(leads), sum(leads), sum(row.get(name) == "+" for row in marks)


def _separates(values):
    p = [rank_sum_tests(values[[a, b]], a).loc[b, "p"] for a, b in combinations(values, 2)]
    return holm_correction(pd.Series(p)).min() <= ALPHA
