"""Write a model as SQL, as a workbook or as fuzzylite's FLL."""

from argparse import Namespace
from pathlib import Path

from pymoo_fuzzy._utils.atomic import write_atomically
from pymoo_fuzzy.cli.outputs import check_output
from pymoo_fuzzy.files.models import load_model

_OPTIONS = {".sql": ("table", "schema", "dialect"), ".xlsx": ("rows", "overwrite")}


def run(options: Namespace) -> None:
    """Write the kind of file that the suffix names."""
    suffix = Path(options.out).suffix.lower()
    if suffix not in (".fll", *_OPTIONS):
        raise ValueError(f"--out must end in .fll, .sql or .xlsx; got {options.out}.")
    if suffix == ".fll" and options.keep:
        raise ValueError("--keep applies only to a .sql or .xlsx file.")
    for kind, names in _OPTIONS.items():
        if kind != suffix and (given := [n for n in names if vars(options)[n] is not None]):
            raise ValueError(f"--{given[0]} applies only to a {kind} file.")
    check_output(options.out, lambda path: path.suffix.lower() == suffix, [options.model])
    model = load_model(options.model)
    if suffix == ".fll":
        write_atomically(options.out, model.to_fll())
    elif suffix == ".sql":
        name = "applicants" if options.table is None else options.table
        table = name if options.schema is None else (options.schema, name)
        query = model.to_sql(table, options.dialect or "sqlite", keep=options.keep)
        write_atomically(options.out, query)
    elif Path(options.out).exists() and not options.overwrite:
        raise ValueError(f"{options.out} exists and may hold data; add --overwrite to replace it.")
    else:
        model.to_excel(options.out, keep=options.keep, n_rows=options.rows)
