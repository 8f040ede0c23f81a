"""Each feature through each interface, at a usual size and at ten times that."""

import contextlib
import tempfile

from benchmarks.feature_calls import feature_calls
from benchmarks.measure import seconds, table

SIZES = (5_000, 50_000)
WARM_UP_SIZE = 500


def every_feature():
    _, small, large = (_times(n_rows) for n_rows in (WARM_UP_SIZE, *SIZES))
    rows = (
        [name, f"{1000 * took:.1f}", f"{1000 * large[name]:.1f}", f"{large[name] / took:.1f}"]
        for name, took in small.items()
    )
    table(["Milliseconds", *(f"{n:,} rows" for n in SIZES), "Growth"], rows)


def _times(n_rows):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        return {name: _seconds(call) for name, call in feature_calls(n_rows).items()}


def _seconds(call):
    """Time a slow call once, and take the median of five for a quick one."""
    took = seconds(call, repeats=1)
    return took if took > 0.1 else seconds(call, repeats=5)
