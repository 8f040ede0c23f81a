import os
import subprocess
import sys


def test_the_process_that_compiles_learns_the_same_model_as_later_ones(tmp_path):
    script = (
        "from pymoo_fuzzy import PittsburghClassifier; from tests import tables;"
        "model = PittsburghClassifier(informed=False, termination=('n_gen', 2), random_state=0);"
        "print(model.fit(*tables.loans()).runs_[0].F.tolist())"
    )
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    first, later = (
        subprocess.check_output([sys.executable, "-c", script], env=environment) for _ in range(2)
    )
    assert first == later
