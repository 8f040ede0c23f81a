"""Cross-validated comparisons of methods on data sets, and of algorithms on problems."""

from pymoo_fuzzy.study.compare import compare_algorithms
from pymoo_fuzzy.study.comparison import Comparison
from pymoo_fuzzy.study.critical_difference import plot_critical_difference
from pymoo_fuzzy.study.plots import plot_accuracy_against_size
from pymoo_fuzzy.study.random_search import RandomSearch
from pymoo_fuzzy.study.ranks import friedman_ranks, holm_tests, iman_davenport_test
from pymoo_fuzzy.study.run import StudyResult, run_study
from pymoo_fuzzy.study.statistics import dataset_means, wilcoxon_tests
from pymoo_fuzzy.study.tables import format_table

__all__ = [
    "Comparison",
    "RandomSearch",
    "StudyResult",
    "compare_algorithms",
    "dataset_means",
    "format_table",
    "friedman_ranks",
    "holm_tests",
    "iman_davenport_test",
    "plot_accuracy_against_size",
    "plot_critical_difference",
    "run_study",
    "wilcoxon_tests",
]
