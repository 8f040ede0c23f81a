"""The commands' options. Nothing heavy is imported here, so that --help is quick."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from math import inf
from typing import Any, NoReturn

METHODS = (
    "default",
    "mo-frbcs-irl-id",
    "chi",
    "interval-chi",
    "rule-selection",
    "farc-hd",
    "ivturs",
    "pittsburgh",
)
DIALECTS = ("sqlite", "duckdb", "postgresql")
_TARGET = "the class column (default: the last)"
_POSITIVE = "the class of interest (default: the rarest)"
_DIRECTIONS = {"up": 1, "down": -1}


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def build_parser() -> ArgumentParser:
    """Return the parser of all commands."""
    parser = _Parser(
        prog="pymoo-fuzzy", description="Learn readable fuzzy rules from imbalanced data."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for name, add_options, purpose in [
        ("fit", _fit, "learn rules from a table, and save them"),
        ("show", _show, "print a model's rules and labels"),
        ("predict", _predict, "print each row's class and risks as CSV"),
        ("explain", _explain, "say why each row gets its class"),
        ("validate", _validate, "measure a model on held-out rows"),
        ("export", _export, "write a model as SQL, as a workbook or as fuzzylite's FLL"),
        ("study", _study, "compare methods on a folder of data sets"),
    ]:
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name not in ("fit", "study"):
            command.add_argument("model", help="a model file")
        add_options(command)
    return parser


def _data(parser: ArgumentParser) -> None:
    parser.add_argument("data", help="a CSV, TSV, Excel, Parquet, KEEL or ARFF file")
    add = parser.add_argument_group("reading the data").add_argument
    add("--encoding", default="UTF-8", metavar="NAME", help="such as cp1252 (default: UTF-8)")
    add("--missing-values", **_repeated("MARK"), help="it marks a gap, as -99; may be repeated")


def _weights(parser: ArgumentParser, default_kind: str) -> None:
    add = parser.add_argument_group("weights").add_argument
    add("--weights", metavar="COLUMN", help="the column of the rows' weights; it is no feature")
    add(
        "--weight-kind",
        choices=("auto", "counts", "relative"),
        help=f"whether they count rows, or are relative as a survey's (default: {default_kind})",
    )


def _fit(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _data(parser)
    add("--out", required=True, metavar="MODEL", help="the model file to write")
    add("--method", choices=METHODS, default="default", help="(default: default)")
    add("--max-rules", type=int, metavar="N", help="the most rules to learn")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    _weights(parser, "auto")

    add = parser.add_argument_group("columns (all but --target may be repeated)").add_argument
    add("--target", metavar="COLUMN", help=_TARGET)
    add("--drop", **_repeated("COLUMN"), help="do not read it")
    add("--exclude", **_repeated("COLUMN"), help="read it, but let no rule use it")
    add("--categorical", **_repeated("COLUMN"), help="take its numbers as codes")
    add(
        "--monotone",
        **_repeated("COLUMN=up|down"),
        type=direction,
        help="the only way that the positive class's risk may go as the column rises",
    )

    group = parser.add_argument_group("decisions")
    group.add_argument("--positive", metavar="CLASS", help=_POSITIVE)
    group.add_argument(
        "--cost",
        **_repeated("CLASS=COST"),
        type=cost,
        help="of missing one row of the class, where others cost 1; may be repeated",
    )
    add = group.add_mutually_exclusive_group().add_argument
    add("--recall", type=share, metavar="SHARE", help="find at least so much of the positive class")
    add("--alert-rate", type=share, metavar="SHARE", help="predict it for at most so many rows")
    add("--risk", type=share, metavar="RISK", help="predict it from this risk up")

    group = parser.add_argument_group("evidence")
    group.add_argument("--cv", type=int, metavar="FOLDS", help="give cross-validated scores")
    add = group.add_mutually_exclusive_group().add_argument
    add("--cv-group", metavar="COLUMN", help="keep rows that share this column in one fold")
    add("--cv-time", metavar="COLUMN", help="test each fold on rows later than it learned from")
    add = group.add_argument
    add("--stability", type=int, nargs="?", const=20, metavar="N", help="refit N times (20)")
    add("--report", metavar="HTML", help="write a report with pictures")


def _show(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=("text", "latex", "html"), default="text")


def _predict(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _data(parser)
    add("--keep", **_repeated("COLUMN"), help="copy it to the output; may be repeated")
    add("--reasons", type=int, nargs="?", const=3, metavar="N", help="add the N main reasons (3)")


def _explain(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _data(parser)
    add("--rows", type=integers, metavar="1,2,...", help="only these rows, counted from 1")
    add = parser.add_argument_group("what would have to change (any of these asks)").add_argument
    add("--changes", action="store_true", help="give the least change that turns the decision")
    add("--fixed", **_repeated("COLUMN"), help="it cannot change; may be repeated")
    add("--to", metavar="CLASS", help="the class to reach (default: any other)")


def _validate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    _data(parser)
    add("--target", metavar="COLUMN", help="the class column (default: as in training)")
    add("--group", **_repeated("COLUMN"), help="give results by its values; may be repeated")
    add("--positive", metavar="CLASS", help="(default: the threshold's class, else the rarest)")
    add("--report", metavar="HTML", help="write a report with pictures")
    _weights(parser, "as given to fit")


def _export(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", required=True, metavar="FILE", help="a .sql, .xlsx or .fll file")
    add("--keep", **_repeated("COLUMN"), help="pass it through; may be repeated")
    add = parser.add_argument_group("for SQL").add_argument
    add("--dialect", choices=DIALECTS, help="(default: sqlite)")
    add("--table", metavar="NAME", help="the table to score (default: applicants)")
    add("--schema", metavar="NAME", help="the table's schema")
    add = parser.add_argument_group("for a workbook").add_argument
    add("--rows", type=int, metavar="N", help="the rows that get formulas")
    add("--overwrite", action="store_const", const=True, help="replace an existing workbook")


def _study(parser: ArgumentParser) -> None:
    """The options have the names and defaults of `run_study`'s parameters."""
    parser.argument_default = SUPPRESS
    add = parser.add_argument
    add("folder")
    add("--out", required=True, metavar="RESULTS", help="the folder to write")
    presets = f"any of {', '.join(METHODS)} (default: the first three)"
    add("--methods", type=names, default=METHODS[:3], metavar="A,B,...", help=presets)
    add("--seeds", type=integers, metavar="0,1,...", help="(default: 0)")
    add("--folds", type=int, dest="n_folds", metavar="N", help="without fold files (default: 5)")
    add("--target", metavar="COLUMN", help=_TARGET)
    add("--measures", type=names, metavar="A,B,...", help="more scikit-learn scorers")
    columns = "the columns of results.csv to rank methods by (default: balanced_accuracy)"
    add("--rank-by", type=names, metavar="A,B,...", help=columns)
    add("--jobs", type=int, dest="n_jobs", metavar="N", help="processes (default: one per core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def _repeated(metavar: str) -> dict[str, Any]:
    return {"action": "append", "default": [], "metavar": metavar}


def names(text: str) -> list[str]:
    """Read names between commas."""
    return [name.strip() for name in text.split(",")]


def integers(text: str) -> list[int]:
    """Read whole numbers between commas."""
    return [int(part) for part in text.split(",")]


def share(text: str) -> float:
    """Read 0.9 or 90%."""
    # Dividing by 100 would turn 14.3% into 0.14300000000000002.
    value = float(text.replace("%", "e-2"))
    if not 0 <= value <= 1:
        raise ArgumentTypeError(f"give a share such as 0.9 or 90%, not {text}")
    return value


def direction(text: str) -> tuple[str, int]:
    """Read COLUMN=up or COLUMN=down."""
    column, _, way = text.rpartition("=")
    if not column or way not in _DIRECTIONS:
        raise ArgumentTypeError(f"write COLUMN=up or COLUMN=down, not {text}")
    return column, _DIRECTIONS[way]


def cost(text: str) -> tuple[str, float]:
    """Read CLASS=COST."""
    label, _, number = text.rpartition("=")
    if not label or not 0 < float(number) < inf:
        raise ArgumentTypeError(f"write a class and a cost above 0, as in bad=5, not {text}")
    return label, float(number)
