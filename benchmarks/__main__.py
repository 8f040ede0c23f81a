"""Run the benchmarks on one core, and print Markdown tables."""

import argparse
import os
import platform
import warnings
from importlib.metadata import version
from pathlib import Path
from time import perf_counter

from threadpoolctl import threadpool_limits

from benchmarks import accuracy, baselines, features, scale, speed, startup, tables, whole
from benchmarks.generated import mixed_rows
from pymoo_fuzzy import FuzzyRuleClassifier
from pymoo_fuzzy.data.unknown import UnknownValueWarning

ON_SUITES = {
    "peers": accuracy.peers_side_by_side,
    "tables": tables.real_tables,
    "speed": speed.speed_ratios,
    "accuracy": accuracy.default_on_each_suite,
    "parts": accuracy.what_each_part_contributes,
    "samplers": accuracy.preset_with_each_sampler,
    "whole-speed": whole.speed,
    "whole-fronts": whole.fronts,
    "whole-accuracy": whole.accuracy,
    "chi": scale.chi_and_interval,
}
ON_GENERATED_DATA = {
    "scale": scale.large_and_wide,
    "startup": startup.start_up,
    "features": features.every_feature,
    "baselines": baselines.on_the_suite,
}
# Long comparisons of scores rather than of times, which run only when they are named.
ON_REQUEST = ("whole-accuracy", "baselines")


def main():
    sections = [*ON_SUITES, *ON_GENERATED_DATA]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "sections",
        nargs="*",
        help=f"any of {', '.join(sections)} (default: all but {' and '.join(ON_REQUEST)})",
    )
    parser.add_argument(
        "--data",
        type=Path,
        default=os.environ.get("PYMOO_FUZZY_DATA"),
        help="the folder of suites (default: $PYMOO_FUZZY_DATA)",
    )
    options = parser.parse_args()
    chosen = options.sections or [name for name in sections if name not in ON_REQUEST]
    if unknown := set(chosen) - set(sections):
        parser.error(f"there is no section {unknown.pop()!r}")
    if options.data is None and set(chosen) & set(ON_SUITES):
        parser.error(f"{', '.join(ON_SUITES)} need --data or PYMOO_FUZZY_DATA")

    libraries = ", ".join(f"{name} {version(name)}" for name in ("pymoo", "numba", "scikit-learn"))
    print(f"Python {platform.python_version()}, {libraries}, {os.cpu_count()} cores")
    # Test folds hold categories that their training folds lack, and some columns are blanked.
    warnings.simplefilter("ignore", UnknownValueWarning)
    warnings.filterwarnings("ignore", "Column .* is read as|No rule was worth learning")
    with threadpool_limits(1):
        warm_up()
        for name in chosen:
            start = perf_counter()
            print(f"\n## {name}", flush=True)
            ON_SUITES[name](options.data) if name in ON_SUITES else ON_GENERATED_DATA[name]()
            print(f"\nThe section took {perf_counter() - start:.0f} s.", flush=True)


def warm_up():
    """Compile or load the kernels that arrays, mixed frames and long tables need."""
    X, frame, y = mixed_rows(20_000)
    for model in (FuzzyRuleClassifier(), FuzzyRuleClassifier.mo_frbcs_irl_id()):
        for rows in (X, frame):
            model.set_params(random_state=0).fit(rows, y).predict(rows)


if __name__ == "__main__":
    main()
