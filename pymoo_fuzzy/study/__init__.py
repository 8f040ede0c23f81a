"""Cross-validated comparisons of methods over a folder of data sets."""

from pymoo_fuzzy.study.plots import plot_accuracy_against_size, plot_critical_difference
from pymoo_fuzzy.study.run import StudyResult, run_study
from pymoo_fuzzy.study.statistics import dataset_means, friedman_ranks, wilcoxon_tests

__all__ = [
    "StudyResult",
    "dataset_means",
    "friedman_ranks",
    "plot_accuracy_against_size",
    "plot_critical_difference",
    "run_study",
    "wilcoxon_tests",
]
