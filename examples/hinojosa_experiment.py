"""Hinojosa's experiment: MO-FRBCS-IRL-ID with ten samplers, with and without tuning.

It is compared with Chi + SMOTE, FARC-HD + SMOTE, the Pittsburgh learner, the default learner and
the peers on KEEL's 22 highly imbalanced sets, or on any other folder of data files.
"""

import argparse
import os
from pathlib import Path

import pandas as pd
from imblearn.over_sampling import SMOTE
from peers import peers

from pymoo_fuzzy import (
    ChiClassifier,
    FuzzyRuleClassifier,
    PittsburghClassifier,
    RuleSelectionClassifier,
)
from pymoo_fuzzy.resampling import SAMPLERS
from pymoo_fuzzy.study import (
    dataset_means,
    friedman_ranks,
    holm_tests,
    iman_davenport_test,
    run_study,
    wilcoxon_tests,
)

SMALLER_IS_BETTER = {"balanced_accuracy": False, "rules": True, "conditions": True}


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
        "farc-hd smote": RuleSelectionClassifier.farc_hd(sampler=SMOTE()),
        "pittsburgh": PittsburghClassifier(),
        **peers(),
    }


def main(folder, out):
    study = run_study(folder, methods(), out, progress=True)
    print(study.summary)

    means = {measure: dataset_means(study.results, measure) for measure in SMALLER_IS_BETTER}
    accuracy = means["balanced_accuracy"]
    tuned = [f"irl {name}" for name in SAMPLERS]
    tuning = [wilcoxon_tests(accuracy[[name, f"{name} untuned"]], name) for name in tuned]
    show("Tuned (R+) against untuned, uncorrected", pd.concat(tuning).drop(columns="p_holm"))

    show_ranks("The samplers: balanced_accuracy", accuracy[tuned])

    # Twenty variants of one method would crowd the ranks, so the best stands for them all.
    best = accuracy[tuned].mean(skipna=False).idxmax()
    rivals = [name for name in accuracy if not name.startswith("irl ")]
    for measure, table in means.items():
        title = f"{best} (the best sampler on these same results) against the rest: {measure}"
        compared = table[[best, *rivals]]
        show_ranks(title, compared, best, smaller_is_better=SMALLER_IS_BETTER[measure])
        show(f"{title}, Wilcoxon (R+ where it is higher)", wilcoxon_tests(compared, best))


def show_ranks(title, means, control=None, *, smaller_is_better=False):
    """Friedman ranks, and Holm's tests against the control: by default, the best ranked."""
    ranks = friedman_ranks(means, smaller_is_better=smaller_is_better).ranks
    tests = holm_tests(means, control or ranks.index[0], smaller_is_better=smaller_is_better)
    title += f" (Iman-Davenport p = {iman_davenport_test(means).p:.3g})"
    show(title, pd.DataFrame({"mean": means.mean(), "rank": ranks}).loc[ranks.index].join(tests))


def show(title, table):
    print(f"## {title}\n\n{table.to_string(float_format='{:.4g}'.format, na_rep='-')}\n")


if __name__ == "__main__":
    data = os.environ.get("PYMOO_FUZZY_DATA")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", default=data and Path(data, "imbalanced-high"))
    parser.add_argument("out", nargs="?", default="hinojosa-results")
    arguments = parser.parse_args()
    if not arguments.folder:
        parser.error("give a folder of data files, or set PYMOO_FUZZY_DATA")
    main(arguments.folder, arguments.out)
