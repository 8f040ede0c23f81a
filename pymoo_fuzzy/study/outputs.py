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
        store.RESULTS: as_csv(results),
        store.FRONTS: as_csv(fronts),
        store.RECORD: json.dumps(record, indent=2) + "\n",
        store.MARKDOWN: markdown,
        store.LATEX: as_latex(sections),
        store.RANK_PLOT: as_png(diagram.figure),
        store.SIZE_PLOT: as_png(plot_accuracy_against_size(results).figure),
    }
    write_files(out, files, store.RECORD, record["software"])
    return markdown


def write_files(
    out: Path, files: dict[str, str | bytes], record_name: str, software: dict[str, str]
) -> None:
    """Write files by name, and set aside those of other software, which cannot be made again."""
    earlier = software
    with suppress(FileNotFoundError, ValueError, KeyError):
        earlier = json.loads((out / record_name).read_bytes())["software"]
    if earlier != software:
        folder = out / f"earlier-{digest((out / record_name).read_text(encoding='utf-8'))[:8]}"
        folder.mkdir(exist_ok=True)
        for name in files:
            if (out / name).exists() and not (folder / name).exists():
                write_atomically(folder / name, (out / name).read_bytes())
    for name, content in files.items():
        write_atomically(out / name, content)


def as_csv(table: pd.DataFrame, name_columns: tuple[str, ...] = ("dataset", "method")) -> str:
    """Return a table in which a spreadsheet takes no name for a formula."""
    names = {column: table[column].map(spreadsheet_text) for column in name_columns}
    safe = table.assign(**names).rename(columns=spreadsheet_text)
    return safe.to_csv(index=False, lineterminator="\n")


def as_png(figure: Any) -> bytes:
    """Return a figure as an image."""
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=200)
    return image.getvalue()
