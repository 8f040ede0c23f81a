"""Hinojosa's experiment: MO-FRBCS-IRL-ID with ten samplers, with and without tuning.

It is compared with Chi + SMOTE, the default learner and the peers on KEEL's 22 highly
imbalanced sets, or on any other folder of data files.
"""

import argparse
import os
from pathlib import Path

import pandas as pd
from imblearn.over_sampling import SMOTE
from peers import peers

from pymoo_fuzzy import ChiClassifier, FuzzyRuleClassifier
from pymoo_fuzzy.resampling import SAMPLERS
from pymoo_fuzzy.study import dataset_means, run_study, wilcoxon_tests

MEASURES = ("balanced_accuracy", "rules", "conditions")


def methods():
    published = FuzzyRuleClassifier.mo_frbcs_irl_id
    return {
        "default": "default",
        **{f"irl {name}": published(sampler=sampler()) for name, sampler in SAMPLERS.items()},
        **{
            f"irl {name} untuned": published(sampler=sampler(), tuning=False)
            for name, sampler in SAMPLERS.items()
        },
        "chi smote": ChiClassifier(sampler=SMOTE()),
        **peers(),
    }


def main(folder, out):
    study = run_study(folder, methods(), out, progress=True)
    print(study.summary)

    means = {measure: dataset_means(study.results, measure) for measure in MEASURES}
    accuracy = means["balanced_accuracy"]
    tuned = [f"irl {name}" for name in SAMPLERS]
    tuning = [wilcoxon_tests(accuracy[[name, f"{name} untuned"]], name) for name in tuned]
    show("Tuned (R+) against untuned, uncorrected", pd.concat(tuning).drop(columns="p_holm"))

    best = accuracy[tuned].mean(skipna=False).idxmax()
    for measure, table in means.items():
        title = f"{best} (R+; the best sampler on these same results) against the rest: {measure}"
        show(title, wilcoxon_tests(table, best))


def show(title, table):
    print(f"## {title}\n\n{table.to_string(float_format='{:.4g}'.format)}\n")


if __name__ == "__main__":
    data = os.environ.get("PYMOO_FUZZY_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default=data and Path(data, "imbalanced-high"))
    parser.add_argument("out", nargs="?", default="hinojosa-results")
    arguments = parser.parse_args()
    if not arguments.folder:
        parser.error("give a folder of data files, or set PYMOO_FUZZY_DATA")
    main(arguments.folder, arguments.out)
