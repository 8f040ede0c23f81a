"""Compare methods on a folder of data sets."""

import sys
from argparse import Namespace
from pathlib import Path

from pymoo_fuzzy.study import run_study


def run(options: Namespace) -> None:
    """Run or resume a study, and print its summary."""
    result = run_study(
        options.folder,
        options.methods,
        options.out,
        seeds=options.seeds,
        n_folds=options.folds,
        target=options.target,
        measures=options.measures,
        rank_by=options.rank_by,
        n_jobs=options.jobs,
        scheduler=options.scheduler,
        progress=sys.stderr.isatty(),
    )
    print(result.summary)
    if result.n_failed:
        results = Path(options.out, "results.csv")
        raise ValueError(f"{result.n_failed} fits failed; {results} says why.")
