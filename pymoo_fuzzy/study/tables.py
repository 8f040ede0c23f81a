"""Tables of means, with the best in bold."""

import pandas as pd

from pymoo_fuzzy._utils.checks import check_option
from pymoo_fuzzy.study.markup import Bold, Table, latex_table, markdown_table
from pymoo_fuzzy.study.measures import Measure, find_measure
from pymoo_fuzzy.study.statistics import dataset_means, dataset_statistic


def format_table(
    results: pd.DataFrame,
    measure: str = "balanced_accuracy",
    *,
    markup: str = "latex",
    smaller_is_better: bool | None = None,
) -> str:
    """Tabulate a measure by data set and method, with deviations and each row's best in bold.

    Parameters
    ----------
    results : DataFrame
        The results of a study.
    measure : str
        One of its columns.
    markup : {"latex", "markdown"}
        The LaTeX is one `tabular`, which needs no package.
    smaller_is_better : bool, optional
        By default true for sizes, times and the measures that `run_study` was told of.

    Returns
    -------
    str
    """
    check_option("markup", markup, ("latex", "markdown"))
    table = dataset_table(results, find_measure(results, measure, smaller_is_better))
    return latex_table(table) if markup == "latex" else markdown_table(table)


def dataset_table(results: pd.DataFrame, measure: Measure) -> Table:
    """Return each mean ± its standard deviation over folds and seeds, and the overall means."""
    means = dataset_means(results, measure.name)
    deviations = dataset_statistic(results, measure.name, "std")
    rows = [
        [str(dataset), *mean_cells(means.loc[dataset], measure, deviations.loc[dataset])]
        for dataset in means.index
    ]
    overall = ["Mean", *mean_cells(means.mean(skipna=False), measure)]
    return [["Data set", *map(str, means.columns)], *rows, overall]


def mean_cells(
    means: pd.Series, measure: Measure, deviations: pd.Series | None = None
) -> list[str]:
    """Return a cell for each method. All that are printed as the best value are bold."""
    best = _number(means.min() if measure.smaller_is_better else means.max(), measure)
    cells = []
    for method, mean in means.items():
        text = _number(mean, measure)
        is_best = text == best and means.count() > 1
        if deviations is not None and pd.notna(deviations[method]):
            text += f" ± {_number(deviations[method], measure)}"
        cells.append(Bold(text) if is_best else text)
    return cells


def _number(value: float, measure: Measure) -> str:
    if pd.isna(value):
        return "–"
    text = format(value, measure.number_format).removesuffix(".")
    return "−" + text[1:] if text.startswith("-") else text
