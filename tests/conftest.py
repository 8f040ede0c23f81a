import os
from pathlib import Path

# Before NumPy loads. On arrays this small, more threads only wait for one another.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest

from pymoo_fuzzy import TrainingSet
from tests import tables


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public benchmark data, which is not part of the project."""
    folder = os.environ.get("PYMOO_FUZZY_DATA")
    if not folder:
        pytest.skip("PYMOO_FUZZY_DATA is not set")
    return Path(folder)


@pytest.fixture
def loans():
    """A messy table whose rare class depends on income, debt and job."""
    return tables.loans()


@pytest.fixture
def data(loans):
    return TrainingSet.from_table(*loans)
