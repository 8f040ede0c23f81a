"""Rebuild the stored fronts: `python -m pymoo_fuzzy.suite [name ...]`."""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pymoo_fuzzy.suite.catalogue import PROBLEMS, definition_of
from pymoo_fuzzy.suite.problem import FRONTS, SCALES
from pymoo_fuzzy.suite.reference import reference_front


def main(arguments: Sequence[str] | None = None) -> None:
    """Write each problem's front, and the scales. A problem that has a scale keeps it."""
    parser = argparse.ArgumentParser("python -m pymoo_fuzzy.suite", description=main.__doc__)
    parser.add_argument("names", nargs="*", default=PROBLEMS, help="by default, all problems")
    parser.add_argument("--budget", type=int, default=2_000_000, help="evaluations of each search")
    parser.add_argument("--output", type=Path, default=FRONTS, help="by default, the package's own")
    options, scales = parser.parse_args(arguments), json.loads(SCALES.read_bytes())
    if unknown := sorted(set(options.names) - set(PROBLEMS)):
        parser.error(f"no problem is named {unknown[0]!r}; choose from {', '.join(PROBLEMS)}")
    options.output.mkdir(parents=True, exist_ok=True)
    for name in options.names:
        X, F = reference_front(name, options.budget)
        np.savez_compressed(options.output / f"{name}.npz", X=X, F=F)
        definition = definition_of(name)
        held_out, _ = definition.measure(X, definition.genes.table.held_out)
        scale = {
            "ideal": F.min(axis=0),
            "nadir": F.max(axis=0),
            "held_out_nadir": held_out.max(axis=0),
        }
        scales.setdefault(name, {key: point.tolist() for key, point in scale.items()})
        (options.output / SCALES.name).write_text(json.dumps(scales, indent=2) + "\n")
        print(f"{name}: {len(F)} points")


if __name__ == "__main__":
    main()
