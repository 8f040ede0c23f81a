"""Write the files of a finished study."""

import io
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from pymoo_fuzzy._utils.atomic import write_atomically
from pymoo_fuzzy._utils.escaping import spreadsheet_text
from pymoo_fuzzy.study import store
from pymoo_fuzzy.study.critical_difference import plot_critical_difference
from pymoo_fuzzy.study.fingerprint import digest
from pymoo_fuzzy.study.markup import as_latex, as_markdown
from pymoo_fuzzy.study.plots import plot_accuracy_against_size
from pymoo_fuzzy.study.summary import summarise


def write_outputs(
    out: Path, results: pd.DataFrame, fronts: pd.DataFrame, record: dict[str, Any]
) -> str:
    """Write the results, record, summaries and plots, and return the summary in Markdown."""
    sections = list(summarise(results, record))
    markdown = as_markdown(sections)
    diagram = plot_critical_difference(results, measure=record["rank by"][0])
    files: dict[str, str | bytes] = {
        store.RESULTS: _as_csv(results),
        store.FRONTS: _as_csv(fronts),
        store.RECORD: json.dumps(record, indent=2) + "\n",
        store.MARKDOWN: markdown,
        store.LATEX: as_latex(sections),
        store.RANK_PLOT: _as_png(diagram.figure),
        store.SIZE_PLOT: _as_png(plot_accuracy_against_size(results).figure),
    }
    _keep_earlier_outputs(out, record["software"])
    for name, content in files.items():
        write_atomically(out / name, content)
    return markdown


def _keep_earlier_outputs(out: Path, software: dict[str, str]) -> None:
    """Copy outputs aside if other software wrote them, since this one cannot make them again."""
    earlier = software
    with suppress(FileNotFoundError, ValueError, KeyError):
        earlier = json.loads((out / store.RECORD).read_bytes())["software"]
    if earlier == software:
        return
    folder = out / f"earlier-{digest((out / store.RECORD).read_text(encoding='utf-8'))[:8]}"
    folder.mkdir(exist_ok=True)
    for name in store.OUTPUTS:
        if (out / name).exists() and not (folder / name).exists():
            write_atomically(folder / name, (out / name).read_bytes())


def _as_csv(table: pd.DataFrame) -> str:
    names = {column: table[column].map(spreadsheet_text) for column in ("dataset", "method")}
    safe = table.assign(**names).rename(columns=spreadsheet_text)
    return safe.to_csv(index=False, lineterminator="\n")


def _as_png(figure: Any) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=200)
    return image.getvalue()
