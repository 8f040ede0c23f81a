"""Jurío's experiment: does matching by interval-valued similarity improve Chi's classifier?

Chi, plain interval matching, and five measures with three kinds of input each run with two
t-norms and two reasoning methods, on five folds of each data set in a folder. So does
reasoning that keeps intervals to the end. IVTURS, which grew out of the study, runs beside them.
"""

import argparse
import os
from itertools import product
from pathlib import Path

import pandas as pd

from pymoo_fuzzy import ChiClassifier, IntervalClassifier, RuleSelectionClassifier
from pymoo_fuzzy.study import (
    dataset_means,
    friedman_ranks,
    holm_tests,
    iman_davenport_test,
    run_study,
    wilcoxon_tests,
)

SIMILARITIES = ("gorzalczany", "mitchell", "bustince", "zeng_li", "wu_mendel")
INPUTS = ("singleton", "gaussian", "interval_gaussian")
INFERENCES = {
    f"{t_norm} {reasoning}": ChiClassifier(t_norm=t_norm, reasoning=reasoning)
    for t_norm, reasoning in product(("product", "minimum"), ("winning", "additive"))
}


def matchings(chi):
    variants = {"chi": chi, "interval": IntervalClassifier(chi, similarity=None)}
    variants["intervals kept"] = IntervalClassifier(chi, similarity=None, keep_intervals=True)
    for similarity, inputs in product(SIMILARITIES, INPUTS):
        variants[f"{similarity} {inputs}"] = IntervalClassifier(
            chi, similarity=similarity, inputs=inputs
        )
    return variants


def main(folder, out):
    methods = {
        f"{matching}, {inference}": estimator
        for inference, chi in INFERENCES.items()
        for matching, estimator in matchings(chi).items()
    }
    # IVTURS has rules of its own, and always multiplies degrees and adds votes.
    methods["ivturs, product additive"] = RuleSelectionClassifier.ivturs(class_weight=None)
    study = run_study(folder, methods, out, progress=True)
    print(study.summary)

    for measure in ("accuracy", "balanced_accuracy"):
        means = dataset_means(study.results, measure)
        means.columns = pd.MultiIndex.from_tuples(name.split(", ")[::-1] for name in means.columns)
        table = {inference: means[inference].mean(skipna=False) for inference in INFERENCES}
        show(f"Mean {measure} (-: failed, or not run)", pd.concat(table, axis=1))
        for inference in INFERENCES:
            compare_with_chi(means[inference], f"{measure}, {inference}")


def compare_with_chi(means, title):
    """Holm's tests on the Friedman ranks of the methods that never failed, then Wilcoxon's."""
    ranks = friedman_ranks(means).ranks
    tests = ranks.to_frame("rank").join(holm_tests(means, "chi"))
    p = iman_davenport_test(means).p
    show(f"Ranks, against Chi's: {title} (Iman-Davenport p = {p:.3g})", tests)
    show(f"Chi (R+) against the rest: {title}", wilcoxon_tests(means, "chi"))


def show(title, table):
    print(f"## {title}\n\n{table.to_string(float_format='{:.4g}'.format, na_rep='-')}\n")


if __name__ == "__main__":
    data = os.environ.get("PYMOO_FUZZY_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default=data and Path(data, "standard"))
    parser.add_argument("out", nargs="?", default="jurio-results")
    arguments = parser.parse_args()
    if not arguments.folder:
        parser.error("give a folder of data files, or set PYMOO_FUZZY_DATA")
    main(arguments.folder, arguments.out)
