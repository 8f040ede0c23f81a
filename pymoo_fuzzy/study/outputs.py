"""Write the files of a finished study."""

import io
import json
from pathlib import Path
from typing import Any

import pandas as pd

from pymoo_fuzzy._utils.atomic import write_atomically
from pymoo_fuzzy._utils.escaping import spreadsheet_text
from pymoo_fuzzy.study import store
from pymoo_fuzzy.study.markup import as_latex, as_markdown
from pymoo_fuzzy.study.plots import plot_accuracy_against_size, plot_critical_difference
from pymoo_fuzzy.study.summary import summarise


def write_outputs(out: Path, results: pd.DataFrame, record: dict[str, Any]) -> str:
    """Write the results, record, summaries and plots, and return the summary in Markdown."""
    sections = list(summarise(results, record))
    markdown = as_markdown(sections)
    files: dict[str, str | bytes] = {
        store.RESULTS: _as_csv(results),
        store.RECORD: json.dumps(record, indent=2) + "\n",
        store.MARKDOWN: markdown,
        store.LATEX: as_latex(sections),
        store.RANK_PLOT: _as_png(plot_critical_difference(results).figure),
        store.SIZE_PLOT: _as_png(plot_accuracy_against_size(results).figure),
    }
    for name, content in files.items():
        write_atomically(out / name, content)
    return markdown


def _as_csv(results: pd.DataFrame) -> str:
    names = {column: results[column].map(spreadsheet_text) for column in ("dataset", "method")}
    return results.assign(**names).to_csv(index=False, lineterminator="\n")


def _as_png(figure: Any) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return image.getvalue()
