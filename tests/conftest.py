import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public benchmark data, which is not part of the project."""
    folder = os.environ.get("PYMOO_FUZZY_DATA")
    if not folder:
        pytest.skip("PYMOO_FUZZY_DATA is not set")
    return Path(folder)
