"""Compare seven MOEAs and random search on whole rule bases, at one budget of evaluations.

python compare_moeas.py DATA OUT [--seeds 3] [--evaluations 3000]

DATA is a folder of data sets. OUT gets the fronts, the hypervolumes on training and on held-out
rows, their ranks and the tests.
"""

import argparse

import numpy as np
from pymoo.algorithms.moo.age import AGEMOEA
from pymoo.algorithms.moo.gde3 import GDE3
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.moo.nsga3 import NSGA3
from pymoo.algorithms.moo.sms import SMSEMOA
from pymoo.algorithms.moo.spea2 import SPEA2

from pymoo_fuzzy import ArrayNSGA2, PittsburghClassifier
from pymoo_fuzzy.objectives import n_rules, weighted_error
from pymoo_fuzzy.study import run_study

POP_SIZE = 60


def methods(evaluations):
    """A Pittsburgh classifier for each algorithm, all with the same problem and budget."""
    directions = np.linspace([0, 1], [1, 0], POP_SIZE)
    algorithms = {
        "NSGA-II": NSGA2(POP_SIZE),
        "ArrayNSGA2": ArrayNSGA2(POP_SIZE),
        "NSGA-III": NSGA3(directions),
        "SMS-EMOA": SMSEMOA(POP_SIZE),
        "SPEA2": SPEA2(POP_SIZE),
        "AGE-MOEA": AGEMOEA(POP_SIZE),
        "GDE3": GDE3(POP_SIZE),
        # A first population that uses up the budget: the same sampling, and no evolution.
        "random search": ArrayNSGA2(evaluations),
    }
    return {
        name: PittsburghClassifier(
            informed=False,  # or the scan would give every algorithm much the same front
            objectives=[weighted_error, n_rules],
            algorithm=algorithm,
            termination=("n_eval", evaluations),
        )
        for name, algorithm in algorithms.items()
    }


def comparison(results):
    """Each method's mean hypervolumes, and on how many data sets it beats random search."""
    volumes = ["train_hypervolume", "hypervolume"]
    means = results.groupby(["method", "dataset"], sort=False)[volumes].mean()
    wins = means.sub(means.loc["random search"], level="dataset") > 0
    table = means.groupby("method", sort=False).mean()
    return table.join(wins.groupby("method").sum().add_suffix("_wins"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data")
    parser.add_argument("out")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--evaluations", type=int, default=3_000)
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    study = run_study(
        options.data,
        methods(options.evaluations),
        options.out,
        seeds=range(options.seeds),
        rank_by=["train_hypervolume", "hypervolume"],
        n_jobs=options.jobs,
    )
    print(comparison(study.results).round(3).to_string())
