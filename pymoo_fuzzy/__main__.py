"""Run the command line as `python -m pymoo_fuzzy`."""

from pymoo_fuzzy.cli import run

raise SystemExit(run())
