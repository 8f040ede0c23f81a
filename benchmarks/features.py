"""Each feature through each interface, at a usual size and at ten times that."""

import contextlib
import tempfile
from functools import partial

from benchmarks.feature_calls import feature_calls, three_reasons
from benchmarks.generated import MILLION, mixed_rows
from benchmarks.measure import against, seconds, table
from pymoo_fuzzy import FuzzyRuleClassifier, PittsburghClassifier

SIZES = (5_000, 50_000)
WARM_UP_SIZE = 500


def every_feature():
    _, small, large = (_times(n_rows) for n_rows in (WARM_UP_SIZE, *SIZES))
    rows = (
        [name, f"{1000 * took:.1f}", f"{1000 * large[name]:.1f}", f"{large[name] / took:.1f}"]
        for name, took in small.items()
    )
    table(["Milliseconds", *(f"{n:,} rows" for n in SIZES), "Growth"], rows)
    table(
        ["A million rows", "predict, s", "Three reasons, s", "Ratio", "Target", "Result"],
        _reasons(),
    )


def _times(n_rows):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return {name: _seconds(call) for name, call in feature_calls(n_rows).items()}


def _seconds(call):
    """Time a slow call once, and take the median of five for a quick one."""
    took = seconds(call, repeats=1)
    return took if took > 0.1 else seconds(call, repeats=5)


def _reasons():
    X, frame, y = mixed_rows(MILLION)
    for name, model, rows in [
        ("default, array", FuzzyRuleClassifier(random_state=0), X),
        ("default, mixed frame", FuzzyRuleClassifier(random_state=0), frame),
        ("mo-frbcs-irl-id", FuzzyRuleClassifier.mo_frbcs_irl_id(random_state=0), frame),
        ("Pittsburgh", PittsburghClassifier(random_state=0), frame),
    ]:
        model.fit(rows[: SIZES[1]], y[: SIZES[1]])
        predict = seconds(partial(model.predict, rows))
        reasons = seconds(partial(three_reasons, model, rows))
        yield (
            name,
            f"{predict:.3f}",
            f"{reasons:.3f}",
            *against(reasons / predict, ".1f", at_most=10),
        )
