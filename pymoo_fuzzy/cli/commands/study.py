"""Compare methods on a folder of data sets."""

import sys
from argparse import Namespace
from pathlib import Path

from pymoo_fuzzy.study import run_study


def run(options: Namespace) -> None:
    """Run or resume a study, and print its summary."""
    settings = {name: value for name, value in vars(options).items() if name != "command"}
    result = run_study(**settings, progress=sys.stderr.isatty())
    print(result.summary)
    if result.n_failed:
        results = Path(options.out, "results.csv")
        raise ValueError(f"{result.n_failed} fits failed; {results} says why.")
