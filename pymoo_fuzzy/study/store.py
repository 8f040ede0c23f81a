"""The output folder, and the journal of finished fits that lets a study resume."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

# Its presence also marks a folder as a study's output.
JOURNAL = "pymoo-fuzzy-fits.jsonl"

RESULTS = "results.csv"
FRONTS = "fronts.csv"
MARKDOWN = "summary.md"
LATEX = "summary.tex"
RANK_PLOT = "critical-difference.png"
SIZE_PLOT = "accuracy-size.png"
RECORD = "study.json"
OUTPUTS = (RESULTS, FRONTS, MARKDOWN, LATEX, RANK_PLOT, SIZE_PLOT, RECORD)

CURVES = "curves.csv"
ANYTIME_PLOT = "anytime.png"
ATTAINMENT_PLOT = "attainment.png"
COMPARISON_RECORD = "comparison.json"
_COMPARISON_OUTPUTS = (*OUTPUTS, CURVES, ANYTIME_PLOT, ATTAINMENT_PLOT, COMPARISON_RECORD)

Outcome = dict[str, Any]


def failure(error: Exception) -> Outcome:
    """Return the outcome of a job that raised, with the error on one line."""
    lines = [f"{type(error).__name__}: {error}", *getattr(error, "__notes__", ())]
    return {"error": " ".join(" ".join(lines).split())}


def check_comparison_folder(out: Path) -> None:
    """Refuse a folder in which a comparison would replace the files of a user or of a study."""
    if out.exists() and not out.is_dir():
        raise ValueError(f"The output folder {out} is a file.")
    is_comparison = (out / JOURNAL).exists() and not (out / RECORD).exists()
    for name in _COMPARISON_OUTPUTS:
        if (out / name).exists() and not is_comparison:
            raise ValueError(f"{out / name} is not from a comparison; choose another folder.")


def check_output_folder(out: Path, folder: Path, data: Iterable[Path]) -> None:
    """Refuse a folder in which a study would replace a file, or hide data from later studies."""
    if out.exists() and not out.is_dir():
        raise ValueError(f"The output folder {out} is a file.")
    is_study = (out / JOURNAL).exists()
    for name in OUTPUTS:
        if (out / name).exists() and not (is_study and _is_ours(out / name)):
            raise ValueError(f"{out / name} is not from a study; choose another output folder.")
    if is_study:
        return
    out = out.resolve()
    if out.is_relative_to(folder.resolve()) and any(p.resolve().is_relative_to(out) for p in data):
        raise ValueError(f"{out} holds data files; choose another output folder.")


def _is_ours(output: Path) -> bool:
    # Version 0.1 wrote no fronts, so a file of that name in its folders is the user's.
    return output.name != FRONTS or output.read_bytes().startswith(
        b"dataset,method,fold,seed,point"
    )


class Journal:
    """Outcomes by key, each appended to a file as one line of JSON.

    Attributes
    ----------
    outcomes : dict
        The successes of all runs in this folder, and the failures of this run.
    """

    def __init__(self, out: Path) -> None:
        out.mkdir(parents=True, exist_ok=True)
        self._path = out / JOURNAL
        self._path.touch()
        self.outcomes: dict[str, Outcome] = {}
        for line in self._path.read_bytes().splitlines():
            # A kill can cut a line short; that fit runs again.
            with suppress(ValueError):
                key, outcome = json.loads(line)
                # So does a failed one, since its cause may have passed.
                if "error" not in outcome:
                    self.outcomes[key] = outcome

    def add(self, key: str, outcome: Outcome) -> None:
        """Store one outcome."""
        self.outcomes[key] = outcome
        with self._path.open("a", encoding="utf-8") as file:
            # The line break comes first, to end a line that was cut short.
            file.write("\n" + json.dumps([key, outcome]))
