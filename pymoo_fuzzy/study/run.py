"""Run a study: every method on every fold of every data set."""

import os
import pickle
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from sklearn.base import BaseEstimator
from tqdm import tqdm

from pymoo_fuzzy._utils.checks import check_integer
from pymoo_fuzzy.study.fingerprint import describe, digest, software
from pymoo_fuzzy.study.fit import run_fit
from pymoo_fuzzy.study.folds import Fold, read_folds
from pymoo_fuzzy.study.measures import BUILT_IN, OwnMeasures, Scorer, checked_names, resolve_scorers
from pymoo_fuzzy.study.methods import Methods, resolve_methods
from pymoo_fuzzy.study.outputs import write_outputs
from pymoo_fuzzy.study.results import fronts_table, results_table
from pymoo_fuzzy.study.sources import find_sources
from pymoo_fuzzy.study.store import Journal, check_output_folder
from pymoo_fuzzy.study.workers import check_n_jobs, checked_seeds, run_jobs


@dataclass(frozen=True, eq=False)
class StudyResult:
    """What a study found.

    Attributes
    ----------
    results : DataFrame
        One row for each data set, method, fold and seed, as in results.csv.
    summary : str
        The tables and tests, as in summary.md.
    n_failed : int
        How many rows of `results` hold an error in place of scores.
    fronts : DataFrame
        One row for each point of each fit's `trade_off`, as in fronts.csv. For a whole rule base
        that is the archive of its run, unless the method has `archive=False`.
    """

    results: pd.DataFrame = field(repr=False)
    summary: str = field(repr=False)
    n_failed: int
    fronts: pd.DataFrame = field(repr=False)


class _Fit(NamedTuple):
    key: str
    fold: Fold
    method: str
    seed: int


def run_study(
    folder: str | os.PathLike[str],
    methods: Methods,
    out: str | os.PathLike[str],
    *,
    seeds: Iterable[int] = (0,),
    n_folds: int = 5,
    target: str | None = None,
    measures: OwnMeasures = (),
    smaller_is_better: str | Iterable[str] = (),
    rank_by: str | Iterable[str] = "balanced_accuracy",
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = False,
) -> StudyResult:
    """Cross-validate methods on a folder of data sets, and write results, tests and plots.

    Each result is stored as it finishes. Run again, the study fits only what is missing, what
    failed, and what has new data, settings or library versions.

    Parameters
    ----------
    folder : path
        Data files, in subfolders too. KEEL's fold files are used where they exist.
    methods : list of str, or mapping of str to str or estimator
        Names of presets, or a name for each preset or scikit-learn classifier. The tests
        compare the first method with each of the others.
    out : path
        The folder for the outputs; it is made if need be.
    seeds : iterable of int
        The study is repeated with each seed, which goes to every `random_state` of a method and
        shuffles the folds of data sets without fold files.
    n_folds : int
        The number of stratified folds for data sets without fold files.
    target : str, optional
        The class column, as in `read_dataset`.
    measures : list of str, or mapping of str to str or callable
        More measures of the test rows: names of scikit-learn's scorers, or a name for each
        scorer or function of `(model, X, y)`.
    smaller_is_better : str or list of str
        Those of `measures` whose lowest value is the best.
    rank_by : str or list of str
        The measures that get ranks, tests and a table by data set. The first gets the diagram.
    n_jobs : int
        The number of local processes; -1 is one for each core. Not used with `scheduler`.
    scheduler : str, optional
        The address of a Dask scheduler whose workers run the fits.
    progress : bool
        Whether to show a progress bar on standard error.

    Returns
    -------
    StudyResult
    """
    seeds = checked_seeds(seeds)
    check_integer("n_folds", n_folds, 2)
    check_n_jobs(n_jobs)
    n_folds, folder, out = int(n_folds), Path(folder), Path(out)
    estimators, scorers = resolve_methods(methods), resolve_scorers(measures)
    smaller_is_better = checked_names("smaller_is_better", smaller_is_better, known=scorers)
    rank_by = checked_names("rank_by", rank_by or "balanced_accuracy", known=[*BUILT_IN, *scorers])
    sources = find_sources(folder)
    check_output_folder(out, folder, [source.path for source in sources])
    folds = {source.name: read_folds(source, seeds, n_folds, target) for source in sources}
    record: dict[str, Any] = {
        "software": software(),
        "seeds": seeds,
        "target": target,
        "datasets": {name: _dataset_record(group) for name, group in folds.items()},
        "methods": {name: describe(estimator) for name, estimator in estimators.items()},
        "measures": describe(scorers),
        "smaller is better": smaller_is_better,
        "rank by": rank_by,
    }
    fits = _plan([fold for group in folds.values() for fold in group], record)

    fingerprint = digest([record["software"], record["methods"], record["measures"]])
    journal = Journal(out)
    if missing := {fit.key: fit for fit in fits if fit.key not in journal.outcomes}:
        jobs, n_stored = _jobs(missing.values(), estimators, scorers), len(fits) - len(missing)
        with closing(run_jobs(jobs, n_jobs, scheduler, fingerprint)) as finished:
            bar = tqdm(
                finished, total=len(fits), initial=n_stored, unit="fit", disable=not progress
            )
            for key, outcome in bar:
                journal.add(key, outcome)

    outcomes = {
        (fold.dataset, method, fold.number, seed): journal.outcomes[key]
        for key, fold, method, seed in fits
    }
    fronts = fronts_table(outcomes)
    results, record["hypervolume bounds"] = results_table(outcomes, fronts, scorers)
    results.attrs["smaller_is_better"] = smaller_is_better
    summary = write_outputs(out, results, fronts, record)
    return StudyResult(results, summary, int(results["error"].notna().sum()), fronts)


def _dataset_record(folds: list[Fold]) -> dict[str, Any]:
    return {
        "folds": f"{len({fold.number for fold in folds})} {folds[0].kind}",
        "a test fold lacks a class": any(fold.lacks_a_class for fold in folds),
        "digest": digest([fold.digest for fold in folds]),
    }


def _plan(folds: list[Fold], record: dict[str, Any]) -> list[_Fit]:
    settings = {
        name: digest([record["software"], record["measures"], method])
        for name, method in record["methods"].items()
    }
    return [
        _Fit(digest([fold.digest, settings[method], seed]), fold, method, seed)
        for fold in folds
        for method in settings
        for seed in fold.seeds
    ]


def _jobs(
    fits: Iterable[_Fit], estimators: dict[str, BaseEstimator], scorers: dict[str, Scorer]
) -> Iterator[Any]:
    fold, tables = None, b""
    for fit in fits:
        if fit.fold is not fold:
            fold, tables = fit.fold, pickle.dumps((fit.fold.train.take(), fit.fold.test.take()))
        yield partial(run_fit, fit.key, estimators[fit.method], fit.seed, tables, scorers)
