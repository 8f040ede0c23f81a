import pandas as pd
import pytest

from pymoo_fuzzy import TrainingSet
from tests import tables


@pytest.fixture(scope="module")
def every_kind():
    """Every kind of term: an ordered column and gaps that tell the class join the loans."""
    X, y = tables.loans()
    X["grade"] = pd.cut(X["income"].rank(), 4, labels=list("dcba"))
    X["savings"] = X["income"].mask((y == "bad") & X["owner"])
    return TrainingSet.from_table(X, y)
