"""The commands' options. Each becomes an argument of the function in `commands`."""

import argparse
from typing import NoReturn

METHODS = (
    "default",
    "mo-frbcs-irl-id",
    "chi",
    "interval-chi",
    "rule-selection",
    "farc-hd",
    "pittsburgh",
)
_DATA = "a CSV, TSV, Excel, Parquet, KEEL or ARFF file"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see --help)\n")


def build_parser() -> argparse.ArgumentParser:
    """Return the parser of all commands."""
    parser = _Parser(
        prog="pymoo-fuzzy", description="Learn readable fuzzy rules from imbalanced data."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    fit = commands.add_parser("fit", help="learn rules from a table, and save them")
    fit.add_argument("data", help=_DATA)
    fit.add_argument("--out", required=True, metavar="MODEL", help="the model file to write")
    fit.add_argument("--target", metavar="COLUMN", help="the class column (default: the last)")
    fit.add_argument(
        "--drop", action="append", default=[], metavar="COLUMN", help="leave out; may be repeated"
    )
    fit.add_argument("--method", choices=METHODS, default="default", help="(default: default)")
    fit.add_argument("--max-rules", type=int, metavar="N", help="the most rules to learn")
    fit.add_argument("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    fit.add_argument("--cv", type=int, metavar="FOLDS", help="also give cross-validated scores")
    fit.add_argument("--report", metavar="HTML", help="also write a report with pictures")

    show = commands.add_parser("show", help="print a model's rules and labels")
    show.add_argument("model")
    show.add_argument("--format", dest="form", choices=("text", "latex", "html"), default="text")

    predict = commands.add_parser("predict", help="print each row's class and risks as CSV")
    explain = commands.add_parser("explain", help="say why each row gets its class")
    for command in (predict, explain):
        command.add_argument("model")
        command.add_argument("data", help=_DATA)
    explain.add_argument(
        "--rows", type=integers, metavar="1,2,...", help="only these rows, counted from 1"
    )

    study = commands.add_parser("study", help="compare methods on a folder of data sets")
    study.add_argument("folder")
    study.add_argument("--out", required=True, metavar="RESULTS", help="the folder to write")
    study.add_argument(
        "--methods",
        type=lambda text: [name.strip() for name in text.split(",")],
        default=list(METHODS[:3]),
        metavar="A,B,...",
        help=f"any of {', '.join(METHODS)} (default: the first three)",
    )
    study.add_argument(
        "--seeds", type=integers, default=[0], metavar="0,1,...", help="(default: 0)"
    )
    study.add_argument(
        "--folds",
        type=int,
        default=5,
        metavar="N",
        help="where there are no fold files (default: 5)",
    )
    study.add_argument("--target", metavar="COLUMN", help="the class column (default: the last)")
    study.add_argument(
        "--jobs", type=int, default=-1, metavar="N", help="local processes (default: one per core)"
    )
    study.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    return parser


def integers(text: str) -> list[int]:
    """Read whole numbers between commas."""
    return [int(part) for part in text.split(",")]
